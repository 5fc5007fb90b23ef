//! The exports of the registry's module.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::{effects::Effects, host::start_task, task::Task};
use crate::{
    json,
    server::registry::{self, Crawl, CrawlError, Registry, RegistryOptions},
    wasm::convert::{from_cause, from_js},
};

#[wasm_bindgen]
pub struct WasmRegistry(Rc<Registry>);

#[wasm_bindgen]
impl WasmRegistry {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "RegistryOptions")] options: JsValue) -> Result<Self, JsValue> {
        Ok(Self(Rc::new(Registry::new(from_js::<RegistryOptions>(options)?))))
    }

    pub fn handle(&self, effects: Effects) -> Task {
        let registry = self.0.clone();
        start_task(effects, async move |host| {
            registry.handle(host).await;
            Ok(JsValue::UNDEFINED)
        })
    }
}

/// The task's result is a `Crawl`, as JSON text.
#[wasm_bindgen(js_name = addProvider)]
pub fn add_provider(domain: String, effects: Effects) -> Task {
    start_task(effects, async move |host| crawl_result(registry::add(host, &registry::index_url(&domain)?).await))
}

/// The task has no result. The effects are told of each crawl.
#[wasm_bindgen(js_name = refreshProviders)]
pub fn refresh_providers(effects: Effects) -> Task {
    start_task(effects, async |host| {
        let refresh = registry::refresh(host, |url, outcome| match crawl_result(outcome) {
            Ok(crawl) => host.effects.crawl_ended(url.as_str(), crawl),
            Err(error) => host.effects.crawl_failed(url.as_str(), error),
        });
        refresh.await?;
        Ok(JsValue::UNDEFINED)
    })
}

/// The task's result is a boolean.
#[wasm_bindgen(js_name = removeProvider)]
pub fn remove_provider(domain: String, effects: Effects) -> Task {
    start_task(effects, async move |host| Ok(registry::remove(host, &registry::index_url(&domain)?).await?.into()))
}

fn crawl_result(outcome: Result<Crawl, CrawlError>) -> Result<JsValue, JsValue> {
    match outcome {
        Ok(crawl) => Ok(json::write(&crawl).text().into()),
        Err(CrawlError::Provider(cause)) => Err(from_cause(&cause)),
        Err(CrawlError::Keys(error) | CrawlError::Store(error)) => Err(error.into()),
    }
}
