//! A skill's output, and how to read one from a reply that has no envelope.

use crate::{
    diagnostics::{Author, Diagnostic, Redactor},
    error::SkillError,
    http::{Reply, headers},
    json::{self, OwnedJson},
};

pub enum Output {
    Json(OwnedJson),
    Bytes(Vec<u8>),
}

impl Output {
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Json(json) => json.text().as_bytes(),
            Self::Bytes(bytes) => bytes,
        }
    }

    /// Returns the output's text if parsing it in JavaScript would round an integer.
    pub fn exact_text(&self) -> Option<String> {
        let Self::Json(json) = self else { return None };
        json::rounded_integers(json.as_json()).next().map(|_| json::compact(json.as_json()))
    }

    pub fn redacted(&self, secrets: &Redactor) -> Self {
        match self {
            Self::Json(json) => Self::Json(secrets.redact_json(json.as_json(), Author::Server)),
            Self::Bytes(bytes) => Self::Bytes(secrets.redact_bytes(bytes)),
        }
    }
}

/// A reply that names no type is taken to have the one that the descriptor declares.
pub fn media_type<'a>(reply: &'a Reply, declared_type: &'a str) -> &'a str {
    if reply.media_type.is_empty() { declared_type } else { &reply.media_type }
}

/// Text becomes a JSON string, and anything else that is not JSON stays as bytes. `declared_type` is the descriptor's.
pub fn read(
    reply: &Reply,
    declared_type: &str,
    warn: &mut dyn FnMut(Diagnostic),
) -> Result<Option<Output>, SkillError> {
    let media_type = media_type(reply, declared_type);
    let is_json = headers::is_json(media_type);
    if reply.status == 204 || (is_json && reply.body.is_empty()) {
        return Ok(None);
    }
    if is_json != headers::is_json(declared_type) {
        warn(reply.unexpected_content_type(declared_type));
    }
    if is_json {
        return Ok(Some(Output::Json(reply.json()?.to_owned_json())));
    }
    if media_type.starts_with("text/") {
        if let Ok(text) = json::decode(&reply.body) {
            return Ok(Some(Output::Json(json::write(text.strip_prefix('\u{feff}').unwrap_or(text)))));
        }
        let message = format!("{} is text, but not UTF-8, so it is given as bytes.", reply.subject());
        warn(Diagnostic::new("not-utf8", message).hint("Decode it with a TextDecoder for the provider's encoding."));
    }
    Ok(Some(Output::Bytes(reply.body.clone())))
}
