//! Checks inputs with the skill's own schema library, as a skill from `defineSkill` asks.

use std::borrow::Cow;

use super::{
    catalog::PublishedSkill,
    host::{InputIssue, ProviderHost},
};
use crate::{
    diagnostics::{
        Diagnostic,
        wording::{printable, quote},
    },
    error::{Code, Reason, SkillError},
    json::{self, Json, Kind, OwnedJson, Path},
    limits,
    schema::{Budget, Types},
    server::error_response::ErrorResponse,
};

/// Returns the inputs that the library was given. The host keeps what the library made of them, for `run`.
pub async fn apply(
    host: &impl ProviderHost,
    skill: &PublishedSkill,
    inputs: Json<'_>,
) -> Result<OwnedJson, ErrorResponse> {
    let inputs = without_absent_inputs(skill, inputs);
    let failure = |problem, cause| {
        let message = format!("The input schema of {} {problem}.", quote(&skill.id));
        ErrorResponse::unavailable(SkillError::new(Code::Validation, Reason::Provider, message).caused_by(cause))
    };
    let too_late = host.epoch_ms() + skill.timeout_ms;
    let issues = host.check_inputs(skill.position, inputs.text()).await;
    let issues = issues.map_err(|cause| failure("threw; see the cause", Some(cause)))?;
    // The caller has given up by now, and would never learn that the skill ran.
    if host.epoch_ms() > too_late {
        return Err(failure("took longer than the skill's timeout_ms", None));
    }
    let Some(issues) = issues else { return Ok(inputs) };
    let given = inputs.as_json().names();
    let is_missing = |name: &str| !given.contains_key(name) && skill.parameter(name).is_some_and(|it| it.required);
    let diagnostics = issues.iter().take(limits::DIAGNOSTICS).map(|issue| describe(issue, is_missing)).collect();
    Err(skill.invalid_inputs(diagnostics))
}

/// A null for an optional input means that it is absent, unless null is one of the input's types.
pub fn without_absent_inputs(skill: &PublishedSkill, inputs: Json) -> OwnedJson {
    let mut members = inputs.names();
    let budget = Budget::for_one_call();
    for parameter in skill.parameters.iter().filter(|parameter| !parameter.required) {
        let is_null = members.get(&*parameter.name).is_some_and(|(_, value)| value.kind() == Kind::Null);
        let schema = parameter.schema.as_ref().map(OwnedJson::as_json);
        if is_null && !Types::of_parameter(parameter.value_type, schema, &budget).allows(Json::NULL) {
            members.remove(&*parameter.name);
        }
    }
    json::write_object(&Vec::from_iter(inputs.members_in(&members).map(|(name, _, value)| (Cow::from(name), value))))
}

fn describe(InputIssue { path, message }: &InputIssue, is_missing: impl Fn(&str) -> bool) -> Diagnostic {
    let pointer: String = path.iter().map(|segment| Path::Root.member(segment).to_string()).collect();
    let diagnostic = match path.as_slice() {
        [name] if is_missing(name) => {
            Diagnostic::new("missing-input", format!("The input {} is required, but missing.", quote(name)))
                .actual("missing")
                .hint(as_sentence(message))
        }
        _ => {
            let subject = match path.as_slice() {
                [] => "The inputs are not valid".into(),
                [name] => format!("The input {} is not valid", quote(name)),
                [name, ..] => format!("The input {} is not valid at {}", quote(name), printable(&pointer)),
            };
            Diagnostic::new("refused-input", format!("{subject}. {}", as_sentence(message)))
        }
    };
    diagnostic.at(pointer)
}

/// Libraries end their messages without a full stop, and some put line breaks or the caller's own text into them.
fn as_sentence(message: &str) -> String {
    let mut sentence = message.split_whitespace().map(printable).collect::<Vec<_>>().join(" ");
    sentence.extend((!sentence.ends_with(['.', '!', '?', '…'])).then_some('.'));
    sentence
}
