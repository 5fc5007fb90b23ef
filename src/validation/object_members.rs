//! The members of an object that the schema check has just read, so that the rules need not read it again.

use std::ops::Range;

use super::shape::Shape;
use crate::json::{self, Json};

/// `build/main.rs` checks that no object in the schemas has more.
const MOST_MEMBERS: usize = 18;

pub struct ObjectMembers<'a> {
    pub object: Json<'a>,
    /// The members that the schema defines.
    pub known: &'static [(&'static str, &'static Shape)],
    /// Where in `text` the value of each known member lies. The span of an absent member ends at 0.
    pub spans: [Range<usize>; MOST_MEMBERS],
    text: &'a str,
}

impl<'a> ObjectMembers<'a> {
    #[inline(always)]
    pub fn new(text: &'a str, known: &'static [(&'static str, &'static Shape)]) -> Self {
        Self { object: Json::NULL, known, spans: [const { 0..0 }; MOST_MEMBERS], text }
    }

    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        let span = self.spans.get(self.position_of(name.as_bytes(), 0)?)?;
        if span.end == 0 { None } else { Some(Json::between(self.text, span.start, span.end)) }
    }

    /// Finds a name in `known`. The search starts at `likely`, because most documents keep to the schema's order.
    #[inline(always)]
    pub fn position_of(&self, name: &[u8], likely: usize) -> Option<usize> {
        let mut position = likely;
        let mut untried = self.known.len();
        while untried > 0 {
            match self.known.get(position) {
                Some((known, _)) if json::are_equal(known.as_bytes(), name) => return Some(position),
                Some(_) => (position, untried) = (position + 1, untried - 1),
                None => position = 0,
            }
        }
        None
    }
}
