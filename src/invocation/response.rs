//! What the caller gets for an execution: a status, a result, or an error.

use serde::Serialize;

use super::{execution::Execution, output::Output, state::ExecutionState, storage};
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
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<OwnedJson>,
    timestamps: Timestamps,
    /// Only a result has these.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<OwnedJson>>,
}

/// What `getStatus` returns.
pub fn status_of(execution: Execution) -> InvocationResponse {
    let ExecutionState { status, output, error, timestamps } = execution.state;
    let (output, output_bytes) = match output {
        Some(Output::Json(json)) => (Some(json), None),
        Some(Output::Bytes(bytes)) => (None, Some(bytes)),
        None => (None, None),
    };
    let Execution { id: execution_id, skill_id, .. } = execution;
    InvocationResponse { execution_id, status, skill_id, output, output_bytes, error, timestamps, warnings: None }
}

/// What `invoke` and `waitFor` return, once the execution has ended.
pub fn result_of(mut execution: Execution, secrets: &Redactor) -> Result<InvocationResponse, SkillError> {
    let (code, outcome) = match execution.state.status {
        ExecutionStatus::Failed => (Code::ExecutionFailed, "failed"),
        ExecutionStatus::Timeout => (Code::InvocationTimeout, "ran out of time at the provider"),
        _ => {
            let warnings = Some(std::mem::take(&mut execution.warnings));
            return Ok(InvocationResponse { warnings, ..status_of(execution) });
        }
    };
    let sent = ProtocolError::read(execution.state.error.as_ref().map_or(Json::NULL, OwnedJson::as_json));
    let skill = quote(&execution.skill_id);
    let message = match &sent.message {
        Some(message) => format!("The skill {skill} {outcome} ({}). See details.", quote(message)),
        None => format!("The skill {skill} {outcome}, with no message."),
    };
    let mut error = SkillError::new(code, Reason::Provider, message);
    error.details = execution.state.error.clone();
    error.retry = sent.retry.map(Json::to_owned_json);
    Err(storage::attach(error, &execution, secrets))
}
