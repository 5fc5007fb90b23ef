//! Checks the inputs of a call before they reach the skill.

use super::{catalog::PublishedSkill, host::ProviderHost, own_check};
use crate::{
    diagnostics::{describe_rounded_integers, wording::quote},
    error::{Reason, SkillError},
    json::{self, Json, OwnedJson},
    memory,
    schema::{Budget, Checker, Skipped},
    server::error_response::ErrorResponse,
    validation::{Inputs, Source},
};

/// Returns the inputs with their defaults. Unlike a client, a provider refuses an input that is too hard to check.
pub async fn check(
    host: &impl ProviderHost,
    skill: &PublishedSkill,
    inputs: Json<'_>,
    max_bytes: usize,
) -> Result<OwnedJson, ErrorResponse> {
    // `run` would get another number than was sent, or Infinity.
    let rounded = describe_rounded_integers(inputs, "", "Send it as a string, if the skill takes one.");
    if !rounded.is_empty() {
        return Err(skill.invalid_inputs(rounded));
    }
    if skill.has_own_check {
        return own_check::apply(host, skill, inputs).await;
    }
    let bytes = inputs.text().len();
    let inputs = Inputs { source: Source::Value(inputs.text()), unwritable: &[] };
    let budget = &Budget::for_one_call();
    let mut checked = inputs.check(&skill.parameters, max_bytes, Some(Checker { host, budget })).await;
    checked.require_valid(&skill.id).map_err(|error| ErrorResponse::from_error(400, &error))?;
    for (name, why) in &checked.skipped {
        let input = format!("The input {}", quote(name));
        let internal_error = || SkillError::invalid(Reason::Unsupported, &quote(&skill.id), vec![why.warning(&input)]);
        match why {
            Skipped::TooCostly => {
                return Err(ErrorResponse::new(
                    400,
                    format!("{input} takes too much work to check. Send a simpler value."),
                ));
            }
            Skipped::NoEngine(_) => return Err(ErrorResponse::unavailable(internal_error())),
            // The fault is in the operator's schema. No caller can cause it or mend it, so the call goes ahead.
            Skipped::Malformed(_) | Skipped::Uncompilable { .. } => host.report(internal_error()),
        }
    }
    // Other calls may have taken the room while this one waited for the engine.
    if !memory::has_room_to_process(bytes) {
        return Err(ErrorResponse::unavailable(SkillError::out_of_memory("a request's body")));
    }
    Ok(json::write_object(&checked.values))
}
