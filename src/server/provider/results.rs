//! Ends an execution with what its skill gave, and keeps offering that to a store that fails.

use super::{
    host::{ExecutionEnd, ProviderHost, RunOutcome},
    record::{self, ExecutionRecord, FinalState},
    run::{self, Finished},
    setup::Provider,
    storage::{self, Replacement, StoredExecution},
};
use crate::{
    error::{Code, Reason, SkillError},
    model::ExecutionStatus,
    server::{
        host::{Platform, Store},
        retry, store,
    },
};

/// Waits for the run that this request started, and stores its result.
pub async fn store_result(provider: &Provider, host: &impl ProviderHost, record: ExecutionRecord) {
    let (outcome, at) = match run::wait(provider, host, &record).await {
        // The work has been handed over. Only a failure or the deadline ends a deferred execution here.
        Some(Finished { outcome: RunOutcome::Output(_), .. }) if record.is_deferred => return,
        Some(Finished { outcome: RunOutcome::Unwanted, .. }) => return,
        Some(Finished { outcome, at }) => (Some(outcome), at),
        None => (None, host.epoch_ms()),
    };
    let ended = end_at(host, &record, run::final_state(provider, host, &record, outcome), at);
    match keep_offering(host, &StoredExecution::new(record), &ended).await {
        Ok(Some(current)) if current.end.is_some() => {
            if has_timed_out(&current) && !has_timed_out(&ended.record) {
                let message = "A skill finished in time, but its execution timed out before the store took the result.";
                host.report(SkillError::new(Code::EndpointUnreachable, Reason::Provider, message.into()));
            }
            announce_end(host, &current, Some(&ended.record));
        }
        Ok(_) => host.report(lost_row()),
        Err(error) => host.report(error),
    }
}

/// Tells the host if `current` has ended. `offered` is the end that this call tried to write, if any.
pub fn announce_end(host: &impl ProviderHost, current: &ExecutionRecord, offered: Option<&ExecutionRecord>) {
    let Some(status) = current.final_status() else { return };
    host.execution_ended(&ExecutionEnd {
        execution_id: &current.execution_id,
        skill_id: &current.skill_id,
        status,
        duration_ms: current.ended_at.map_or(0.0, |ended_at| ended_at - current.created_at),
        has_owner: current.owner.is_some(),
        is_own_doing: offered.is_some_and(|offered| offered.writer == current.writer),
    });
}

/// A result that comes after the deadline is a timeout.
pub fn end_at<Host: Platform + Store>(
    host: &Host,
    record: &ExecutionRecord,
    end: FinalState,
    at: f64,
) -> Replacement<Host> {
    let ended = record.ended(if at < record.deadline { end } else { run::timed_out(record) }, at);
    Replacement::new(host, ended.written_by(record::new_writer(host))).without_result_in_record()
}

/// Returns the execution as it then stands, or `None` if it has left the store.
///
/// A store that will never take this result looks the same as one that is about to recover. So only when the time for
/// an outage is up does the execution end as a failure, which keeps it from seeming to go on.
pub async fn keep_offering<Host: Platform + Store>(
    host: &Host,
    stored: &StoredExecution,
    ended: &Replacement<Host>,
) -> Result<Option<ExecutionRecord>, SkillError> {
    // The operator hears of lasting trouble early, since a Worker may be stopped before the last attempt.
    let mut report_at = Some(host.epoch_ms() + store::CALL_TIMEOUT_MS);
    let attempt = async || {
        storage::replace(host, stored, ended).await.inspect_err(|error| {
            if report_at.take_if(|time| host.epoch_ms() > *time).is_some() {
                host.report(error.clone());
            }
        })
    };
    let error = match retry::patiently(host, attempt).await {
        Err(error) if !has_timed_out(&ended.record) => error,
        outcome => return outcome,
    };
    let message = "The skill ran, but its result could not be stored.";
    let failure = stored.record.ended(run::failed(message), host.epoch_ms()).written_by(ended.record.writer.clone());
    let failure = Replacement::new(host, failure);
    let current = retry::quickly(host, async || storage::replace(host, stored, &failure).await).await?;
    host.report(
        SkillError::new(Code::ExecutionFailed, Reason::Provider, message.into()).caused_by(error.cause.clone()),
    );
    Ok(current)
}

fn has_timed_out(record: &ExecutionRecord) -> bool {
    record.final_status() == Some(ExecutionStatus::Timeout)
}

pub fn lost_row() -> SkillError {
    let message = "An execution left the store while it was being written.";
    SkillError::new(Code::SkillNotFound, Reason::Provider, message.into())
}
