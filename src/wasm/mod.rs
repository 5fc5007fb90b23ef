//! What the JavaScript shell in `src/js` calls, and the hosts that it provides.

#[cfg(any(feature = "audit", feature = "client"))]
mod client;
#[cfg(feature = "openapi")]
mod openapi;
#[cfg(feature = "search")]
mod search;
#[cfg(feature = "server")]
mod server;

mod convert;
