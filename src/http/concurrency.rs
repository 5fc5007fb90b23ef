//! Limits how many requests one call has under way.

use std::{future::poll_fn, task::Poll};

use futures_util::future::LocalBoxFuture;

use crate::limits;

/// Takes each job from the iterator only when there is room for it.
///
/// The jobs are boxed, so that all callers share one copy of this code in the wasm. So few run at once that polling them
/// all is cheap, and `for_each_concurrent` would add more than a kilobyte to the gzipped core.
pub async fn few_at_a_time<'a>(jobs: &mut dyn Iterator<Item = LocalBoxFuture<'a, ()>>) {
    let mut slots = [const { None::<LocalBoxFuture<'a, ()>> }; limits::CONCURRENT_REQUESTS];
    poll_fn(|context| {
        for slot in &mut slots {
            while let Some(mut job) = slot.take().or_else(|| jobs.next()) {
                if job.as_mut().poll(context).is_pending() {
                    *slot = Some(job);
                    break;
                }
            }
        }
        if slots.iter().all(Option::is_none) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
