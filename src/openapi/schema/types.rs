//! Sets of JSON Schema's types.

use std::ops::{BitAnd, BitOr};

use crate::json::{Json, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const INTEGER: Self = Self(2);
    /// It includes `INTEGER`.
    pub const NUMBER: Self = Self(2 | 4);
    pub const BOOLEAN: Self = Self(8);
    pub const OBJECT: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ALL: Self = Self(127);

    const NAMED: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("null", Self::NULL),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, types)| types)
    }

    pub fn of(value: Json) -> Self {
        let is_integer = value.kind() == Kind::Number && value.has_type("integer");
        if is_integer { Self::INTEGER } else { Self::named(value.kind().name()).unwrap_or(Self::NONE) }
    }

    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// Whether these are the `other` types, but for null.
    pub fn is_only(self, other: Self) -> bool {
        self | Self::NULL == other | Self::NULL
    }

    /// Null comes last.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let is_implied = move |types| types == Self::INTEGER && self.contains(Self::NUMBER) && self != Self::ALL;
        Self::NAMED
            .into_iter()
            .filter(move |(_, types)| self.contains(*types) && !is_implied(*types))
            .map(|(name, _)| name)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
