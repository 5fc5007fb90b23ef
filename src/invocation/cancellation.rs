//! Asks the provider to end an execution, at the URL that it has offered for that.

use super::{execution::Execution, polling, replies};
use crate::{
    auth,
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    http::{Host, Purpose, Session},
    model::Method,
};

/// Returns whether the reply gave the execution's status. A provider may also answer with a bare 202 or 204.
pub async fn request(session: &Session<'_, impl Host>, execution: &mut Execution) -> Result<bool, SkillError> {
    let url = execution.cancel_url().ok_or_else(|| not_offered(execution))?;
    let mut plan = polling::plan(session, execution, url);
    plan.request.method = Method::Post;
    plan.request.purpose = Purpose::Cancellation;
    let reply = auth::fetch(session, &plan, execution.retry).await?;
    if !(plan.is_protocol_reply)(&reply) {
        return Ok(false);
    }
    replies::apply_later(session, execution, &reply)?;
    Ok(true)
}

fn not_offered(execution: &Execution) -> SkillError {
    let message = format!(
        "The provider has not offered to cancel this execution of {}, so nothing was sent. The work may go on.",
        quote(&execution.skill_id)
    );
    SkillError::new(Code::Validation, Reason::Unsupported, message)
}
