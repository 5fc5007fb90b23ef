//! Reads the keywords that hold no schema. One that is malformed is left out, as it would spoil its whole schema.

use std::{borrow::Cow, collections::BTreeSet};

use super::{
    model::{Keyword, Schema},
    platform::{PATTERN_BYTES, Platform},
    types::Types,
};
use crate::{
    json::{self, Json, Kind},
    openapi::{
        limits,
        media::Format,
        source::{Node, Object, json_number},
    },
};

const DEFAULT_BYTES: usize = 1000;
/// For an example, a title or a format.
const NOTE_BYTES: usize = 200;
const LOWER_BOUNDS: [&str; 5] = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: [&str; 5] = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
/// We do not carry these over, or not in full.
const DROPPED: [&str; 11] = [
    "$dynamicRef",
    "$recursiveRef",
    "additionalItems",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "discriminator",
    "oneOf",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Merges one part of an `allOf` into the schema. Of two notes, the earlier stays.
pub fn add_part<'a>(schema: &mut Schema<'a>, part: &Object<'a>, platform: &Platform) {
    for (keyword, value) in part.members.iter().rev() {
        let value = *value;
        match &**keyword {
            "type" => add_types(schema, value),
            "nullable" | "x-nullable" => schema.is_nullable |= value.is_true(),
            "readOnly" => schema.is_read_only |= value.is_true(),
            "writeOnly" => schema.is_write_only |= value.is_true(),
            "description" if schema.description.is_none() => {
                let text = value.text().map(|text| platform.prose(&text, limits::DESCRIPTION_BYTES));
                schema.description = text.filter(|text| !text.is_empty());
            }
            "title" if value.kind() == Kind::String => add_note(schema, "title", platform.value(value, NOTE_BYTES)),
            "default" => add_note(schema, "default", platform.value(value, DEFAULT_BYTES)),
            "deprecated" if value.is_true() => add_note(schema, "deprecated", Some("true".into())),
            "example" | "examples" => {
                let example = if keyword == "example" { Some(value) } else { value.items().first().copied() };
                let text = example.and_then(|example| platform.value(example, NOTE_BYTES));
                add_note(schema, "examples", text.map(|text| format!("[{text}]").into()));
            }
            "format" if value.json.text() == "\"binary\"" => schema.is_file = true,
            "format" if value.kind() == Kind::String => {
                add_constraint(schema, "format", platform.value(value, NOTE_BYTES))
            }
            "contentEncoding" if value.kind() == Kind::String => {
                add_constraint(schema, "contentEncoding", platform.value(value, NOTE_BYTES));
            }
            "contentMediaType" => {
                schema.media_type = value.text();
                let is_binary = schema.media_type.as_deref().is_some_and(|name| Format::of(name) == Format::Bytes);
                schema.is_file |= is_binary && !part.has("contentEncoding");
            }
            "enum" if value.kind() == Kind::Array => add_values(schema, &value.items(), platform),
            "const" => add_values(schema, &[value], platform),
            "pattern" => {
                let is_usable = value.json.as_str().is_some_and(|pattern| platform.is_usable_pattern(&pattern));
                // Compiling a pattern costs far more than reading it.
                value.spend(PATTERN_BYTES);
                add_constraint(schema, "pattern", is_usable.then(|| value.json.text().into()));
            }
            "uniqueItems" if value.is_true() => add_constraint(schema, "uniqueItems", Some("true".into())),
            "multipleOf" => {
                let is_positive = |number: f64| number.is_finite() && number > 0.0;
                let factor = value.number().filter(|text| is_positive(json::numbers::read(text)));
                add_constraint(schema, "multipleOf", factor);
            }
            // Before OpenAPI 3.1, a flag beside a bound made it exclusive.
            "minimum" if part.get("exclusiveMinimum").is_true() => add_bound(schema, "exclusiveMinimum", value),
            "maximum" if part.get("exclusiveMaximum").is_true() => add_bound(schema, "exclusiveMaximum", value),
            other => match LOWER_BOUNDS.iter().chain(&UPPER_BOUNDS).find(|bound| **bound == other) {
                Some(bound) => add_bound(schema, bound, value),
                None => schema.is_loose |= DROPPED.contains(&other),
            },
        }
    }
}

