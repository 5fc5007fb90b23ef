//! The message for a value of the wrong type, which documents, inputs and schemas share.

use super::{diagnostic::Diagnostic, wording::a_type};
use crate::json::{self, Json, Kind};

/// The hint for an optional member that is null.
pub const LEAVE_IT_OUT: &str = "It is optional, so leave it out if it has no value.";

/// Suggests taking a number or a boolean out of its quotes. It is not for inputs, whose values may be private.
pub fn suggest_unquoting(mut diagnostic: Diagnostic, value: Json) -> Diagnostic {
    if let Some(text) = value.as_str()
        && let Ok(inner) = json::parse(&text)
        && matches!(inner.kind(), Kind::Number | Kind::Boolean)
    {
        diagnostic.suggest(value.text(), inner.text().into());
    }
    diagnostic
}

/// A value is not of the JSON Schema type `expected`. The value is never quoted: it may be private.
pub fn type_mismatch(code: &'static str, subject: &str, expected: &str, value: Json) -> Diagnostic {
    let actual = value.kind();
    let holds_expected =
        value.as_str().is_some_and(|text| json::parse(&text).is_ok_and(|inner| inner.has_type(expected)));
    let hint = match (expected, actual) {
        ("object" | "array", _) if holds_expected => {
            "This string holds JSON, so it was encoded twice. Use the JSON itself.".into()
        }
        _ if holds_expected => "Remove the quotes around it.".into(),
        ("string", Kind::Number | Kind::Boolean) => "Put it in double quotes.".into(),
        ("integer", Kind::Number) => "Use a whole number.".into(),
        ("boolean", _) => "Use true or false.".into(),
        (_, Kind::Null) => format!("Use {}.", a_type(expected)),
        ("array", _) => "Write a list in square brackets, even of one item.".into(),
        ("object", _) => "Write named members in braces.".into(),
        _ => format!("Use {}.", a_type(expected)),
    };
    Diagnostic::new(code, format!("{subject} must be {}, not {}.", a_type(expected), a_type(actual.name())))
        .expected(expected)
        .actual(actual.name())
        .hint(hint)
}
