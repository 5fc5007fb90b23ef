//! The exports of the provider's module.

use std::rc::Rc;

use js_sys::Uint8Array;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{
    effects::{Effects, JsOutcome},
    host::start_task,
    task::Task,
};
use crate::{
    memory,
    model::ExecutionStatus,
    server::provider::{self, ProgressReport, Provider, ProviderOptions},
    wasm::convert::{from_js, to_js},
};

#[wasm_bindgen]
pub struct WasmProvider(Rc<Provider>);

#[wasm_bindgen]
impl WasmProvider {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "ProviderOptions")] options: JsValue,
        expected_bytes: usize,
    ) -> Result<Self, JsValue> {
        memory::grow_once(expected_bytes);
        Ok(Self(Rc::new(Provider::new(from_js::<ProviderOptions>(options)?)?)))
    }

    /// Each is in the form that an export throws.
    pub fn warnings(&self) -> Vec<JsValue> {
        self.0.warnings().into_iter().map(JsValue::from).collect()
    }

    pub fn handle(&self, effects: Effects) -> Task {
        let provider = self.0.clone();
        start_task(effects, async move |host| {
            provider::handle(&provider, host).await;
            Ok(JsValue::UNDEFINED)
        })
    }

    pub fn serves(&self, path: &str) -> bool {
        self.0.serves(path)
    }

    /// The task's result is a `Snapshot`, or undefined.
    pub fn get(&self, execution_id: String, effects: Effects) -> Task {
        start_task(effects, async move |host| Ok(to_js(&provider::get(host, &execution_id).await?.map(Snapshot::from))))
    }

    /// The task's result is a boolean.
    pub fn progress(
        &self,
        execution_id: String,
        #[wasm_bindgen(unchecked_param_type = "ProgressReport")] progress: JsValue,
        effects: Effects,
    ) -> Task {
        start_task(effects, async move |host| {
            Ok(provider::report_progress(host, &execution_id, &from_js(progress)?).await?.into())
        })
    }

    /// `complete` and `fail`, whose outcome the effects hold. The task's result is a boolean.
    pub fn end(&self, execution_id: String, completes: bool, effects: Effects) -> Task {
        let provider = self.0.clone();
        let wanted = if completes { ExecutionStatus::Completed } else { ExecutionStatus::Failed };
        start_task(effects, async move |host| {
            let outcome = async |rules: &_| {
                let (Ok(outcome) | Err(outcome)) = host.slot.wait_for(host.effects.given_outcome(to_js(rules))).await;
                outcome.unchecked_into::<JsOutcome>()
            };
            Ok(provider::end_from_outside(&provider, host, &execution_id, wanted, outcome).await?.into())
        })
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    envelope: String,
    progress: Option<ProgressReport>,
    content_type: Option<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array | undefined")]
    bytes: JsValue,
}

impl From<provider::Snapshot> for Snapshot {
    fn from(provider::Snapshot { envelope, progress, file }: provider::Snapshot) -> Self {
        let bytes = file.as_ref().map(|file| Uint8Array::from(file.bytes.as_slice())).into();
        Self { envelope, progress, bytes, content_type: file.map(|file| file.content_type) }
    }
}
