//! The words for each way in which a value can break a schema, whichever checker found it.
//!
//! Only a number, or a value that had to be one of a list, is quoted: other inputs may be private.

use serde_json::Value;

use super::{budget::Budget, canonical, types::Types};
use crate::{
    diagnostics::{
        Diagnostic, LEAVE_IT_OUT, Report, Severity, type_mismatch,
        wording::{a_type, actual, alternatives, excerpt, listed, nearest, printable, quote},
    },
    json::{Json, Kind, Path},
    limits,
};

/// A value to check, and how diagnostics name it.
pub struct Subject<'s, 'a> {
    pub value: Json<'a>,
    pub path: Path<'s>,
    /// Gives words such as `The input "text"`. A valid value never needs them.
    pub name: &'s dyn Fn() -> String,
    pub severity: Severity,
}

pub struct Violation<'a, 'v> {
    /// `"false"` stands for the schema that allows nothing. It is empty if the engine was cut off before it found one.
    pub keyword: &'v str,
    /// The keyword's value. For `required` it is the missing name, and for an unknown member the known ones.
    pub limit: Json<'v>,
    /// The value at fault. For an unknown member it is the key.
    pub value: Json<'a>,
    /// Where `value` lies within the subject.
    pub pointer: &'v str,
    /// Whether `value` is known to be a member that its object's schema does not require. It is set only for `type`.
    pub is_optional: bool,
}

impl<'a> Violation<'a, '_> {
    pub fn report(&self, subject: &Subject, report: &mut Report<'a>) {
        let name = self.limit.as_str().unwrap_or_default();
        let (span, within) = match self.keyword {
            "required" => (self.value.opening(), Path::Written(self.pointer).member(&name).to_string()),
            _ => (self.value.text(), self.pointer.into()),
        };
        report.add(subject.severity, span, &Path::Written(&format!("{}{within}", subject.path)), &|_| {
            let at = if within.is_empty() { "" } else { " at " };
            self.describe(&format!("{}{at}{}", (subject.name)(), printable(&within)))
        });
    }

    fn describe(&self, subject: &str) -> Diagnostic {
        let Self { keyword, limit, value, .. } = *self;
        let demand = match keyword {
            "type" => {
                let diagnostic = wrong_type("wrong-type", subject, Types::declared(limit, None), value);
                let can_be_left_out = self.is_optional && value.kind() == Kind::Null;
                return if can_be_left_out { diagnostic.hint(LEAVE_IT_OUT) } else { diagnostic };
            }
            "enum" => {
                return not_allowed(subject, &limit.items().take(limits::LISTED_OPTIONS).collect::<Vec<_>>(), value);
            }
            "const" => return not_allowed(subject, &[limit], value),
            "required" => return missing(subject, limit),
            "additionalProperties" => return unknown(subject, limit, value),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => return self.out_of_range(subject),
            "minLength" | "maxLength" => return self.wrong_size(subject, "character"),
            "minItems" | "maxItems" => return self.wrong_size(subject, "item"),
            "minProperties" | "maxProperties" => return self.wrong_size(subject, "member"),
            "false" => {
                return Diagnostic::new("forbidden-value", format!("{subject} is not allowed.")).hint("Leave it out.");
            }
            "" => {
                return Diagnostic::new("schema-mismatch", format!("{subject} must match its schema."))
                    .hint("Finding the fault took too much work. Try a smaller value.");
            }
            "pattern" => {
                let pattern = limit.as_str().unwrap_or_default();
                return Diagnostic::new("pattern-mismatch", format!("{subject} must match {}.", quote(&pattern)))
                    .expected(excerpt(&pattern))
                    .hint("Use a string that this regular expression matches.");
            }
            // The engine words what only it can find, which keeps those words out of the core.
            _ => printable(&limit.as_str().unwrap_or_default()),
        };
        Diagnostic::new("schema-mismatch", format!("{subject} must {demand}."))
            .expected(format!("a value that meets \"{keyword}\""))
            .hint(format!("See \"{keyword}\" in its schema."))
    }

    fn out_of_range(&self, subject: &str) -> Diagnostic {
        let relation = match self.keyword {
            "minimum" => "at least",
            "maximum" => "at most",
            "exclusiveMinimum" => "more than",
            _ => "less than",
        };
        let bound = format!("{relation} {}", shown(self.limit));
        let message = format!("{subject} must be {bound}, not {}.", shown(self.value));
        let is_small = self.keyword.ends_with("inimum");
        let diagnostic =
            if is_small { Diagnostic::new("too-small", message) } else { Diagnostic::new("too-big", message) };
        diagnostic.hint(format!("Use a number that is {bound}.")).expected(bound).actual(actual(self.value))
    }

    fn wrong_size(&self, subject: &str, unit: &str) -> Diagnostic {
        let is_short = self.keyword.starts_with("min");
        let limit = shown(self.limit);
        let length = self.value.length();
        let relation = if is_short { "at least" } else { "at most" };
        let plural = if limit == "1" { "" } else { "s" };
        let bound = format!("{relation} {limit} {unit}{plural}");
        let message = format!("{subject} must have {bound}, but has {length}.");
        let diagnostic = if is_short {
            Diagnostic::new("too-short", message).hint("Add to it.")
        } else {
            Diagnostic::new("too-long", message).hint("Shorten it.")
        };
        diagnostic.expected(bound).actual(length)
    }
}

