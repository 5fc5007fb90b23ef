//! The exports of the core, which `src/js/functions.ts` calls. Those that return a `Call` are asynchronous.

use wasm_bindgen::prelude::*;

use super::{
    argument::{Argument, JsArgument},
    call::{Call, CallResult, JsOptions},
    hooks::Hooks,
    reading::from_js,
};
use crate::{
    address::target,
    auth::code_flow,
    discovery::{self, Target, descriptor},
    error::SkillError,
    http::{headers, parse_address},
    invocation,
    json::{self, Json},
    limits,
    model::{self, CapabilityType, Edition, Skill, Trust},
    options::OAuthClient,
    schema,
    trust::{self, gate},
    validation::{self, Audience, DocumentKind, Inputs},
    wasm::convert::to_js,
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "OAuthClient")]
    pub type JsOAuthClient;
}

/// Returns the verdict as JSON text. For a document with no problems at all, it returns only whether that is of the
/// signed edition, which saves writing and parsing the verdict. `edition` is given if the caller has named one.
#[wasm_bindgen(unchecked_return_type = "string | boolean")]
pub fn validate(document: &JsArgument, is_index: bool, edition: Option<String>) -> JsValue {
    let kind = if is_index { DocumentKind::Index } else { DocumentKind::Descriptor };
    let audience = edition.as_deref().and_then(Edition::parse).map_or(Audience::Author, Audience::AuthorOf);
    let verdict = validation::validate(document.copy_in(limits::DOCUMENT_BYTES).source(), kind, audience);
    if verdict.valid && verdict.warnings.is_empty() && !verdict.truncated {
        return (verdict.edition == Some(Edition::Signed.name())).into();
    }
    json::write(&verdict).text().into()
}

/// Returns a valid descriptor's text.
#[wasm_bindgen(js_name = acceptDescriptor, unchecked_return_type = "string")]
pub fn accept_descriptor(document: &JsArgument, keeps_unknown_members: bool) -> Result<JsValue, JsValue> {
    let audience = if keeps_unknown_members { Audience::Forwarder } else { Audience::Author };
    Ok(valid_descriptor(&document.copy_in(limits::DOCUMENT_BYTES), audience)?.text().into())
}

#[wasm_bindgen(js_name = inputSchema)]
pub fn input_schema(document: &JsArgument) -> Result<String, JsValue> {
    let skill = Skill::read(valid_descriptor(&document.copy_in(limits::DOCUMENT_BYTES), Audience::Consumer)?);
    Ok(schema::input_schema(&skill).into_text())
}

fn valid_descriptor(document: &Argument, audience: Audience) -> Result<Json<'_>, JsValue> {
    let subject = "The descriptor";
    let root = document.source().read().map_err(|unreadable| unreadable.into_error(subject))?;
    validation::accept_descriptor(document.source(), root, audience, subject)?;
    Ok(root)
}

#[wasm_bindgen(js_name = checkSchemas)]
pub fn check_schemas(descriptor: JsArgument, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let descriptor = descriptor.copy_in(limits::DOCUMENT_BYTES);
        Ok(CallResult::of(&validation::check_schemas(session.host, descriptor.source()).await))
    })
}

#[wasm_bindgen(js_name = validateInputs)]
pub fn validate_inputs(
    descriptor: JsArgument,
    inputs: JsArgument,
    options: JsOptions,
    hooks: Hooks,
) -> Result<Call, JsValue> {
    let unwritable = inputs.unwritable_inputs()?;
    Ok(Call::new(options, hooks, async move |session| {
        let descriptor = descriptor.copy_in(limits::DOCUMENT_BYTES);
        let inputs = inputs.copy_in(limits::DOCUMENT_BYTES);
        let inputs = Inputs { source: inputs.source(), unwritable: &unwritable };
        Ok(CallResult::of(&invocation::validate_inputs(session, descriptor.source(), inputs).await))
    }))
}

/// Returns the JSON Pointer of the first integer that `JSON.parse` would round, if the document is JSON and has one.
#[wasm_bindgen(js_name = findRoundedInteger)]
pub fn find_rounded_integer(document: &JsArgument) -> Option<String> {
    let document = document.copy_in(limits::DOCUMENT_BYTES);
    Some(json::rounded_integers(document.source().read().ok()?).next()?.pointer)
}

#[wasm_bindgen(js_name = isCompatible)]
pub fn is_compatible(protocol_version: &str) -> bool {
    model::is_compatible(protocol_version)
}

#[wasm_bindgen(js_name = capabilityTypes, unchecked_return_type = "CapabilityType[]")]
pub fn capability_types() -> JsValue {
    to_js(CapabilityType::NAMES)
}

/// The origin of an address as a user would type it, or undefined if it is not a domain or an http(s) URL.
#[wasm_bindgen(js_name = originOf)]
pub fn origin_of(typed: &str) -> Option<String> {
    Some(target::parse(typed).filter(|url| url.is_http())?.origin())
}

#[wasm_bindgen(js_name = isTransportHeader)]
pub fn is_transport_header(name: &str) -> bool {
    headers::is_transport_header(name)
}