/// Settles what depends on several keywords, once every part has been added.
pub fn finish(schema: &mut Schema) {
    schema.notes.reverse();
    schema.constraints.reverse();
    if schema.is_file {
        schema.is_file = schema.types.is_none_or(|types| types.contains(Types::STRING));
        schema.types = schema.types.or(Some(Types::STRING));
        // The lengths are those of the bytes, and not of their base64.
        schema.constraints.clear();
    }
    if let Some(types) = schema.types {
        let defaults = schema.notes.iter_mut().filter(|(keyword, _)| *keyword == "default").map(|(_, value)| value);
        for value in schema.values.iter_mut().flatten().chain(defaults) {
            if let Some(mended) = with_right_quotes(value, types) {
                *value = mended.into();
            }
        }
        if schema.values.as_ref().is_some_and(|values| !values.iter().any(|value| types.contains(type_of(value)))) {
            schema.values = None;
            schema.is_loose = true;
        }
    }
    if schema.is_nullable {
        schema.allow_null();
    }
}

fn type_of(value: &str) -> Types {
    Types::of(Json::between(value, 0, value.len()))
}

/// People leave the quotes off a string in YAML, and put them around a number. Returns `None` if the value can stay.
fn with_right_quotes(value: &str, types: Types) -> Option<String> {
    if types.is_only(Types::STRING) {
        (Types::NUMBER | Types::BOOLEAN).contains(type_of(value)).then(|| format!("\"{value}\""))
    } else if types.is_only(Types::NUMBER) || types.is_only(Types::INTEGER) {
        json_number(value.strip_prefix('"')?.strip_suffix('"')?).filter(|text| json::numbers::read(text).is_finite())
    } else {
        None
    }
}

fn add_types(schema: &mut Schema, value: Node) {
    let mut types = Types::NONE;
    for name in if value.kind() == Kind::Array { value.items() } else { vec![value] } {
        // In YAML, the type "null" is easily written without its quotes.
        let name = if name.is_present() || value.kind() != Kind::Array { name.text() } else { Some("null".into()) };
        schema.is_file |= name.as_deref() == Some("file");
        match name.and_then(|name| Types::named(&name)) {
            Some(named) => types = types | named,
            None => return schema.is_loose = true,
        }
    }
    // Parts that contradict each other are a mistake, and the outer one is more likely to be right.
    match schema.types.unwrap_or(Types::ALL) & types {
        Types::NONE => schema.is_loose = true,
        shared => schema.types = Some(shared),
    }
}

fn add_values<'a>(schema: &mut Schema<'a>, nodes: &[Node<'a>], platform: &Platform) {
    let values: Option<Vec<_>> = nodes.iter().map(|node| platform.value(*node, DEFAULT_BYTES)).collect();
    let Some(mut values) = values else { return schema.is_loose = true };
    let mut seen = BTreeSet::new();
    values.retain(|value| seen.insert(value.clone()));
    if let Some(earlier) = &schema.values {
        values = earlier.iter().filter(|value| seen.contains(*value)).cloned().collect();
        if let Some(node) = nodes.first() {
            node.spend(earlier.len());
        }
    }
    if values.is_empty() {
        schema.is_loose = true;
    } else {
        schema.values = Some(values);
    }
}

fn add_note<'a>(schema: &mut Schema<'a>, keyword: &'static str, text: Option<Cow<'a, str>>) {
    if !has(&schema.notes, keyword) {
        schema.notes.extend(text.map(|text| (keyword, text)));
    }
}

fn add_constraint<'a>(schema: &mut Schema<'a>, keyword: &'static str, text: Option<Cow<'a, str>>) {
    match text.filter(|_| !has(&schema.constraints, keyword)) {
        Some(text) => schema.constraints.push((keyword, text)),
        None => schema.is_loose = true,
    }
}

/// Of two bounds, the tighter stays.
fn add_bound<'a>(schema: &mut Schema<'a>, keyword: &'static str, value: Node<'a>) {
    let is_count = !keyword.ends_with("imum");
    let is_usable = |number: f64| {
        number.is_finite() && (!is_count || (number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number)))
    };
    let Some(text) = value.number().filter(|text| is_usable(json::numbers::read(text))) else {
        return schema.is_loose |= value.kind() != Kind::Boolean;
    };
    let bound = json::numbers::read(&text);
    match schema.constraints.iter_mut().find(|(known, _)| *known == keyword) {
        Some((_, earlier)) if (bound > json::numbers::read(earlier)) == LOWER_BOUNDS.contains(&keyword) => {
            *earlier = text;
        }
        Some(_) => {}
        None => schema.constraints.push((keyword, text)),
    }
}

fn has(keywords: &[Keyword], keyword: &str) -> bool {
    keywords.iter().any(|(known, _)| *known == keyword)
}
