//! The members that an entry and its descriptor have in common, read from either, valid or not.

use std::borrow::Cow;

use super::enums::{Access, CapabilityType};
use crate::{
    address::Url,
    json::{Json, JsonString},
};

/// A member is `None` if it is missing or is not a string.
#[derive(Clone, Copy)]
pub struct Summary<'a> {
    pub id: Option<JsonString<'a>>,
    pub name: Option<JsonString<'a>>,
    pub capability_type: Option<JsonString<'a>>,
    pub description: Option<JsonString<'a>>,
    pub access: Option<JsonString<'a>>,
    pub version: Option<JsonString<'a>>,
    /// Only an entry has this one.
    pub descriptor_url: Option<JsonString<'a>>,
}

impl<'a> Summary<'a> {
    pub fn read(document: Json<'a>) -> Self {
        let members =
            document.pick(["id", "name", "capability_type", "description", "access", "version", "descriptor_url"]);
        let [id, name, capability_type, description, access, version, descriptor_url] =
            members.map(|member| JsonString::new(member?));
        Self { id, name, capability_type, description, access, version, descriptor_url }
    }

    pub fn id(&self) -> Option<Cow<'a, str>> {
        self.id.map(JsonString::value)
    }

    pub fn capability_type(&self) -> Option<CapabilityType> {
        CapabilityType::parse(&self.capability_type?.value())
    }

    pub fn access(&self) -> Option<Access> {
        Access::parse(&self.access?.value())
    }

    pub fn is_private(&self) -> bool {
        self.access() == Some(Access::Private)
    }

    pub fn descriptor_url(&self) -> Option<Url> {
        Url::parse(&self.descriptor_url?.value())
    }
}
