//! The provider's tests.

pub mod setup;

mod access;
mod calls;
mod cancelling;
mod deferred;
mod documents;
mod executions;
mod files;
mod idempotency;
mod memory;
mod operation;
mod progress;
mod store_faults;
