//! The protocol's version, and its two editions. They share every flow, and differ in their schemas and a few rules.

use crate::{
    json::{Json, JsonString},
    named_enum::named_enum,
};

named_enum! {
    #[derive(serde::Deserialize)]
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Edition {
        Unsigned = "1.0.0",
        Signed = "1.0",
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compatibility {
    /// 1.0 or 1.0.x
    Current,
    /// 1.x or 1.x.y, which may have members that we do not know.
    LaterMinor,
    /// 0.x.y
    Draft,
    Incompatible,
}

/// What a well-formed `protocol.version` means. Two numbers stand for the signed edition, and three for the other.
#[derive(Clone, Copy)]
pub struct ProtocolVersion {
    pub compatibility: Compatibility,
    pub edition: Edition,
}

/// The well-formed `protocol.version` of a document.
#[derive(Clone, Copy)]
pub struct DeclaredVersion<'a> {
    pub text: JsonString<'a>,
    pub version: ProtocolVersion,
}

impl Edition {
    /// The edition that a document declares, or else the one that it looks like.
    pub fn of(document: Json) -> Self {
        DeclaredVersion::of(document).map_or_else(|| Self::guess(document), |declared| declared.version.edition)
    }

    /// For a document whose version is missing or malformed.
    pub fn guess(document: Json) -> Self {
        let signed_member = document.get("proof").or(document.at("/provider/fay_id"));
        if signed_member.is_some() { Self::Signed } else { Self::Unsigned }
    }
}

impl ProtocolVersion {
    pub fn parse(text: &str) -> Option<Self> {
        // Nearly every document has one of these two, and they need no allocation.
        if let Some(edition) = Edition::parse(text) {
            return Some(Self { compatibility: Compatibility::Current, edition });
        }
        let parts: Vec<&str> = text.splitn(4, '.').collect();
        let edition = match parts.len() {
            _ if !parts.iter().all(|part| is_number(part)) => return None,
            2 => Edition::Signed,
            3 => Edition::Unsigned,
            _ => return None,
        };
        let compatibility = match *parts {
            ["1", "0", ..] => Compatibility::Current,
            ["1", ..] => Compatibility::LaterMinor,
            ["0", _, _] => Compatibility::Draft,
            _ => Compatibility::Incompatible,
        };
        Some(Self { compatibility, edition })
    }

    pub fn is_compatible(self) -> bool {
        self.compatibility != Compatibility::Incompatible
    }
}

impl<'a> DeclaredVersion<'a> {
    pub fn of(document: Json<'a>) -> Option<Self> {
        Self::read(document.get("protocol")?.get("version")?)
    }

    /// `value` is that of `protocol.version`.
    pub fn read(value: Json<'a>) -> Option<Self> {
        let text = JsonString::new(value)?;
        Some(Self { text, version: ProtocolVersion::parse(&text.value())? })
    }
}

/// Whether a `protocol.version` has major 1, or is a 0.x.y draft.
pub fn is_compatible(protocol_version: &str) -> bool {
    ProtocolVersion::parse(protocol_version).is_some_and(ProtocolVersion::is_compatible)
}

fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()) && (part == "0" || !part.starts_with('0'))
}
