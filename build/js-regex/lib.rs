//! JavaScript's regular expressions, behind the part of `fancy-regex`'s interface that `jsonschema` uses.
//!
//! `regress` implements ECMAScript, so it decides which patterns are valid, and it can match them all. But it
//! backtracks, which may take exponential time, and memory for each repetition of a group. Where that is a risk, a
//! pattern that `regex-automata` can express is translated for it, and matched in linear time by an automaton.
//!
//! Nothing here bounds its own work: `build/bind/meter.rs` does. A pattern may serve many checks, and each must cost what
//! it would have cost as the first. So whatever speeds matching up is either paid for again or dropped by `end_check`.

mod automaton;
mod backtracker;
mod corrections;
mod metering;
mod translation;

use std::{
    cell::RefCell,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use automaton::{Automaton, States};
use backtracker::Backtracker;
use metering::BuiltOnce;
pub use regress::Error as SyntaxError;
use translation::{Backtracking, Translation, translate};

/// Until a pattern has been given this much text in a check, backtracking is cheaper than building an automaton.
const BYTES_BEFORE_AUTOMATON: usize = 100;
/// Until it has been given this much, walking the automaton is cheaper than working out the states of a DFA.
const BYTES_BEFORE_DFA: usize = 500;

/// Matching never fails. With an error that has no values, the compiler drops the code of `jsonschema` that handles one.
pub type Error = std::convert::Infallible;

#[derive(Clone, Debug)]
pub struct Regex(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: String,
    backtracker: Backtracker,
    /// `None` if the pattern is always left to backtracking.
    translation: Option<Translation>,
    automaton: BuiltOnce<Option<Automaton>>,
    usage: Mutex<Usage>,
}

/// What the current check has done with a pattern.
#[derive(Debug, Default)]
struct Usage {
    is_listed: bool,
    bytes_seen: usize,
    has_paid_for_automaton: bool,
    states: States,
}

thread_local! {
    /// The patterns that have a `Usage` to forget.
    static USED: RefCell<Vec<Regex>> = const { RefCell::new(Vec::new()) };
}

/// `src/js/engine.ts` calls this between two checks.
#[unsafe(no_mangle)]
extern "C" fn end_check() {
    USED.with_borrow_mut(|used| used.drain(..).for_each(|regex| *regex.usage() = Usage::default()));
}

impl Regex {
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    #[inline(never)]
    pub fn is_match(&self, text: &str) -> Result<bool, Error> {
        Ok(self.match_by_automaton(text).unwrap_or_else(|| self.0.backtracker.is_match(text)))
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.0.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns `None` if the text is left to backtracking.
    fn match_by_automaton(&self, text: &str) -> Option<bool> {
        let Translation { pattern, backtracking } = self.0.translation.as_ref()?;
        let mut usage = self.usage();
        if !std::mem::replace(&mut usage.is_listed, true) {
            USED.with_borrow_mut(|used| used.push(self.clone()));
        }
        usage.bytes_seen = usage.bytes_seen.saturating_add(text.len());
        let is_worth_building = *backtracking == Backtracking::Exponential || usage.bytes_seen > BYTES_BEFORE_AUTOMATON;
        // The automaton reads whole characters, so it cannot see the two code units of one past U+FFFF.
        let splits_characters = || !self.0.backtracker.is_unicode && text.chars().any(|it| it.len_utf16() > 1);
        if !is_worth_building || splits_characters() {
            return None;
        }
        if !std::mem::replace(&mut usage.has_paid_for_automaton, true) {
            self.0.automaton.pay(|| Automaton::new(pattern));
        }
        let automaton = self.0.automaton.get()?.as_ref()?;
        let walked = if usage.bytes_seen <= BYTES_BEFORE_DFA { automaton.walk(text) } else { None };
        walked.or_else(|| automaton.run(text, &mut usage.states))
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

    pub fn build(&self) -> Result<Regex, SyntaxError> {
        let backtracker = Backtracker::new(&self.0)?;
        let translation = translate(&self.0, backtracker.is_unicode);
        Ok(Regex(Arc::new(Compiled {
            source: self.0.clone(),
            backtracker,
            translation: translation.filter(|it| it.backtracking != Backtracking::Linear),
            automaton: BuiltOnce::default(),
            usage: Mutex::default(),
        })))
    }
}
