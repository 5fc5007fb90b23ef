//! The registry's tests.

pub mod setup;

mod changes;
mod crawl;
mod repairs;
mod search;
mod store_faults;
