//! The life of an execution in a store. It is one row, which is written once when it starts and once when it ends.
//!
//! ```text
//! no row ─► running ─┬─► completed   by run or complete
//!                    ├─► failed      by run or fail
//!                    └─► timeout     by whoever first finds the deadline passed
//! ```

use super::{
    access,
    host::{Principal, ProviderHost, RunOutcome},
    record::{ExecutionRecord, FinalState},
    run,
    setup::Provider,
    storage::{self, Claim, StoredExecution},
};
use crate::{
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    json::Json,
    model::ExecutionStatus,
    schema::{Budget, canonical},
    server::{
        digest::digest,
        error_response::ErrorResponse,
        host::{Platform, Store},
        response::Response,
    },
};

/// Writes the row of a new execution. Of all the calls with one idempotency key, only the first succeeds.
pub async fn claim(
    host: &impl ProviderHost,
    record: &mut ExecutionRecord,
    principal: Option<&Principal>,
    inputs: Json<'_>,
) -> Claim {
    record.owner = owner_digest(principal);
    if let Some(key) = host.header("idempotency-key").filter(|key| !key.is_empty()) {
        record.set_row_name(&digest(&[record.owner.as_deref().unwrap_or_default(), &record.skill_id, &key]));
        record.inputs_digest = Some(inputs_digest(inputs));
    }
    storage::insert(host, record).await
}

fn owner_digest(principal: Option<&Principal>) -> Option<String> {
    principal.map(|principal| digest(&[&principal.id_json]))
}

/// Equal inputs have the same digest however they were spelled, unless they take too much work to normalise.
fn inputs_digest(inputs: Json) -> String {
    let mut text = String::new();
    let is_canonical = canonical::write(inputs, &Budget::for_one_call(), &mut text).is_ok();
    digest(&[if is_canonical { &text } else { inputs.text() }])
}

/// Answers a poll. If the execution's deadline has passed, this is what ends it.
pub async fn status(
    provider: &Provider,
    host: &impl ProviderHost,
    execution_id: &str,
    principal: Option<&Principal>,
) -> Result<Response, ErrorResponse> {
    let may_read = |record: &ExecutionRecord| {
        (record.owner.is_none() || record.owner == owner_digest(principal))
            && provider.catalog.find(&record.skill_id).is_none_or(|skill| access::may_see(principal, skill))
    };
    let stored = if provider.has_store { storage::find(host, execution_id).await } else { Ok(None) };
    let stored = stored.map_err(ErrorResponse::unavailable)?.filter(|stored| may_read(&stored.record));
    let stored = stored.ok_or_else(|| ErrorResponse::new(404, "There is no such execution. It may have expired."))?;
    if stored.record.end.is_some() || host.epoch_ms() < stored.record.deadline {
        return Ok(stored.record.status_response(host));
    }
    let timed_out = stored.record.ended(run::timed_out(&stored.record), host.epoch_ms());
    let outcome = storage::end(host, &stored, timed_out, false).await.map_err(ErrorResponse::unavailable)?;
    Ok(outcome.record.status_response(host))
}

/// Waits for the run that this request started, and stores its result.
pub async fn store_result(provider: &Provider, host: &impl ProviderHost, record: ExecutionRecord) {
    let outcome = run::wait(provider, host, &record).await;
    // What a deferred skill returns is not its result. Only an error or the deadline ends it here.
    let has_returned =
        matches!(outcome, Some(RunOutcome::Output(_) | RunOutcome::TooLarge | RunOutcome::Unwritable(_)));
    if record.is_deferred && has_returned {
        return;
    }
    let end = run::final_state(provider, host, &record, outcome);
    if let Err(error) = end_with_retries(host, &StoredExecution::new(record), end, storage::BACKGROUND_ATTEMPTS).await {
        host.report(error);
    }
}

/// Fails an execution whose skill was never started, so that a repeat of its call does not wait for it.
pub async fn fail_unstarted(host: &impl ProviderHost, record: ExecutionRecord) {
    let end = run::failed("The skill was not started, as the store failed. Call it again with a new key.");
    // The operator has already been told that the store failed.
    let _ = end_with_retries(host, &StoredExecution::new(record), end, storage::BACKGROUND_ATTEMPTS).await;
}

/// `complete` and `fail`. Returns whether this call ended the execution, and in the way that was asked for.
pub async fn end_from_outside(
    provider: &Provider,
    host: &(impl Platform + Store),
    execution_id: &str,
    outcome: RunOutcome,
) -> Result<bool, SkillError> {
    let stored = storage::find(host, execution_id).await?.ok_or_else(|| {
        let message = format!("There is no execution {} in this store. It may have expired.", quote(execution_id));
        SkillError::new(Code::SkillNotFound, Reason::Provider, message)
    })?;
    if stored.record.end.is_some() {
        return Ok(false);
    }
    let is_failure = matches!(outcome, RunOutcome::Error(_) | RunOutcome::Crash);
    let wanted = if is_failure { ExecutionStatus::Failed } else { ExecutionStatus::Completed };
    let end = run::final_state(provider, host, &stored.record, Some(outcome));
    Ok(end_with_retries(host, &stored, end, storage::QUICK_ATTEMPTS).await? == Some(wanted))
}

/// Returns the status that it wrote, or `None` if someone else ended the execution first.
///
/// If the store keeps refusing the result, the execution ends as a failure, so that it does not seem to go on.
async fn end_with_retries(
    host: &(impl Platform + Store),
    stored: &StoredExecution,
    end: FinalState,
    attempts: usize,
) -> Result<Option<ExecutionStatus>, SkillError> {
    let now = host.epoch_ms();
    let ended =
        stored.record.ended(if now < stored.record.deadline { end } else { run::timed_out(&stored.record) }, now);
    let mut attempt = 0;
    loop {
        storage::pause_before(host, attempt).await;
        let error = match storage::end(host, stored, ended.clone(), attempt > 0).await {
            Ok(outcome) => return Ok(outcome.status_written()),
            Err(error) if error.code == Code::SkillNotFound => return Err(error),
            Err(error) => error,
        };
        attempt += 1;
        // If a small row goes through now, then the store is up, and it is the result that it will not take.
        if attempt >= storage::QUICK_ATTEMPTS {
            let failure = stored.record.ended(run::failed("The skill ran, but its result could not be stored."), now);
            if let Ok(outcome) = storage::end(host, stored, failure, true).await {
                host.report(error);
                return Ok(outcome.status_written());
            }
        }
        if attempt == attempts {
            return Err(error);
        }
    }
}
