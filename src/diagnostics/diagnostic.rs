//! One problem, and the list of all of a document's problems.

use serde::Serialize;
use serde_json::Value;

use crate::json::Location;

/// One problem in a document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of problem, in kebab-case.
    pub code: &'static str,
    /// A JSON Pointer to the member itself, even a missing or unknown one. `""` is the root.
    pub path: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
    /// How to fix it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// An edit that certainly removes the problem, and adds no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    #[serde(skip)]
    pub(crate) suggestion: Option<Suggestion>,
}

/// Replaces a part of a document's text. Like a [`Location`], it counts UTF-16 units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub offset: usize,
    pub length: usize,
    pub text: String,
}

/// An edit that may remove a problem. `validation::fixes` tries it, and makes a [`Fix`] of it if it does.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// The address in memory of the text to replace, as a diagnostic does not borrow its document.
    pub address: usize,
    pub bytes: usize,
    pub text: String,
}

/// The verdict on a document, with its problems in document order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Validation {
    pub valid: bool,
    /// The edition whose rules were applied. Absent if the document could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edition: Option<&'static str>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Whether there were more problems than are listed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

impl Fix {
    pub(crate) fn new(place: Location, text: String) -> Self {
        Self { offset: place.offset, length: place.length, text }
    }
}

impl Diagnostic {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        let (path, message) = (String::new(), message.into());
        Self {
            code,
            path,
            message,
            expected: None,
            actual: None,
            hint: None,
            location: None,
            fix: None,
            suggestion: None,
        }
    }

    pub(crate) fn at(mut self, path: impl Into<String>) -> Self {
        self.path = path.into();
        self
    }

    pub(crate) fn expected(mut self, expected: impl Into<Value>) -> Self {
        self.expected = Some(expected.into());
        self
    }

    pub(crate) fn actual(mut self, actual: impl Into<Value>) -> Self {
        self.actual = Some(actual.into());
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Suggests writing `text` in place of `span`, which is a slice of the document.
    pub(crate) fn suggest(&mut self, span: &str, text: String) {
        self.suggestion = Some(Suggestion { address: span.as_ptr().addr(), bytes: span.len(), text });
    }
}
