//! The exports that turn a JSON Schema into parts of a descriptor. Each takes and returns JSON text, and throws a message.

use wasm_bindgen::prelude::*;

use crate::{json::OwnedJson, server::parameters};

#[wasm_bindgen(js_name = convertToParameters)]
pub fn convert_to_parameters(schema: &str) -> Result<String, String> {
    parameters::parameters_of(schema).map(OwnedJson::into_text).map_err(|problem| problem.to_string())
}

#[wasm_bindgen(js_name = convertToOutputSchema)]
pub fn convert_to_output_schema(schema: &str) -> Result<String, String> {
    parameters::output_schema_of(schema).map(OwnedJson::into_text).map_err(|problem| problem.to_string())
}
