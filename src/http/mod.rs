//! HTTP for the client: the host, the deadline, redirects, retries and error replies.
//!
//! This layer offers the steps of a request, and `auth::fetch` puts them together, adding credentials in between.
//!
//! ```text
//! Exchange::send ─► Host::send ─┬─► a redirect ─► Exchange::send again
//!                               ├─► Reply
//!                               └─► FailedAttempt ─► Retries: wait, or give up
//! ```

mod addresses;
pub mod cache;
mod concurrency;
pub mod error_reply;
mod events;
mod exchange;
mod failed_attempt;
pub mod headers;
mod host;
mod redirect;
mod reply;
mod request;
mod retry;
mod session;
mod withheld;

pub use addresses::parse_address;
pub use concurrency::few_at_a_time;
pub use events::{Event, ReportedProgress};
pub use exchange::Exchange;
pub use failed_attempt::{FailedAttempt, RetrySafety};
pub use host::{CacheKind, Host, NetworkFailure, ResponseStream};
pub use reply::Reply;
pub use request::{Purpose, Request};
pub use retry::Retries;
pub use session::Session;
pub use withheld::Withheld;
