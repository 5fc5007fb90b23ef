//! The answer to a request that is not served, in the protocol's error envelope.

use serde::Serialize;

use super::{host::Platform, response::Response};
use crate::{
    error::{Cause, Code, Reason, SkillError},
    json::{self, OwnedJson},
};

#[derive(Serialize)]
pub struct ErrorResponse {
    #[serde(skip)]
    status: u16,
    code: Code,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<OwnedJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retry: Option<Box<OwnedJson>>,
    #[serde(skip)]
    header: Option<(&'static str, String)>,
    /// The error that the operator is told of, and the caller is not.
    #[serde(skip)]
    internal_error: Option<SkillError>,
}

#[derive(Serialize)]
struct ErrorEnvelope<'a> {
    error: &'a ErrorResponse,
}

impl ErrorResponse {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        let code = match status {
            401 => Code::AuthRequired,
            403 => Code::PermissionDenied,
            404 => Code::SkillNotFound,
            429 | 500.. => Code::EndpointUnreachable,
            _ => Code::Validation,
        };
        Self { status, code, message: message.into(), details: None, retry: None, header: None, internal_error: None }
    }

    /// For an error whose message and details are meant for the caller.
    pub fn from_error(status: u16, error: &SkillError) -> Self {
        Self { details: error.details.clone(), ..Self::new(status, error.message.trim_end()) }
    }

    /// For a failure of the server itself, before any work began. A 503 tells clients that they may try again.
    pub fn unavailable(internal_error: SkillError) -> Self {
        let message = "The server could not handle this request, and did not act on it. Try again later.";
        Self { internal_error: Some(internal_error), ..Self::new(503, message) }
    }

    /// For a failure of the store during a change that is safe to ask for again.
    pub fn outcome_unknown(internal_error: SkillError) -> Self {
        let message = "The server could not tell whether this request took effect. Send it again.";
        Self { internal_error: Some(internal_error), ..Self::new(503, message) }
    }

    /// For a fault in the server's set-up, which another attempt would meet again.
    pub fn misconfigured(internal_error: SkillError) -> Self {
        let message = "The server is not set up to handle this request, and did not act on it.";
        Self { internal_error: Some(internal_error), ..Self::new(500, message) }
    }

    pub fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }

    pub fn with_details(self, details: &impl Serialize) -> Self {
        Self { details: Some(json::write(details)), ..self }
    }

    /// `retry` is the protocol's advice on trying again.
    pub fn with_retry(self, retry: Option<OwnedJson>) -> Self {
        Self { retry: retry.map(Box::new), ..self }
    }

    pub fn with_header(self, name: &'static str, value: impl Into<String>) -> Self {
        Self { header: Some((name, value.into())), ..self }
    }

    /// It also tells the operator of any internal error.
    pub fn into_response(self, platform: &impl Platform) -> Response {
        let mut response = Response::uncached(self.status, json::write(&ErrorEnvelope { error: &self }).into_text());
        response.headers.extend(self.header);
        if let Some(error) = self.internal_error {
            platform.report(error);
        }
        response
    }
}

pub fn store_failure(cause: Cause) -> SkillError {
    let message = "The store failed; see the cause.";
    SkillError::new(Code::EndpointUnreachable, Reason::Provider, message.into()).caused_by(Some(cause))
}
