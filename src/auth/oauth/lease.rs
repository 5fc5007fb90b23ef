//! Lets one call renew a token while the others wait, with no call waking another.
//!
//! On Workers a call can vanish without `Drop` being run. So the holder of the lease keeps up a heartbeat, and each
//! waiting call polls for it on a timer of its own. A waiting call counts polls and not time, because a process that
//! stalls would otherwise make a live holder look dead.

use std::pin::pin;

use futures_util::future::{Either, select};

use super::token_cache::{TokenSlot, TokenState};
use crate::http::Host;

const HEARTBEAT_MS: f64 = 50.0;
pub const POLL_MS: f64 = 20.0;
/// A holder counts as dead after this many polls with no heartbeat, which is the time of eight heartbeats.
const MOST_SILENT_POLLS: u32 = 20;

pub struct Lease<'a, H: Host> {
    slot: &'a TokenSlot<'a, H>,
    number: u32,
}

impl<'a, H: Host> Lease<'a, H> {
    pub fn take(slot: &'a TokenSlot<'a, H>) -> Self {
        let number = slot.read().lease.wrapping_add(1);
        slot.update(&mut |state| {
            state.lease = number;
            state.heartbeat = Some(0);
            state.refusal = None;
        });
        Self { slot, number }
    }

    pub async fn hold_during<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            match select(work.as_mut(), pin!(self.slot.host.sleep(HEARTBEAT_MS))).await {
                Either::Left((outcome, _)) => return outcome,
                Either::Right(_) => self.update_if_held(&mut |state| {
                    state.heartbeat = state.heartbeat.map(|count| count.wrapping_add(1));
                }),
            }
        }
    }

    /// It does nothing if another call has taken the lease over.
    pub fn update_if_held(&self, change: &mut dyn FnMut(&mut TokenState)) {
        if self.slot.read().lease == self.number {
            self.slot.update(change);
        }
    }
}

impl<H: Host> Drop for Lease<'_, H> {
    fn drop(&mut self) {
        self.update_if_held(&mut |state| state.heartbeat = None);
    }
}

/// What a waiting call has seen of another call's lease.
#[derive(Default)]
pub struct LeaseWatcher {
    /// The lease's number and its heartbeat, at the last poll.
    last_seen: Option<(u32, u32)>,
    silent_polls: u32,
}

impl LeaseWatcher {
    pub fn is_held_by_a_live_call(&mut self, state: &TokenState) -> bool {
        let Some(heartbeat) = state.heartbeat else { return false };
        let seen_before = self.last_seen.replace((state.lease, heartbeat));
        self.silent_polls = if seen_before == self.last_seen { self.silent_polls + 1 } else { 0 };
        self.silent_polls < MOST_SILENT_POLLS
    }

    pub fn has_waited(&self) -> bool {
        self.last_seen.is_some()
    }
}
