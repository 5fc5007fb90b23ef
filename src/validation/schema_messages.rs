//! The message for each way in which a document can break the schema.

use super::{format_messages, formats::Format, object_members::ObjectMembers, shape::Shape, tables};
use crate::{
    diagnostics::{
        Diagnostic, LEAVE_IT_OUT, suggest_unquoting, type_mismatch,
        wording::{a_type, actual, alternatives, certainly_means, excerpt, nearest, quote},
    },
    json::{Json, Kind},
};

pub const ADD_CUSTOM: &str = "The auth type is \"custom\", so add \"custom\" with \"instructions\" and \"parameters\".";

/// Words that other schemas and languages use for our enumerated values.
const SYNONYMS: [(&str, &str); 12] = [
    ("str", "string"),
    ("text", "string"),
    ("int", "integer"),
    ("long", "integer"),
    ("float", "number"),
    ("double", "number"),
    ("list", "array"),
    ("dict", "object"),
    ("map", "object"),
    ("json", "object"),
    ("bearer", "oauth2"),
    ("key", "api_key"),
];

/// Renaming compares each unknown member with every other, and an object with more than this is no mere slip.
const MOST_RENAMED: usize = 20;

/// `key` is one of the object's `unknown_keys`.
pub fn unknown_member(
    subject: &str,
    key: Json,
    object: &Shape,
    present: &ObjectMembers,
    unknown_keys: &[Json],
) -> Diagnostic {
    let name = &key.as_str().unwrap_or_default();
    let mut diagnostic =
        Diagnostic::new("unknown-member", format!("{subject} is not a member that the protocol defines."));
    let known = object.member_names();
    let absent: Vec<_> = known.iter().copied().filter(|known| present.get(known).is_none()).collect();
    let hint = match nearest(name, &absent) {
        _ if tables::signed_edition_has(object, name) => {
            "Only the signed edition has it. Write \"1.0\" in /protocol/version, or remove it.".into()
        }
        Some(meant) => {
            suggest_renaming(&mut diagnostic, key, meant, object, unknown_keys);
            format!("Did you mean {}?", quote(meant))
        }
        None => format!("Remove it. A member here must be {}.", alternatives(&known)),
    };
    diagnostic.expected(known).actual(excerpt(name)).hint(hint)
}

pub fn missing_member(subject: &str, name: &str, shape: &Shape, unknown_keys: &[Json]) -> Diagnostic {
    let mut diagnostic = Diagnostic::new("missing-member", format!("{subject} is required, but missing."));
    // A real document has few members. Looking only at the first ones keeps a flood of unknown members cheap.
    let misspelt =
        unknown_keys.iter().take(64).find(|key| nearest(&key.as_str().unwrap_or_default(), &[name]).is_some());
    let member = shape.member(name).unwrap_or(&Shape::Leaf(None));
    let (expected, wanted) = match member {
        Shape::Enum(values) => (values.to_vec().into(), alternatives(values)),
        _ => (serde_json::Value::from(member.type_name()), a_type(member.type_name())),
    };
    let hint = match misspelt {
        Some(&key) => {
            suggest_renaming(&mut diagnostic, key, name, shape, unknown_keys);
            format!("Rename {} to {}.", quote(&key.as_str().unwrap_or_default()), quote(name))
        }
        None if name == "oauth2" => {
            "The auth type is \"oauth2\", so add \"oauth2\" with \"authorization_url\", \"token_url\" and \"scopes\"."
                .into()
        }
        None if name == "custom" => ADD_CUSTOM.into(),
        None => format!("Add {}, with {wanted} as its value.", quote(name)),
    };
    diagnostic.expected(expected).actual("missing").hint(hint)
}

/// Suggests the absent name `meant` for `key`, unless another of the `unknown_keys` wants that name too.
fn suggest_renaming(diagnostic: &mut Diagnostic, key: Json, meant: &str, object: &Shape, unknown_keys: &[Json]) {
    let known = object.member_names();
    let is_rival =
        |other: &Json| !other.is_at(key) && nearest(&other.as_str().unwrap_or_default(), &known) == Some(meant);
    if unknown_keys.len() <= MOST_RENAMED
        && certainly_means(&key.as_str().unwrap_or_default(), meant, &known)
        && !unknown_keys.iter().any(is_rival)
    {
        diagnostic.suggest(key.text(), quote(meant));
    }
}

pub fn null_for_an_optional_member(subject: &str, shape: &Shape) -> Diagnostic {
    wrong_value(subject, shape, Json::NULL).hint(LEAVE_IT_OUT)
}

pub fn wrong_value(subject: &str, shape: &Shape, value: Json) -> Diagnostic {
    let text = value.as_str().unwrap_or_default();
    match (shape, value.kind()) {
        (Shape::Enum(values), _) => not_in_enum(subject, values, value),
        (Shape::Formatted(format), Kind::String) => format_messages::describe(subject, *format, value),
        (Shape::Url { is_template }, Kind::String) => format_messages::describe(
            subject,
            if *is_template { Format::HttpUrlTemplate } else { Format::HttpUrl },
            value,
        ),
        (Shape::NonEmptyString { longest: Some(most) }, Kind::String) if !text.is_empty() => {
            Diagnostic::new("too-long", format!("{subject} is longer than {most} characters."))
                .expected(format!("at most {most} characters"))
                .actual(actual(value))
                .hint("Shorten it.")
        }
        (Shape::List { .. }, Kind::Array) => Diagnostic::new("too-short", format!("{subject} is empty."))
            .expected("at least one item")
            .actual(0)
            .hint("Add one."),
        (Shape::NonEmptyString { .. }, Kind::String) => Diagnostic::new("empty-string", format!("{subject} is empty."))
            .expected("at least one character")
            .actual("")
            .hint("Give it a value."),
        (Shape::NumberFrom(limit), Kind::Number) => {
            Diagnostic::new("too-small", format!("{subject} must be at least {limit}."))
                .expected(format!("at least {limit}"))
                .actual(actual(value))
                .hint(format!("Use {limit} or more."))
        }
        _ => suggest_unquoting(type_mismatch("wrong-type", subject, shape.type_name(), value), value),
    }
}

fn not_in_enum(subject: &str, values: &[&'static str], value: Json) -> Diagnostic {
    let text = value.as_str();
    let found = text.as_ref().map_or_else(|| a_type(value.kind().name()), |text| quote(text));
    let mut diagnostic =
        Diagnostic::new("unknown-value", format!("{subject} must be {}, not {found}.", alternatives(values)));
    let written = &text.unwrap_or_default();
    let synonym = SYNONYMS.iter().find(|(word, meant)| written.eq_ignore_ascii_case(word) && values.contains(meant));
    let hint = match synonym.map(|(_, meant)| *meant).or_else(|| nearest(written, values)) {
        Some(meant) => {
            if synonym.is_some() || certainly_means(written, meant, values) {
                diagnostic.suggest(value.text(), quote(meant));
            }
            format!("Did you mean {}?", quote(meant))
        }
        None => format!("Use {}.", alternatives(values)),
    };
    diagnostic.expected(values.to_vec()).actual(actual(value)).hint(hint)
}
