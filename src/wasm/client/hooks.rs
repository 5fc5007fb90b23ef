//! The caller's functions and the platform's, as `src/js/hooks.ts` wraps them.
//!
//! An exception must never pass through wasm, so none of these throws unless it is marked `catch`.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Hooks;

    /// Tells the shell that the call can make progress.
    #[wasm_bindgen(method, js_name = pollAgain)]
    pub fn poll_again(this: &Hooks);

    /// Resolves to a `Response` whose body can be read.
    #[wasm_bindgen(method)]
    pub fn fetch(this: &Hooks, request: &web_sys::Request) -> Promise;
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Hooks, reader: &web_sys::ReadableStreamDefaultReader);
    /// Returns the `NetworkFailure` that an error stands for.
    #[wasm_bindgen(method)]
    pub fn diagnose(this: &Hooks, error: &JsValue) -> JsValue;
    /// The same, for an error that `fetch` itself rejected with.
    #[wasm_bindgen(method, js_name = diagnoseFetch)]
    pub fn diagnose_fetch(this: &Hooks, error: &JsValue) -> JsValue;

    /// `kind` is a `CacheKind`.
    #[wasm_bindgen(method, js_name = cacheGet)]
    pub fn cache_get(this: &Hooks, kind: JsValue, key: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = cacheSet)]
    pub fn cache_set(this: &Hooks, kind: JsValue, key: &str, text: &str);

    #[wasm_bindgen(method)]
    pub fn emit(this: &Hooks, event: JsValue);
    #[wasm_bindgen(method, js_name = allowsUrl)]
    pub fn allows_url(this: &Hooks, url: &str) -> Promise;
    #[wasm_bindgen(method, js_name = wantsDescriptor)]
    pub fn wants_descriptor(this: &Hooks, entry_json: &str) -> bool;
    #[wasm_bindgen(method, js_name = confirmUnverified)]
    pub fn confirm_unverified(this: &Hooks, trust: JsValue, descriptor_json: &str) -> Promise;
    #[wasm_bindgen(method)]
    pub fn token(this: &Hooks, credential: usize) -> Promise;
    #[wasm_bindgen(method, js_name = saveTokens)]
    pub fn save_tokens(this: &Hooks, credential: usize, tokens: JsValue) -> Promise;
    /// Resolves to a `SignedRequest`.
    #[wasm_bindgen(method, js_name = signRequest)]
    pub fn sign_request(this: &Hooks, credential: usize, request: &web_sys::Request) -> Promise;

    #[wasm_bindgen(method, catch, js_name = randomBytes)]
    pub fn random_bytes(this: &Hooks) -> Result<Uint8Array, JsValue>;
    /// Resolves to a `Uint8Array`.
    #[wasm_bindgen(method)]
    pub fn sha256(this: &Hooks, bytes: Uint8Array) -> Promise;
    #[wasm_bindgen(method)]
    pub fn verify(this: &Hooks, key: &str, signature: Uint8Array, message: Uint8Array) -> Promise;
    /// Resolves to a `Uint8Array`.
    #[wasm_bindgen(method, js_name = signProof)]
    pub fn sign_proof(this: &Hooks, message: Uint8Array) -> Promise;

    /// Resolves to an `EngineRun`.
    #[wasm_bindgen(method, js_name = runEngine)]
    pub fn run_engine(this: &Hooks, schema: &str, value: Option<&str>, probes: bool, instructions: usize) -> Promise;
}
