//! The state of one pass over a document, which the schema check and the rules share.
//!
//! A pass is one of two kinds. The fast pass also checks the JSON's syntax, and gives up at a name that may be
//! repeated. The thorough pass is for text that is known to be JSON, and looks ahead in each object for repeats.

use super::mode::ValidationMode;
use crate::{
    diagnostics::Report,
    json::{Json, Names, Scanner, Stop},
    schema::Budget,
};

pub struct Context<'r, 'a> {
    pub scanner: Scanner<'a>,
    pub report: &'r mut Report<'a>,
    pub mode: ValidationMode,
    /// If this is set, embedded schemas are checked for malformed keywords. Only a descriptor has any.
    pub schema_budget: Option<&'r Budget>,
    pub list: CurrentList<'a>,
}

/// The array whose items are being read.
#[derive(Default)]
pub struct CurrentList<'a> {
    /// Its position in the text.
    pub start: usize,
    /// The ids or names of its items so far. Only the thorough pass keeps them.
    pub names: Names<'a>,
}

impl<'a> Context<'_, 'a> {
    #[inline(always)]
    pub fn is_fast_pass(&self) -> bool {
        self.scanner.stops_at_repeats()
    }

    /// Finds a member of an object that the pass has already read.
    pub fn member_of(&self, object: Option<Json<'a>>, name: &str) -> Option<Json<'a>> {
        if self.is_fast_pass() { object?.first(name) } else { object?.get(name) }
    }

    /// Whether an earlier item of the current list has this id or name.
    pub fn is_repeat(&mut self, name: Json<'a>) -> Result<bool, Stop> {
        let Some(text) = name.as_str().filter(|text| !text.is_empty()) else { return Ok(false) };
        self.scanner.record_name(self.list.start, &text)?;
        Ok(!self.is_fast_pass() && self.list.names.insert(text, (name, name)).is_some())
    }
}
