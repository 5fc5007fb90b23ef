//! Passes headers to JavaScript. Decoding a string there is slow, and most requests need the same few, so they are kept.

use std::{cell::RefCell, collections::BTreeMap};

use js_sys::JsString;
use wasm_bindgen::JsValue;

use crate::wasm::convert::to_js;

type Headers = BTreeMap<&'static str, String>;

thread_local! {
    /// Each name comes from our code or the operator's options, and never from a request, so there are few.
    static NAMES: RefCell<BTreeMap<String, JsString>> = const { RefCell::new(BTreeMap::new()) };
    static LATEST: RefCell<Option<(Headers, JsValue)>> = const { RefCell::new(None) };
}

pub fn name_to_js(name: &str) -> JsString {
    NAMES.with_borrow_mut(|names| match names.get(name) {
        Some(kept) => kept.clone(),
        None => names.entry(name.into()).or_insert(name.into()).clone(),
    })
}

/// The object may be returned again, so it must not be changed.
pub fn to_object(headers: Headers) -> JsValue {
    let (headers, object) = LATEST.take().filter(|(latest, _)| *latest == headers).unwrap_or_else(|| {
        let object = to_js(&headers);
        (headers, object)
    });
    LATEST.set(Some((headers, object.clone())));
    object
}
