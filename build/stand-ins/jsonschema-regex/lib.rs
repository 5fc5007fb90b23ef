//! The interface of `jsonschema-regex`, with every pattern left as it is for `build/js-regex`.
//!
//! The real crate translates patterns for the `regex` crate, and finds short cuts for simple ones. We use neither, and it
//! would link every Unicode table of `regex-syntax`. Each short cut here is declined, so its types have no values.

use std::borrow::Cow;

/// Up to draft 7 the meta-schema asks this of each pattern. The real answer refuses most of those that compile only
/// without the `u` flag, such as `[\w-.]`. Here it is left to the compiling of the pattern, as it is in later drafts.
#[inline]
pub fn is_valid_ecma_regex(_: &str) -> bool {
    true
}

#[inline]
#[expect(clippy::result_unit_err, reason = "`jsonschema` asks for this signature")]
pub fn to_rust_regex(pattern: &str) -> Result<Cow<'_, str>, ()> {
    Ok(pattern.into())
}

/// Whether `\s` matches anywhere in the text.
pub fn contains_ecma_whitespace(text: &str) -> bool {
    text.chars().any(|character| character == '\u{FEFF}' || (character.is_whitespace() && character != '\u{85}'))
}

pub enum PatternAnalysis<'a> {
    Prefix(Cow<'a, str>),
    Exact(Cow<'a, str>),
    Alternation(Vec<String>),
    NoWhitespace,
}

#[inline]
pub fn analyze_pattern(_: &str) -> Option<PatternAnalysis<'_>> {
    None
}

#[inline]
pub fn split_leading_lookaheads(_: &str) -> Option<Vec<String>> {
    None
}

#[inline]
pub fn pattern_witness(_: &str) -> Option<String> {
    None
}

pub enum Search {
    RepeatedClass(RepeatedClass),
    Collapsed(String),
}

#[inline]
pub fn search_form(_: &str, _: &str) -> Option<Search> {
    None
}

#[derive(Clone, Debug)]
pub enum RepeatedClass {}

impl RepeatedClass {
    #[inline]
    pub fn is_match(&self, _: &str) -> bool {
        match *self {}
    }
}

#[derive(Debug)]
pub enum Sequence {}

impl Sequence {
    #[inline]
    pub fn compile(_: &str) -> Option<Self> {
        None
    }

    #[inline]
    pub fn is_match(&self, _: &[u8]) -> Option<bool> {
        match *self {}
    }
}

#[derive(Clone, Copy)]
pub struct SearchLengths {
    pub minimum: u64,
    pub maximum: Option<u64>,
}

impl SearchLengths {
    #[inline]
    pub fn from_translated(_: &str) -> Option<Self> {
        None
    }
}
