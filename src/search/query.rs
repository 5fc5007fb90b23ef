//! The terms of a query, and the terms of a skill that each of them matches.

use super::terms::{self, Decompose};

/// In characters. A shorter term starts too many words that have nothing to do with it.
const SHORTEST_PREFIX: usize = 4;
/// What a longer term that starts with the query's counts for, as "bookmark" does with "book".
const PREFIX_WEIGHT: f64 = 0.5;

pub struct Query {
    /// Each is different, and they are in the order of the text.
    pub terms: Vec<QueryTerm>,
}

pub struct QueryTerm {
    pub text: String,
    /// How often the query has it.
    count: u32,
}

impl Query {
    pub fn new(text: &str, decompose: Decompose) -> Self {
        let mut all: Vec<_> = terms::words(&terms::normalize(text, decompose)).flat_map(terms::of_word).collect();
        terms::drop_stop_words(&mut all, |term| term.is_stop_word);
        let mut terms: Vec<QueryTerm> = Vec::new();
        for term in all {
            match terms.iter_mut().find(|earlier| earlier.text == term.text) {
                Some(earlier) => earlier.count += 1,
                None => terms.push(QueryTerm { text: term.text, count: 1 }),
            }
        }
        Self { terms }
    }
}

impl QueryTerm {
    /// Whether it also matches the longer terms that start with it.
    pub fn is_prefix(&self) -> bool {
        self.text.chars().count() >= SHORTEST_PREFIX
    }

    pub fn matches(&self, term: &str) -> bool {
        term == self.text || (term.starts_with(&self.text) && self.is_prefix())
    }

    /// The factor for the score of a match, which is exact or only starts with this term.
    pub fn weight(&self, is_exact: bool) -> f64 {
        f64::from(self.count) * if is_exact { 1.0 } else { PREFIX_WEIGHT }
    }
}
