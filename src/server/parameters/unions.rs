//! Writes simple unions with `type` and `enum`, which a consumer checks without the engine.

use std::collections::BTreeSet;

use super::subschemas::{Members, members_of};
use crate::{
    json::{self, Json, Kind, OwnedJson},
    schema::Types,
};

/// These apply to a value of any type, so they might refuse a null.
const COMBINING_KEYWORDS: [&str; 6] = ["$ref", "allOf", "anyOf", "oneOf", "not", "if"];

pub fn is_annotation(keyword: &str) -> bool {
    matches!(
        keyword,
        "title" | "description" | "default" | "examples" | "deprecated" | "readOnly" | "writeOnly" | "$comment"
    )
}

/// Whether this schema takes null, and nothing else.
pub fn is_null(schema: Json) -> bool {
    let says_null = |keyword: &str, value: Json| {
        matches!((keyword, value.text()), ("type", r#""null""#) | ("const", "null") | ("enum", "[null]"))
    };
    let mut members: Members = members_of(schema);
    members.retain(|(keyword, _)| !is_annotation(keyword));
    !members.is_empty() && members.iter().all(|(keyword, value)| says_null(keyword, *value))
}

/// Returns a schema that means the same. The branches must have been simplified already.
pub fn simplify(schema: OwnedJson) -> OwnedJson {
    merged(schema.as_json()).unwrap_or(schema)
}

fn merged(schema: Json) -> Option<OwnedJson> {
    let (annotations, others): (Members, Members) =
        members_of(schema).into_iter().partition(|(keyword, _)| is_annotation(keyword));
    let [(keyword, branches)] = &others[..] else { return None };
    let branches: Vec<_> = branches.items().collect();
    let union = match (&**keyword, &branches[..]) {
        ("anyOf" | "oneOf", [null, other] | [other, null]) if is_null(*null) => or_null(*other, keyword == "oneOf")?,
        ("anyOf", [_, _, ..]) => one_enum(&branches)?,
        _ => return None,
    };
    let mut members = members_of(union.as_json());
    members.retain(|(keyword, _)| annotations.iter().all(|(outer, _)| outer != keyword));
    members.extend(annotations);
    Some(json::write_object(&members))
}

/// In an exclusive union, a null that both branches take is refused, and `type` cannot say that.
fn or_null(schema: Json, is_exclusive: bool) -> Option<OwnedJson> {
    let [types, constant, options] = schema.pick(["type", "const", "enum"]);
    let names_null = types.is_none_or(|types| Types::declared(types, None).contains("null"));
    if schema.kind() != Kind::Object || (is_exclusive && names_null) || (constant.is_some() && options.is_some()) {
        return None;
    }
    let null = json::write("null");
    let given = members_of(schema);
    let mut members = Vec::new();
    for (keyword, value) in &given {
        members.push(match (&**keyword, value.kind()) {
            ("type", Kind::Array) => ("type", adding(value.items(), null.as_json())),
            ("type", _) => ("type", adding([*value], null.as_json())),
            ("enum", Kind::Array) => ("enum", adding(value.items(), Json::NULL)),
            ("const", _) => ("enum", adding([*value], Json::NULL)),
            (keyword, _) if COMBINING_KEYWORDS.contains(&keyword) => return None,
            (keyword, _) => (keyword, value.to_owned_json()),
        });
    }
    Some(json::write_owned_object(&members))
}

/// Joins branches that each list their values and say nothing more, as those of a discriminator do.
fn one_enum(branches: &[Json]) -> Option<OwnedJson> {
    let mut values = Vec::new();
    for branch in branches {
        let [types, constant, options] = branch.pick(["type", "const", "enum"]);
        let listed: Vec<_> = match (constant, options) {
            _ if branch.text() == r#"{"type":"null"}"# => vec![Json::NULL],
            _ if branch.members().count() != 1 + usize::from(types.is_some()) => return None,
            (Some(constant), _) => vec![constant],
            (_, Some(options)) if options.kind() == Kind::Array => options.items().collect(),
            _ => return None,
        };
        let types = types.map(|types| Types::declared(types, None));
        values.extend(listed.into_iter().filter(|value| types.is_none_or(|types| types.allows(*value))));
    }
    Some(json::write_owned_object(&[("enum", json::write(&distinct(values)))]))
}

fn adding<'a>(items: impl IntoIterator<Item = Json<'a>>, last: Json<'a>) -> OwnedJson {
    json::write(&distinct(items.into_iter().chain([last]).collect()))
}

/// Leaves out each value whose text is that of an earlier one.
pub fn distinct(mut values: Vec<Json<'_>>) -> Vec<Json<'_>> {
    let mut seen = BTreeSet::new();
    values.retain(|value| seen.insert(value.text()));
    values
}
