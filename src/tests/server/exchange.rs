//! The requests that tests send to a server, and the replies that they get.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::server::{Body, Response};

#[derive(Clone, Default)]
pub struct TestRequest {
    pub method: &'static str,
    pub url: String,
    pub headers: BTreeMap<&'static str, String>,
    pub body: Vec<u8>,
    /// Whether the connection drops before the body's end.
    pub body_breaks: bool,
}

/// `path` is on `https://a.example`.
pub fn request(method: &'static str, path: &str) -> TestRequest {
    TestRequest { method, url: format!("https://a.example{path}"), ..TestRequest::default() }
}

pub fn get(path: &str) -> TestRequest {
    request("GET", path)
}

pub fn post(path: &str, body: impl ToString) -> TestRequest {
    TestRequest { body: body.to_string().into(), ..request("POST", path) }.header("content-type", "application/json")
}

impl TestRequest {
    /// `name` is in lower case.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, value.into());
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestReply {
    pub status: u16,
    pub headers: BTreeMap<&'static str, String>,
    /// `Null` if there is none, or if it is a file.
    pub body: Value,
    pub file: Option<Vec<u8>>,
}

impl From<Response> for TestReply {
    fn from(Response { status, headers, body }: Response) -> Self {
        let (body, file) = match body {
            Some(Body::Text(text)) => (serde_json::from_str(&text).unwrap(), None),
            Some(Body::Bytes(bytes)) => (Value::Null, Some(bytes)),
            None => (Value::Null, None),
        };
        Self { status, headers, body, file }
    }
}

impl TestReply {
    /// A header's value, or "-".
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("-", String::as_str)
    }

    /// The HTTP status, and the code and message of the body's error.
    pub fn error(&self) -> (u16, &str, &str) {
        let text = |name| self.body["error"][name].as_str().unwrap_or("-");
        (self.status, text("code"), text("message"))
    }

    /// The HTTP status, and the status of the execution.
    pub fn state(&self) -> (u16, &str) {
        (self.status, self.body["status"].as_str().unwrap_or("-"))
    }

    pub fn execution_id(&self) -> &str {
        self.body["execution_id"].as_str().unwrap_or_else(|| panic!("no execution in {self:?}"))
    }
}

/// What a caller is told of any failure of the server itself.
pub const UNAVAILABLE: (u16, &str, &str) =
    (503, "ENDPOINT_UNREACHABLE", "The server could not handle this request, and did not act on it. Try again later.");
/// What the operator is told when the store fails.
pub const STORE_FAILED: &str = "The store failed; see the cause.";

/// Whether this is what the operator is told of a call of the store that has passed its time limit.
pub fn is_stall(report: &str) -> bool {
    report.starts_with("A call of the store's ") && report.contains(" did not settle within ")
}
