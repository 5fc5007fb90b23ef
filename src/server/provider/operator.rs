//! What the operator can do with an execution, from any process that has its store: `get`, `progress`, `complete` and
//! `fail`.

use super::{
    executions,
    file::FileOutput,
    host::{HeldOutcome, OutputRules, ProviderHost, RunOutcome},
    progress::ProgressReport,
    record::{ExecutionResult, FinalState},
    replies, results,
    run::{self, Finished},
    setup::Provider,
    storage::{self, StoredExecution},
};
use crate::{
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    model::ExecutionStatus,
    server::retry,
};

/// What `get` gives.
pub struct Snapshot {
    /// The protocol's response object, as JSON text.
    pub envelope: String,
    /// Only an unfinished execution has it.
    pub progress: Option<ProgressReport>,
    pub file: Option<FileOutput>,
}

/// It sees what a poll would see, so it too ends an execution that has been abandoned.
pub async fn get(host: &impl ProviderHost, execution_id: &str) -> Result<Option<Snapshot>, SkillError> {
    let Some(stored) = storage::find(host, execution_id).await? else { return Ok(None) };
    let progress = stored.progress();
    let Some(record) = executions::end_if_abandoned(host, stored).await? else { return Ok(None) };
    let envelope = replies::envelope(host, &record, ExecutionStatus::Running);
    Ok(Some(match record.end {
        None => Snapshot { envelope, progress, file: None },
        Some(FinalState { result: Some(ExecutionResult::File(file)), .. }) => {
            Snapshot { envelope, progress: None, file: Some(file) }
        }
        Some(_) => Snapshot { envelope, progress: None, file: None },
    }))
}

/// Returns whether the execution is still going on. This is how a run learns that another process has cancelled it.
pub async fn report_progress(
    host: &impl ProviderHost,
    execution_id: &str,
    progress: &ProgressReport,
) -> Result<bool, SkillError> {
    let stored = require(host, execution_id).await?;
    results::announce_end(host, &stored.record, None);
    if stored.record.end.is_some() || host.epoch_ms() >= stored.record.deadline {
        return Ok(false);
    }
    storage::write_progress(host, &stored, progress).await?;
    Ok(true)
}

/// `complete` and `fail`. Returns whether this call ended the execution, and with the `wanted` status.
///
/// The outcome is asked for only once the execution's skill is known, as that decides what an output may be.
pub async fn end_from_outside<Held: HeldOutcome>(
    provider: &Provider,
    host: &impl ProviderHost,
    execution_id: &str,
    wanted: ExecutionStatus,
    outcome: impl AsyncFnOnce(&OutputRules) -> Held,
) -> Result<bool, SkillError> {
    let stored = require(host, execution_id).await?;
    if stored.record.end.is_some() {
        results::announce_end(host, &stored.record, None);
        return Ok(false);
    }
    let skill = provider.catalog.find(&stored.record.skill_id);
    if skill.is_none() && stored.record.checks_output && wanted == ExecutionStatus::Completed {
        let message = format!(
            "This provider lacks the skill {}, whose schema the output must pass through. Add it to skills.",
            quote(&stored.record.skill_id)
        );
        return Err(SkillError::new(Code::Validation, Reason::Unsupported, message));
    }
    let outcome = outcome(&provider.output_rules(skill)).await;
    let Finished { outcome, at } = run::take_in(provider, host, &outcome).await;
    if matches!(outcome, RunOutcome::OutOfMemory) {
        // The caller still has the result, and can call again.
        return Err(SkillError::out_of_memory("this result"));
    }
    let end = run::final_state(provider, host, &stored.record, Some(outcome));
    let ended = results::end_at(host, &stored.record, end, at);

    let current = match retry::quickly(host, async || storage::replace(host, &stored, &ended).await).await {
        Ok(current) => current,
        Err(_) => {
            // The caller still has the result and can call again, so it is not kept waiting for a store that is down.
            storage::check_writable(host, &stored).await?;
            results::keep_offering(host, &stored, &ended).await?
        }
    };
    let current = current.ok_or_else(results::lost_row)?;
    results::announce_end(host, &current, Some(&ended.record));
    Ok(current.writer == ended.record.writer && current.final_status() == Some(wanted))
}

async fn require(host: &impl ProviderHost, execution_id: &str) -> Result<StoredExecution, SkillError> {
    storage::find(host, execution_id).await?.ok_or_else(|| {
        let message = format!("There is no execution {} in this store. It may have expired.", quote(execution_id));
        SkillError::new(Code::SkillNotFound, Reason::Provider, message)
    })
}
