//! A string that remembers where it stands in its document.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::value::{Json, Kind};

/// A JSON string in place. A diagnostic can point at it, and it is serialised exactly as it was written.
#[derive(Clone, Copy, Debug)]
pub struct JsonString<'a>(Json<'a>);

impl<'a> JsonString<'a> {
    pub const EMPTY: Self = Self(Json("\"\""));

    /// Returns `None` for a value of any other type.
    pub fn new(value: Json<'a>) -> Option<Self> {
        (value.kind() == Kind::String).then_some(Self(value))
    }

    /// The string's content, with its escapes resolved.
    pub fn value(self) -> Cow<'a, str> {
        self.0.as_str().unwrap_or_default()
    }

    /// The slice of the document that holds it, quotes included.
    pub fn span(self) -> &'a str {
        self.0.text()
    }
}

impl Serialize for JsonString<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
