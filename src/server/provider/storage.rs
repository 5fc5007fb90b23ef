//! Reads and writes executions' rows. Every write is a compare-and-swap, so two processes cannot both win.
//!
//! A swap that fails may have gone through. So each row names its writer, who reads it back to find out.

use super::{
    progress::{self, ProgressReport},
    record::{self, ExecutionRecord},
};
use crate::{
    error::{Code, Reason, SkillError},
    server::{
        digest::digest,
        host::{Platform, Row, Store},
        retry,
        store::{self, PreparedRow},
    },
};

/// An execution as the store has it.
pub struct StoredExecution {
    pub record: ExecutionRecord,
    /// The row's exact text, which the next swap must expect.
    value: String,
    /// The same for the row of its progress, if there is one.
    progress_value: Option<String>,
}

/// A new state for an execution, with its row.
pub struct Replacement<Host: Store> {
    pub record: ExecutionRecord,
    row: PreparedRow<Host>,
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

impl StoredExecution {
    /// For a record that this request has inserted.
    pub fn new(record: ExecutionRecord) -> Self {
        Self { value: record.to_row().value, record, progress_value: None }
    }

    pub fn progress(&self) -> Option<ProgressReport> {
        self.progress_value.as_deref().and_then(ProgressReport::read)
    }

    fn read(value: String) -> Result<Self, SkillError> {
        let record = ExecutionRecord::read(&value).ok_or_else(|| {
            let message = "An execution in the store is damaged, or a later release of skill-sharing wrote it.";
            SkillError::new(Code::Validation, Reason::Unsupported, message.into())
        })?;
        Ok(Self { record, value, progress_value: None })
    }
}

impl<Host: Store> Replacement<Host> {
    pub fn new(host: &Host, record: ExecutionRecord) -> Self {
        Self { row: store::prepare(host, record.to_row()), record }
    }

    /// Leaves the result only in the row, which the host holds, so that many results can wait for the store at once.
    pub fn without_result_in_record(mut self) -> Self {
        if let Some(end) = &mut self.record.end {
            end.result = None;
        }
        self
    }
}

/// After `Claim::First`, `record` is the one in the store.
pub async fn insert(host: &(impl Platform + Store), record: &mut ExecutionRecord) -> Claim {
    let attempt = async || {
        // Time that was lost to the store is not taken from the skill's.
        record.restart(host.epoch_ms());
        try_insert(host, record).await
    };
    retry::quickly(host, attempt).await.unwrap_or_else(Claim::Unknown)
}

async fn try_insert(host: &(impl Platform + Store), record: &mut ExecutionRecord) -> Result<Claim, SkillError> {
    let mut unstarted_row = None;
    loop {
        let row = store::prepare(host, record.to_row());
        let error = match store::swap(host, &row, unstarted_row.as_deref()).await {
            Ok(true) => return Ok(Claim::First),
            Ok(false) => swap_refused(),
            Err(error) => error,
        };
        let Some(stored) = load(host, &row.key).await? else { return Err(error) };
        if stored.record.writer == record.writer {
            *record = stored.record;
            return Ok(Claim::First);
        } else if stored.record.inputs_digest != record.inputs_digest {
            return Ok(Claim::OtherInputs);
        } else if !stored.record.is_unstarted {
            return Ok(Claim::Repeat(Box::new(stored.record)));
        } else if unstarted_row.is_some() {
            return Err(error);
        }
        // This call takes the execution over. It keeps the id, which other repeats may have been given.
        record.execution_id = stored.record.execution_id;
        unstarted_row = Some(stored.value);
    }
}

/// After `Claim::Unknown`: if the row was written, this marks it so that a repeat of the call can take it over.
pub async fn release(host: &(impl Platform + Store), record: &ExecutionRecord) {
    let key = record.to_row().key;
    let attempt = async || {
        let stored = load(host, &key).await?.filter(|stored| stored.record.writer == record.writer);
        let Some(stored) = stored.filter(|stored| !stored.record.is_unstarted) else { return Ok(()) };
        replace(host, &stored, &Replacement::new(host, stored.record.unstarted())).await.map(drop)
    };
    // The operator has already been told that the store failed.
    let _ = retry::patiently(host, attempt).await;
}

/// Makes one attempt to replace `stored`. Returns the execution as it then stands, or `None` if it has left the store.
pub async fn replace<Host: Platform + Store>(
    host: &Host,
    stored: &StoredExecution,
    Replacement { record: new, row }: &Replacement<Host>,
) -> Result<Option<ExecutionRecord>, SkillError> {
    if store::swap(host, row, Some(&stored.value)).await? {
        return Ok(Some(new.clone()));
    }
    match store::read_back(host, row).await?.map(StoredExecution::read).transpose()? {
        Some(current) if current.value == stored.value => Err(swap_refused()),
        current => Ok(current.map(|current| current.record).filter(|record| record.execution_id == new.execution_id)),
    }
}

/// Checks that the store takes writes, by replacing a row with itself. A store that can be read may still refuse them.
pub async fn check_writable(host: &(impl Platform + Store), stored: &StoredExecution) -> Result<(), SkillError> {
    let row = Row { value: stored.value.clone(), ..stored.record.to_row() };
    store::swap(host, &store::prepare(host, row), Some(&stored.value)).await.map(drop)
}

/// It is not repeated. If the swap is refused, another report has come in between, which is as good.
pub async fn write_progress(
    host: &(impl Platform + Store),
    stored: &StoredExecution,
    progress: &ProgressReport,
) -> Result<(), SkillError> {
    let row = store::prepare(host, progress.to_row(&stored.record, host.epoch_ms()));
    store::swap(host, &row, stored.progress_value.as_deref()).await.map(drop)
}

/// Reads an execution and its progress, in one call of the store.
pub async fn find(host: &(impl Platform + Store), execution_id: &str) -> Result<Option<StoredExecution>, SkillError> {
    let Some(key) = record::row_key(execution_id) else { return Ok(None) };
    let mut values = store::get(host, &[key, progress::row_key(execution_id)]).await?.into_iter();
    let Some(value) = values.next().flatten() else { return Ok(None) };
    let stored = StoredExecution { progress_value: values.next().flatten(), ..StoredExecution::read(value)? };
    // The ids are compared by their digests, so that the time taken says nothing about the id's secret half.
    Ok(Some(stored).filter(|stored| digest(&[&stored.record.execution_id]) == digest(&[execution_id])))
}

pub async fn load(host: &(impl Platform + Store), key: &str) -> Result<Option<StoredExecution>, SkillError> {
    store::get_one(host, key).await?.map(StoredExecution::read).transpose()
}

fn swap_refused() -> SkillError {
    let message = "The store failed: its swap gave false, although the key had the expected value.";
    SkillError::new(Code::EndpointUnreachable, Reason::Provider, message.into())
}
