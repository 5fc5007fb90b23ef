//! Tells a descriptor from an index, before either has been validated.

use crate::{json::Json, named_enum::named_enum};

named_enum! {
    pub enum DocumentKind {
        Descriptor = "descriptor",
        Index = "index",
    }
}

impl DocumentKind {
    /// For a file that could be either. In doubt it is a descriptor.
    pub fn guess(document: Json) -> Self {
        if document.get("skills").is_some() && !looks_like_descriptor(document) {
            Self::Index
        } else {
            Self::Descriptor
        }
    }

    /// If the document is clearly not of this kind, returns what it is instead, and advice on what to do with it.
    pub(super) fn mismatch(self, document: Json) -> Option<(&'static str, &'static str)> {
        Some(match (self, document.pick(["endpoint", "inputs", "skills", "descriptor_url"])) {
            (Self::Descriptor, [None, None, Some(_), _]) => (
                "index",
                "Pass an index to validateIndex or discover; each entry's \"descriptor_url\" leads to a descriptor.",
            ),
            (Self::Descriptor, [None, None, _, Some(_)]) => {
                ("index entry", "Pass the entry to getDescriptor, which fetches its descriptor.")
            }
            (Self::Index, [Some(_), _, None, _]) => (
                "descriptor",
                "Pass a descriptor to validateDescriptor. An index lists descriptors' URLs under \"skills\".",
            ),
            _ => return None,
        })
    }
}

/// Whether a document is a descriptor, rather than an index or an entry.
pub fn looks_like_descriptor(document: Json) -> bool {
    let [skills, descriptor_url, endpoint, inputs] = document.pick(["skills", "descriptor_url", "endpoint", "inputs"]);
    endpoint.is_some() || (inputs.is_some() && skills.or(descriptor_url).is_none())
}
