//! The classes of `src/js/server/*effects.ts`, which wrap the platform and the operator's functions.
//!
//! An exception must never pass through wasm, so none of these methods throws.

use js_sys::{JsString, Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type Effects;

    #[wasm_bindgen(method)]
    pub fn timestamp(this: &Effects, epoch_ms: f64) -> String;
    #[wasm_bindgen(method)]
    pub fn sleep(this: &Effects, ms: f64) -> Promise;
    #[wasm_bindgen(method, js_name = randomBytes)]
    pub fn random_bytes(this: &Effects) -> Uint8Array;
    #[wasm_bindgen(method)]
    pub fn report(this: &Effects, error: JsValue);
    #[wasm_bindgen(method, js_name = messageOf)]
    pub fn message_of(this: &Effects, error: &JsValue) -> String;

    #[wasm_bindgen(method)]
    pub fn method(this: &Effects) -> String;
    #[wasm_bindgen(method)]
    pub fn url(this: &Effects) -> String;
    #[wasm_bindgen(method)]
    pub fn header(this: &Effects, name: &JsString) -> Option<String>;
    #[wasm_bindgen(method, js_name = isBodyUsed)]
    pub fn is_body_used(this: &Effects) -> bool;
    /// Resolves to a `Uint8Array`, or to undefined if the body is too large.
    #[wasm_bindgen(method)]
    pub fn body(this: &Effects, max_bytes: usize, has_known_length: bool) -> Promise;
    #[wasm_bindgen(method)]
    pub fn respond(this: &Effects, status: u16, headers: JsValue, body: JsValue);

    // These four take and resolve to the same values as the methods of a `Store`, or to null if the time runs out.
    #[wasm_bindgen(method)]
    pub fn get(this: &Effects, keys: JsValue, timeout_ms: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn swap(this: &Effects, row: &JsValue, expected: Option<&str>, timeout_ms: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn write(this: &Effects, changes: JsValue, timeout_ms: f64) -> Promise;
    #[wasm_bindgen(method)]
    pub fn list(this: &Effects, prefix: &str, after: &str, limit: usize, timeout_ms: f64) -> Promise;

    // Only a provider's effects have these.
    /// Resolves to a `Principal`, or to undefined.
    #[wasm_bindgen(method)]
    pub fn authenticate(this: &Effects) -> Promise;
    /// Resolves to a `Refusal`, or to undefined.
    #[wasm_bindgen(method, js_name = beforeRun)]
    pub fn before_run(this: &Effects, skill_id: &str) -> Promise;
    /// Resolves to an array of `InputIssue`, or to undefined.
    #[wasm_bindgen(method, js_name = checkInputs)]
    pub fn check_inputs(this: &Effects, skill: usize, inputs: &str) -> Promise;
    #[wasm_bindgen(method, js_name = startRun)]
    pub fn start_run(this: &Effects, job: JsValue);
    /// Resolves to a `JsOutcome`, or to undefined if the time runs out first.
    #[wasm_bindgen(method, js_name = waitForRun)]
    pub fn wait_for_run(this: &Effects, ms: f64) -> Promise;
    #[wasm_bindgen(method, js_name = abortRun)]
    pub fn abort_run(this: &Effects);
    #[wasm_bindgen(method, js_name = executionEnded)]
    pub fn execution_ended(this: &Effects, end: JsValue);
    /// Resolves to the `JsOutcome` of what `complete` or `fail` was given. `rules` is an `OutputRules`.
    #[wasm_bindgen(method, js_name = givenOutcome)]
    pub fn given_outcome(this: &Effects, rules: JsValue) -> Promise;
    /// Resolves to a `Uint8Array`.
    #[wasm_bindgen(method, js_name = signProof)]
    pub fn sign_proof(this: &Effects, message: Uint8Array) -> Promise;
    /// Resolves to an array of strings.
    #[wasm_bindgen(method, js_name = publicKeys)]
    pub fn public_keys(this: &Effects) -> Promise;
    /// Resolves to an `EngineRun`.
    #[wasm_bindgen(method, js_name = runEngine)]
    pub fn run_engine(this: &Effects, schema: &str, value: Option<&str>, probes: bool, instructions: usize) -> Promise;

    // Only a registry's effects have these.
    /// Resolves to a `DiscoveredIndex`.
    #[wasm_bindgen(method)]
    pub fn discover(this: &Effects, url: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn prefetch(this: &Effects, url: &str);
    #[wasm_bindgen(method)]
    pub fn authorize(this: &Effects) -> Promise;
    /// `crawl` is a `Crawl`, as JSON text.
    #[wasm_bindgen(method, js_name = crawlEnded)]
    pub fn crawl_ended(this: &Effects, url: &str, crawl: JsValue);
    #[wasm_bindgen(method, js_name = crawlFailed)]
    pub fn crawl_failed(this: &Effects, url: &str, error: JsValue);

    /// The `Outcome` of `src/js/server/outcome.ts`. It is read through getters, so that its size can be checked first.
    pub type JsOutcome;

    #[wasm_bindgen(method, getter)]
    pub fn kind(this: &JsOutcome) -> OutcomeKind;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &JsOutcome) -> Option<JsString>;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &JsOutcome) -> Option<Uint8Array>;
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum OutcomeKind {
    Output,
    /// Its text is its content type.
    File,
    UnexpectedFile,
    Error,
    Crash,
    Abandoned,
    Unwanted,
    Unwritable,
}
