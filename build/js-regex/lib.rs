//! JavaScript's regular expressions, behind the part of `fancy-regex`'s interface that `jsonschema` uses.
//!
//! `regress` implements ECMAScript, so it decides which patterns are valid, and it can match them all. But it
//! backtracks, which may take exponential time, and memory for each repetition of a group. Where that is a risk, a
//! pattern that the `regex` crate can express is translated for it, and matched in linear time by an automaton.
//!
//! Nothing here bounds its own work: `build/bind/meter.rs` does.

mod backtracker;
mod corrections;
mod translation;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering},
};

use backtracker::Backtracker;
use percent_encoding::percent_decode_str;
pub use regress::Error;
use translation::{Backtracking, Translation, translate};

/// What follows this in a pattern is the real pattern, percent-encoded. `src/engine/rewriting.rs` says why.
const ENCODED: &str = "%%encoded%%";
/// Until a pattern has been given this much text, backtracking is cheaper than building an automaton.
const BYTES_BEFORE_AUTOMATON: usize = 100;
/// An automaton has a copy of `x` for each count in `x{1,5000}`. Past this size the pattern is left to backtracking.
const AUTOMATON_BYTES: usize = 256 * 1024;

#[derive(Clone, Debug)]
pub struct Regex(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: String,
    backtracker: Backtracker,
    translation: Option<Translation>,
    automaton: OnceLock<Option<regex::Regex>>,
    bytes_seen: AtomicUsize,
}

impl Regex {
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// It never fails. The `Result` is there for the interface.
    pub fn is_match(&self, text: &str) -> Result<bool, Error> {
        Ok(self.0.is_match(text))
    }
}

impl Compiled {
    fn new(source: &str) -> Result<Self, Error> {
        let decoded = source.strip_prefix(ENCODED).map(|encoded| percent_decode_str(encoded).decode_utf8_lossy());
        let pattern = decoded.as_deref().unwrap_or(source);
        let backtracker = Backtracker::new(pattern)?;
        Ok(Self {
            source: source.into(),
            translation: translate(pattern, backtracker.is_unicode),
            backtracker,
            automaton: OnceLock::new(),
            bytes_seen: AtomicUsize::new(0),
        })
    }

    fn is_match(&self, text: &str) -> bool {
        match self.automaton_for(text) {
            Some(automaton) => automaton.is_match(text),
            None => self.backtracker.is_match(text),
        }
    }

    fn automaton_for(&self, text: &str) -> Option<&regex::Regex> {
        let Translation { pattern, backtracking } = self.translation.as_ref()?;
        let bytes_seen = self.bytes_seen.fetch_add(text.len(), Ordering::Relaxed).saturating_add(text.len());
        let is_worth_building = match backtracking {
            Backtracking::Linear => false,
            Backtracking::Polynomial => bytes_seen > BYTES_BEFORE_AUTOMATON,
            Backtracking::Exponential => true,
        };
        // The automaton reads whole characters, so it cannot see the two code units of one past U+FFFF.
        let splits_characters = || !self.backtracker.is_unicode && text.chars().any(|it| it.len_utf16() > 1);
        if !is_worth_building || splits_characters() {
            return None;
        }
        self.automaton
            .get_or_init(|| regex::RegexBuilder::new(pattern).size_limit(AUTOMATON_BYTES).build().ok())
            .as_ref()
    }
}

pub struct RegexBuilder(String);

/// `jsonschema` needs the three limits to exist, but calls them only for options that we do not set.
impl RegexBuilder {
    pub fn new(pattern: &str) -> Self {
        Self(pattern.into())
    }

    pub fn backtrack_limit(&mut self, _: usize) {}

    pub fn delegate_size_limit(&mut self, _: usize) {}

    pub fn delegate_dfa_size_limit(&mut self, _: usize) {}

    pub fn build(&self) -> Result<Regex, Error> {
        Ok(Regex(Compiled::new(&self.0)?.into()))
    }
}
