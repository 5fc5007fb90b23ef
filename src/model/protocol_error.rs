//! The errors that servers send, read tolerantly.

use std::borrow::Cow;

use super::skill::scope_parameter;
use crate::{
    error::Code,
    json::{Json, Kind},
};

/// The `error` of the protocol's error envelope, or of a failed execution.
pub struct ProtocolError<'a> {
    /// `None` if the protocol does not define the code.
    pub code: Option<Code>,
    /// Whether the code is `CANCELLED`, which is our extension.
    pub is_cancellation: bool,
    pub message: Option<Cow<'a, str>>,
    pub details: Option<Json<'a>>,
    pub retry: Option<Json<'a>>,
}

/// The body of a reply with an error status, whether or not it is the protocol's envelope.
pub struct ErrorBody<'a> {
    pub error: Option<ProtocolError<'a>>,
    /// The server's own words, from the envelope or from where web frameworks put them.
    pub explanation: Option<Cow<'a, str>>,
}

/// The numbers in an error's `retry`.
#[derive(Clone, Copy, Default)]
pub struct RetryHint {
    pub suggested_delay_ms: Option<f64>,
    pub max_attempts: Option<f64>,
}

/// What the `details` of a 401 say about how to authenticate.
pub struct AuthChallenge<'a> {
    /// The header for an API key.
    pub header: Option<Cow<'a, str>>,
    pub token_url: Option<Cow<'a, str>>,
    /// The names of the OAuth scopes, joined with spaces.
    pub scopes: Option<String>,
}

impl<'a> ProtocolError<'a> {
    /// Some providers give a failed execution a bare string as its error, which is then the message.
    pub fn read(error: Json<'a>) -> Self {
        let [code, message, details, retry] = error.pick(["code", "message", "details", "retry"]);
        Self {
            code: code.and_then(Json::as_str).and_then(|code| protocol_code(&code)),
            is_cancellation: code.is_some_and(|code| code.is_str("CANCELLED")),
            message: message.and_then(Json::as_str).or_else(|| error.as_str()),
            details,
            retry: retry.filter(|retry| retry.kind() == Kind::Object),
        }
    }
}

fn protocol_code(name: &str) -> Option<Code> {
    match name {
        // Some chapters of the specification have this other name for it.
        "EXECUTION_TIMEOUT" => Some(Code::InvocationTimeout),
        _ => Code::parse(name).filter(|code| *code != Code::ExecutionFailed),
    }
}

impl<'a> ErrorBody<'a> {
    pub fn read(body: Json<'a>) -> Self {
        let error = body.get("error").filter(|error| error.kind() == Kind::Object);
        let candidates = error.unwrap_or(body).pick(["message", "detail", "error"]);
        Self {
            error: error.map(ProtocolError::read),
            explanation: candidates.into_iter().flatten().find_map(Json::as_str),
        }
    }

    /// Other services have an `error` object too, so it takes one of the protocol's codes, or its `retry`.
    pub fn is_envelope(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.code.is_some() || error.retry.is_some())
    }

    pub fn code(&self) -> Option<Code> {
        self.error.as_ref()?.code
    }
}

impl RetryHint {
    pub fn read(retry: Json) -> Self {
        let [suggested_delay_ms, max_attempts] =
            retry.pick(["suggested_delay_ms", "max_attempts"]).map(|number| number?.as_number());
        Self { suggested_delay_ms, max_attempts }
    }
}

impl<'a> AuthChallenge<'a> {
    pub fn read(details: Json<'a>) -> Self {
        let [header, token_url, scopes] = details.pick(["header", "token_url", "scopes"]);
        Self {
            header: header.and_then(Json::as_str),
            token_url: token_url.and_then(Json::as_str),
            scopes: scopes.map(scope_parameter),
        }
    }
}