/// Returns the error for an id that is not among `listed_ids`, which is a JSON array.
#[wasm_bindgen(js_name = unknownSkill)]
pub fn unknown_skill(id: &str, listed_ids: &str) -> JsValue {
    let listed_ids: Vec<_> = json::parse(listed_ids).unwrap_or(Json::NULL).items().filter_map(Json::as_str).collect();
    discovery::unknown_skill(id, &listed_ids.iter().map(|id| &**id).collect::<Vec<_>>()).into()
}

#[wasm_bindgen(js_name = verifyDocument)]
pub fn verify_document(
    document: JsArgument,
    keys: Option<JsArgument>,
    origin: Option<String>,
    now: Option<f64>,
    options: JsOptions,
    hooks: Hooks,
) -> Call {
    Call::new(options, hooks, async move |session| {
        let max_bytes = session.options.argument_bytes();
        let document = document.copy_in(max_bytes);
        let keys = keys.map(|keys| keys.copy_in(max_bytes));
        let keys = keys.as_ref().map(Argument::source);
        let origin = origin.as_deref().map(parse_address).transpose()?;
        Ok(CallResult::of(&trust::verify_document(session, document.source(), keys, origin.as_ref(), now).await?))
    })
}

/// Throws if a skill with this verdict should not be offered as a tool. The verdict is part of a discovery.
#[wasm_bindgen(js_name = screenTrust)]
pub fn screen_trust(trust: &JsArgument, options: JsOptions) -> Result<(), JsValue> {
    let trust = Trust::read(trust.copy_in(limits::DOCUMENT_BYTES).source().read().unwrap_or(Json::NULL));
    Ok(gate::screen(&trust, &from_js(options)?)?)
}

#[wasm_bindgen(js_name = signDocument)]
pub fn sign_document(
    document: JsArgument,
    kid: String,
    lifetime_ms: Option<f64>,
    options: JsOptions,
    hooks: Hooks,
) -> Call {
    Call::new(options, hooks, async move |session| {
        let document = document.copy_in(session.options.argument_bytes());
        Ok(trust::signing::sign_document(session, document.source(), &kid, lifetime_ms).await?.into())
    })
}

#[wasm_bindgen]
pub fn discover(address: String, is_registry: bool, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let target = if is_registry { Target::Registry(&address) } else { Target::Address(&address) };
        Ok(discovery::discover(session, target).await?.into())
    })
}

#[wasm_bindgen(js_name = getDescriptor)]
pub fn get_descriptor(skill: JsArgument, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let skill = skill.copy_in(session.options.argument_bytes());
        Ok(descriptor::get(session, skill.as_skill()).await?.into())
    })
}

/// `invoke`, or `submit` if `waits` is false. They share one export, so that the wasm has one copy of this code.
#[wasm_bindgen]
pub fn invoke(
    skill: JsArgument,
    inputs: JsArgument,
    waits: bool,
    options: JsOptions,
    hooks: Hooks,
) -> Result<Call, JsValue> {
    let unwritable = inputs.unwritable_inputs()?;
    Ok(Call::new(options, hooks, async move |session| {
        let skill = skill.copy_in_if_room(session.options.argument_bytes())?;
        let inputs = inputs.copy_in_if_room(session.options.argument_bytes())?;
        let inputs = Inputs { source: inputs.source(), unwritable: &unwritable };
        if waits {
            Ok(invocation::invoke(session, skill.as_skill(), inputs).await?.into())
        } else {
            Ok(invocation::submit(session, skill.as_skill(), inputs).await?.into())
        }
    }))
}

#[wasm_bindgen]
pub enum ResumeAction {
    GetStatus,
    WaitFor,
    Cancel,
}

/// `getStatus`, `waitFor` or `cancel`.
#[wasm_bindgen]
pub fn resume(execution: JsArgument, action: ResumeAction, options: JsOptions, hooks: Hooks) -> Call {
    Call::new(options, hooks, async move |session| {
        let execution =
            execution.copy_in_if_room(session.options.total_bytes()).map_err(SkillError::after_acceptance)?;
        let response = match action {
            ResumeAction::GetStatus => invocation::get_status(session, execution.source()).await,
            ResumeAction::WaitFor => invocation::wait_for(session, execution.source()).await,
            ResumeAction::Cancel => invocation::cancel(session, execution.source()).await,
        };
        Ok(response?.into())
    })
}

#[wasm_bindgen(js_name = beginAuthorization)]
pub fn begin_authorization(
    skill: JsArgument,
    client: JsOAuthClient,
    redirect_uri: String,
    options: JsOptions,
    hooks: Hooks,
) -> Result<Call, JsValue> {
    let client: OAuthClient = from_js(client)?;
    Ok(Call::new(options, hooks, async move |session| {
        let skill = skill.copy_in(session.options.argument_bytes());
        Ok(CallResult::of(&invocation::begin_authorization(session, skill.as_skill(), &client, &redirect_uri).await?))
    }))
}

#[wasm_bindgen(js_name = finishAuthorization)]
pub fn finish_authorization(
    pending: JsArgument,
    callback: String,
    client: JsOAuthClient,
    options: JsOptions,
    hooks: Hooks,
) -> Result<Call, JsValue> {
    let client: OAuthClient = from_js(client)?;
    Ok(Call::new(options, hooks, async move |session| {
        let pending = pending.copy_in(limits::DOCUMENT_BYTES);
        Ok(CallResult::of(&code_flow::finish(session, pending.source(), &callback, &client).await?))
    }))
}
