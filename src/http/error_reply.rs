//! Turns an HTTP error, and the protocol's error envelope if it has one, into our error.

use std::fmt::Write;

use super::{
    failed_attempt::{FailedAttempt, RetrySafety},
    reply::Reply,
    request::Purpose,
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
    // A server that honours idempotency keys answers 409 while an earlier request with the key is still running.
    let is_key_in_use = reply.status == 409 && reply.has_idempotency_key && reply.retry_after_ms.is_some();
    let (code, reason) = match (body.as_ref().and_then(ErrorBody::code), reply.status) {
        _ if is_key_in_use => (Code::EndpointUnreachable, Reason::Http),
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
        _ if is_key_in_use => RetrySafety::MayHaveRun,
        429 => RetrySafety::NotStarted,
        // A gateway also answers 503 for work that is still running, so the reply must show that it is a refusal.
        503 if reply.retry_after_ms.is_some() || body.as_ref().is_some_and(ErrorBody::is_envelope) => {
            RetrySafety::NotStarted
        }
        408 | 500..=599 => RetrySafety::MayHaveRun,
        _ => RetrySafety::Pointless,
    };

    let mut message = format!("{} {} was answered with HTTP {}", reply.method.name(), reply.url, reply.status);
    if let Some(explanation) = explanation(reply, body.as_ref()) {
        let _ = write!(message, " ({explanation})");
    }
    message.push('.');
    let may_have_run = safety == RetrySafety::MayHaveRun || reply.status < 400;
    if is_key_in_use {
        message += " A call with this idempotency key may still be running, so repeat it later with the same key.";
    } else if !may_have_run || reply.purpose != Purpose::Call {
        message.extend([" ", &advice(reply, code)]);
    }

    let mut error = reply.annotate(SkillError::new(code, reason, message));
    if may_have_run {
        reply.purpose.mark_outcome_unknown(&mut error);
    }
    error.retry_after_ms = reply.retry_after_ms;
    let mut hint = RetryHint::default();
    if let Some(sent) = body.and_then(|body| body.error) {
        error.details = sent.details.map(Json::to_owned_json);
        error.retry = sent.retry.map(Json::to_owned_json);
        hint = sent.retry.map(RetryHint::read).unwrap_or_default();
    }
    FailedAttempt { error, safety, hint }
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

fn advice(reply: &Reply, code: Code) -> String {
    match (code, reply.withheld, reply.retry_after_ms) {
        (Code::AuthRequired | Code::PermissionDenied, Some(withheld), _) => {
            format!("It may need credentials. {}", withheld.explain(&reply.url))
        }
        (Code::AuthRequired, ..) => "Check that the credentials are right and have not expired.".into(),
        (Code::PermissionDenied, ..) if reply.purpose == Purpose::Call => {
            "Check that the option caller names the owner of these credentials, or ask the provider for access.".into()
        }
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
