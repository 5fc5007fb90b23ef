//! Everything that both servers need from outside.

use serde::Serialize;

use super::response::Response;
use crate::error::{Cause, SkillError};

pub trait Platform {
    /// Milliseconds since 1970.
    fn epoch_ms(&self) -> f64;
    /// Writes a time in ISO 8601.
    fn timestamp(&self, epoch_ms: f64) -> String;
    async fn sleep(&self, ms: f64);
    /// 32 bytes that nobody can guess.
    fn random_bytes(&self) -> Vec<u8>;
    /// Calls the operator's `onError`.
    fn report(&self, error: SkillError);
}

/// The request that is being handled.
pub trait IncomingRequest {
    fn method(&self) -> String;
    fn url(&self) -> String;
    fn header(&self, name: &str) -> Option<String>;
    /// Whether the operator's own code has read the body.
    fn is_body_used(&self) -> bool;
    /// It stops reading past `max_bytes`, unless the body `has_known_length`.
    async fn body(&self, max_bytes: usize, has_known_length: bool) -> Result<Vec<u8>, BodyError>;
    /// Whatever is done after this is background work.
    fn respond(&self, response: Response);
}

pub enum BodyError {
    TooLarge,
    OutOfMemory,
    Unreadable,
}

/// The `Store` of `src/js/stores/store.ts`, which states the contract. The servers call it through `super::store`.
pub trait Store {
    /// A row that the host keeps. In wasm it is a JavaScript object, so it takes none of our memory while we wait.
    type HeldRow;

    fn hold(&self, row: Row) -> Self::HeldRow;
    async fn get(&self, keys: &[String], timeout_ms: f64) -> Result<Vec<Option<String>>, StoreError>;
    /// Writes the row only if its key has the value `expected`, and returns whether it did.
    async fn swap(&self, row: &Self::HeldRow, expected: Option<&str>, timeout_ms: f64) -> Result<bool, StoreError>;
    async fn write(&self, changes: &[Change], timeout_ms: f64) -> Result<(), StoreError>;
    /// Returns keys with their values.
    async fn list(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
        timeout_ms: f64,
    ) -> Result<Vec<(String, String)>, StoreError>;
}

/// In each case, the call may have taken effect.
pub enum StoreError {
    Failed(Cause),
    TimedOut,
    /// There is no room for a value that the store gave.
    OutOfMemory,
}

/// A key, and its new value, or `None` to delete it.
pub type Change = (String, Option<String>);

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub key: String,
    pub value: String,
    /// In milliseconds since 1970.
    pub expires_at: f64,
    /// Whether the row will never change again.
    pub is_final: bool,
    /// When the execution counts as ended, even if nobody writes its end.
    pub deadline: f64,
}
