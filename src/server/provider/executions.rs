//! The life of an execution in a store, and the requests that reach it. `results` writes what a skill gave.
//!
//! ```text
//! no row ─► running ─┬─► completed   by run or complete
//!             ▲ │    ├─► failed      by run, fail or a cancel
//!             │ ▼    └─► timeout     by whoever first finds the deadline passed
//!          unstarted ──► failed      by a poll
//! ```
//!
//! A row is unstarted if its call was refused because the store failed, but was written all the same. A repeat of that
//! call starts it.

use super::{
    access,
    catalog::PublishedSkill,
    host::{Principal, ProviderHost},
    record::{self, ExecutionRecord, FinalState},
    results, run,
    setup::Provider,
    storage::{self, Claim, Replacement, StoredExecution},
};
use crate::{
    error::SkillError,
    json::Json,
    schema::{Budget, canonical},
    server::{digest::digest, error_response::ErrorResponse, retry, store},
};

/// Once the store works, a result that is being offered arrives within this time, even if its last attempt has stalled.
const LATE_RESULT_MS: f64 = store::CALL_TIMEOUT_MS + 2.0 * retry::LONGEST_PAUSE_MS;

/// Writes the row of a new execution. Of all the calls with one idempotency key, only the first succeeds.
pub async fn claim(
    host: &impl ProviderHost,
    record: &mut ExecutionRecord,
    principal: Option<&Principal>,
    inputs: Json<'_>,
) -> Claim {
    record.owner = owner_digest(principal);
    record.writer = record::new_writer(host);
    if let Some(key) = idempotency_key(host) {
        record.set_row_name(&row_name(principal, &record.skill_id, &key));
        record.inputs_digest = Some(inputs_digest(inputs));
    }
    storage::insert(host, record).await
}

/// Finds the execution that an earlier call with this idempotency key and these inputs has started.
pub async fn find_repeated(
    host: &impl ProviderHost,
    skill: &PublishedSkill,
    principal: Option<&Principal>,
    inputs: Json<'_>,
) -> Result<Option<ExecutionRecord>, ErrorResponse> {
    let Some(key) = idempotency_key(host) else { return Ok(None) };
    let row_key = record::key_of_row(&row_name(principal, &skill.id, &key));
    let first = storage::load(host, &row_key).await.map_err(ErrorResponse::unavailable)?.map(|stored| stored.record);
    Ok(first.filter(|first| !first.is_unstarted && first.inputs_digest == Some(inputs_digest(inputs))))
}

fn row_name(principal: Option<&Principal>, skill_id: &str, idempotency_key: &str) -> String {
    digest(&[&owner_digest(principal).unwrap_or_default(), skill_id, idempotency_key])
}

pub fn idempotency_key(host: &impl ProviderHost) -> Option<String> {
    host.header("idempotency-key").filter(|key| !key.is_empty())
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

/// Finds an execution for a caller. Anyone but its owner gets the same 404 as for one that does not exist.
pub async fn find_for_caller(
    provider: &Provider,
    host: &impl ProviderHost,
    execution_id: &str,
    principal: Option<&Principal>,
) -> Result<StoredExecution, ErrorResponse> {
    let may_read = |record: &ExecutionRecord| {
        (record.owner.is_none() || record.owner == owner_digest(principal))
            && provider.catalog.find(&record.skill_id).is_none_or(|skill| access::may_see(principal, skill))
    };
    let stored = if provider.has_store { storage::find(host, execution_id).await } else { Ok(None) };
    stored.map_err(ErrorResponse::unavailable)?.filter(|stored| may_read(&stored.record)).ok_or_else(not_found)
}

fn not_found() -> ErrorResponse {
    ErrorResponse::new(404, "There is no such execution. It may have expired.")
}

/// Answers a poll. If nobody else is going to end the execution, this is what ends it.
pub async fn poll(host: &impl ProviderHost, stored: StoredExecution) -> Result<ExecutionRecord, ErrorResponse> {
    end_if_abandoned(host, stored).await.map_err(ErrorResponse::unavailable)?.ok_or_else(not_found)
}

/// Returns the execution as it then stands. One that has ended, or whose time is up, is not cancelled.
pub async fn cancel(host: &impl ProviderHost, stored: StoredExecution) -> Result<ExecutionRecord, ErrorResponse> {
    if !is_going_on(host, &stored.record) {
        return poll(host, stored).await;
    }
    let current = end_now(host, &stored, run::cancelled()).await;
    current.map_err(ErrorResponse::outcome_unknown)?.ok_or_else(not_found)
}

fn is_going_on(host: &impl ProviderHost, record: &ExecutionRecord) -> bool {
    record.end.is_none() && !record.is_unstarted && host.epoch_ms() < record.deadline
}

/// Returns the execution as it then stands, or `None` if it has left the store.
pub async fn end_if_abandoned(
    host: &impl ProviderHost,
    stored: StoredExecution,
) -> Result<Option<ExecutionRecord>, SkillError> {
    let end = if stored.record.is_unstarted {
        run::failed("The skill was not started, as the store failed. Call it again with a new key.")
    } else if stored.record.end.is_some() || is_going_on(host, &stored.record) {
        results::announce_end(host, &stored.record, None);
        return Ok(Some(stored.record));
    } else if let Some(record) = wait_for_late_result(host, &stored).await? {
        return Ok(Some(record));
    } else {
        run::timed_out(&stored.record)
    };
    end_now(host, &stored, end).await
}

async fn end_now(
    host: &impl ProviderHost,
    stored: &StoredExecution,
    end: FinalState,
) -> Result<Option<ExecutionRecord>, SkillError> {
    let ended = Replacement::new(host, stored.record.ended(end, host.epoch_ms()).written_by(record::new_writer(host)));
    let current = retry::quickly(host, async || storage::replace(host, stored, &ended).await).await?;
    // The operator heard of no start for an unstarted execution, and so hears of no end.
    if let Some(current) = current.as_ref().filter(|_| !stored.record.is_unstarted) {
        results::announce_end(host, current, Some(&ended.record));
    }
    Ok(current)
}

/// A run may have finished in time while the store was down. Its result gets the chance to arrive before a timeout does.
async fn wait_for_late_result(
    host: &impl ProviderHost,
    stored: &StoredExecution,
) -> Result<Option<ExecutionRecord>, SkillError> {
    let last_chance = stored.record.deadline + retry::OUTAGE_MS + LATE_RESULT_MS;
    if stored.record.is_deferred || host.epoch_ms() >= last_chance {
        return Ok(None);
    }
    retry::quickly(host, async || storage::check_writable(host, stored).await).await?;
    let until = last_chance.min(host.epoch_ms() + LATE_RESULT_MS);
    for pause in retry::pauses(LATE_RESULT_MS).take_while(|_| host.epoch_ms() < until) {
        host.sleep(pause).await;
        let current = storage::find(host, &stored.record.execution_id).await?;
        if let Some(current) = current.filter(|current| current.record.end.is_some()) {
            return Ok(Some(current.record));
        }
    }
    Ok(None)
}
