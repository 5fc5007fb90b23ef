//! Forwards a call: builds its request from a plan, and says what the reply means.
//!
//! A caller's input is never trusted. It cannot change the host, the rest of the path, or another header, cookie or part.

mod body;
mod multipart;
mod pairs;
mod reply;
mod request;
mod styles;

pub use reply::{Outcome, Reply, read_reply, redirect_for};
pub use request::{Request, build_request};
