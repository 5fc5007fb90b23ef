//! Which web pages may read the responses. Cookies are never allowed.

use super::{host::IncomingRequest, response::Response};
use crate::http::headers;

const METHODS: &str = "GET, HEAD, POST, DELETE";
const EXPOSED_HEADERS: &str =
    "Allow, Content-Disposition, ETag, Link, Retry-After, Skill-Progress, Skill-Search, WWW-Authenticate";

pub enum Cors {
    AnyOrigin,
    Only(Vec<String>),
}

impl Cors {
    /// `None` allows any origin.
    pub fn new(origins: Option<Vec<String>>) -> Self {
        origins.map_or(Self::AnyOrigin, Self::Only)
    }

    /// The answer is the same on every path, so it gives nothing away about private skills or their headers.
    pub fn preflight(&self, request: &impl IncomingRequest) -> Response {
        let mut response = Response::empty(204);
        if self.allowed_origin(request).is_some() {
            let requested = request.header("access-control-request-headers").filter(|names| headers::is_value(names));
            response.headers.extend(requested.map(|names| ("access-control-allow-headers", names)));
            response.add_header("access-control-allow-methods", METHODS);
            response.add_header("access-control-max-age", "86400");
        }
        response.with_header("vary", "Access-Control-Request-Headers")
    }

    pub fn add_headers(&self, request: &impl IncomingRequest, response: &mut Response) {
        if let Some(origin) = self.allowed_origin(request) {
            response.add_header("access-control-allow-origin", &origin);
            response.add_header("access-control-expose-headers", EXPOSED_HEADERS);
        }
        if matches!(self, Self::Only(origins) if !origins.is_empty()) {
            response.add_header("vary", "Origin");
        }
    }

    fn allowed_origin(&self, request: &impl IncomingRequest) -> Option<String> {
        match self {
            Self::AnyOrigin => Some("*".into()),
            Self::Only(origins) => request.header("origin").filter(|origin| origins.contains(origin)),
        }
    }
}
