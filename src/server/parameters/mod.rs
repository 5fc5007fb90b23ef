//! Turns the JSON Schema of an object into a descriptor's parameters, for `defineSkill` and for the tools of an MCP server.
//!
//! ```text
//! any draft ─► bundle: 2020-12, with every reference in one table ─► properties ─► a parameter for each
//! ```
//!
//! The schema may be a stranger's, so every step is paid for from one budget.

mod budget;
mod bundle;
mod problem;
mod properties;
mod references;
mod subschemas;
#[cfg(test)]
mod tests;
mod types;
mod unions;

use serde::Serialize;

use crate::{
    diagnostics::{Report, Severity},
    json::{self, Json, Kind, OwnedJson, Path},
    limits,
    schema::classify::classify,
};
use budget::Budget;
use bundle::Bundle;
use problem::Problem;
use properties::Property;
use subschemas::members_of;
use types::TypeFinder;

/// A parameter's schema is inside the parameter, the list of inputs and the descriptor.
const SCHEMA_NESTING: usize = limits::NESTING - 3;

#[derive(Serialize)]
struct ParameterDefinition {
    name: String,
    #[serde(rename = "type")]
    type_name: &'static str,
    description: OwnedJson,
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<OwnedJson>,
}

/// Returns a descriptor's `inputs`.
pub fn parameters_of(schema: &str) -> Result<OwnedJson, Problem> {
    let (schema, budget) = read(schema)?;
    let bundle = Bundle::new(schema, &budget)?;
    let mut types = TypeFinder::new(&bundle, &budget);
    let mut parameters = Vec::new();
    let mut bytes = 0;
    for property in properties::of_root(&bundle, &mut types, &budget)? {
        let Some(parameter) = parameter(property, &bundle, &mut types, &budget)? else { continue };
        // Each parameter has its own copy of the definitions that it reaches, so the result can outgrow the schema.
        bytes += parameter.description.text().len() + parameter.schema.as_ref().map_or(0, |it| it.text().len());
        if bytes > limits::DOCUMENT_BYTES {
            return Err(Problem::TooLarge);
        }
        parameters.push(parameter);
    }
    Ok(json::write(&parameters))
}

/// Returns the schema for a descriptor's `output`.
pub fn output_schema_of(schema: &str) -> Result<OwnedJson, Problem> {
    let (schema, budget) = read(schema)?;
    let bundle = Bundle::new(schema, &budget)?;
    let schema = bundle.with_definitions(bundle.root(), &budget)?;
    check(schema.as_json(), "", &budget)?;
    Ok(schema)
}

fn read(text: &str) -> Result<(Json<'_>, Budget), Problem> {
    if text.len() > limits::SMALL_DOCUMENT_BYTES {
        return Err(Problem::SourceTooLarge);
    }
    // The text comes from `JSON.stringify`, so only its depth can be at fault.
    let schema = json::parse(text).map_err(|_| Problem::TooDeep)?;
    if schema.kind() != Kind::Object {
        return Err(Problem::NotASchema);
    }
    Ok((schema, Budget::for_schema_of(text.len())))
}

/// Returns `None` for an optional property that no value fits, which is how a schema forbids one.
fn parameter(
    Property { name, schema, is_required, .. }: Property,
    bundle: &Bundle,
    types: &mut TypeFinder,
    budget: &Budget,
) -> Result<Option<ParameterDefinition>, Problem> {
    if name.is_empty() {
        return Err(Problem::UnusableName);
    }
    let schema = schema.as_json();
    let allowed = types.of(schema)?.names();
    let Some(&type_name) = allowed.first() else {
        return if is_required { Err(Problem::Impossible(name)) } else { Ok(None) };
    };

    // A parameter takes other types than its own only if its schema names them, so they are always listed at the top.
    let listed = if allowed.len() == 1 { json::write(type_name) } else { json::write(&allowed) };
    let mut members = members_of(schema);
    members.retain(|(keyword, value)| keyword != "description" || value.kind() != Kind::String);
    if !members.iter().any(|(keyword, _)| keyword == "type") {
        members.insert(0, ("type".into(), listed.as_json()));
    }
    let published = bundle.with_definitions(json::write_object(&members).as_json(), budget)?;
    check(published.as_json(), &name, budget)?;
    let adds_nothing = matches!(members[..], [(_, only)] if only.is_str(type_name));

    let description = description(schema, bundle, 0, budget)?;
    Ok(Some(ParameterDefinition {
        name,
        type_name,
        description: description.map_or_else(|| json::write(""), Json::to_owned_json),
        required: is_required,
        schema: (!adds_nothing).then_some(published),
    }))
}

/// Finds the nearest description. A library may leave it on what a reference or an optional value wraps.
fn description<'a>(
    schema: Json<'a>,
    bundle: &'a Bundle,
    depth: usize,
    budget: &Budget,
) -> Result<Option<Json<'a>>, Problem> {
    const DEEPEST: usize = 4;
    budget.spend(schema.text().len())?;
    let is_text = |value: &Json| value.kind() == Kind::String;
    let [own, title, reference, all_of, any_of, one_of] =
        schema.pick(["description", "title", "$ref", "allOf", "anyOf", "oneOf"]);
    if own.as_ref().is_some_and(is_text) || depth == DEEPEST {
        return Ok(own.filter(is_text));
    }
    let mut inner: Vec<_> = all_of.into_iter().flat_map(Json::items).collect();
    inner.extend(reference.map(|reference| bundle.target(reference)));
    // One branch's description fits the whole union only if the others are null.
    let branches = any_of.or(one_of).into_iter().flat_map(Json::items);
    if let [only] = branches.filter(|branch| !unions::is_null(*branch)).collect::<Vec<_>>()[..] {
        inner.push(only);
    }
    for schema in inner {
        if let Some(found) = description(schema, bundle, depth + 1, budget)? {
            return Ok(Some(found));
        }
    }
    Ok(title.filter(is_text).filter(|_| depth == 0))
}

/// Refuses what a provider would refuse in a descriptor, so that one bad schema costs only its own skill.
fn check(schema: Json, name: &str, budget: &Budget) -> Result<(), Problem> {
    json::parse_to_depth(schema.text(), SCHEMA_NESTING).map_err(|_| Problem::TooDeep)?;
    let mut report = Report::with_limits(1, 0);
    let root = Path::Root;
    let path = if name.is_empty() { root } else { root.member(name) };
    classify(schema, &path, &budget.0, Severity::Error, &mut report).map_err(|_| Problem::TooCostly)?;
    report.finish(None).errors.pop().map_or(Ok(()), |error| Err(Problem::Malformed(error.message)))
}
