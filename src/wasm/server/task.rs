//! A server's flow in progress, which `src/js/server/task.ts` steps through.
//!
//! A server's flow waits for one promise at a time. So it hands that promise to the shell, and is resumed with the
//! promise's outcome. That needs no waker, and leaves no closure behind.

use std::{
    cell::Cell,
    future::poll_fn,
    pin::Pin,
    rc::Rc,
    task::{Context, Poll, Waker},
};

use js_sys::Promise;
use wasm_bindgen::prelude::*;

/// The place through which a flow hands out a promise, and gets its outcome back.
#[derive(Default)]
pub struct PromiseSlot {
    promise: Cell<Option<Promise>>,
    outcome: Cell<Option<Result<JsValue, JsValue>>>,
}

impl PromiseSlot {
    pub async fn wait_for(&self, promise: Promise) -> Result<JsValue, JsValue> {
        self.promise.set(Some(promise));
        self.outcome.set(None);
        poll_fn(|_| self.outcome.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

#[wasm_bindgen]
pub struct Task {
    future: Pin<Box<dyn Future<Output = Result<JsValue, JsValue>>>>,
    slot: Rc<PromiseSlot>,
    result: JsValue,
}

impl Task {
    pub(super) fn new(flow: impl AsyncFnOnce(Rc<PromiseSlot>) -> Result<JsValue, JsValue> + 'static) -> Self {
        let slot = Rc::<PromiseSlot>::default();
        Self { future: Box::pin(flow(slot.clone())), slot, result: JsValue::UNDEFINED }
    }
}

#[wasm_bindgen]
impl Task {
    /// Takes the outcome of the last promise, and returns the next one, or undefined once the task has ended.
    pub fn resume(&mut self, value: JsValue, was_rejected: bool) -> Result<Option<Promise>, JsValue> {
        self.slot.outcome.set(Some(if was_rejected { Err(value) } else { Ok(value) }));
        match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => {
                self.result = result?;
                Ok(None)
            }
            Poll::Pending => Ok(self.slot.promise.take()),
        }
    }

    /// What the task has ended with.
    pub fn result(&self) -> JsValue {
        self.result.clone()
    }
}
