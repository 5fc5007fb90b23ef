//! The provider and the registry on a scripted host, with a virtual clock and a store that fails on cue.
//!
//! An `Environment` holds what lasts from one request to the next. Each request gets a `RequestHost` on top of it.

mod environment;
mod exchange;
mod host;
mod store;

pub mod provider;
mod registry;
mod simulation;
