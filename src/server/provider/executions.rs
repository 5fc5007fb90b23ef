//! The life of an execution in a store, and the calls and polls that reach it. `results` writes what a skill gave.
//!
//! ```text
//! no row ─► running ─┬─► completed   by run or complete
//!             ▲ │    ├─► failed      by run or fail
//!             │ ▼    └─► timeout     by whoever first finds the deadline passed
//!          unstarted ──► failed      by a poll
//! ```
//!
//! A row is unstarted if its call was refused because the store failed, but was written all the same. A repeat of that
//! call starts it.

use super::{
    access,
    host::{Principal, ProviderHost},
    record::{self, ExecutionRecord},
    run,
    setup::Provider,
    storage::{self, Claim, Replacement, StoredExecution},
};
use crate::{
    error::SkillError,
    json::Json,
    schema::{Budget, canonical},
    server::{digest::digest, error_response::ErrorResponse, response::Response, retry, store},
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

/// Answers a poll. If nobody else is going to end the execution, this is what ends it.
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
    let not_found = || ErrorResponse::new(404, "There is no such execution. It may have expired.");
    let stored = if provider.has_store { storage::find(host, execution_id).await } else { Ok(None) };
    let stored = stored.map_err(ErrorResponse::unavailable)?.filter(|stored| may_read(&stored.record));
    let record = end_if_abandoned(host, stored.ok_or_else(not_found)?).await.map_err(ErrorResponse::unavailable)?;
    Ok(record.ok_or_else(not_found)?.status_response(host))
}

/// Returns the execution as it then stands, or `None` if it has left the store.
async fn end_if_abandoned(
    host: &impl ProviderHost,
    stored: StoredExecution,
) -> Result<Option<ExecutionRecord>, SkillError> {
    let end = if stored.record.is_unstarted {
        run::failed("The skill was not started, as the store failed. Call it again with a new key.")
    } else if stored.record.end.is_some() || host.epoch_ms() < stored.record.deadline {
        return Ok(Some(stored.record));
    } else if let Some(record) = wait_for_late_result(host, &stored).await? {
        return Ok(Some(record));
    } else {
        run::timed_out(&stored.record)
    };
    let mut ended = stored.record.ended(end, host.epoch_ms());
    ended.writer = record::new_writer(host);
    let ended = Replacement::new(host, ended);
    retry::quickly(host, async || storage::replace(host, &stored, &ended).await).await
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
