//! Tells a descriptor from an index, before either has been validated.

use crate::{
    diagnostics::wording::nearest,
    json::{Json, Kind},
    named_enum::named_enum,
};

/// A real index has few members. Looking only at the first ones keeps a flood of unknown members cheap.
const SEARCHED_MEMBERS: usize = 16;

named_enum! {
    pub enum DocumentKind {
        Descriptor = "descriptor",
        Index = "index",
    }
}

impl DocumentKind {
    /// For a file that could be either. In doubt it is a descriptor.
    pub fn guess(document: Json) -> Self {
        if lists_skills(document) && !looks_like_descriptor(document) { Self::Index } else { Self::Descriptor }
    }

    /// If the document is clearly not of this kind, returns what it is instead, and advice on what to do with it.
    pub(super) fn mismatch(self, document: Json) -> Option<(&'static str, &'static str)> {
        // Most descriptors have their endpoint near the start, which spares a pass over the rest.
        if self == Self::Descriptor && document.first("endpoint").is_some() {
            return None;
        }
        Some(match (self, document.pick(["endpoint", "inputs", "skills", "descriptor_url"])) {
            (Self::Descriptor, [None, None, ..]) if lists_skills(document) => (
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

/// Whether the document has the member that marks an index, even if it is misspelt.
fn lists_skills(document: Json) -> bool {
    let is_misspelt_list = |(key, value): (Json, Json)| {
        value.kind() == Kind::Array && key.as_str().is_some_and(|name| means_skills(&name))
    };
    document.get("skills").is_some() || document.members().take(SEARCHED_MEMBERS).any(is_misspelt_list)
}

pub(super) fn means_skills(name: &str) -> bool {
    nearest(name, &["skills"]).is_some()
}

/// Whether a document is a descriptor, rather than an index or an entry.
pub fn looks_like_descriptor(document: Json) -> bool {
    let [skills, descriptor_url, endpoint, inputs] = document.pick(["skills", "descriptor_url", "endpoint", "inputs"]);
    endpoint.is_some() || (inputs.is_some() && skills.or(descriptor_url).is_none())
}
