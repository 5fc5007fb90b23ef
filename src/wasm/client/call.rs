//! A call in progress, which `src/js/drive.ts` polls.
//!
//! An exported `async fn` would share one task queue between calls. In workerd that runs one
//! request's work in another's context, and everywhere it turns a trap into a dead process.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, Wake, Waker},
};

use futures_util::future::LocalBoxFuture;
use js_sys::Uint8Array;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{hooks::Hooks, host::ClientHost, reading::from_js};
use crate::{
    auth,
    error::SkillError,
    http::Session,
    invocation::InvocationResponse,
    json::{self, OwnedJson},
    options::Options,
    wasm::convert::to_js,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Options")]
    pub type JsOptions;
}

/// What a call returns.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CallResult {
    json: String,
    /// An output that is not JSON. The shell makes it the result's `output`.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array | undefined")]
    output_bytes: JsValue,
    /// The output's text, if parsing `json` will round an integer in it.
    exact_output: Option<String>,
}

type Flow = Box<dyn for<'a> FnOnce(&'a Session<'a, ClientHost>) -> LocalBoxFuture<'a, Result<CallResult, SkillError>>>;

/// Freeing it drops the future, which clears its timers and ends its requests.
#[wasm_bindgen]
pub struct Call {
    future: Pin<Box<dyn Future<Output = Result<CallResult, JsValue>>>>,
    waker: Waker,
}

impl Call {
    pub(super) fn new(
        options: JsOptions,
        hooks: Hooks,
        flow: impl AsyncFnOnce(&Session<ClientHost>) -> Result<CallResult, SkillError> + 'static,
    ) -> Self {
        Self::start(options, hooks, Box::new(move |session| Box::pin(async move { flow(session).await })))
    }

    /// It is not generic, so that the wasm has one copy of it.
    fn start(options: JsOptions, hooks: Hooks, flow: Flow) -> Self {
        let options = from_js::<Options>(options);
        let flow = async move |session: &Session<ClientHost>| flow(session).await;
        let waker = Arc::new(hooks.clone()).into();
        let future = Box::pin(async move { Ok(auth::in_session(&ClientHost(hooks), &options?, flow).await?) });
        Self { future, waker }
    }
}

#[wasm_bindgen]
impl Call {
    /// Returns undefined until the call has ended.
    #[wasm_bindgen(unchecked_return_type = "CallResult | undefined")]
    pub fn poll(&mut self) -> Result<JsValue, JsValue> {
        match self.future.as_mut().poll(&mut Context::from_waker(&self.waker)) {
            Poll::Ready(outcome) => Ok(to_js(&outcome?)),
            Poll::Pending => Ok(JsValue::UNDEFINED),
        }
    }
}

impl Wake for Hooks {
    fn wake(self: Arc<Self>) {
        self.poll_again();
    }
}

impl CallResult {
    pub fn of(value: &impl Serialize) -> Self {
        json::write(value).into()
    }

    pub fn with_output_bytes(self, bytes: Option<&[u8]>) -> Self {
        Self { output_bytes: bytes.map(Uint8Array::from).into(), ..self }
    }
}

impl From<OwnedJson> for CallResult {
    fn from(json: OwnedJson) -> Self {
        Self { json: json.into_text(), output_bytes: JsValue::UNDEFINED, exact_output: None }
    }
}

impl From<InvocationResponse> for CallResult {
    fn from(response: InvocationResponse) -> Self {
        let result = Self::of(&response).with_output_bytes(response.output_bytes.as_deref());
        Self { exact_output: response.exact_output, ..result }
    }
}
