//! Calls a skill, and follows the call to its end.
//!
//! ```text
//! descriptor ─► trust ─► inputs ─► request ─► accepted ─► running ─► completed ─► output
//!                                     │          └─ polls of the status URL ─┘  └ result URL
//!                                     └─► or at once: completed, failed, timeout, or the bare output
//! ```

mod caller;
mod cancellation;
mod execution;
mod output;
mod output_check;
mod polling;
mod progress;
mod replies;
mod request;
mod response;
mod state;
mod storage;

use crate::{
    auth::{
        self,
        code_flow::{self, BegunAuthorization},
    },
    diagnostics::Validation,
    discovery::descriptor::{self, SkillRef},
    error::SkillError,
    http::{Host, Session},
    json::OwnedJson,
    limits,
    model::Skill,
    options::OAuthClient,
    validation::{self, Inputs, Source},
};
use execution::Execution;
pub use response::InvocationResponse;

pub async fn invoke(
    session: &Session<'_, impl Host>,
    skill: SkillRef<'_>,
    inputs: Inputs<'_>,
) -> Result<InvocationResponse, SkillError> {
    let execution = start(session, skill, inputs).await?;
    polling::wait(session, execution).await
}

/// Returns the execution in its stored form.
pub async fn submit(
    session: &Session<'_, impl Host>,
    skill: SkillRef<'_>,
    inputs: Inputs<'_>,
) -> Result<OwnedJson, SkillError> {
    Ok(storage::write(&start(session, skill, inputs).await?, &session.certain_secrets))
}

pub async fn get_status(
    session: &Session<'_, impl Host>,
    stored: Source<'_>,
) -> Result<InvocationResponse, SkillError> {
    polling::poll_once(session, resume(session, stored)?).await
}

pub async fn wait_for(session: &Session<'_, impl Host>, stored: Source<'_>) -> Result<InvocationResponse, SkillError> {
    polling::wait(session, resume(session, stored)?).await
}

/// Returns the status as it stands afterwards. The work may have ended first, and then its outcome is kept.
pub async fn cancel(session: &Session<'_, impl Host>, stored: Source<'_>) -> Result<InvocationResponse, SkillError> {
    let mut execution = resume(session, stored)?;
    if !execution.state.status.is_final() {
        let outcome = cancellation::request(session, &mut execution).await;
        let has_status = outcome.map_err(|error| storage::attach(error, &execution, &session.secrets))?;
        if has_status && !execution.awaits_output {
            return Ok(response::status_of(execution, &session.secrets));
        }
    }
    polling::poll_once(session, execution).await
}

/// Checks everything that can be checked, sends the call, and reads the first reply.
async fn start(
    session: &Session<'_, impl Host>,
    skill: SkillRef<'_>,
    inputs: Inputs<'_>,
) -> Result<Execution, SkillError> {
    let descriptor = descriptor::resolve(session, skill).await?;
    // The skill's timeout already applies while the gate fetches keys. The gate may then replace the descriptor.
    use_skills_timeout(session, descriptor.skill.endpoint.timeout_ms);
    let descriptor = descriptor::admit(session, descriptor).await?;
    let skill = &descriptor.skill;
    use_skills_timeout(session, skill.endpoint.timeout_ms);

    let endpoint = request::endpoint_url(skill)?;
    let checked = inputs.check(&skill.parameters, session.options.argument_bytes(), session.schema_checker());
    let mut checked = session.until_deadline(checked).await.ok_or_else(|| {
        let advice = "Nothing was sent. Raise timeoutMs, or import \"skill-sharing/engine\" up front.";
        session.deadline_error("the JSON Schema engine", advice)
    })?;
    checked.require_valid(&skill.id)?;

    let mut execution = Execution::new(session, &descriptor, &endpoint);
    execution.refuse_key_in_headers(session.options)?;
    let dropped = caller::dropped_member_warnings(session.options, skill);
    for warning in descriptor.warnings.iter().chain(&dropped).chain(&checked.findings.warnings) {
        execution.warn(warning, &session.secrets);
    }

    let plan = request::plan(session, skill, endpoint, &checked.values, &execution)?;
    let reply = auth::fetch(session, &plan, execution.retry).await?;
    replies::apply_first(session, &mut execution, skill, &reply)?;
    Ok(execution)
}

fn resume(session: &Session<impl Host>, stored: Source) -> Result<Execution, SkillError> {
    let execution = storage::read(stored, session.options.total_bytes()).map_err(SkillError::after_acceptance)?;
    execution.refuse_key_in_headers(session.options).map_err(SkillError::after_acceptance)?;
    use_skills_timeout(session, execution.timeout_ms);
    Ok(execution)
}

/// The provider counts the same time from a later start, so we wait a little longer to hear its own `timeout` status.
fn use_skills_timeout(session: &Session<impl Host>, timeout_ms: f64) {
    session.set_default_timeout(timeout_ms + limits::DEADLINE_GRACE_MS);
}

/// Makes the checks that a call makes of its inputs, and sends nothing.
pub async fn validate_inputs(
    session: &Session<'_, impl Host>,
    descriptor: Source<'_>,
    inputs: Inputs<'_>,
) -> Validation {
    let skill = match validation::usable_descriptor(descriptor) {
        Ok(descriptor) => Skill::read(descriptor),
        Err(verdict) => return verdict,
    };
    let checked = inputs.check(&skill.parameters, session.options.argument_bytes(), session.schema_checker()).await;
    checked.findings.into_validation(Some(skill.edition.name()))
}

/// Starts OAuth's code flow. The descriptor says where the user is sent, so it must pass the gate, as for a call.
pub async fn begin_authorization(
    session: &Session<'_, impl Host>,
    skill: SkillRef<'_>,
    client: &OAuthClient,
    redirect_uri: &str,
) -> Result<BegunAuthorization, SkillError> {
    let descriptor = descriptor::admit(session, descriptor::resolve(session, skill).await?).await?;
    code_flow::begin(session, &descriptor.skill, client, redirect_uri).await
}
