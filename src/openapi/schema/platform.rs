//! Decides which of a document's prose, patterns and values a descriptor may hold.

use std::borrow::Cow;

use crate::{
    json::{self, Json, Kind},
    openapi::{secrets::Secrets, source::Node, text::shortened},
};

pub const PATTERN_BYTES: usize = 2000;
const VALUE_NESTING: usize = 16;

/// What reading a schema needs from outside the document.
#[derive(Clone, Copy)]
pub struct Platform<'a> {
    /// Whether JavaScript's `RegExp` takes this pattern with these flags.
    pub is_regexp: fn(&str, &str) -> bool,
    /// A document may hold the operator's own key, as an example or a default.
    pub secrets: &'a Secrets,
}

impl Platform<'_> {
    /// Makes a document's prose fit for a descriptor.
    pub fn prose(&self, text: &str, max_bytes: usize) -> String {
        shortened(&self.secrets.hide(text.trim()), max_bytes)
    }

    /// Patterns are often written for Java, Ruby or PHP. JavaScript takes some of those, but with another meaning.
    pub fn is_usable_pattern(&self, pattern: &str) -> bool {
        let has_delimiters = pattern.starts_with("/^") || pattern.ends_with("$/");
        if pattern.len() > PATTERN_BYTES || has_delimiters || pattern.contains("[[:") || self.secrets.are_in(pattern) {
            return false;
        }
        let is_foreign = [r"\A", r"\Z", r"\z", r"\p", r"\P", r"\h", r"\Q"].iter().any(|it| pattern.contains(it));
        (self.is_regexp)(pattern, "u") || (!is_foreign && (self.is_regexp)(pattern, ""))
    }

    /// Returns the compact text of a value that a descriptor can hold.
    pub(super) fn value<'a>(&self, node: Node<'a>, max_bytes: usize) -> Option<Cow<'a, str>> {
        let text = node.json.text();
        // Indentation may be most of the text.
        if text.len() / 8 > max_bytes || !node.spend(text.len()) || self.secrets.are_in(text) {
            return None;
        }
        let is_finite = |token: Json| token.as_double().is_none_or(f64::is_finite);
        let text: Cow<str> = match node.kind() {
            Kind::Array | Kind::Object => {
                let value = json::parse_to_depth(text, VALUE_NESTING).ok()?;
                value.tokens().all(is_finite).then(|| json::compact(value))?.into()
            }
            _ => is_finite(node.json).then_some(text)?.into(),
        };
        (text.len() <= max_bytes).then_some(text)
    }
}
