//! Asks the operator's `beforeRun` whether a call may go ahead.

use super::{
    access,
    catalog::PublishedSkill,
    host::{ProviderHost, Refusal},
};
use crate::{
    diagnostics::wording::{alternatives, quote},
    error::{Code, Reason, SkillError},
    json::{self, Json},
    model::ProtocolError,
    server::error_response::ErrorResponse,
};

/// It fails closed: a `beforeRun` that crashes lets no call through.
pub async fn require(host: &impl ProviderHost, skill: &PublishedSkill) -> Result<(), ErrorResponse> {
    match host.before_run(&skill.id).await {
        Ok(None) => Ok(()),
        Ok(Some(Refusal::RetryAfterMs(ms))) => Err(too_many_calls(ms)),
        Ok(Some(Refusal::Error(error))) => Err(refused(json::parse(&error).unwrap_or(Json::NULL), skill)),
        Err(cause) => Err(ErrorResponse::unavailable(failure("see the cause").caused_by(Some(cause)))),
    }
}

fn too_many_calls(retry_after_ms: f64) -> ErrorResponse {
    let seconds = (retry_after_ms / 1000.0).ceil() as u32;
    ErrorResponse::new(429, format!("There are too many calls, so this one was not run. Try again in {seconds} s."))
        .with_header("retry-after", seconds.to_string())
}

fn refused(error: Json, skill: &PublishedSkill) -> ErrorResponse {
    let name = error.get("code").and_then(Json::as_str).unwrap_or_default();
    let Some(code) = Code::parse(&name) else {
        let problem = format!("its error has the code {}, and not {}", quote(&name), alternatives(Code::NAMES));
        return ErrorResponse::unavailable(failure(&problem));
    };
    let ProtocolError { message, retry, .. } = ProtocolError::read(error);
    let message = message.unwrap_or_default();
    let response = match code {
        Code::Validation => ErrorResponse::new(400, message),
        Code::AuthRequired => {
            access::unauthorized(&message, Some(skill).filter(|skill| skill.takes_credentials()), false)
        }
        Code::PermissionDenied => ErrorResponse::new(403, message),
        Code::SkillNotFound => ErrorResponse::new(404, message),
        Code::VersionIncompatible => ErrorResponse::new(422, message),
        Code::ExecutionFailed => ErrorResponse::new(500, message),
        Code::EndpointUnreachable => ErrorResponse::new(503, message),
        Code::InvocationTimeout => ErrorResponse::new(504, message),
    };
    let response = response.with_code(code).with_retry(retry.map(Json::to_owned_json));
    match error.get("details") {
        Some(details) => response.with_details(&details.to_owned_json()),
        None => response,
    }
}

fn failure(problem: &str) -> SkillError {
    SkillError::new(Code::EndpointUnreachable, Reason::Provider, format!("beforeRun failed; {problem}."))
}
