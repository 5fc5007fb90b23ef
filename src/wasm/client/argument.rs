//! A document, a skill or a set of inputs, as `src/js/arguments.ts` hands it over.

use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;

use super::reading::from_js;
use crate::{
    discovery::descriptor::SkillRef,
    error::SkillError,
    memory,
    validation::{Source, Unreadable, UnwritableInput},
};

/// What a `JsArgument`'s data is.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    /// A string that the caller passed.
    Text,
    Bytes,
    /// The JSON text of a value that the caller passed.
    Value,
    /// The value has no JSON form, and the data names what it holds that JSON cannot.
    Unwritable,
    TooDeep,
}

#[wasm_bindgen]
extern "C" {
    pub type JsArgument;

    #[wasm_bindgen(method, getter)]
    fn kind(this: &JsArgument) -> ArgumentKind;
    #[wasm_bindgen(method, getter, js_name = data)]
    fn text(this: &JsArgument) -> JsString;
    #[wasm_bindgen(method, getter, js_name = data)]
    fn bytes(this: &JsArgument) -> Uint8Array;
    #[wasm_bindgen(method, getter)]
    fn length(this: &JsArgument) -> f64;
    /// Returns how many bytes of UTF-8 the text took, or `None` if it does not fit.
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &JsArgument, buffer: &mut [u8]) -> Option<usize>;
    #[wasm_bindgen(method, getter)]
    fn unwritable(this: &JsArgument) -> JsValue;
}

/// An argument that has been copied into wasm memory.
pub enum Argument {
    Text(Vec<u8>),
    Bytes(Vec<u8>),
    Value(String),
    Refused(Box<dyn Fn() -> Unreadable>),
}

impl JsArgument {
    pub fn unwritable_inputs(&self) -> Result<Vec<UnwritableInput>, JsValue> {
        from_js(self.unwritable())
    }

    /// The size is checked before the copy, because wasm memory never shrinks.
    pub fn copy_in(&self, max_bytes: usize) -> Argument {
        let length = self.length() as usize;
        match self.kind() {
            _ if length > max_bytes => Argument::Refused(Box::new(move || Unreadable::too_large(max_bytes))),
            ArgumentKind::Text => Argument::Text(self.utf8(length)),
            ArgumentKind::Bytes => Argument::Bytes(self.bytes().to_vec()),
            ArgumentKind::Value => Argument::Value(String::from_utf8(self.utf8(length)).unwrap_or_default()),
            ArgumentKind::Unwritable => {
                let culprit = String::from(self.text());
                Argument::Refused(Box::new(move || Unreadable::unwritable(&culprit)))
            }
            ArgumentKind::TooDeep => Argument::Refused(Box::new(Unreadable::too_deep)),
        }
    }

    /// For an argument that a call holds while it waits, as many such calls together could use up the memory.
    pub fn copy_in_if_room(&self, max_bytes: usize) -> Result<Argument, SkillError> {
        let length = self.length() as usize;
        let has_room = length > max_bytes || memory::has_room_to_process(length);
        has_room.then(|| self.copy_in(max_bytes)).ok_or_else(|| SkillError::out_of_memory("this call's arguments"))
    }

    /// wasm-bindgen copies a string one character at a time, which takes as long as validating it. This copies it in
    /// one call, first into room for mostly ASCII, and then, if that is too small, into room for the worst case.
    fn utf8(&self, length: usize) -> Vec<u8> {
        let encoded = [length + length / 8 + 64, length * 3].into_iter().find_map(|room| {
            let mut bytes = vec![0; room];
            let written = self.encode_into(&mut bytes)?;
            bytes.truncate(written);
            Some(bytes)
        });
        encoded.unwrap_or_default()
    }
}

impl Argument {
    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Text(bytes) | Self::Bytes(bytes) => Source::Bytes(bytes),
            Self::Value(text) => Source::Value(text),
            Self::Refused(why) => Source::Refused(why),
        }
    }

    /// Where a skill is expected, a string is its URL.
    pub fn as_skill(&self) -> SkillRef<'_> {
        match self {
            Self::Text(url) => SkillRef::Url(str::from_utf8(url).unwrap_or_default()),
            _ => SkillRef::Document(self.source()),
        }
    }
}
