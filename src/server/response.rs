//! An HTTP response.

use std::collections::BTreeMap;

pub struct Response {
    pub status: u16,
    pub headers: BTreeMap<&'static str, String>,
    pub body: Option<Body>,
}

pub enum Body {
    Text(String),
    Bytes(Vec<u8>),
}

impl Body {
    fn length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
        }
    }
}

impl Response {
    pub fn empty(status: u16) -> Self {
        Self { status, headers: BTreeMap::new(), body: None }
    }

    pub fn json(status: u16, body: String, cache_control: &str) -> Self {
        Self { body: Some(Body::Text(body)), ..Self::empty(status) }
            .with_header("content-type", "application/json")
            .with_header("cache-control", cache_control)
    }

    /// JSON that is about one request, and that no cache may keep.
    pub fn uncached(status: u16, body: String) -> Self {
        Self::json(status, body, "no-store")
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.add_header(name, value);
        self
    }

    /// If the header is there already, the value is added to its list.
    pub fn add_header(&mut self, name: &'static str, value: &str) {
        let list = self.headers.entry(name).or_default();
        list.extend([if list.is_empty() { "" } else { ", " }, value]);
    }

    /// The answer to a HEAD request.
    pub fn without_body(mut self) -> Self {
        self.headers.extend(self.body.take().map(|body| ("content-length", body.length().to_string())));
        self
    }
}
