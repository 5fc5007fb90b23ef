//! Reads and writes executions' rows. Every write is a compare-and-swap, so two processes cannot both win.

use super::record::{self, ExecutionRecord};
use crate::{
    error::{Code, Reason, SkillError},
    model::ExecutionStatus,
    server::{
        digest::digest,
        error_response::store_failure,
        host::{Platform, Store},
    },
};

/// The wait before each attempt at a store that fails. Together they fit well within Workers' `waitUntil`.
const PAUSES_MS: [f64; 6] = [0.0, 50.0, 200.0, 800.0, 3200.0, 6400.0];
/// How many attempts are made while someone waits for the answer.
pub const QUICK_ATTEMPTS: usize = 3;
pub const BACKGROUND_ATTEMPTS: usize = PAUSES_MS.len();

/// An execution as the store has it.
pub struct StoredExecution {
    pub record: ExecutionRecord,
    /// The row's exact text, which the next swap must expect.
    value: String,
}

/// What came of inserting a new execution.
pub enum Claim {
    First,
    /// An earlier call with this idempotency key and these inputs has this execution.
    Repeat(Box<ExecutionRecord>),
    /// An earlier call with this idempotency key had other inputs.
    OtherInputs,
    /// The store failed, and the row may or may not have been written.
    Unknown(SkillError),
}

/// What came of ending an execution.
pub struct EndOutcome {
    /// The execution as it now stands.
    pub record: ExecutionRecord,
    /// Whether we were the ones to end it.
    is_ours: bool,
}

impl StoredExecution {
    /// For a record that this request has inserted.
    pub fn new(record: ExecutionRecord) -> Self {
        Self { value: record.to_row().value, record }
    }
}

impl EndOutcome {
    pub fn status_written(self) -> Option<ExecutionStatus> {
        self.record.end.filter(|_| self.is_ours).map(|end| end.status)
    }
}

/// `attempt` counts from 0.
pub async fn pause_before(platform: &impl Platform, attempt: usize) {
    if let Some(ms) = PAUSES_MS.get(attempt).filter(|ms| **ms > 0.0) {
        platform.sleep(*ms).await;
    }
}

pub async fn insert(host: &(impl Platform + Store), record: &ExecutionRecord) -> Claim {
    let row = record.to_row();
    let mut last_error = None;
    for attempt in 0..QUICK_ATTEMPTS {
        pause_before(host, attempt).await;
        match host.swap(&row, None).await {
            Ok(true) => return Claim::First,
            Ok(false) => {}
            Err(cause) => last_error = Some(store_failure(cause)),
        }
        match load(host, &row.key).await {
            // Our write went through, although the store did not say so.
            Ok(Some(stored)) if stored.value == row.value => return Claim::First,
            Ok(Some(stored)) if stored.record.inputs_digest == record.inputs_digest => {
                return Claim::Repeat(Box::new(stored.record));
            }
            Ok(Some(_)) => return Claim::OtherInputs,
            Ok(None) => {}
            Err(error) => last_error = Some(error),
        }
    }
    Claim::Unknown(last_error.unwrap_or_else(lost_row))
}

/// Makes one attempt to replace `stored` with `ended`. `is_retry` says that an earlier attempt may have gone through.
pub async fn end(
    store: &impl Store,
    stored: &StoredExecution,
    ended: ExecutionRecord,
    is_retry: bool,
) -> Result<EndOutcome, SkillError> {
    let row = ended.to_row();
    if store.swap(&row, Some(&stored.value)).await.map_err(store_failure)? {
        return Ok(EndOutcome { record: ended, is_ours: true });
    }
    let current = load(store, &row.key).await?.filter(|current| current.record.execution_id == ended.execution_id);
    let current = current.ok_or_else(lost_row)?;
    Ok(EndOutcome { is_ours: is_retry && current.value == row.value, record: current.record })
}

pub async fn find(store: &impl Store, execution_id: &str) -> Result<Option<StoredExecution>, SkillError> {
    let Some(key) = record::row_key(execution_id) else { return Ok(None) };
    // The ids are compared by their digests, so that the time taken says nothing about the id's secret half.
    Ok(load(store, &key).await?.filter(|stored| digest(&[&stored.record.execution_id]) == digest(&[execution_id])))
}

async fn load(store: &impl Store, key: &str) -> Result<Option<StoredExecution>, SkillError> {
    let Some(value) = store.get_one(key).await.map_err(store_failure)? else { return Ok(None) };
    let record = ExecutionRecord::read(&value).ok_or_else(|| {
        let message = "An execution in the store is damaged, or a later release of skill-sharing wrote it.";
        SkillError::new(Code::Validation, Reason::Unsupported, message.into())
    })?;
    Ok(Some(StoredExecution { record, value }))
}

fn lost_row() -> SkillError {
    let message = "An execution left the store while it was being written.";
    SkillError::new(Code::SkillNotFound, Reason::Provider, message.into())
}
