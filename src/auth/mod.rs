//! Everything about the caller's credentials: which of them go where, what is secret, and OAuth 2.
//!
//! A request starts at `fetch`, even if it carries no credentials. The polling loop has its own schedule for retries,
//! so it starts at `attempt`.
//!
//! ```text
//! fetch ─► attempt ─► oauth, if a token is needed ─► send ─► authorize ─► http::Exchange
//!   └─ retries                                        └─ redirects
//! ```

mod authorize;
pub mod code_flow;
mod credentials;
mod fetch;
mod oauth;
mod pending;
mod plan;
mod secrets;
mod send;

pub use credentials::{AuthRequirement, CredentialChoice, DEFAULT_KEY_HEADER, choose, missing_credentials};
pub use fetch::{attempt, fetch};
pub use plan::RequestPlan;
pub use secrets::in_session;
