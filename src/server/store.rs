//! Calls the operator's store, and gives each call a time limit. `docs/stores.md` states the limits to users.
//!
//! A call cannot be cancelled. One that has passed its limit may still take effect, at any later time.

use super::{
    error_response::store_failure,
    host::{Change, Platform, Row, Store, StoreError},
};
use crate::error::{Code, Reason, SkillError};

/// The time limit of a call for one small row.
pub const CALL_TIMEOUT_MS: f64 = 5000.0;
/// A store may make a query for each row, so every further row adds this much.
const MS_PER_ROW: usize = 20;
const BYTES_PER_MS: usize = 1000;
/// A store may put all the keys of a call in one statement, and databases limit its parameters.
const KEYS_PER_READ: usize = 500;

fn timeout_ms(rows: usize, bytes: usize) -> f64 {
    CALL_TIMEOUT_MS + (rows.saturating_sub(1) * MS_PER_ROW + bytes / BYTES_PER_MS) as f64
}

pub async fn get(host: &(impl Platform + Store), keys: &[String]) -> Result<Vec<Option<String>>, SkillError> {
    let mut values = Vec::new();
    for keys in keys.chunks(KEYS_PER_READ) {
        values.extend(repeat_if_stalled(host, "get", timeout_ms(keys.len(), 0), |ms| host.get(keys, ms)).await?);
    }
    Ok(values)
}

pub async fn get_one(host: &(impl Platform + Store), key: &str) -> Result<Option<String>, SkillError> {
    Ok(get(host, &[key.into()]).await?.pop().flatten())
}

/// Returns keys with their values.
pub async fn list(
    host: &(impl Platform + Store),
    prefix: &str,
    after: &str,
    limit: usize,
) -> Result<Vec<(String, String)>, SkillError> {
    repeat_if_stalled(host, "list", CALL_TIMEOUT_MS, |ms| host.list(prefix, after, limit, ms)).await
}

pub async fn write(host: &(impl Platform + Store), changes: &[Change]) -> Result<(), SkillError> {
    if changes.is_empty() {
        return Ok(());
    }
    let bytes = changes.iter().filter_map(|(_, value)| value.as_ref()).map(String::len).sum();
    repeat_if_stalled(host, "write", timeout_ms(changes.len(), bytes), |ms| host.write(changes, ms)).await
}

/// A row that is ready for any number of swaps.
pub struct PreparedRow<Host: Store> {
    pub key: String,
    timeout_ms: f64,
    held: Host::HeldRow,
}

pub fn prepare<Host: Store>(host: &Host, row: Row) -> PreparedRow<Host> {
    PreparedRow { key: row.key.clone(), timeout_ms: timeout_ms(1, row.value.len()), held: host.hold(row) }
}

/// It is not repeated here, because a second swap would lose to the first if that went through.
pub async fn swap<Host: Platform + Store>(
    host: &Host,
    row: &PreparedRow<Host>,
    expected: Option<&str>,
) -> Result<bool, SkillError> {
    let ms = row.timeout_ms;
    host.swap(&row.held, expected, ms).await.map_err(|error| explain(host, "swap", ms, error))
}

/// Reads the key of a swap that did not succeed. It is not repeated either, and has as long as the swap had.
pub async fn read_back<Host: Platform + Store>(
    host: &Host,
    row: &PreparedRow<Host>,
) -> Result<Option<String>, SkillError> {
    let ms = row.timeout_ms;
    let values = host.get(std::slice::from_ref(&row.key), ms).await;
    Ok(values.map_err(|error| explain(host, "get", ms, error))?.pop().flatten())
}

/// The second call has twice as long, in case the store is only slow.
async fn repeat_if_stalled<T, Call: Future<Output = Result<T, StoreError>>>(
    platform: &impl Platform,
    method: &str,
    timeout_ms: f64,
    call: impl Fn(f64) -> Call,
) -> Result<T, SkillError> {
    match call(timeout_ms).await {
        Err(StoreError::TimedOut) => platform.report(stalled(method, timeout_ms)),
        outcome => return outcome.map_err(|error| explain(platform, method, timeout_ms, error)),
    }
    call(2.0 * timeout_ms).await.map_err(|error| explain(platform, method, 2.0 * timeout_ms, error))
}

/// The operator hears of every stall at once. Even if a later attempt succeeds, a connection may have been lost to it.
fn explain(platform: &impl Platform, method: &str, timeout_ms: f64, error: StoreError) -> SkillError {
    match error {
        StoreError::Failed(cause) => store_failure(cause),
        StoreError::OutOfMemory => SkillError::out_of_memory("a value from the store"),
        StoreError::TimedOut => {
            platform.report(stalled(method, timeout_ms));
            SkillError::new(Code::EndpointUnreachable, Reason::Provider, "The store failed to answer in time.".into())
        }
    }
}

fn stalled(method: &str, timeout_ms: f64) -> SkillError {
    let message = format!("A call of the store's {method} did not settle within {} ms.", timeout_ms as u64);
    SkillError::new(Code::EndpointUnreachable, Reason::Provider, message)
}
