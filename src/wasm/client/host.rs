//! The `Host` of a JavaScript runtime.

use js_sys::{Date, Function, Math, Promise, Reflect, Uint8Array};
use serde::{Deserialize, de::IgnoredAny};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    fetch::{self, WasmResponse},
    hooks::Hooks,
    promise::settled,
    reading::from_js,
};
use crate::{
    address::Url,
    error::Cause,
    http::{CacheKind, Event, Host, NetworkFailure, Request},
    json::{self, Json},
    model::{Entry, Method, Trust},
    options::Tokens,
    schema::{EngineRun, SchemaCheckRequest, SchemaEngine},
    wasm::convert::{to_cause, to_js},
};

/// A timer set for longer than this fires at once.
const LONGEST_TIMER_MS: f64 = i32::MAX as f64;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, ms: f64) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(handle: &JsValue);
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

pub struct ClientHost(pub Hooks);

/// Only these parts are taken from the request that the caller's `sign` returns. Its redirect mode is ignored, so a
/// signer cannot make `fetch` follow redirects.
#[derive(Deserialize, Tsify)]
struct SignedRequest {
    method: String,
    url: String,
    headers: Vec<(String, String)>,
    /// `sign_request` copies it by itself, in one piece.
    #[serde(rename = "body")]
    #[tsify(type = "Uint8Array")]
    _body: IgnoredAny,
}

impl SchemaEngine for ClientHost {
    async fn run_engine(&self, request: &SchemaCheckRequest<'_>, instructions: usize) -> Result<EngineRun, String> {
        let SchemaCheckRequest { schema, value, probes } = *request;
        let run = settled(self.0.run_engine(schema.text(), value.map(Json::text), probes, instructions)).await;
        run.and_then(from_js).map_err(|error| fetch::failure(&self.0, error).detail)
    }
}

impl Host for ClientHost {
    type Response = WasmResponse;

    fn now(&self) -> f64 {
        performance_now()
    }

    fn epoch_ms(&self) -> f64 {
        Date::now()
    }

    fn timestamp(&self, epoch_ms: f64) -> String {
        Date::new(&epoch_ms.into()).to_iso_string().into()
    }

    fn random(&self) -> f64 {
        Math::random()
    }

    fn random_bytes(&self) -> Result<Vec<u8>, Cause> {
        Ok(self.0.random_bytes().map_err(to_cause)?.to_vec())
    }

    async fn sha256(&self, bytes: &[u8]) -> Result<Vec<u8>, Cause> {
        Ok(outcome(self.0.sha256(bytes.into())).await?.unchecked_into::<Uint8Array>().to_vec())
    }

    async fn verify(&self, key: &str, signature: &[u8], message: &[u8]) -> Result<bool, Cause> {
        Ok(outcome(self.0.verify(key, signature.into(), message.into())).await?.is_truthy())
    }

    async fn sleep(&self, mut ms: f64) {
        while ms > LONGEST_TIMER_MS {
            timer(LONGEST_TIMER_MS).await;
            ms -= LONGEST_TIMER_MS;
        }
        timer(ms.max(0.0).ceil()).await;
    }

    async fn send(&self, request: &Request) -> Result<WasmResponse, NetworkFailure> {
        fetch::send(&self.0, request).await
    }

    fn cache_get(&self, kind: CacheKind, key: &str) -> Option<String> {
        self.0.cache_get(to_js(&kind), key)
    }

    fn cache_set(&self, kind: CacheKind, key: &str, text: &str) {
        self.0.cache_set(to_js(&kind), key, text);
    }

    fn emit(&self, event: &Event) {
        self.0.emit(to_js(event));
    }

    async fn allows_url(&self, url: &Url) -> Result<bool, Cause> {
        Ok(outcome(self.0.allows_url(url.as_str())).await?.is_truthy())
    }

    fn wants_descriptor(&self, entry: &Entry) -> bool {
        self.0.wants_descriptor(json::write(entry).text())
    }

    async fn confirm_unverified(&self, trust: &Trust, descriptor: Json<'_>) -> Result<bool, Cause> {
        Ok(outcome(self.0.confirm_unverified(to_js(trust), descriptor.text())).await?.is_truthy())
    }

    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause> {
        Ok(outcome(self.0.sign_proof(message.into())).await?.unchecked_into::<Uint8Array>().to_vec())
    }

    async fn token(&self, credential: usize) -> Result<String, Cause> {
        Ok(outcome(self.0.token(credential)).await?.as_string().unwrap_or_default())
    }

    async fn save_tokens(&self, credential: usize, tokens: &Tokens) -> Result<(), Cause> {
        outcome(self.0.save_tokens(credential, to_js(tokens))).await.map(drop)
    }

    async fn sign_request(&self, credential: usize, request: &Request) -> Result<Request, Cause> {
        let unsigned = fetch::build(request, None).map_err(to_cause)?;
        let signed = outcome(self.0.sign_request(credential, &unsigned)).await?;
        // The array's class is not checked, as it may be that of another realm, such as a test runner's.
        let body: Uint8Array = Reflect::get(&signed, &"body".into()).map_err(to_cause)?.unchecked_into();
        let signed: SignedRequest = from_js(signed).map_err(to_cause)?;
        let unusable = || to_cause("sign gave a request with an unusable method or URL".into());
        Ok(Request {
            method: Method::parse(&signed.method).ok_or_else(unusable)?,
            url: Url::parse(&signed.url).ok_or_else(unusable)?,
            headers: signed.headers,
            body: request.body.as_ref().map(|_| body.to_vec().into()),
            ..*request
        })
    }
}

async fn outcome(promise: Promise) -> Result<JsValue, Cause> {
    settled(promise).await.map_err(to_cause)
}

async fn timer(ms: f64) {
    struct Timer(JsValue);

    impl Drop for Timer {
        fn drop(&mut self) {
            clear_timeout(&self.0);
        }
    }

    let mut timer = None;
    let _ = settled(Promise::new(&mut |resolve, _| timer = Some(Timer(set_timeout(&resolve, ms))))).await;
}
