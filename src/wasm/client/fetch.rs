//! Requests and responses of the platform's `fetch`.

use gloo_net::http::{Method as HttpMethod, RequestBuilder};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache,
    RequestCredentials, RequestRedirect,
};

use super::{hooks::Hooks, promise::settled, reading::from_js};
use crate::{
    http::{NetworkFailure, Request, ResponseStream},
    model::Method,
    wasm::convert::to_cause,
};

pub struct WasmResponse {
    response: web_sys::Response,
    transfer: Transfer,
    /// What is left of the platform's last chunk, which may be a whole large body.
    unread: Option<Uint8Array>,
}

/// Ends the request if it is dropped before the last byte has arrived.
struct Transfer {
    hooks: Hooks,
    controller: AbortController,
    /// It is kept alive here, because Node ignores an abort once the request has been garbage-collected.
    request: web_sys::Request,
    reader: Option<ReadableStreamDefaultReader>,
    is_done: bool,
}

impl Drop for Transfer {
    fn drop(&mut self) {
        if self.is_done {
            return;
        }
        if let Some(reader) = &self.reader {
            self.hooks.cancel(reader);
        }
        self.controller.abort();
    }
}

pub async fn send(hooks: &Hooks, request: &Request) -> Result<WasmResponse, NetworkFailure> {
    let unsent = |error| NetworkFailure { never_connected: true, ..failure(hooks, error) };
    let controller = AbortController::new().map_err(unsent)?;
    let request = build(request, Some(&controller.signal())).map_err(unsent)?;
    let mut transfer = Transfer { hooks: hooks.clone(), controller, request, reader: None, is_done: false };

    let response = settled(hooks.fetch(&transfer.request)).await;
    let response = response.map_err(|error| diagnosed(hooks.diagnose_fetch(&error), error))?;
    let response: web_sys::Response = response.unchecked_into();
    transfer.reader = response.body().map(|body| body.get_reader().unchecked_into());
    transfer.is_done = transfer.reader.is_none();
    Ok(WasmResponse { response, transfer, unread: None })
}

pub fn build(request: &Request, signal: Option<&AbortSignal>) -> Result<web_sys::Request, JsValue> {
    let build = |bypasses_caches, signal| {
        let method = match request.method {
            Method::Get => HttpMethod::GET,
            Method::Post => HttpMethod::POST,
            Method::Put => HttpMethod::PUT,
            Method::Delete => HttpMethod::DELETE,
        };
        let redirect = if request.follows_redirects { RequestRedirect::Follow } else { RequestRedirect::Manual };
        let mut builder = RequestBuilder::new(request.url.as_str())
            .method(method)
            .redirect(redirect)
            .credentials(RequestCredentials::Omit)
            .abort_signal(signal);
        if bypasses_caches {
            builder = builder.cache(RequestCache::NoStore);
        }
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        match &request.body {
            Some(body) => builder.body(Uint8Array::from(&**body)),
            None => builder.build(),
        }
    };
    let bypasses_caches = request.bypasses_caches && request.method == Method::Get;
    let built = build(bypasses_caches, signal)
        // Workers dated before 2024-11-11 refuse the `cache` member.
        .or_else(|_| build(false, signal))
        // Node's `Request` refuses the signal where a test runner has made jsdom's `AbortController` the global one.
        // The call still ends in time without it, though we cannot hang up before the reply has begun.
        .or_else(|_| build(bypasses_caches, None));
    built.map(Into::into).map_err(|error| match error {
        gloo_net::Error::JsError(error) => JsError::new(&error.message).into(),
        gloo_net::Error::GlooError(message) => JsError::new(&message).into(),
    })
}

pub fn failure(hooks: &Hooks, error: JsValue) -> NetworkFailure {
    diagnosed(hooks.diagnose(&error), error)
}

fn diagnosed(diagnosis: JsValue, error: JsValue) -> NetworkFailure {
    NetworkFailure { cause: Some(to_cause(error)), ..from_js(diagnosis).unwrap_or_default() }
}

impl ResponseStream for WasmResponse {
    fn status(&self) -> u16 {
        self.response.status()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name).ok()?
    }

    fn is_hidden_redirect(&self) -> bool {
        // `type` throws on older Workers, which never give status 0.
        self.status() == 0 && self.response.type_() == web_sys::ResponseType::Opaqueredirect
    }

    fn redirected_to(&self) -> Option<String> {
        self.response.redirected().then(|| self.response.url())
    }

    async fn chunk(&mut self, most: usize) -> Result<Option<Vec<u8>>, NetworkFailure> {
        if self.unread.is_none() {
            self.unread = self.transfer.read().await?;
        }
        let Some(unread) = self.unread.take() else { return Ok(None) };
        let (length, cut) = (unread.length(), most as u32);
        self.unread = (length > cut).then(|| unread.subarray(cut, length));
        Ok(Some(unread.subarray(0, cut).to_vec()))
    }
}

impl Transfer {
    /// Returns the platform's next chunk, or `None` at the end of the body.
    async fn read(&mut self) -> Result<Option<Uint8Array>, NetworkFailure> {
        let Self { hooks, reader: Some(reader), is_done, .. } = self else { return Ok(None) };
        let read = settled(reader.read()).await.map_err(|error| failure(hooks, error))?;
        let read: ReadableStreamReadResult = read.unchecked_into();
        *is_done = read.get_done() == Some(true);
        if *is_done {
            return Ok(None);
        }
        // `instanceof` would refuse the arrays of another realm, such as a test runner's.
        let chunk: Uint8Array = read.get_value().unchecked_into();
        if !js_sys::ArrayBuffer::is_view(&chunk) {
            return Err(failure(hooks, JsError::new("the body is not a stream of bytes").into()));
        }
        Ok(Some(chunk))
    }
}
