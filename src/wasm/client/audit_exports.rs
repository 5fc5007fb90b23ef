//! The exports of the audit module, which `src/js/audit.ts` calls.

use wasm_bindgen::prelude::*;

use super::{
    argument::JsArgument,
    call::{Call, CallResult, JsOptions},
    hooks::Hooks,
};
use crate::{audit, json, limits};

#[wasm_bindgen]
pub fn review(document: JsArgument, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let document = document.copy_in(limits::DOCUMENT_BYTES);
        Ok(CallResult::of(&audit::review(session.host, document.source(), None).await))
    })
}

/// The document's bytes are the result's `output`.
#[wasm_bindgen]
pub fn download(address: String, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let bytes = audit::download(session, &address).await?;
        Ok(CallResult::from(json::write_object(&[])).with_output_bytes(Some(&bytes)))
    })
}

#[wasm_bindgen(js_name = auditProvider)]
pub fn audit_provider(
    domain: String,
    requires_cors: bool,
    request_timeout_ms: f64,
    options: JsOptions,
    hooks: Hooks,
) -> Call {
    Call::new(options, hooks, async move |session| {
        Ok(audit::audit(session, &domain, requires_cors, request_timeout_ms).await?.into())
    })
}
