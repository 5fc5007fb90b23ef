//! The message for a string that does not have its format.

use std::borrow::Cow;

use super::{
    date::is_iso_date,
    formats::{Format, is_http_url, is_semantic_version},
};
use crate::{
    address::{Url, target, template},
    diagnostics::{
        Diagnostic,
        wording::{excerpt, quote},
    },
    json::{self, Json},
};

const HTTP_URL: &str = "an absolute http(s) URL";

/// Hides the password in a URL that may not parse, perhaps because of that password.
pub fn without_password(text: &str) -> Cow<'_, str> {
    let (scheme, rest) = text.split_at(text.find("://").map_or(0, |end| end + 3));
    match rest.rsplit_once('@') {
        Some((userinfo, host)) if userinfo.contains(':') => format!("{scheme}…@{host}").into(),
        _ => text.into(),
    }
}

pub fn describe(subject: &str, format: Format, value: Json) -> Diagnostic {
    let written = &value.as_str().unwrap_or_default();
    let text = &*without_password(written);
    let (code, expected, hint) = explain(format, text, written);
    let mut diagnostic = Diagnostic::new(code, format!("{subject} must be {expected}, not {}.", quote(text)))
        .expected(expected)
        .actual(excerpt(text));
    let Some(meant) = respelt(format, text) else { return diagnostic.hint(hint) };
    diagnostic.suggest(value.text(), json::write(&*meant).into_text());
    diagnostic.hint(format!("Did you mean {}?", quote(&meant)))
}

/// Returns the diagnostic's code, what was expected, and the hint. `text` is `written` without any password.
fn explain(format: Format, text: &str, written: &str) -> (&'static str, &'static str, String) {
    let invalid_format = |expected, hint: &str| ("invalid-format", expected, hint.into());
    match format {
        Format::ProtocolVersion => (
            "invalid-protocol-version",
            "two or three numbers with dots between them",
            "Write \"1.0.0\", or \"1.0\" for the signed edition.".into(),
        ),
        Format::UtcTime => {
            ("invalid-date", "a time in UTC", "Write a day that exists, as in \"2026-01-15T08:00:00Z\".".into())
        }
        Format::SemanticVersion => (
            "invalid-version",
            "a SemVer 2.0.0 version",
            "Write three numbers with no leading zeros, such as \"2.1.0\" or \"1.0.0-beta.1\".".into(),
        ),
        Format::IsoDate => (
            "invalid-date",
            "an ISO 8601 date",
            "Write a day that exists, year first: \"2025-01-15\" or \"2025-01-15T08:00:00Z\".".into(),
        ),
        Format::HeaderName => (
            "invalid-header-name",
            "the name of an HTTP header",
            "Give only the name, with no space or colon, such as \"X-API-Key\".".into(),
        ),
        Format::FayId | Format::OrganizationId => invalid_format(
            "an id such as \"org_example\"",
            "After \"org_\", use only lower-case letters, digits and hyphens.",
        ),
        Format::KeyId => invalid_format(
            "a key id such as \"org_example#key-1\"",
            "Write the provider's fay_id, \"#\", and a name of letters, digits, dots, hyphens and underscores.",
        ),
        Format::CallerId => invalid_format(
            "an id such as \"ifay_alice\"",
            "After \"ifay_\" or \"cofay_\", use only lower-case letters and the digits 2 to 7.",
        ),
        Format::MandateRef => invalid_format("a mandate's reference", "Use only letters, digits and . _ : / # -"),
        Format::DetachedJws => invalid_format("a JWS without its payload", "Let signDocument write the proof."),
        Format::KeyBytes => {
            invalid_format("32 bytes in base64url", "Use the \"x\" of the public key's JWK, with no padding.")
        }
        Format::HttpUrl | Format::HttpUrlTemplate if text != written => {
            ("invalid-url", HTTP_URL, "Remove the user name and password, and check the rest.".into())
        }
        Format::HttpUrlTemplate if is_http_url(&text.replace(template::PLACEHOLDER, "x")) => (
            "invalid-url",
            "a URL whose origin does not depend on the execution id",
            "Move {execution_id} to the path or the query.".into(),
        ),
        Format::HttpUrl | Format::HttpUrlTemplate => ("invalid-url", HTTP_URL, url_hint(text)),
    }
}

/// The same version or date in the spelling that the format asks for. For a URL there is only a guess, in `url_hint`.
fn respelt(format: Format, text: &str) -> Option<String> {
    match format {
        Format::SemanticVersion => {
            let bare = text.trim().trim_start_matches(['v', 'V']);
            ["", ".0", ".0.0"].iter().map(|zeros| [bare, zeros].concat()).find(|version| is_semantic_version(version))
        }
        Format::IsoDate => {
            let date = text.trim().to_ascii_uppercase().replace(" UTC", "Z").replace('/', "-");
            let date = match date.split_once(' ') {
                Some((day, time)) => [day, "T", &time.replace(' ', "")].concat(),
                None => date,
            };
            is_iso_date(&date).then_some(date)
        }
        _ => None,
    }
}

fn url_hint(text: &str) -> String {
    let trimmed = text.trim();
    let is_host = |url: &Url| url.is_http() && !url.has_userinfo() && (url.host().contains('.') || url.is_loopback());
    if trimmed.is_empty() {
        "Give a URL, or leave the member out if it is optional.".into()
    } else if let Some(url) = target::parse(trimmed).filter(is_host) {
        let meant = url.as_str().replace("%7Bexecution_id%7D", template::PLACEHOLDER);
        format!("Did you mean {}?", quote(&meant))
    } else {
        "Write the whole URL, starting with \"https://\" and the host.".into()
    }
}
