//! What `src/js/engine.ts` calls.
//!
//! A compiled schema lasts as long as the instance, and is known by its number. An exported class would be freed by the
//! garbage collector, at a time when the meter may have run out.

use std::cell::RefCell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::CompiledSchema;

thread_local! {
    static SCHEMAS: RefCell<Vec<CompiledSchema>> = const { RefCell::new(Vec::new()) };
}

/// Returns the schema's number.
#[wasm_bindgen]
pub fn compile(schema: &str) -> usize {
    SCHEMAS.with_borrow_mut(|schemas| {
        schemas.push(CompiledSchema::new(schema));
        schemas.len() - 1
    })
}

#[wasm_bindgen]
pub fn check(number: usize, value: Option<String>, probes: bool, answer: &Function) {
    SCHEMAS.with_borrow(|schemas| {
        if let Some(schema) = schemas.get(number) {
            schema.check(value.as_deref(), probes, &mut |text| drop(answer.call1(&JsValue::UNDEFINED, &text.into())));
        }
    });
}
