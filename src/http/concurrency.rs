//! Limits how many requests one call has under way.

use futures_util::{StreamExt, future::LocalBoxFuture, stream};

use crate::limits;

/// Takes each job from the iterator only when there is room for it.
/// The jobs are boxed, so that all callers share one copy of this code in the wasm.
pub async fn few_at_a_time<'a>(jobs: &mut dyn Iterator<Item = LocalBoxFuture<'a, ()>>) {
    stream::iter(jobs).for_each_concurrent(limits::CONCURRENT_REQUESTS, |job| job).await;
}
