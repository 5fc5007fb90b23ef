//! Ends an execution with what its skill gave, and keeps offering that to a store that fails.

use super::{
    host::{HeldOutcome, ProviderHost, RunOutcome},
    record::{self, ExecutionRecord, FinalState},
    run::{self, Finished},
    setup::Provider,
    storage::{self, Replacement, StoredExecution},
};
use crate::{
    diagnostics::wording::quote,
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
        Some(Finished { outcome, at }) => (Some(outcome), at),
        None => (None, host.epoch_ms()),
    };
    let ended = end_at(host, &record, run::final_state(provider, host, &record, outcome), at);
    match keep_offering(host, &StoredExecution::new(record), &ended).await {
        Ok(Some(current)) if has_timed_out(&current) && !has_timed_out(&ended.record) => {
            let message = "A skill finished in time, but its execution timed out before the store took the result.";
            host.report(SkillError::new(Code::EndpointUnreachable, Reason::Provider, message.into()));
        }
        Ok(Some(current)) if current.end.is_some() => {}
        Ok(_) => host.report(lost_row()),
        Err(error) => host.report(error),
    }
}

/// `complete` and `fail`. Returns whether this call ended the execution, and in the way that was asked for.
pub async fn end_from_outside(
    provider: &Provider,
    host: &(impl Platform + Store),
    execution_id: &str,
    outcome: impl HeldOutcome,
) -> Result<bool, SkillError> {
    let stored = storage::find(host, execution_id).await?.ok_or_else(|| {
        let message = format!("There is no execution {} in this store. It may have expired.", quote(execution_id));
        SkillError::new(Code::SkillNotFound, Reason::Provider, message)
    })?;
    if stored.record.end.is_some() {
        return Ok(false);
    }
    let Finished { outcome, at } = run::take_in(provider, host, &outcome).await;
    if matches!(outcome, RunOutcome::OutOfMemory) {
        // The caller still has the result, and can call again.
        return Err(SkillError::out_of_memory("this result"));
    }
    let is_failure = matches!(outcome, RunOutcome::Error(_) | RunOutcome::Crash);
    let wanted = if is_failure { ExecutionStatus::Failed } else { ExecutionStatus::Completed };
    let ended = end_at(host, &stored.record, run::final_state(provider, host, &stored.record, Some(outcome)), at);

    let current = match retry::quickly(host, async || storage::replace(host, &stored, &ended).await).await {
        Ok(current) => current,
        Err(_) => {
            // The caller still has the result and can call again, so it is not kept waiting for a store that is down.
            storage::check_writable(host, &stored).await?;
            keep_offering(host, &stored, &ended).await?
        }
    };
    let current = current.ok_or_else(lost_row)?;
    Ok(current.writer == ended.record.writer && current.final_status() == Some(wanted))
}

/// A result that comes after the deadline is a timeout.
fn end_at<Host: Platform + Store>(
    host: &Host,
    record: &ExecutionRecord,
    end: FinalState,
    at: f64,
) -> Replacement<Host> {
    let mut ended = record.ended(if at < record.deadline { end } else { run::timed_out(record) }, at);
    ended.writer = record::new_writer(host);
    Replacement::new(host, ended).without_result_in_record()
}

/// Returns the execution as it then stands, or `None` if it has left the store.
///
/// A store that will never take this result looks the same as one that is about to recover. So only when the time for
/// an outage is up does the execution end as a failure, which keeps it from seeming to go on.
async fn keep_offering<Host: Platform + Store>(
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
    let mut failure = stored.record.ended(run::failed(message), host.epoch_ms());
    failure.writer.clone_from(&ended.record.writer);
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

fn lost_row() -> SkillError {
    let message = "An execution left the store while it was being written.";
    SkillError::new(Code::SkillNotFound, Reason::Provider, message.into())
}