/// Shows a value in a message. Equal values look the same, however their schema spelled them.
fn shown(value: Json) -> String {
    if let Some(text) = value.as_str() {
        return quote(&text);
    }
    let mut text = String::new();
    match canonical::write(value, &Budget::of(2000), &mut text) {
        Ok(()) => printable(&text),
        Err(_) => format!("a certain {}", value.kind().name()),
    }
}

pub fn wrong_type(code: &'static str, subject: &str, types: Types, value: Json) -> Diagnostic {
    let allowed = types.names();
    let diagnostic = type_mismatch(code, subject, allowed.first().unwrap_or(&"null"), value);
    if allowed.len() < 2 {
        return diagnostic;
    }
    let wanted = listed(&allowed.iter().map(|name| a_type(name)).collect::<Vec<_>>(), allowed.len());
    let message = format!("{subject} must be {wanted}, not {}.", a_type(value.kind().name()));
    Diagnostic { message, ..diagnostic.expected(allowed) }
}

fn not_allowed(subject: &str, options: &[Json], value: Json) -> Diagnostic {
    let words: Vec<_> = options.iter().map(|option| shown(*option)).collect();
    let wanted = match options.len() {
        0 => "left out".into(),
        limits::LISTED_OPTIONS => "one of the values that its schema lists".into(),
        count => listed(&words, count),
    };
    let texts: Vec<_> = options.iter().filter_map(|option| option.as_str()).collect();
    let texts: Vec<_> = texts.iter().map(|text| &**text).collect();
    let hint = match value.as_str().and_then(|written| nearest(&written, &texts)) {
        Some(meant) => format!("Did you mean {}?", quote(meant)),
        None if options.is_empty() => "Its schema allows no value.".into(),
        None => format!("Use {wanted}."),
    };
    let found =
        if matches!(value.kind(), Kind::Array | Kind::Object) { a_type(value.kind().name()) } else { shown(value) };
    Diagnostic::new("unknown-value", format!("{subject} must be {wanted}, not {found}."))
        .expected(options.iter().map(|option| actual(*option)).collect::<Vec<Value>>())
        .actual(actual(value))
        .hint(hint)
}

fn missing(subject: &str, name: Json) -> Diagnostic {
    Diagnostic::new("missing-member", format!("{subject} is required, but missing."))
        .expected("a value")
        .actual("missing")
        .hint(format!("Add {}.", shown(name)))
}

fn unknown(subject: &str, known: Json, key: Json) -> Diagnostic {
    let name = key.as_str().unwrap_or_default();
    let known: Vec<_> = known.items().filter_map(Json::as_str).collect();
    let known: Vec<_> = known.iter().map(|name| &**name).collect();
    let hint = match nearest(&name, &known) {
        Some(meant) => format!("Did you mean {}?", quote(meant)),
        None if known.is_empty() || known.len() == limits::LISTED_OPTIONS => "Remove it.".into(),
        None => format!("Remove it. The schema names {}.", alternatives(&known)),
    };
    Diagnostic::new("unknown-member", format!("{subject} is not a member that its schema allows."))
        .expected(known.iter().map(|name| excerpt(name)).collect::<Vec<_>>())
        .actual(excerpt(&name))
        .hint(hint)
}
