//! The servers' host in a JavaScript runtime.

use std::rc::Rc;

use js_sys::{Array, Date, JsString, Promise, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use super::{
    copying,
    effects::{Effects, JsOutcome, OutcomeKind},
    headers,
    task::{PromiseSlot, Task},
};
use crate::{
    address::Url,
    error::{Cause, SkillError},
    json::Json,
    schema::{EngineRun, SchemaCheckRequest, SchemaEngine},
    server::{
        Body, BodyError, Change, IncomingRequest, Platform, Response, Row, Store, StoreError,
        provider::{
            ExecutionEnd, FileOutput, HeldOutcome, InputIssue, Job, Principal, ProviderHost, Refusal, RunOutcome,
        },
        registry::{DiscoveredIndex, RegistryHost},
    },
    wasm::convert::{from_cause, from_js, to_cause, to_js},
};

pub struct ServerHost {
    pub effects: Effects,
    pub slot: Rc<PromiseSlot>,
}

pub fn start_task(effects: Effects, flow: impl AsyncFnOnce(&ServerHost) -> Result<JsValue, JsValue> + 'static) -> Task {
    Task::new(async move |slot| flow(&ServerHost { effects, slot }).await)
}

impl ServerHost {
    async fn wait_for(&self, promise: Promise) -> Result<JsValue, Cause> {
        self.slot.wait_for(promise).await.map_err(to_cause)
    }

    async fn wait_for_value<T: DeserializeOwned>(&self, promise: Promise) -> Result<T, Cause> {
        from_js(self.wait_for(promise).await?).map_err(to_cause)
    }

    async fn wait_for_store(&self, promise: Promise) -> Result<JsValue, StoreError> {
        let value = self.wait_for(promise).await.map_err(StoreError::Failed)?;
        if value.is_null() { Err(StoreError::TimedOut) } else { Ok(value) }
    }
}

impl HeldOutcome for JsOutcome {
    /// The size is checked before the text is copied in, because wasm memory never shrinks.
    fn read(&self, max_bytes: usize) -> RunOutcome {
        let copy_in = |text: JsString, outcome: fn(String) -> RunOutcome| {
            if text.length() as usize > max_bytes {
                return RunOutcome::TooLarge;
            }
            copying::text_if_room(&text).map_or(RunOutcome::OutOfMemory, outcome)
        };
        match (self.kind(), self.text()) {
            (OutcomeKind::Output, None) => RunOutcome::Output(None),
            (OutcomeKind::Output, Some(text)) => copy_in(text, |output| RunOutcome::Output(Some(output))),
            (OutcomeKind::File, Some(content_type)) => read_file(content_type.into(), self.bytes(), max_bytes),
            (OutcomeKind::UnexpectedFile, _) => RunOutcome::UnexpectedFile,
            (OutcomeKind::Abandoned, _) => RunOutcome::Abandoned,
            (OutcomeKind::Unwanted, _) => RunOutcome::Unwanted,
            (OutcomeKind::Error, Some(text)) => copy_in(text, RunOutcome::Error),
            (OutcomeKind::Unwritable, Some(culprit)) => RunOutcome::Unwritable(culprit.into()),
            (OutcomeKind::Crash, _) | (_, None) => RunOutcome::Crash,
        }
    }
}

/// The shell gives no bytes if it stopped reading at the limit.
fn read_file(content_type: String, bytes: Option<Uint8Array>, max_bytes: usize) -> RunOutcome {
    let Some(bytes) = bytes.filter(|bytes| bytes.length() as usize <= max_bytes) else { return RunOutcome::TooLarge };
    let file = copying::bytes_if_room(&bytes).map(|bytes| FileOutput { content_type, bytes });
    file.map_or(RunOutcome::OutOfMemory, RunOutcome::File)
}

impl Platform for ServerHost {
    fn epoch_ms(&self) -> f64 {
        Date::now()
    }

    fn timestamp(&self, epoch_ms: f64) -> String {
        self.effects.timestamp(epoch_ms)
    }

    async fn sleep(&self, ms: f64) {
        let _ = self.wait_for(self.effects.sleep(ms)).await;
    }

    fn random_bytes(&self) -> Vec<u8> {
        self.effects.random_bytes().to_vec()
    }

    fn report(&self, error: SkillError) {
        self.effects.report(error.into());
    }
}

impl IncomingRequest for ServerHost {
    fn method(&self) -> String {
        self.effects.method()
    }

    fn url(&self) -> String {
        self.effects.url()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.effects.header(&headers::name_to_js(name))
    }

    fn is_body_used(&self) -> bool {
        self.effects.is_body_used()
    }

    async fn body(&self, max_bytes: usize, has_known_length: bool) -> Result<Vec<u8>, BodyError> {
        let body = self.wait_for(self.effects.body(max_bytes, has_known_length)).await;
        match body.map_err(|_| BodyError::Unreadable)? {
            body if body.is_undefined() => Err(BodyError::TooLarge),
            body => copying::bytes_if_room(body.unchecked_ref()).ok_or(BodyError::OutOfMemory),
        }
    }

    fn respond(&self, response: Response) {
        let body = match &response.body {
            Some(Body::Text(text)) => text.into(),
            Some(Body::Bytes(bytes)) => Uint8Array::from(bytes.as_slice()).into(),
            None => JsValue::UNDEFINED,
        };
        self.effects.respond(response.status, headers::to_object(response.headers), body);
    }
}

impl Store for ServerHost {
    type HeldRow = JsValue;

    fn hold(&self, row: Row) -> JsValue {
        to_js(&row)
    }

    async fn get(&self, keys: &[String], timeout_ms: f64) -> Result<Vec<Option<String>>, StoreError> {
        let values: Array = self.wait_for_store(self.effects.get(to_js(keys), timeout_ms)).await?.unchecked_into();
        let copy_in = |text| copying::text_if_room(&text).ok_or(StoreError::OutOfMemory);
        // An operator's own store may stand for an absent row with any value that is not a string.
        values.iter().map(|value| value.dyn_into::<JsString>().ok().map(copy_in).transpose()).collect()
    }

    async fn swap(&self, row: &JsValue, expected: Option<&str>, timeout_ms: f64) -> Result<bool, StoreError> {
        Ok(self.wait_for_store(self.effects.swap(row, expected, timeout_ms)).await?.is_truthy())
    }

    async fn write(&self, changes: &[Change], timeout_ms: f64) -> Result<(), StoreError> {
        // The stores' contract has null for a deletion, and not undefined.
        let changes = changes.serialize(&Serializer::new().serialize_missing_as_null(true));
        let changes = changes.map_err(|error| StoreError::Failed(to_cause(error.into())))?;
        self.wait_for_store(self.effects.write(changes, timeout_ms)).await.map(drop)
    }

    async fn list(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
        timeout_ms: f64,
    ) -> Result<Vec<(String, String)>, StoreError> {
        let rows = self.wait_for_store(self.effects.list(prefix, after, limit, timeout_ms)).await?;
        from_js(rows).map_err(|error| StoreError::Failed(to_cause(error)))
    }
}

impl SchemaEngine for ServerHost {
    async fn run_engine(&self, request: &SchemaCheckRequest<'_>, instructions: usize) -> Result<EngineRun, String> {
        let SchemaCheckRequest { schema, value, probes } = *request;
        let run = self.effects.run_engine(schema.text(), value.map(Json::text), probes, instructions);
        self.wait_for_value(run).await.map_err(|cause| self.message_of(&cause))
    }
}

impl ProviderHost for ServerHost {
    async fn authenticate(&self) -> Result<Option<Principal>, Cause> {
        self.wait_for_value(self.effects.authenticate()).await
    }

    async fn before_run(&self, skill_id: &str) -> Result<Option<Refusal>, Cause> {
        self.wait_for_value(self.effects.before_run(skill_id)).await
    }

    async fn check_inputs(&self, skill: usize, inputs: &str) -> Result<Option<Vec<InputIssue>>, Cause> {
        self.wait_for_value(self.effects.check_inputs(skill, inputs)).await
    }

    fn start_run(&self, job: &Job) {
        self.effects.start_run(to_js(job));
    }

    async fn wait_for_run(&self, ms: f64) -> Option<impl HeldOutcome> {
        let outcome = self.wait_for(self.effects.wait_for_run(ms)).await.ok()?;
        (!outcome.is_undefined()).then(|| outcome.unchecked_into::<JsOutcome>())
    }

    fn abort_run(&self) {
        self.effects.abort_run();
    }

    fn execution_ended(&self, end: &ExecutionEnd) {
        self.effects.execution_ended(to_js(end));
    }

    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause> {
        Ok(self.wait_for(self.effects.sign_proof(message.into())).await?.unchecked_into::<Uint8Array>().to_vec())
    }

    async fn public_keys(&self) -> Result<Vec<String>, Cause> {
        self.wait_for_value(self.effects.public_keys()).await
    }
}

impl RegistryHost for ServerHost {
    async fn discover(&self, url: &Url) -> Result<DiscoveredIndex, Cause> {
        self.wait_for_value(self.effects.discover(url.as_str())).await
    }

    fn prefetch(&self, url: &Url) {
        self.effects.prefetch(url.as_str());
    }

    async fn authorize(&self) -> Result<bool, Cause> {
        Ok(self.wait_for(self.effects.authorize()).await?.is_truthy())
    }

    fn message_of(&self, cause: &Cause) -> String {
        self.effects.message_of(&from_cause(cause))
    }

    fn decompose(&self, text: &str) -> String {
        JsString::from(text).normalize("NFKD").into()
    }
}
