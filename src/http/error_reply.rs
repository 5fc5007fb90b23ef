//! Turns an HTTP error, and the protocol's error envelope if it has one, into our error.

use std::fmt::Write;

use super::{
    failed_attempt::{FailedAttempt, MAY_HAVE_RUN, RetrySafety},
    reply::Reply,
};
use crate::{
    address::target::WELL_KNOWN_PATH,
    diagnostics::wording::{printable, quote},
    error::{Code, Reason, SkillError},
    json::Json,
    model::{ErrorBody, RetryHint},
};

pub fn read(reply: &Reply) -> FailedAttempt {
    let body = reply.json().ok().map(ErrorBody::read);
    let (code, reason) = match (body.as_ref().and_then(ErrorBody::code), reply.status) {
        (Some(code), _) => (code, Reason::Http),
        (_, 300..=399) => (Code::EndpointUnreachable, Reason::Redirected),
        (_, 401) => (Code::AuthRequired, Reason::Http),
        (_, 403) => (Code::PermissionDenied, Reason::Http),
        (_, 404 | 410) => (Code::SkillNotFound, Reason::Http),
        (_, 408 | 504) => (Code::InvocationTimeout, Reason::Http),
        (_, 400..=428 | 430..=499) => (Code::Validation, Reason::Http),
        _ => (Code::EndpointUnreachable, Reason::Http),
    };
    let safety = match reply.status {
        429 | 503 => RetrySafety::NotStarted,
        408 | 500..=599 => RetrySafety::MayHaveRun,
        _ => RetrySafety::Pointless,
    };

    let mut message = format!("{} {} was answered with HTTP {}", reply.method.name(), reply.url, reply.status);
    if let Some(explanation) = explanation(reply, body.as_ref()) {
        let _ = write!(message, " ({explanation})");
    }
    let _ = write!(message, ". {}", advice(reply, code, safety));

    let mut error = reply.annotate(SkillError::new(code, reason, message));
    let mut hint = RetryHint::default();
    if let Some(sent) = body.and_then(|body| body.error) {
        error.details = sent.details.map(Json::to_owned_json);
        error.retry = sent.retry.map(Json::to_owned_json);
        hint = sent.retry.map(RetryHint::read).unwrap_or_default();
    }
    FailedAttempt { error, safety, retry_after_ms: reply.retry_after_ms, hint }
}

/// Returns the body of a successful reply as JSON. Some servers send the error envelope with HTTP 200, and that fails.
pub fn json_unless_error(reply: &Reply) -> Result<Json<'_>, SkillError> {
    let body = reply.json()?;
    if ErrorBody::read(body).code().is_some() { Err(read(reply).error) } else { Ok(body) }
}

/// Quotes the server's own words, from its JSON or from a body of plain text.
fn explanation(reply: &Reply, body: Option<&ErrorBody>) -> Option<String> {
    let text = match body {
        Some(body) => body.explanation.clone()?,
        None if reply.media_type == "text/plain" => String::from_utf8_lossy(&reply.body),
        None => return None,
    };
    (!text.trim().is_empty()).then(|| quote(text.trim()))
}

fn advice(reply: &Reply, code: Code, safety: RetrySafety) -> String {
    match (code, reply.withheld, reply.retry_after_ms) {
        _ if safety == RetrySafety::MayHaveRun && reply.starts_work => MAY_HAVE_RUN.into(),
        (Code::AuthRequired | Code::PermissionDenied, Some(withheld), _) => {
            format!("It may need credentials. {}", withheld.explain(&reply.url))
        }
        (Code::AuthRequired, ..) => "Check that the credentials are right and have not expired.".into(),
        (Code::PermissionDenied, ..) => "Ask the provider to give these credentials access.".into(),
        (Code::SkillNotFound, ..) if reply.url.path() == WELL_KNOWN_PATH => {
            format!("{} lists no skills: check the domain.", printable(reply.url.host()))
        }
        (Code::SkillNotFound, ..) => "It may have been removed or have expired, or be private.".into(),
        (Code::VersionIncompatible, ..) => "The provider does not speak version 1 of the protocol.".into(),
        (_, _, Some(wait_ms)) => {
            format!("The server asks you to wait {} s.", (wait_ms / 1000.0).ceil() as u64)
        }
        (Code::Validation, ..) => "The same request would fail again: check the address and what was sent.".into(),
        _ => "Try again later.".into(),
    }
}
