//! Waits for a skill's run, and turns what it gave into the execution's final state.

use serde_json::json;

use super::{
    host::{HeldOutcome, ProviderHost, RunOutcome},
    record::{ExecutionRecord, ExecutionResult, FinalState},
    setup::Provider,
};
use crate::{
    diagnostics::wording::{printable, quote},
    error::{Code, Reason, SkillError},
    json::{self, Malformed, OwnedJson, Stop},
    limits,
    model::ExecutionStatus,
    server::{host::Platform, retry},
};

/// The most that a response takes besides its result and its skill's id.
const ENVELOPE_BYTES: usize = 400;

/// An outcome that has been copied in. It may be megabytes, so it must not be kept across a wait.
pub struct Finished {
    pub outcome: RunOutcome,
    /// When it was ready, which is before any wait for memory.
    pub at: f64,
}

/// Returns `None` if the execution's deadline passes first. The run's signal is then aborted.
pub async fn wait(provider: &Provider, host: &impl ProviderHost, record: &ExecutionRecord) -> Option<Finished> {
    // It is a loop because a timer can fire early, and cannot be set for more than 24 days.
    loop {
        if let Some(outcome) = host.wait_for_run(record.deadline - host.epoch_ms()).await {
            return Some(take_in(provider, host, &outcome).await);
        }
        if host.epoch_ms() >= record.deadline {
            host.abort_run();
            return None;
        }
    }
}

/// Waits for room, which calls give back as soon as the store has answered them.
pub async fn take_in(provider: &Provider, platform: &impl Platform, held: &impl HeldOutcome) -> Finished {
    let at = platform.epoch_ms();
    for pause in retry::pauses(retry::OUTAGE_MS) {
        match held.read(provider.max_bytes) {
            RunOutcome::OutOfMemory => platform.sleep(pause).await,
            outcome => return Finished { outcome, at },
        }
    }
    Finished { outcome: held.read(provider.max_bytes), at }
}

/// A result that no client could read becomes a failure, and the operator is told of it.
pub fn final_state(
    provider: &Provider,
    platform: &impl Platform,
    record: &ExecutionRecord,
    outcome: Option<RunOutcome>,
) -> FinalState {
    let too_large = || format!("is larger than {}", limits::size_in_words(provider.max_bytes));
    let with_result = |status, text: String| {
        if text.len() + record.skill_id.len() + ENVELOPE_BYTES > provider.max_bytes.max(2 * ENVELOPE_BYTES) {
            return Err(too_large());
        }
        // The response adds one level, and clients apply the nesting limit to the whole of it.
        match json::parse_to_depth(&text, limits::NESTING - 1) {
            Ok(_) => Ok(FinalState { status, result: Some(ExecutionResult::Json(OwnedJson::from_text(text))) }),
            Err(Malformed::Syntax { stop: Stop::TooDeep, .. }) => {
                Err(format!("is nested more than {} levels deep", limits::NESTING - 1))
            }
            Err(_) => Err("is not valid JSON".into()),
        }
    };
    let state = match outcome {
        None => Ok(timed_out(record)),
        Some(RunOutcome::Crash) => Ok(failed("The skill failed. Its provider has the details.")),
        Some(RunOutcome::Output(None)) => Ok(FinalState { status: ExecutionStatus::Completed, result: None }),
        Some(RunOutcome::Output(Some(output))) => with_result(ExecutionStatus::Completed, output),
        Some(RunOutcome::File(file)) => {
            let declared_type = provider.catalog.find(&record.skill_id).map_or("", |skill| &skill.output_type);
            match file.with_usable_type(declared_type).into_json() {
                Ok(output) => with_result(ExecutionStatus::Completed, output),
                Err(file) => {
                    Ok(FinalState { status: ExecutionStatus::Completed, result: Some(ExecutionResult::File(file)) })
                }
            }
        }
        Some(RunOutcome::UnexpectedFile) => {
            Err("holds bytes, which JSON cannot. To send a file, give the skill its type in output.content_type".into())
        }
        Some(RunOutcome::Abandoned | RunOutcome::Unwanted) => Ok(cancelled()),
        Some(RunOutcome::Error(error)) => with_result(ExecutionStatus::Failed, error),
        Some(RunOutcome::TooLarge) => Err(too_large()),
        Some(RunOutcome::OutOfMemory) => Err("does not fit in the provider's memory".into()),
        Some(RunOutcome::Unwritable(culprit)) => Err(format!("holds {}, which JSON cannot", printable(&culprit))),
    };
    state.unwrap_or_else(|problem| {
        let message = format!("The skill {} ran, but its result {problem}.", quote(&record.skill_id));
        platform.report(SkillError::new(Code::ExecutionFailed, Reason::Provider, message.clone()));
        failed(&message)
    })
}

pub fn failed(message: &str) -> FinalState {
    let error = json!({ "code": Code::ExecutionFailed, "message": message });
    FinalState { status: ExecutionStatus::Failed, result: Some(ExecutionResult::Json(json::write(&error))) }
}

pub fn cancelled() -> FinalState {
    let error = json!({ "code": "CANCELLED", "message": "The caller cancelled this execution." });
    FinalState { status: ExecutionStatus::Failed, result: Some(ExecutionResult::Json(json::write(&error))) }
}

pub fn timed_out(record: &ExecutionRecord) -> FinalState {
    let timeout_ms = record.timeout_ms() as u64;
    let message = format!("The skill did not finish within {timeout_ms} ms.");
    let error = json!({ "code": Code::InvocationTimeout, "message": message, "details": { "timeout_ms": timeout_ms } });
    FinalState { status: ExecutionStatus::Timeout, result: Some(ExecutionResult::Json(json::write(&error))) }
}
