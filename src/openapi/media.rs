//! What kind of content a media type stands for.

use crate::{
    http::headers::{is_json, media_type},
    named_enum::named_enum,
};

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data";
pub const BYTES: &str = "application/octet-stream";

named_enum! {
    /// Where an operation offers several, the first in this order is used.
    #[derive(PartialOrd, Ord, serde::Deserialize)]
    pub enum Format {
        Json = "json",
        Form = "form",
        Multipart = "multipart",
        Text = "text",
        Bytes = "bytes",
    }
}

impl Format {
    pub fn of(content_type: &str) -> Self {
        let name = media_type(content_type);
        match name.split_once('/').unwrap_or_default() {
            _ if is_json(&name) => Self::Json,
            ("text", "json") => Self::Json,
            ("application", "x-www-form-urlencoded") => Self::Form,
            ("multipart", _) => Self::Multipart,
            ("text", _) => Self::Text,
            ("application", "xml" | "yaml" | "x-yaml" | "javascript" | "graphql" | "sql" | "jwt") => Self::Text,
            ("application", "x-ndjson" | "ndjson" | "jsonl") => Self::Text,
            ("application", subtype) if subtype.ends_with("+xml") || subtype.ends_with("+yaml") => Self::Text,
            _ => Self::Bytes,
        }
    }
}

/// Whether it can be sent as a `Content-Type`. A range such as `image/*` cannot.
pub fn is_concrete(content_type: &str) -> bool {
    content_type.len() <= super::limits::NAME_BYTES
        && content_type.contains('/')
        && content_type.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'*' | b','))
}
