//! The two servers, and what they share: the host's traits, CORS, caching and error responses.

pub mod parameters;
pub mod provider;
pub mod registry;

mod caching;
mod cors;
mod digest;
mod error_response;
mod host;
mod request;
mod response;
mod retry;
mod serve;
mod store;

pub use host::{BodyError, Change, IncomingRequest, Platform, Row, Store, StoreError};
pub use response::{Body, Response};
