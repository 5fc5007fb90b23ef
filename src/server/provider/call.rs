//! Checks the body of a call, and starts the skill.

use super::{
    catalog::PublishedSkill,
    executions,
    host::{Job, Principal, ProviderHost, RunOutcome},
    inputs, own_check,
    record::ExecutionRecord,
    replies, results, run,
    setup::Provider,
    storage::{self, Claim},
};
use crate::{
    diagnostics::wording::quote,
    error::{Reason, SkillError},
    json::Json,
    model::InvocationRequest,
    server::{error_response::ErrorResponse, request, response::Response},
    validation::{self, Source},
};

/// How long the 202 waits for a deferred skill to hand its work over, so that the work is not lost with this isolate.
const HANDOVER_MS: f64 = 1000.0;

/// What is left to do after a call has been answered.
pub enum BackgroundWork {
    StoreResult(ExecutionRecord),
    /// The store failed, so the skill was not started, but its row may have been written all the same.
    ReleaseClaim(ExecutionRecord),
}

/// An inline call is answered with its result. Any other gets a 202, and `background` is set.
pub async fn handle(
    provider: &Provider,
    host: &impl ProviderHost,
    skill: &PublishedSkill,
    principal: Option<&Principal>,
    base_url: &str,
    background: &mut Option<BackgroundWork>,
) -> Result<Response, ErrorResponse> {
    let body = request::json_body(host, provider.max_bytes).await?;
    let request = read_request(provider, &body, skill)?;
    let inputs = match inputs::check(host, skill, request.inputs, provider.max_bytes).await {
        Ok(inputs) => inputs,
        // A refinement may refuse what it once accepted, as when the first call has taken a name.
        Err(refusal) if skill.has_own_check && provider.has_store => {
            let inputs = own_check::without_absent_inputs(skill, request.inputs);
            let first = executions::find_repeated(host, skill, principal, inputs.as_json()).await?;
            return first.map(|first| replies::accepted(host, &first, base_url)).ok_or(refusal);
        }
        Err(refusal) => return Err(refusal),
    };
    let mut record = ExecutionRecord::new(host, skill, timeout_ms(skill, &request)?, provider.retention_ms);
    let is_inline = !provider.has_store || (skill.is_inline && executions::idempotency_key(host).is_none());
    // Wherever there is a result URL, clients fetch a file from there, so even an inline call needs a row for one.
    let has_row = provider.has_store && (!is_inline || skill.text.may_give_file);
    if has_row {
        match executions::claim(host, &mut record, principal, inputs.as_json()).await {
            Claim::First => {}
            Claim::Repeat(first) => return Ok(replies::accepted(host, &first, base_url)),
            Claim::OtherInputs => {
                let message = "This Idempotency-Key was used with other inputs. Give each call its own.";
                return Err(ErrorResponse::new(422, message));
            }
            Claim::Unknown(error) => {
                // Without an idempotency key nobody can ever reach the row, so it can be left to expire.
                *background = record.inputs_digest.is_some().then_some(BackgroundWork::ReleaseClaim(record));
                return Err(ErrorResponse::unavailable(error));
            }
        }
    }

    host.start_run(&Job {
        skill: skill.position,
        skill_id: &skill.id,
        execution_id: &record.execution_id,
        inputs: inputs.text(),
        caller: request.caller.text(),
        context: request.context.map(Json::text),
        mandate_ref: request.mandate_ref.as_deref().filter(|_| provider.signer.is_some()),
        is_inline,
        max_file_bytes: provider.output_rules(Some(skill)).max_file_bytes,
    });
    // The run may take long, and these may be megabytes.
    drop((body, inputs));
    if !has_row {
        return Ok(finish_without_row(provider, host, record, base_url).await);
    }
    if is_inline {
        return Ok(finish_in_store(provider, host, record, base_url).await);
    }
    if skill.is_deferred {
        host.wait_for_run(HANDOVER_MS.min(record.timeout_ms())).await;
    }
    let response = replies::accepted(host, &record, base_url);
    *background = Some(BackgroundWork::StoreResult(record));
    Ok(response)
}

async fn finish_without_row(
    provider: &Provider,
    host: &impl ProviderHost,
    record: ExecutionRecord,
    base_url: &str,
) -> Response {
    let outcome = run::wait(provider, host, &record).await.map(|finished| match finished.outcome {
        // With no output in the envelope, clients would turn to the result URL, which knows nothing of this call.
        RunOutcome::Output(None) if provider.has_store => RunOutcome::Output(Some("null".into())),
        outcome => outcome,
    });
    let ended = record.ended(run::final_state(provider, host, &record, outcome), host.epoch_ms());
    // Nothing else can know of this execution, so its end matters only to `onEvent`.
    if provider.has_on_event {
        results::announce_end(host, &ended, Some(&ended));
    }
    replies::result(host, ended, None, base_url)
}

/// If the row cannot be read back, a 202 lets the caller poll for it.
async fn finish_in_store(
    provider: &Provider,
    host: &impl ProviderHost,
    record: ExecutionRecord,
    base_url: &str,
) -> Response {
    results::store_result(provider, host, record.clone()).await;
    match storage::find(host, &record.execution_id).await {
        Ok(Some(stored)) => replies::status(host, &stored.record, None, base_url),
        _ => replies::accepted(host, &record, base_url),
    }
}

fn read_request<'a>(
    provider: &Provider,
    body: &'a [u8],
    skill: &PublishedSkill,
) -> Result<InvocationRequest<'a>, ErrorResponse> {
    let bad_request = |error| ErrorResponse::from_error(400, &error);
    let source = Source::Bytes(body);
    let json = source.read_within(provider.max_bytes).map_err(|why| bad_request(why.into_error("The request")))?;
    let errors = validation::request_errors(source, json, provider.catalog.edition);
    if !errors.is_empty() {
        return Err(bad_request(SkillError::invalid(Reason::InvalidDocument, "The request is not valid", errors)));
    }
    let request = InvocationRequest::read(json);
    if request.skill_id != skill.id {
        let message =
            format!("The skill_id is {}, but this is the address of {}.", quote(&request.skill_id), quote(&skill.id));
        return Err(ErrorResponse::new(400, message));
    }
    Ok(request)
}

/// A caller can shorten the skill's time, but never lengthen it.
fn timeout_ms(skill: &PublishedSkill, request: &InvocationRequest) -> Result<f64, ErrorResponse> {
    match request.timeout_ms {
        Some(..1.0) => Err(ErrorResponse::new(400, "/context/timeout_ms must be at least 1.")),
        requested => Ok(requested.map_or(skill.timeout_ms, |requested| requested.min(skill.timeout_ms))),
    }
}
