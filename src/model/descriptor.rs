//! A valid descriptor, together with where it came from.

use super::skill::Skill;
use crate::{address::Url, diagnostics::Diagnostic, json::OwnedJson};

pub struct Descriptor {
    /// The whole document, which is what a proof covers and what the caller is given.
    pub json: OwnedJson,
    pub skill: Skill,
    pub warnings: Vec<Diagnostic>,
    /// The origins that the caller named. A credential that lists no `origins` of its own may go to these.
    pub default_origins: Vec<String>,
    /// The URL that it was requested from, which must be on its provider's origin if it is signed.
    pub served_from: Option<Url>,
    /// Where to get a newer copy. It is set if this one came from a cache, or was embedded in an entry.
    pub refresh_url: Option<Url>,
}

impl Descriptor {
    /// `json` has passed validation, with these warnings.
    pub fn new(json: OwnedJson, warnings: Vec<Diagnostic>) -> Self {
        let skill = Skill::read(json.as_json());
        Self { json, skill, warnings, default_origins: Vec::new(), served_from: None, refresh_url: None }
    }
}
