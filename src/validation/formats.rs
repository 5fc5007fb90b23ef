//! Functions that stand in for the schemas' patterns, because a regex engine would quadruple the wasm.

use super::date::{is_iso_date, is_utc_time};
use crate::{
    address::{Url, template},
    model::ProtocolVersion,
};

/// Each is named after the definition in the schemas that has the pattern.
#[derive(Clone, Copy)]
pub enum Format {
    ProtocolVersion,
    SemanticVersion,
    IsoDate,
    HeaderName,
    HttpUrl,
    HttpUrlTemplate,

    // Only the signed edition has these.
    UtcTime,
    FayId,
    OrganizationId,
    CallerId,
    KeyId,
    MandateRef,
    DetachedJws,
    KeyBytes,
}

impl Format {
    pub fn accepts(self, text: &str) -> bool {
        match self {
            // Any edition and any major pass here, so that `version::check` can say something more useful.
            Self::ProtocolVersion => ProtocolVersion::parse(text).is_some(),
            Self::SemanticVersion => is_semantic_version(text),
            Self::IsoDate => is_iso_date(text),
            Self::HeaderName => is_header_name(text),
            Self::HttpUrl => is_http_url(text),
            Self::HttpUrlTemplate => is_http_url_template(text),
            Self::UtcTime => is_utc_time(text),
            Self::FayId => is_fay_id(text),
            Self::OrganizationId => is_organization_id(text),
            Self::CallerId => is_caller_id(text),
            Self::KeyId => key_owner(text).is_some(),
            Self::MandateRef => is_made_of(text, |byte| is_base64url_byte(byte) || b".:/#".contains(&byte)),
            Self::DetachedJws => is_detached_jws(text),
            Self::KeyBytes => text.len() == 43 && is_base64url(text),
        }
    }
}

pub fn is_semantic_version(text: &str) -> bool {
    semver::Version::parse(text).is_ok()
}

pub fn is_header_name(text: &str) -> bool {
    is_made_of(text, |byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

pub fn is_http_url(text: &str) -> bool {
    is_spelled_as_http_url(text) && Url::parse(text).is_some()
}

pub fn is_http_url_template(text: &str) -> bool {
    is_spelled_as_http_url(text) && template::sample(text).is_some()
}

/// URL parsers repair missing slashes, outer spaces and line breaks, but each in its own way, so we refuse those.
fn is_spelled_as_http_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    (scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http"))
        && !rest.starts_with(['/', '\\'])
        && !rest.ends_with(' ')
        && !rest.bytes().any(|byte| byte.is_ascii_control())
}

pub fn is_fay_id(text: &str) -> bool {
    is_organization_id(text) || is_caller_id(text)
}

pub fn is_caller_id(text: &str) -> bool {
    let name = text.strip_prefix("ifay_").or_else(|| text.strip_prefix("cofay_"));
    name.is_some_and(|name| is_made_of(name, |byte| matches!(byte, b'a'..=b'z' | b'2'..=b'7')))
}

fn is_organization_id(text: &str) -> bool {
    text.strip_prefix("org_")
        .is_some_and(|name| is_made_of(name, |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')))
}

/// The `fay_id` that a key id starts with, or `None` if the key id is malformed.
pub fn key_owner(kid: &str) -> Option<&str> {
    let (owner, name) = kid.split_once('#')?;
    (is_fay_id(owner) && is_made_of(name, |byte| is_base64url_byte(byte) || byte == b'.')).then_some(owner)
}

fn is_detached_jws(text: &str) -> bool {
    let Some((header, rest)) = text.split_once('.') else { return false };
    is_base64url(header) && rest.strip_prefix('.').is_some_and(is_base64url)
}

fn is_base64url(text: &str) -> bool {
    is_made_of(text, is_base64url_byte)
}

#[inline(always)]
fn is_base64url_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-')
}

/// Whether the text is not empty, and every byte of it is allowed.
#[inline(always)]
fn is_made_of(text: &str, is_allowed: impl Fn(u8) -> bool) -> bool {
    !text.is_empty() && text.bytes().all(is_allowed)
}
