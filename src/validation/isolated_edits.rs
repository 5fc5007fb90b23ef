//! Confirms an edit without checking the whole document again, where the edit can matter only to its own member.

use super::{formats::Format, mode::ValidationMode, schema_check::SchemaCheck, shape::Shape};
use crate::{json::Scanner, limits};

/// The members that no rule and no requirement reads. A name that is left out here only gets the slower check.
const ISOLATED_MEMBERS: [&str; 22] = [
    "authorization_url",
    "backoff_ms",
    "capability_type",
    "changelog_url",
    "contact",
    "content_type",
    "created_at",
    "description",
    "documentation_url",
    "execution_mode",
    "header",
    "max_attempts",
    "method",
    "required",
    "result_url",
    "status_url",
    "tags",
    "timeout_ms",
    "token_url",
    "updated_at",
    "url",
    "version",
];

/// It is for a document that repeats no name, since renaming one of two equal names would uncover the other.
pub struct IsolatedEdits {
    pub root: &'static Shape,
    pub mode: ValidationMode,
}

impl IsolatedEdits {
    /// Whether the edit gives an isolated member a value that has no problem. `pointer` is the diagnostic's path,
    /// `text` is the new name or value, and `tail` is the rest of the document.
    pub fn is_certain(&self, pointer: &str, text: &str, tail: &str) -> bool {
        let member = self.member_and_value(pointer, text, tail);
        member.is_some_and(|(shape, value)| SchemaCheck::is_flawless(value, shape, self.mode))
    }

    fn member_and_value<'a>(&self, pointer: &str, text: &'a str, tail: &'a str) -> Option<(&'static Shape, &'a str)> {
        let (owner_pointer, last_segment) = pointer.rsplit_once('/')?;
        let (name, value) = match tail.trim_ascii_start().strip_prefix(':') {
            Some(rest) => (text.trim_matches('"'), Scanner::new(rest, limits::NESTING).value().ok()?.text()),
            None => (last_segment, text),
        };
        let owner = owner_pointer.split('/').skip(1).try_fold(self.root, |parent, segment| match parent {
            Shape::List { item, .. } => Some(*item),
            _ => parent.member(segment),
        })?;
        let shape = owner.member(name)?;
        // The protocol's `version` decides how everything else is read.
        let is_isolated =
            ISOLATED_MEMBERS.contains(&name) && !matches!(shape, Shape::Formatted(Format::ProtocolVersion));
        is_isolated.then_some((shape, value))
    }
}
