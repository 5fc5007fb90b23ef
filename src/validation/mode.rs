//! How strictly a document is judged.

use crate::{diagnostics::Severity, model::Edition};

/// Whom a check serves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// An author wants to hear of every unknown member, as it is probably a mistake.
    Author,
    /// An author who has also said which edition the document is of.
    AuthorOf(Edition),
    /// Whoever passes a document on keeps its unknown members if the edition allows that, but no faults.
    Forwarder,
    /// A consumer wants to use the document, and ignores whatever it can if the edition allows that.
    Consumer,
}

/// The settings for one document, which follow from the audience and the document's version.
#[derive(Clone, Copy)]
pub struct ValidationMode {
    pub edition: Edition,
    pub unknown_members: Severity,
    /// Whether the faults that `tolerance` lists are only warnings.
    pub is_tolerant: bool,
    pub is_for_an_author: bool,
    /// Whether the document's own version says that it is signed.
    pub expects_a_proof: bool,
}

impl Audience {
    /// `edition` is the one that the document claims to be of.
    pub fn mode(self, edition: Edition) -> ValidationMode {
        let edition = if let Self::AuthorOf(named) = self { named } else { edition };
        let is_for_an_author = matches!(self, Self::Author | Self::AuthorOf(_));
        let is_unsigned = edition == Edition::Unsigned;
        ValidationMode {
            edition,
            unknown_members: if is_unsigned && !is_for_an_author { Severity::Warning } else { Severity::Error },
            is_tolerant: is_unsigned && self == Self::Consumer,
            is_for_an_author,
            expects_a_proof: false,
        }
    }
}
