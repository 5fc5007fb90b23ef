//! Reads what a caller or a server gave as JSON, or explains why it is not JSON.

use super::syntax_hints;
use crate::{
    diagnostics::{Diagnostic, Findings, Fix, Validation, wording},
    error::{Reason, SkillError},
    json::{self, Json, Locator, Malformed, Stop},
    limits,
};

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Bytes(&'a [u8]),
    /// A parsed value that the shell has written out again. Positions in this text would mean nothing to the caller.
    Value(&'a str),
    /// The host refused it before copying it in, and this says why.
    Refused(&'a dyn Fn() -> Unreadable),
}

/// Why a source cannot be read as JSON.
#[derive(Debug)]
pub struct Unreadable {
    reason: Reason,
    diagnostic: Box<Diagnostic>,
}

impl<'a> Source<'a> {
    pub fn read(self) -> Result<Json<'a>, Unreadable> {
        self.read_within(limits::DOCUMENT_BYTES)
    }

    pub fn read_within(self, max_bytes: usize) -> Result<Json<'a>, Unreadable> {
        self.read_to_depth(max_bytes, limits::NESTING)
    }

    pub fn read_to_depth(self, max_bytes: usize, nesting: usize) -> Result<Json<'a>, Unreadable> {
        json::parse_to_depth(self.text_within(max_bytes)?, nesting).map_err(|malformed| self.locate(malformed))
    }

    /// Returns the text without checking that it is JSON.
    pub fn text_within(self, max_bytes: usize) -> Result<&'a str, Unreadable> {
        match self {
            Self::Bytes(bytes) if bytes.len() <= max_bytes => json::decode(bytes).map_err(|why| self.locate(why)),
            Self::Value(text) if text.len() <= max_bytes => Ok(text),
            Self::Refused(why) => Err(why()),
            _ => Err(Unreadable::too_large(max_bytes)),
        }
    }

    fn locate(self, malformed: Malformed) -> Unreadable {
        let (span, mut unreadable) = explain(malformed);
        let diagnostic = &mut unreadable.diagnostic;
        diagnostic.location = self.locator().and_then(|mut locator| locator.locate(span));
        // A suggestion about syntax replaces `span`. It needs no trial, as no other problem can be known yet.
        let suggestion = diagnostic.suggestion.take();
        diagnostic.fix =
            diagnostic.location.zip(suggestion).map(|(place, suggestion)| Fix::new(place, suggestion.text));
        unreadable
    }

    pub fn locator(self) -> Option<Locator<'a>> {
        let Self::Bytes(bytes) = self else { return None };
        match json::decode(bytes) {
            Ok(text) | Err(Malformed::NotUtf8 { readable: text }) => Some(Locator::new(text)),
            Err(_) => None,
        }
    }
}

impl Unreadable {
    fn new(reason: Reason, diagnostic: Diagnostic) -> Self {
        Self { reason, diagnostic: Box::new(diagnostic) }
    }

    pub fn too_large(max_bytes: usize) -> Self {
        let limit = limits::size_in_words(max_bytes);
        let diagnostic = Diagnostic::new("too-large", format!("The document is larger than {limit}."))
            .expected(format!("at most {limit}"))
            .hint("Check that this is the right file, and link to long texts instead of including them.");
        Self::new(Reason::TooLarge, diagnostic)
    }

    pub fn too_deep() -> Self {
        let message = format!("The JSON is nested more than {} levels deep.", limits::NESTING);
        let diagnostic = Diagnostic::new("too-deep", message)
            .expected(format!("at most {} levels", limits::NESTING))
            .hint("Flatten it.");
        Self::new(Reason::TooDeep, diagnostic)
    }

    /// A JavaScript value that has no JSON form. `what` names it, such as "a BigInt".
    pub fn unwritable(what: &str) -> Self {
        let what = wording::printable(what);
        let diagnostic = Diagnostic::new("not-json", format!("JSON cannot hold {what}."))
            .expected("JSON")
            .actual(what)
            .hint("Use only strings, finite numbers, booleans, null, arrays and plain objects.");
        Self::new(Reason::NotJson, diagnostic)
    }

    pub fn reason(&self) -> Reason {
        self.reason
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        *self.diagnostic
    }

    pub fn into_validation(self) -> Validation {
        Findings { errors: vec![*self.diagnostic], ..Findings::default() }.into_validation(None)
    }

    pub fn into_error(self, subject: &str) -> SkillError {
        SkillError::invalid(self.reason, &format!("{subject} cannot be read"), vec![*self.diagnostic])
    }
}

fn explain(malformed: Malformed<'_>) -> (&str, Unreadable) {
    let not_utf8 = || {
        let diagnostic = Diagnostic::new("not-utf8", "The text is not UTF-8.")
            .expected("UTF-8")
            .hint("Save it as UTF-8. Windows tools often write UTF-16 or Windows-1252.");
        Unreadable::new(Reason::NotJson, diagnostic)
    };
    match malformed {
        Malformed::NotUtf8 { readable } => (readable.split_at(readable.len()).1, not_utf8()),
        Malformed::Syntax { before, rest, stop } => {
            let character = rest.split_at(rest.chars().next().map_or(0, char::len_utf8)).0;
            if stop == Stop::TooDeep {
                (character, Unreadable::too_deep())
            } else if before.len() < 2 && rest.starts_with(['\0', '\u{fffd}']) {
                // This is UTF-16 that someone has already decoded as UTF-8.
                (character, not_utf8())
            } else if before.trim().is_empty() && character == "<" {
                let diagnostic = Diagnostic::new("html-page", "This is an HTML page, not JSON.")
                    .expected("JSON")
                    .actual("HTML")
                    .hint(
                        "Check the address: a site often answers an unknown path with its home page or a login page.",
                    );
                (character, Unreadable::new(Reason::HtmlPage, diagnostic))
            } else {
                let (span, diagnostic) = syntax_hints::describe(before, rest, character, stop);
                (span, Unreadable::new(Reason::NotJson, diagnostic))
            }
        }
    }
}
