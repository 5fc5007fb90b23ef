//! The links by which a ranked search finds an entry: `term/{term} {grade} {type} {entry}`.
//!
//! The grade says how prominent the term is in the entry, from 00 for the most to 99. So the links of a term sort best
//! first, and a search need only read the first of them. They are worked out from the entry alone, and no count is
//! stored, so overlapping writers have nothing to get wrong that the sweep cannot repair.

use crate::{
    address::encode_component,
    limits,
    model::CapabilityType,
    search::{Decompose, Index, QueryTerm, SkillText, is_unspaced},
};

pub const TERM_LINKS: &str = "term/";

/// A grade cannot depend on the other entries, so it assumes that they have this many terms on average.
const TYPICAL_LENGTH: f64 = 25.0;
const GRADES: f64 = 100.0;

/// What a link's key says, as seen by the term of a query that found it.
pub struct TermLink<'a> {
    /// Whether it is for that very term, and not a longer one.
    pub is_exact: bool,
    pub prominence: f64,
    pub capability_type: &'a str,
    pub entry_name: &'a str,
}

pub fn of_entry(text: SkillText, capability_type: CapabilityType, name: &str, decompose: Decompose) -> Vec<String> {
    let mut terms = Index::terms_of_one(text, TYPICAL_LENGTH, decompose);
    // If there are too many, pairs of characters are the first to go, as their single characters still find the entry.
    terms.sort_by_key(|(term, _)| term.starts_with(is_unspaced) && term.chars().count() == 2);
    terms.truncate(limits::LINKED_TERMS_PER_ENTRY);
    let link = |(term, prominence): (String, f64)| {
        let grade = ((1.0 - prominence) * GRADES) as u8;
        format!("{TERM_LINKS}{} {grade:02} {} {name}", encode_component(&term), capability_type.name())
    };
    terms.into_iter().map(link).collect()
}

/// The start of the links of every term that this one matches. A space sorts first, so exact matches come first.
pub fn prefix_for(term: &QueryTerm) -> String {
    format!("{TERM_LINKS}{}{}", encode_component(&term.text), if term.is_prefix() { "" } else { " " })
}

impl<'a> TermLink<'a> {
    /// `prefix` is the one under which the key was listed.
    pub fn read(key: &'a str, prefix: &str) -> Option<Self> {
        let mut parts = key.split(' ');
        Some(Self {
            is_exact: parts.next()? == prefix.trim_end(),
            prominence: 1.0 - f64::from(parts.next()?.parse::<u8>().ok()?) / GRADES,
            capability_type: parts.next()?,
            entry_name: parts.next()?,
        })
    }
}
