//! An index, valid or not.

use super::summary::Summary;
use crate::json::{Json, Kind};

#[derive(Clone, Copy)]
pub struct Index<'a> {
    pub json: Json<'a>,
    /// The array of entries. It may be megabytes long, so they are read one at a time.
    pub skills: Json<'a>,
}

impl<'a> Index<'a> {
    /// Returns `None` if the document has no array of skills.
    pub fn read(json: Json<'a>) -> Option<Self> {
        Some(Self { json, skills: json.get("skills").filter(|skills| skills.kind() == Kind::Array)? })
    }

    pub fn entries(self) -> impl Iterator<Item = Summary<'a>> {
        self.skills.items().map(Summary::read)
    }
}
