//! The schemas of both editions, as `build/main.rs` has compiled them.

use super::{
    formats::Format,
    shape::{Definition, Requirement, Shape},
};
use crate::{json::Kind, model::Edition};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

pub struct Tables {
    pub descriptor: &'static Shape,
    pub index: &'static Shape,
    pub entry: &'static Shape,
    pub request: &'static Shape,
}

pub static KEY_DOCUMENT: &Shape = &signed::KEY_DOCUMENT;

pub static PROVIDER: &Shape = &unsigned::PROVIDER;

pub fn of(edition: Edition) -> &'static Tables {
    static UNSIGNED: Tables = Tables {
        descriptor: &unsigned::SKILL_DESCRIPTOR,
        index: &unsigned::SKILL_INDEX,
        entry: &unsigned::SKILL_INDEX_ENTRY,
        request: &unsigned::INVOCATION_REQUEST,
    };
    static SIGNED: Tables = Tables {
        descriptor: &signed::SKILL_DESCRIPTOR,
        index: &signed::SKILL_INDEX,
        entry: &signed::SKILL_INDEX_ENTRY,
        request: &signed::INVOCATION_REQUEST,
    };
    match edition {
        Edition::Unsigned => &UNSIGNED,
        Edition::Signed => &SIGNED,
    }
}

/// Whether this is the shape of a document's `protocol` member, in edition 1.0.0.
pub fn is_protocol(object: &Shape) -> bool {
    std::ptr::eq(object, &unsigned::PROTOCOL)
}

/// Whether this is the shape of a document's `provider` member, in edition 1.0.0.
pub fn is_provider(object: &Shape) -> bool {
    std::ptr::eq(object, &unsigned::PROVIDER) || std::ptr::eq(object, &unsigned::INDEX_PROVIDER)
}

/// Whether `object` belongs to edition 1.0.0, and the same object in edition 1.0 has a member of this name.
pub fn signed_edition_has(object: &Shape, name: &str) -> bool {
    let counterparts = [
        (&unsigned::SKILL_DESCRIPTOR, &signed::SKILL_DESCRIPTOR),
        (&unsigned::SKILL_INDEX, &signed::SKILL_INDEX),
        (&unsigned::PROVIDER, &signed::PROVIDER),
        (&unsigned::INDEX_PROVIDER, &signed::PROVIDER),
    ];
    counterparts.iter().any(|(own, other)| std::ptr::eq(object, *own) && other.member(name).is_some())
}
