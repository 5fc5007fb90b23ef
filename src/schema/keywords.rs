//! What the core knows of JSON Schema's keywords and drafts.

use crate::json::Json;

pub const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];

/// The drafts, in groups. Plain keywords mean the same in `Current` and `Earlier`, and `Other` needs the engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Current,
    /// Drafts 6 to 2019-09, in which `items` may be a list.
    Earlier,
    Other,
}

/// What a keyword's value is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeywordValue {
    Schema,
    SchemaList,
    SchemaMap,
    Types,
    Names,
    Count,
    /// A value of this JSON type.
    A(&'static str),
    Anything,
}

impl Dialect {
    pub fn of(schema: Json) -> Self {
        let Some(declared) = schema.get("$schema") else { return Self::Current };
        match declared.as_str().unwrap_or_default().trim_end_matches('#') {
            "https://json-schema.org/draft/2020-12/schema" => Self::Current,
            "https://json-schema.org/draft/2019-09/schema"
            | "http://json-schema.org/draft-07/schema"
            | "http://json-schema.org/draft-06/schema" => Self::Earlier,
            _ => Self::Other,
        }
    }
}

/// The keywords that the core checks by itself, and those that only annotate.
pub fn plain(keyword: &str) -> Option<KeywordValue> {
    Some(match keyword {
        "type" => KeywordValue::Types,
        "required" => KeywordValue::Names,
        "properties" => KeywordValue::SchemaMap,
        "additionalProperties" | "items" => KeywordValue::Schema,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => KeywordValue::Count,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => KeywordValue::A("number"),
        "enum" | "examples" => KeywordValue::A("array"),
        "title" | "description" | "$comment" | "format" | "contentEncoding" | "contentMediaType" => {
            KeywordValue::A("string")
        }
        "deprecated" | "readOnly" | "writeOnly" => KeywordValue::A("boolean"),
        "const" | "default" | "nullable" => KeywordValue::Anything,
        _ => return None,
    })
}

/// The other keywords that hold schemas, in any draft.
pub fn applicator(keyword: &str) -> Option<KeywordValue> {
    Some(match keyword {
        "not"
        | "if"
        | "then"
        | "else"
        | "contains"
        | "propertyNames"
        | "additionalItems"
        | "unevaluatedItems"
        | "unevaluatedProperties" => KeywordValue::Schema,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => KeywordValue::SchemaList,
        "$defs" | "definitions" | "patternProperties" | "dependentSchemas" | "dependencies" => KeywordValue::SchemaMap,
        _ => return None,
    })
}
