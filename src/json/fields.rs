//! Reads an object's members by name, in order to build a model from it.
//!
//! It is used instead of serde's derives, because a model keeps user data as text, and must tolerate
//! a member of the wrong type.

use super::value::{Json, Kind, Names};

/// An object's members. A member that is null counts as absent, because some databases write absent members back so.
pub struct Fields<'a>(Names<'a>);

impl<'a> Fields<'a> {
    /// A value that is not an object has no members.
    pub fn new(object: Json<'a>) -> Self {
        Self(object.names())
    }

    /// Returns null for an absent member.
    pub fn get(&self, name: &str) -> Json<'a> {
        self.even_if_null(name).unwrap_or(Json::NULL)
    }

    pub fn even_if_null(&self, name: &str) -> Option<Json<'a>> {
        self.0.get(name).map(|(_, value)| *value)
    }

    pub fn present(&self, name: &str) -> Option<Json<'a>> {
        Some(self.get(name)).filter(|value| value.kind() != Kind::Null)
    }

    /// The members of a nested object.
    pub fn object(&self, name: &str) -> Self {
        Self::new(self.get(name))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).as_str().map(String::from)
    }

    /// A string member, converted by `parse`.
    pub fn parsed<T>(&self, name: &str, parse: fn(&str) -> Option<T>) -> Option<T> {
        parse(&self.get(name).as_str()?)
    }

    /// The strings in an array member.
    pub fn texts(&self, name: &str) -> Vec<String> {
        self.get(name).items().filter_map(Json::as_str).map(String::from).collect()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name).as_number()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_true()
    }
}
