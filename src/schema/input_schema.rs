//! Builds one JSON Schema for a skill's whole inputs object.

use super::{
    budget::Budget,
    classify::{SchemaClass, classify},
    nesting::{Destination, nest},
    types::Types,
};
use crate::{
    address::encode_component,
    diagnostics::{Report, Severity},
    json::{self, Json, OwnedJson, Path},
    model::{Parameter, Skill, ValueType},
};

pub fn input_schema(skill: &Skill) -> OwnedJson {
    let budget = Budget::for_one_call();
    let parameters = skill.parameters.iter();
    let properties: Vec<_> =
        parameters.clone().map(|parameter| (&*parameter.name, property(skill, parameter, &budget))).collect();
    let required: Vec<_> =
        parameters.filter(|parameter| parameter.required).map(|parameter| &*parameter.name).collect();
    json::write_owned_object(&[
        ("type", json::write("object")),
        ("properties", json::write_owned_object(&properties)),
        ("required", json::write(&required)),
        ("additionalProperties", json::write(&false)),
    ])
}

fn property(skill: &Skill, parameter: &Parameter, budget: &Budget) -> OwnedJson {
    let schema = parameter.schema.as_ref().map(OwnedJson::as_json);
    let types = Types::of_parameter(parameter.value_type, schema, budget);
    let mut members = vec![("type", types.to_json()), ("description", parameter.description.clone())];
    if let Some(default) = parameter.default.clone().filter(|default| types.allows(default.as_json())) {
        members.push(("default", default));
    }
    let Some(schema) = schema.filter(|schema| is_usable(*schema, budget)) else {
        return json::write_owned_object(&members);
    };

    let name = encode_component(Path::Root.member(&parameter.name).to_string().get(1..).unwrap_or_default());
    let id = format!("https://skill-sharing.invalid/{}/{name}/", encode_component(&skill.id));
    let nest_at = |suffix| nest(schema, &Destination { fragment: &format!("#/properties/{name}{suffix}"), id: &id });
    let nested = nest_at("");
    if nested.must_stand_alone || !allows_type(schema, parameter.value_type) {
        members.push(("allOf", json::write(&[nest_at("/allOf/0").schema][..])));
        return json::write_owned_object(&members);
    }

    // The schema's keywords are merged in, but the parameter's types, description and default win.
    let nested = nested.schema.as_json();
    let own_count = members.len();
    let names = nested.names();
    for (keyword, _, value) in nested.members_in(&names) {
        if !members.iter().take(own_count).any(|(taken, _)| *taken == keyword) {
            members.push((keyword, value.to_owned_json()));
        }
    }
    json::write_owned_object(&members)
}

/// A call skips a malformed schema too. Here it would spoil the other parameters' schemas as well.
fn is_usable(schema: Json, budget: &Budget) -> bool {
    let class = classify(schema, &Path::Root, budget, Severity::Error, &mut Report::with_limits(0, 0));
    class.is_ok_and(|class| class != SchemaClass::Malformed)
}

fn allows_type(schema: Json, value_type: ValueType) -> bool {
    let Some(types) = schema.get("type") else { return true };
    let types = Types::declared(types, schema.get("nullable"));
    types.contains(value_type.name()) || (value_type == ValueType::Integer && types.contains("number"))
}
