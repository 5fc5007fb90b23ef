//! The provider's tests.

pub mod setup;

mod access;
mod calls;
mod deferred;
mod documents;
mod executions;
mod idempotency;
mod memory;
mod store_faults;
