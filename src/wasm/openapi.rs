//! The exports of the OpenAPI module, which `src/js/openapi` calls. Only an `ApiDocument` holds memory between calls.

use js_sys::{RegExp, TypeError, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::convert::{from_js, to_js};
use crate::{
    address::Url,
    error::{Code, Reason, SkillError},
    json, limits,
    openapi::{
        self, CallPlan, Document, Secrets,
        call::{self, Outcome, Reply},
        import::{self, ImportError},
    },
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = RegExp)]
    fn compile_regexp(pattern: &str, flags: &str) -> Result<RegExp, JsValue>;
}

#[wasm_bindgen]
pub struct ApiDocument(Document);

#[wasm_bindgen]
impl ApiDocument {
    /// It takes JavaScript's own array, so that one which is too large is never copied.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &Uint8Array) -> Result<Self, JsValue> {
        if bytes.length() as usize > openapi::DOCUMENT_BYTES {
            return Err(Document::too_large().into());
        }
        Ok(Self(Document::read(bytes.to_vec())?))
    }

    #[wasm_bindgen(js_name = securitySchemes)]
    pub fn security_schemes(&self) -> Vec<String> {
        import::security_scheme_names(&self.0)
    }

    #[wasm_bindgen(unchecked_return_type = "OperationSummary[]")]
    pub fn operations(&self) -> Result<JsValue, JsValue> {
        Ok(to_js(&import::list_operations(&self.0)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Import")]
    pub fn convert(
        &self,
        #[wasm_bindgen(unchecked_param_type = "ImportOptions")] options: JsValue,
    ) -> Result<JsValue, JsValue> {
        match import::import(&self.0, &from_js(options)?, |pattern, flags| compile_regexp(pattern, flags).is_ok()) {
            Ok(imported) => Ok(to_js(&imported)),
            Err(ImportError::Document(error)) => Err(error.into()),
            Err(ImportError::Option(message)) => Err(TypeError::new(&message).into()),
        }
    }
}

/// What each step of one call needs.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct CallSetup {
    /// From `ImportedSkill`.
    plan: String,
    /// From `Import`.
    secret_values: Vec<String>,
    /// What the option `headers` gives for this call.
    headers: Vec<(String, String)>,
}

impl CallSetup {
    fn plan(&self) -> Result<CallPlan, JsValue> {
        serde_json::from_str(&self.plan).map_err(|_| TypeError::new("The skill's plan is damaged.").into())
    }

    fn secrets(&self) -> Secrets {
        Secrets::new(self.secret_values.iter().map(String::as_str), &self.headers)
    }
}

#[derive(Serialize, Tsify)]
struct ApiRequest {
    method: String,
    url: String,
    headers: Vec<(String, String)>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array<ArrayBuffer> | null")]
    body: JsValue,
}

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum ApiOutcome<'o> {
    Json {
        text: &'o str,
    },
    Text {
        text: &'o str,
    },
    File {
        #[serde(rename = "type")]
        content_type: &'o str,
        #[serde(with = "serde_wasm_bindgen::preserve")]
        #[tsify(type = "Uint8Array<ArrayBuffer>")]
        bytes: JsValue,
    },
    Refusal {
        message: &'o str,
        details: &'o str,
    },
    Fault {
        problem: &'o str,
    },
}

/// `inputs` is JSON text. An input that cannot be sent throws an error that is meant for the caller.
#[wasm_bindgen(js_name = buildRequest, unchecked_return_type = "ApiRequest")]
pub fn build_request(
    #[wasm_bindgen(unchecked_param_type = "CallSetup")] setup: JsValue,
    inputs: &str,
) -> Result<JsValue, JsValue> {
    let setup: CallSetup = from_js(setup)?;
    let plan = setup.plan()?;
    let inputs =
        json::parse(inputs).map_err(|_| format!("The inputs are nested more than {} levels deep.", limits::NESTING));
    let request = inputs.and_then(|inputs| call::build_request(&plan, inputs, &setup.headers));
    let call::Request { method, url, headers, body } = request.map_err(|message| {
        SkillError::new(Code::Validation, Reason::Provider, setup.secrets().hide(&message).into())
    })?;
    let body = body.map_or(JsValue::NULL, |bytes| Uint8Array::from(&*bytes).into());
    Ok(to_js(&ApiRequest { method, url: url.as_str().into(), headers, body }))
}

/// Returns the method and the URL of the next request, if the redirect is to be followed.
#[wasm_bindgen(js_name = redirectFor, unchecked_return_type = "[method: string, url: string] | undefined")]
pub fn redirect_for(method: &str, url: &str, status: u16, location: &str) -> JsValue {
    let next = Url::parse(url).and_then(|url| call::redirect_for(method, &url, status, location));
    to_js(&next.as_ref().map(|(method, url)| (method, url.as_str())))
}

#[wasm_bindgen(js_name = readReply, unchecked_return_type = "ApiOutcome")]
pub fn read_reply(
    #[wasm_bindgen(unchecked_param_type = "CallSetup")] setup: JsValue,
    status: u16,
    content_type: &str,
    location: Option<String>,
    body: &[u8],
) -> Result<JsValue, JsValue> {
    let setup: CallSetup = from_js(setup)?;
    let reply = Reply { status, content_type, location: location.as_deref(), body };
    Ok(to_js(&match &call::read_reply(&setup.plan()?, &reply, &setup.secrets()) {
        Outcome::Json(text) => ApiOutcome::Json { text },
        Outcome::Text(text) => ApiOutcome::Text { text },
        Outcome::File { content_type, bytes } => {
            ApiOutcome::File { content_type, bytes: Uint8Array::from(&**bytes).into() }
        }
        Outcome::Refusal { message, details } => ApiOutcome::Refusal { message, details },
        Outcome::Fault(problem) => ApiOutcome::Fault { problem },
    }))
}

#[wasm_bindgen(js_name = hideSecrets)]
pub fn hide_secrets(
    #[wasm_bindgen(unchecked_param_type = "CallSetup")] setup: JsValue,
    text: &str,
) -> Result<String, JsValue> {
    Ok(from_js::<CallSetup>(setup)?.secrets().hide(text).into())
}
