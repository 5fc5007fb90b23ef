//! The registry's tests.

mod setup;

mod changes;
mod crawl;
mod search;
mod store_faults;
