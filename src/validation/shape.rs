//! The form in which `tables` holds the protocol's schemas.

use super::formats::Format;
use crate::json::Kind;

/// What the schema expects at one place.
pub enum Shape {
    Object {
        members: &'static [(&'static str, &'static Shape)],
        required: &'static [Requirement],
        /// It is set if `rules` has more to check in such an object.
        definition: Option<Definition>,
    },
    List {
        item: &'static Shape,
        needs_an_item: bool,
    },
    Map(&'static Shape),
    Enum(&'static [&'static str]),
    Formatted(Format),
    NonEmptyString {
        longest: Option<usize>,
    },
    NumberFrom(u32),
    Url {
        is_template: bool,
    },
    /// A value of this kind, or of any kind, whose content is not checked.
    Leaf(Option<Kind>),
}

pub struct Requirement {
    /// The member's position in its object's `members`.
    pub position: usize,
    /// If this is set, the member is required only when the member of this name has this value.
    pub when: Option<(&'static str, &'static str)>,
}

/// The definitions in the schemas that have further rules. `WITH_RULES` in `build/main.rs` lists the same names.
#[derive(Clone, Copy)]
pub enum Definition {
    SkillDescriptor,
    SkillIndex,
    SkillIndexEntry,
    Parameter,
    Output,
    Auth,
    Proof,
}

impl Shape {
    pub fn members(&self) -> &'static [(&'static str, &'static Shape)] {
        if let Self::Object { members, .. } = self { members } else { &[] }
    }

    pub fn member(&self, name: &str) -> Option<&'static Shape> {
        self.members().iter().find(|(known, _)| *known == name).map(|(_, shape)| *shape)
    }

    /// Whether an object of this shape may leave the member out, at least when no other member calls for it.
    pub fn is_optional(&self, name: &str) -> bool {
        let Self::Object { members, required, .. } = self else { return false };
        let is_named = |position: usize| members.get(position).is_some_and(|(known, _)| *known == name);
        !required.iter().any(|requirement| requirement.when.is_none() && is_named(requirement.position))
    }

    pub fn member_names(&self) -> Vec<&'static str> {
        self.members().iter().map(|(name, _)| *name).collect()
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Object { .. } | Self::Map(_) => "object",
            Self::List { .. } => "array",
            Self::Enum(_) | Self::Formatted(_) | Self::NonEmptyString { .. } | Self::Url { .. } => "string",
            Self::NumberFrom(_) => "number",
            Self::Leaf(kind) => kind.map_or("any", Kind::name),
        }
    }
}
