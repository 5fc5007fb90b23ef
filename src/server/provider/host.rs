//! What a provider needs from outside, besides what both servers need: the operator's functions and keys.

use serde::{Deserialize, Serialize};

use crate::{
    error::Cause,
    schema::SchemaEngine,
    server::host::{IncomingRequest, Platform, Store},
};

pub trait ProviderHost: Platform + IncomingRequest + Store + SchemaEngine {
    /// Calls the operator's `authenticate`.
    async fn authenticate(&self) -> Result<Option<Principal>, Cause>;
    /// Calls a skill's `run`. One request starts one run at most.
    fn start_run(&self, job: &Job);
    /// Waits up to `ms` for that run to end.
    async fn wait_for_run(&self, ms: f64) -> Option<impl HeldOutcome>;
    /// Aborts that run's signal.
    fn abort_run(&self);
    /// Signs with `signing.privateKey`.
    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause>;
    /// Returns the public half of that key, and then each of `otherKeys`, in base64url.
    async fn public_keys(&self) -> Result<Vec<String>, Cause>;
}

/// Whom `authenticate` has proved a request to be from.
#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Principal {
    /// The id as JSON text. Unlike UTF-8, that can tell any two JavaScript strings apart. Stored rows hold its digest.
    pub id_json: String,
    pub scopes: Vec<String>,
}

/// The arguments for a skill's `run`. `inputs`, `caller` and `context` are JSON text.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Job<'a> {
    /// The skill's position in the `skills` option.
    pub skill: usize,
    pub execution_id: &'a str,
    pub inputs: &'a str,
    pub caller: &'a str,
    pub context: Option<&'a str>,
    pub mandate_ref: Option<&'a str>,
}

/// A `RunOutcome` that the host keeps until there is room for it.
pub trait HeldOutcome {
    /// Copies it in. A result of more than `max_bytes` may come back as `TooLarge`.
    fn read(&self, max_bytes: usize) -> RunOutcome;
}

/// What a skill's `run` gave, or what the operator passed to `complete` or `fail`.
#[derive(Clone)]
pub enum RunOutcome {
    /// The output as JSON text, if there was one. What a deferred `run` returns is no output.
    Output(Option<String>),
    /// An error that is meant for the caller, as JSON text.
    Error(String),
    /// Any other exception. The operator has been told of it.
    Crash,
    TooLarge,
    /// There is no room for the result at present.
    OutOfMemory,
    /// The result has no JSON form. This names what it holds, such as "a BigInt".
    Unwritable(String),
}
