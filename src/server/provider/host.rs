//! What a provider needs from outside, besides what both servers need: the operator's functions and keys.

use serde::{Deserialize, Serialize};

use super::file::FileOutput;
use crate::{
    error::Cause,
    model::ExecutionStatus,
    schema::SchemaEngine,
    server::host::{IncomingRequest, Platform, Store},
};

pub trait ProviderHost: Platform + IncomingRequest + Store + SchemaEngine {
    /// Calls the operator's `authenticate`.
    async fn authenticate(&self) -> Result<Option<Principal>, Cause>;
    /// Calls the operator's `beforeRun`.
    async fn before_run(&self, skill_id: &str) -> Result<Option<Refusal>, Cause>;
    /// Applies the input schema of the skill at this position, and returns `None` if the inputs pass. The host keeps
    /// the value that the schema makes of them, and gives it to `run`.
    async fn check_inputs(&self, skill: usize, inputs: &str) -> Result<Option<Vec<InputIssue>>, Cause>;
    /// Calls a skill's `run`. One request starts one run at most.
    fn start_run(&self, job: &Job);
    /// Waits up to `ms` for that run to end.
    async fn wait_for_run(&self, ms: f64) -> Option<impl HeldOutcome>;
    /// Aborts that run's signal.
    fn abort_run(&self);
    /// Lets the host stop a run of that execution, if it has one, and call `onEvent`.
    fn execution_ended(&self, end: &ExecutionEnd);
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

/// Why `beforeRun` does not let a call go ahead.
#[derive(Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Refusal {
    RetryAfterMs(f64),
    /// The protocol's error object, as JSON text.
    Error(String),
}

/// What a schema library finds wrong with one place in the inputs.
#[derive(Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct InputIssue {
    pub path: Vec<String>,
    pub message: String,
}

/// The arguments for a skill's `run`. `inputs`, `caller` and `context` are JSON text.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Job<'a> {
    /// The skill's position in the `skills` option.
    pub skill: usize,
    pub skill_id: &'a str,
    pub execution_id: &'a str,
    pub inputs: &'a str,
    pub caller: &'a str,
    pub context: Option<&'a str>,
    pub mandate_ref: Option<&'a str>,
    /// Whether the caller is waiting for the result. Nobody can then poll or cancel the execution.
    pub is_inline: bool,
    /// As in `OutputRules`.
    pub max_file_bytes: Option<usize>,
}

/// What the host needs in order to make an outcome of an output.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OutputRules {
    /// The skill's position, if this provider has the skill.
    pub skill: Option<usize>,
    /// It is `None` if the output cannot be a file.
    pub max_file_bytes: Option<usize>,
}

/// An execution that has been found to have ended.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ExecutionEnd<'a> {
    pub execution_id: &'a str,
    pub skill_id: &'a str,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "\"completed\" | \"failed\" | \"timeout\""))]
    pub status: ExecutionStatus,
    pub duration_ms: f64,
    /// Whether its row names a principal.
    pub has_owner: bool,
    /// Whether this call is what ended it. Of all the calls in all processes, that is true for one at most.
    pub is_own_doing: bool,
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
    File(FileOutput),
    /// A file, from a skill whose output type is JSON.
    UnexpectedFile,
    /// An error that is meant for the caller, as JSON text.
    Error(String),
    /// Any other exception. The operator has been told of it.
    Crash,
    /// It gave up because the caller of an inline call disconnected.
    Abandoned,
    /// Something else has ended the execution.
    Unwanted,
    TooLarge,
    /// There is no room for the result at present.
    OutOfMemory,
    /// The result has no JSON form. This names what it holds, such as "a BigInt".
    Unwritable(String),
}
