//! How values cross between Rust and JavaScript.
//!
//! Options, credentials, events and errors cross as objects, through serde-wasm-bindgen, except that the client reads
//! them with `client::reading`. Each such type derives `Tsify`, which declares it in the module's `.d.ts`, so the type
//! checker catches a misspelt member in the shell.
//!
//! Documents and outputs cross as JSON text. That is faster, and the validator needs the text anyway.

use std::rc::Rc;

use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::error::{Cause, ErrorFields, SkillError};

/// What an export throws for a `SkillError`. `src/js/error.ts` builds the real error from it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct ThrownError<'a> {
    skill_error: &'a ErrorFields,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "unknown")]
    cause: JsValue,
}

/// Converts one of our own types, none of which can fail to serialise.
pub fn to_js(value: &(impl Serialize + ?Sized)) -> JsValue {
    value.serialize(&Serializer::new().serialize_maps_as_objects(true)).unwrap_or_default()
}

/// It fails only if the shell has a bug, because the shell checks whatever comes from the caller.
pub fn from_js<T: DeserializeOwned>(value: impl Into<JsValue>) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value.into())?)
}

pub fn to_cause(thrown: JsValue) -> Cause {
    Rc::new(thrown)
}

pub fn from_cause(cause: &Cause) -> JsValue {
    cause.downcast_ref::<JsValue>().cloned().unwrap_or_default()
}

impl From<SkillError> for JsValue {
    fn from(error: SkillError) -> Self {
        to_js(&ThrownError { skill_error: &error, cause: error.cause.as_ref().map(from_cause).unwrap_or_default() })
    }
}
