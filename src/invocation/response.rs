//! What the caller gets for an execution: a status, a result, or an error.

use serde::Serialize;

use super::{execution::Execution, output::Output, output_check, state::ExecutionState, storage};
use crate::{
    diagnostics::{Redactor, wording::quote},
    error::{Code, Reason, SkillError},
    json::{Json, OwnedJson},
    model::{ExecutionStatus, ProtocolError, Timestamps},
};

#[derive(Serialize)]
pub struct InvocationResponse {
    execution_id: String,
    status: ExecutionStatus,
    skill_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<OwnedJson>,
    /// An output that is not JSON. The shell puts it in the place of `output`.
    #[serde(skip)]
    pub output_bytes: Option<Vec<u8>>,
    /// The output's text, if `output` has an integer that JavaScript will round.
    #[serde(skip)]
    pub exact_output: Option<String>,
    #[serde(rename = "contentType", skip_serializing_if = "Option::is_none")]
    content_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<OwnedJson>,
    timestamps: Timestamps,
    /// A result always has these, and a status only if its output has a rounded integer.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<OwnedJson>>,
}

/// What `getStatus` and `cancel` return.
pub fn status_of(execution: Execution, secrets: &Redactor) -> InvocationResponse {
    response_of(execution, secrets, false)
}

fn response_of(mut execution: Execution, secrets: &Redactor, is_result: bool) -> InvocationResponse {
    let exact_output = execution.state.output.as_ref().and_then(Output::exact_text);
    if exact_output.is_some() {
        output_check::warn_of_rounded_integers(&mut execution, secrets);
    }
    let ExecutionState { status, output, content_type, error, timestamps } = execution.state;
    let (output, output_bytes) = match output {
        Some(Output::Json(json)) => (Some(json), None),
        Some(Output::Bytes(bytes)) => (None, Some(bytes)),
        None => (None, None),
    };
    let Execution { id: execution_id, skill_id, warnings, .. } = execution;
    let warnings = (is_result || exact_output.is_some()).then_some(warnings);
    InvocationResponse {
        execution_id,
        status,
        skill_id,
        output,
        output_bytes,
        exact_output,
        content_type,
        error,
        timestamps,
        warnings,
    }
}

/// What `invoke` and `waitFor` return, once the execution has ended.
pub fn result_of(execution: Execution, secrets: &Redactor) -> Result<InvocationResponse, SkillError> {
    let sent = ProtocolError::read(execution.state.error.as_ref().map_or(Json::NULL, OwnedJson::as_json));
    let (code, reason, outcome) = match execution.state.status {
        ExecutionStatus::Failed if sent.is_cancellation => (Code::ExecutionFailed, Reason::Cancelled, "was cancelled"),
        ExecutionStatus::Failed => (Code::ExecutionFailed, Reason::Provider, "failed"),
        ExecutionStatus::Timeout => (Code::InvocationTimeout, Reason::Provider, "ran out of time at the provider"),
        _ => return Ok(response_of(execution, secrets, true)),
    };
    let skill = quote(&execution.skill_id);
    let message = match &sent.message {
        Some(message) => format!("The skill {skill} {outcome} ({}). See details.", quote(message)),
        None => format!("The skill {skill} {outcome}, with no message."),
    };
    let mut error = SkillError::new(code, reason, message);
    error.details = execution.state.error.clone();
    error.retry = sent.retry.map(Json::to_owned_json);
    Err(storage::attach(error, &execution, secrets))
}
