//! The registry's tests.

pub mod released;
pub mod setup;

mod changes;
mod crawl;
mod migration;
mod ranking;
mod repairs;
mod search;
mod store_faults;
