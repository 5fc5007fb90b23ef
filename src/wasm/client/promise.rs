//! Waits for a JavaScript promise without leaking memory.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

struct SettleOnDrop(Function);

impl Drop for SettleOnDrop {
    fn drop(&mut self) {
        let _ = self.0.call0(&JsValue::UNDEFINED);
    }
}

/// A `JsFuture` keeps its memory until its promise settles, and the promise of a cleared timer or a hung `fetch`
/// never does. So this races the promise against one that settles when the future is dropped.
pub async fn settled(promise: Promise) -> Result<JsValue, JsValue> {
    let mut guard = None;
    let dropped = Promise::new(&mut |resolve, _| guard = Some(SettleOnDrop(resolve)));
    JsFuture::from(Promise::race(&Array::of2(&promise, &dropped))).await
}
