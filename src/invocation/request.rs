//! Builds the request that starts a call.

use serde::Serialize;

use super::{caller, execution::Execution};
use crate::{
    address::{NamedBy, Url, encode_component, template},
    auth::{self, RequestPlan},
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    http::{Host, Purpose, Request, Session, headers},
    json::{self, Json, Kind, OwnedJson},
    limits,
    model::{Access, Caller, Edition, InvocationContext, Method, Skill, ValueType},
    options::Options,
    validation::{self, InputValues, Source},
};

#[derive(Serialize)]
struct RequestBody<'a> {
    caller: Caller,
    skill_id: &'a str,
    inputs: OwnedJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    context: Option<&'a InvocationContext>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mandate_ref: Option<&'a str>,
}

pub fn endpoint_url(skill: &Skill) -> Result<Url, SkillError> {
    Url::parse(&skill.endpoint.url).ok_or_else(|| {
        let message = format!("The endpoint {} is not a URL.", quote(&skill.endpoint.url));
        SkillError::new(Code::Validation, Reason::InvalidDocument, message)
    })
}

pub fn plan<'a>(
    session: &Session<'a, impl Host>,
    skill: &Skill,
    endpoint: Url,
    inputs: &InputValues,
    execution: &'a Execution,
) -> Result<RequestPlan<'a>, SkillError> {
    let options = session.options;
    // These URLs count as the caller's, because a fetched descriptor was already checked for local addresses.
    session.check_policy(&endpoint, NamedBy::Caller)?;
    // The status and result URLs are checked now, so that we never start work that we may not poll.
    let templates = [&skill.endpoint.status_url, &skill.endpoint.result_url].into_iter().flatten();
    for url in templates.filter_map(|text| template::sample(text)) {
        session.check_policy(&url, NamedBy::Caller)?;
    }
    let credential = execution.credential_for(options, &endpoint);
    if skill.access != Access::Public
        && let (Err(why), Some(requirement)) = (credential, &execution.auth)
    {
        return Err(auth::missing_credentials(why, &format!("The skill {}", quote(&skill.id)), &endpoint, requirement));
    }

    let mut request = execution.request_to(options, endpoint);
    request.method = skill.endpoint.method;
    request.purpose = if request.method == Method::Get { Purpose::RepeatableCall } else { Purpose::Call };
    if request.method == Method::Get {
        request.url = request.url.with_parameters(&query(skill, inputs));
    } else {
        request.set_header("content-type", content_type(skill)?);
        request.body = Some(body(options, skill, inputs)?.text().as_bytes().into());
    }
    if let Some(key) = &options.idempotency_key {
        request.set_header("idempotency-key", key);
    }
    check_size(&request, options.document_bytes())?;
    Ok(RequestPlan {
        request,
        credential,
        max_bytes: options.document_bytes(),
        is_protocol_reply: |reply| reply.envelope().is_some_and(|envelope| envelope.execution_id.is_some()),
    })
}

/// A GET carries its inputs in the query: a string as itself, and any other value as JSON.
fn query(skill: &Skill, inputs: &InputValues) -> Vec<(String, String)> {
    // The null of a string would arrive as the word "null", so it is left out.
    let is_a_string =
        |name: &str| skill.parameters.iter().any(|it| it.name == name && it.value_type == ValueType::String);
    let inputs = inputs.iter().filter(|(name, value)| value.kind() != Kind::Null || !is_a_string(name));
    let encode = |value: Json| encode_component(&value.as_str().unwrap_or_else(|| json::compact(value).into()));
    inputs.map(|(name, value)| (encode_component(name), encode(*value))).collect()
}

fn content_type(skill: &Skill) -> Result<&str, SkillError> {
    match skill.endpoint.content_type.as_deref().map(str::trim) {
        None | Some("") => Ok("application/json"),
        Some(declared) if headers::is_value(declared) && headers::is_json(&headers::media_type(declared)) => {
            Ok(declared)
        }
        Some(declared) => {
            let (id, declared) = (quote(&skill.id), quote(declared));
            let message = format!("The skill {id} takes {declared}, but the protocol defines only JSON requests.");
            Err(SkillError::new(Code::Validation, Reason::Unsupported, message))
        }
    }
}

fn body(options: &Options, skill: &Skill, inputs: &InputValues) -> Result<OwnedJson, SkillError> {
    let body = json::write(&RequestBody {
        caller: caller::caller(options, skill.edition),
        skill_id: &skill.id,
        inputs: json::write_object(inputs),
        context: options.context.as_ref(),
        mandate_ref: caller::mandate_ref(options, skill.edition),
    });
    // Only the signed edition has rules that the checks of the options do not cover.
    if skill.edition == Edition::Signed {
        let errors = validation::request_errors(Source::Value(body.text()), body.as_json(), skill.edition);
        if !errors.is_empty() {
            return Err(SkillError::invalid(Reason::InvalidInputs, "The call is not valid in edition 1.0", errors));
        }
    }
    Ok(body)
}

fn check_size(request: &Request, max_bytes: usize) -> Result<(), SkillError> {
    if request.body.as_ref().map_or(request.url.query().len(), |body| body.len()) <= max_bytes {
        return Ok(());
    }
    let limit = limits::size_in_words(max_bytes);
    let message =
        format!("The request is larger than {limit}, and was not sent. Shorten the inputs, or raise maxBytes.");
    Err(SkillError::new(Code::Validation, Reason::TooLarge, message))
}
