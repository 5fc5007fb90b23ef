//! The faults that a consumer overlooks in a document of edition 1.0.0, because no call depends on them.

use super::{formats::Format, shape::Shape, tables};
use crate::{
    json::{self, Json, Kind, OwnedJson},
    model::Edition,
};

/// Many serialisers write null for a member that has no value. `shape` is the member's own.
pub(super) fn reads_null_as_absent(owner: &Shape, name: &str, shape: &Shape) -> bool {
    !matches!(shape, Shape::Leaf(None)) && owner.is_optional(name)
}

/// Whether a member only describes the skill to people, so that any fault in it is a warning.
pub(super) fn is_descriptive(owner: &Shape, name: &str) -> bool {
    match name {
        "created_at" | "updated_at" | "tags" | "documentation_url" | "changelog_url" | "contact" => true,
        "url" => tables::is_provider(owner),
        "version" => !tables::is_protocol(owner),
        _ => false,
    }
}

/// Returns an accepted descriptor as callers get it. Each member then has its declared type, and each link is a URL.
pub fn tidy_descriptor(descriptor: Json) -> OwnedJson {
    match Edition::of(descriptor) {
        Edition::Unsigned => tidy(descriptor, tables::of(Edition::Unsigned).descriptor),
        Edition::Signed => descriptor.to_owned_json(),
    }
}

pub fn tidy_provider(provider: Json) -> OwnedJson {
    tidy(provider, tables::PROVIDER)
}

fn tidy(value: Json, shape: &Shape) -> OwnedJson {
    match shape {
        Shape::Object { .. } => tidy_object(value, shape),
        Shape::List { item, .. } => json::write(&*value.items().map(|one| tidy(one, item)).collect::<Vec<_>>()),
        _ => value.to_owned_json(),
    }
}

fn tidy_object(object: Json, owner: &Shape) -> OwnedJson {
    // Only the last of a repeated name is kept. An earlier one was never checked, and must not take its place.
    let names = object.names();
    let mut members = Vec::new();
    for (name, _, value) in object.members_in(&names) {
        let shape = owner.member(name).unwrap_or(&Shape::Leaf(None));
        // JavaScript would round such a default, and a later call would send it. Without it, the provider fills it in.
        let is_rounded_default = name == "default" && json::rounded_integers(value).next().is_some();
        if is_usable(value, shape) && !is_rounded_default {
            members.push((name, tidy(value, shape)));
        }
    }
    // Of the members that can be left out here, only this one is required.
    if owner.member("version").is_some() && members.iter().all(|(name, _)| *name != "version") {
        members.push(("version", json::write("")));
    }
    json::write_owned_object(&members)
}

/// A date or a version that is spelt in another way is still of use to a person, so it is kept.
fn is_usable(value: Json, shape: &Shape) -> bool {
    match shape {
        Shape::Leaf(None) => true,
        Shape::Url { is_template: false } => value.as_str().is_some_and(|url| Format::HttpUrl.accepts(&url)),
        Shape::List { item, .. } => value.kind() == Kind::Array && value.items().all(|one| is_usable(one, item)),
        _ => value.has_type(shape.type_name()),
    }
}
