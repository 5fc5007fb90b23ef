//! A valid entry of an index or a registry.

use std::borrow::Cow;

use serde::Serialize;

use super::{
    enums::{Access, CapabilityType},
    summary::Summary,
};
use crate::json::{Json, JsonString};

/// It has only the protocol's members, so a document cannot plant others in what the caller gets.
#[derive(Clone, Serialize)]
pub struct Entry<'a> {
    pub id: JsonString<'a>,
    pub name: JsonString<'a>,
    pub capability_type: CapabilityType,
    pub description: JsonString<'a>,
    pub descriptor_url: Cow<'a, str>,
    pub access: Access,
    /// It is empty if the document has none that is a string, which a consumer tolerates.
    pub version: JsonString<'a>,
}

impl<'a> Entry<'a> {
    pub fn read(entry: Json<'a>) -> Option<Self> {
        let summary = Summary::read(entry);
        Self::new(&summary, summary.descriptor_url?.value())
    }

    /// Returns `None` if the summary is not that of a valid entry or descriptor.
    pub fn new(summary: &Summary<'a>, descriptor_url: Cow<'a, str>) -> Option<Self> {
        Some(Self {
            id: summary.id?,
            name: summary.name?,
            capability_type: summary.capability_type()?,
            description: summary.description?,
            descriptor_url,
            access: summary.access()?,
            version: summary.version.unwrap_or(JsonString::EMPTY),
        })
    }
}
