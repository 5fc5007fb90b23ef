//! The parts of a schema. Only keywords lead to other schemas: a `$ref` inside a `default` or a `const` is data.

use std::borrow::Cow;

use super::{
    budget::{Budget, STEPS_PER_SCHEMA},
    problem::Problem,
};
use crate::{
    json::{Json, Kind},
    schema::keywords::{self, KeywordValue},
};

pub type Members<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

/// An object's members in their order. The text comes from `JSON.stringify`, so no name is repeated.
pub fn members_of(object: Json<'_>) -> Members<'_> {
    object.members().filter_map(|(key, value)| Some((key.as_str()?, value))).collect()
}

/// How a keyword's value holds schemas, if it does.
pub fn holds(keyword: &str, value: Json) -> Option<KeywordValue> {
    let holds = keywords::plain(keyword).or(keywords::applicator(keyword));
    match (holds.or((keyword == "contentSchema").then_some(KeywordValue::Schema))?, value.kind()) {
        (KeywordValue::Schema, Kind::Array) if keyword == "items" => Some(KeywordValue::SchemaList),
        (KeywordValue::Schema, Kind::Object) => Some(KeywordValue::Schema),
        (KeywordValue::SchemaList, Kind::Array) => Some(KeywordValue::SchemaList),
        (KeywordValue::SchemaMap, Kind::Object) => Some(KeywordValue::SchemaMap),
        _ => None,
    }
}

/// Returns the schema and every schema inside it. Each comes before those inside it.
pub fn all_in<'a>(schema: Json<'a>, budget: &Budget) -> Result<Vec<Json<'a>>, Problem> {
    let mut found = vec![schema];
    let mut read = 0;
    while let Some(&schema) = found.get(read) {
        read += 1;
        budget.spend(STEPS_PER_SCHEMA + schema.text().len())?;
        for (keyword, value) in members_of(schema) {
            match holds(&keyword, value) {
                Some(KeywordValue::Schema) => found.push(value),
                Some(KeywordValue::SchemaList) => found.extend(value.items()),
                Some(KeywordValue::SchemaMap) => found.extend(value.members().map(|(_, member)| member)),
                _ => {}
            }
        }
    }
    Ok(found)
}
