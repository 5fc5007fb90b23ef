//! Responses that caches may keep, with an ETag and a 304 for a client that has them already.

use std::hash::{DefaultHasher, Hasher};

use super::{host::IncomingRequest, response::Response};

pub const FRESH_SECONDS: u32 = 60;

/// JSON that is the same for everyone, and that stays fresh for `seconds`.
pub fn public(request: &impl IncomingRequest, body: String, seconds: u32) -> Response {
    with_etag(request, body, &format!("public, max-age={seconds}"))
}

/// JSON that depends on who asks.
pub fn private(request: &impl IncomingRequest, body: String) -> Response {
    with_etag(request, body, "private, no-cache")
}

fn with_etag(request: &impl IncomingRequest, body: String, cache_control: &str) -> Response {
    let mut hasher = DefaultHasher::new();
    hasher.write(body.as_bytes());
    let etag = format!("\"{:016x}\"", hasher.finish());
    // A proxy that compresses the body makes the tag weak, by putting W/ before it.
    let matches = |sent: &str| sent.trim() == "*" || sent.trim().trim_start_matches("W/") == etag;
    let response = if request.header("if-none-match").is_some_and(|sent| sent.split(',').any(matches)) {
        Response::empty(304).with_header("cache-control", cache_control)
    } else {
        Response::json(200, body, cache_control)
    };
    response.with_header("etag", &etag)
}
