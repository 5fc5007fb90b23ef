//! `build/js-regex` again, behind the part of the `regex` crate's interface that `jsonschema` uses.
//!
//! `jsonschema` chooses between its two regex engines at run time, so both are linked. With the same code behind both,
//! the one that we never choose adds almost nothing to the module.

use fancy_regex::SyntaxError;

#[derive(Clone, Debug)]
pub struct Regex(fancy_regex::Regex);

impl Regex {
    pub fn new(pattern: &str) -> Result<Self, SyntaxError> {
        RegexBuilder::new(pattern).build()
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        let Ok(is_match) = self.0.is_match(text);
        is_match
    }
}

pub struct RegexBuilder(fancy_regex::RegexBuilder);

/// `jsonschema` needs the two limits to exist, but calls them only for options that we do not set.
impl RegexBuilder {
    pub fn new(pattern: &str) -> Self {
        Self(fancy_regex::RegexBuilder::new(pattern))
    }

    pub fn size_limit(&mut self, _: usize) {}

    pub fn dfa_size_limit(&mut self, _: usize) {}

    pub fn build(&self) -> Result<Regex, SyntaxError> {
        self.0.build().map(Regex)
    }
}
