//! Copies values that may be large into wasm memory, but only while there is room to work on them.

use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::memory;

/// A text of up to this length is small even if each character takes three bytes.
const SHORT_TEXT: u32 = 8 * 1024;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsString) -> Uint8Array;
}

pub fn bytes_if_room(bytes: &Uint8Array) -> Option<Vec<u8>> {
    memory::has_room_to_process(bytes.length() as usize).then(|| bytes.to_vec())
}

/// A long text is encoded outside first. That gives its size, where wasm-bindgen would allocate for the worst case.
pub fn text_if_room(text: &JsString) -> Option<String> {
    if text.length() <= SHORT_TEXT {
        return Some(text.into());
    }
    String::from_utf8(bytes_if_room(&TextEncoder::new().encode(text))?).ok()
}
