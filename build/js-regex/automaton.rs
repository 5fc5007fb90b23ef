//! Matches a translated pattern in linear time, with `regex-automata`.

use regex_automata::{
    Input,
    hybrid::dfa::{Cache, DFA},
    nfa::thompson::{self, WhichCaptures, backtrack::BoundedBacktracker},
};

/// An automaton has a copy of `x` for each count in `x{1,5000}`. Past this size the pattern is left to backtracking.
const MOST_BYTES: usize = 256 * 1024;

/// Matching never changes it.
#[derive(Debug)]
pub struct Automaton {
    /// It never tries a state twice at one position, and needs nothing prepared.
    walker: BoundedBacktracker,
    /// It is several times faster, once it has worked out the states that the text leads to.
    dfa: DFA,
}

/// The states that a DFA has worked out.
pub type States = Option<Box<Cache>>;

impl Automaton {
    /// Returns `None` if the automaton would be too large, or the pattern names a Unicode property that it lacks.
    pub fn new(pattern: &str) -> Option<Self> {
        let config = thompson::Config::new().nfa_size_limit(Some(MOST_BYTES)).which_captures(WhichCaptures::Implicit);
        let nfa = thompson::Compiler::new().configure(config).build(pattern).ok()?;
        Some(Self {
            walker: BoundedBacktracker::new_from_nfa(nfa.clone()).ok()?,
            dfa: DFA::builder().build_from_nfa(nfa).ok()?,
        })
    }

    /// Returns `None` if the text is too long for so large a pattern.
    pub fn walk(&self, text: &str) -> Option<bool> {
        self.walker.try_is_match(&mut self.walker.create_cache(), text).ok()
    }

    /// A DFA fails only if it is configured to give up, which this one is not.
    pub fn run(&self, text: &str, states: &mut States) -> Option<bool> {
        let states = states.get_or_insert_with(|| self.dfa.create_cache().into());
        self.dfa.try_search_fwd(states, &Input::new(text).earliest(true)).ok().map(|found| found.is_some())
    }
}
