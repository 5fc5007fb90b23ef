//! Rewrites what the `jsonschema` crate would misread in a schema.

use std::borrow::Cow;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::schema::keywords::{self, KeywordValue};

/// Starts a pattern that is percent-encoded. `build/js-regex` decodes it.
pub const ENCODED: &str = "%%encoded%%";

/// It also enters keywords that no draft defines, such as OpenAPI's `components`, as a reference may lead there.
pub fn rewrite(schema: &mut Value) {
    match schema {
        Value::Array(schemas) => schemas.iter_mut().for_each(rewrite),
        Value::Object(members) => {
            name_null(members);
            encode_patterns(members);
            for (keyword, value) in members {
                match (keywords::plain(keyword).or(keywords::applicator(keyword)), value) {
                    (Some(KeywordValue::SchemaMap), Value::Object(schemas)) => schemas.values_mut().for_each(rewrite),
                    (Some(KeywordValue::Schema | KeywordValue::SchemaList) | None, value) => rewrite(value),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// OpenAPI's `nullable: true` adds `null` to the `type` beside it.
fn name_null(schema: &mut Map<String, Value>) {
    if schema.get("nullable") != Some(&Value::Bool(true)) {
        return;
    }
    match schema.get_mut("type") {
        Some(Value::Array(names)) if !names.contains(&json!("null")) => names.push(json!("null")),
        Some(name @ Value::String(_)) if name != "null" => *name = json!([name, "null"]),
        _ => {}
    }
}

fn encode_patterns(schema: &mut Map<String, Value>) {
    if let Some(Value::String(pattern)) = schema.get_mut("pattern") {
        *pattern = encode(std::mem::take(pattern));
    }
    if let Some(Value::Object(schemas)) = schema.get_mut("patternProperties") {
        *schemas = std::mem::take(schemas).into_iter().map(|(pattern, schema)| (encode(pattern), schema)).collect();
    }
}

/// Up to draft 7, the library checks each pattern's syntax itself, and refuses most of those that compile only without
/// the `u` flag, such as `[\w-.]`. No option turns that off, so such a pattern is encoded as one that passes.
fn encode(pattern: String) -> String {
    if jsonschema_regex::is_valid_ecma_regex(&pattern) && !pattern.starts_with(ENCODED) {
        return pattern;
    }
    format!("{ENCODED}{}", utf8_percent_encode(&pattern, NON_ALPHANUMERIC))
}

/// Returns a pattern as its schema wrote it.
pub fn original_pattern(pattern: &str) -> Cow<'_, str> {
    pattern.strip_prefix(ENCODED).map_or(pattern.into(), |encoded| percent_decode_str(encoded).decode_utf8_lossy())
}
