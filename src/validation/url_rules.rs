//! The URLs in a document: whether each is one, and whether it is safe.

use super::{format_messages::without_password, formats};
use crate::{
    address::{Url, template::PLACEHOLDER},
    diagnostics::{Diagnostic, Report, wording::excerpt},
    json::{Json, Path},
};

/// Returns whether the URL is well formed. If it is, this also warns of anything unwise in it.
pub fn check_url<'a>(value: Json<'a>, text: &str, is_template: bool, path: &Path, report: &mut Report<'a>) -> bool {
    let is_plain = is_plain_https(text.as_bytes());
    let is_url = is_plain || formats::is_http_url(text);
    if !is_plain && is_url {
        warn_of_unsafe(value, text, path, report);
    }
    if is_template && is_url && !text.ends_with(PLACEHOLDER) && !text.contains(PLACEHOLDER) {
        report.warning(value.text(), path, &|subject| {
            Diagnostic::new(
                "missing-placeholder",
                format!("{subject} has no {PLACEHOLDER}, so clients must guess where the id goes."),
            )
            .expected(format!("a URL that holds {PLACEHOLDER}"))
            .actual(excerpt(&without_password(text)))
            .hint(format!("Write {PLACEHOLDER}, with its braces, where the id belongs."))
        });
    }
    is_plain || if is_template { formats::is_http_url_template(text) } else { is_url }
}

/// Recognises the usual kind of URL, which every parser accepts and which needs no warning.
/// That saves a slow call to the platform's parser.
pub fn is_plain_https(text: &[u8]) -> bool {
    let [b'h', b't', b't', b'p', b's', b':', b'/', b'/', rest @ ..] = text else { return false };
    let (mut rest, mut label) = (rest, rest);
    loop {
        match rest {
            // A label that starts with "xn--" has rules of its own.
            [b'-', b'-', ..] => return false,
            [b'a'..=b'z' | b'0'..=b'9' | b'-', later @ ..] => rest = later,
            [b'.', later @ ..] if label.len() > rest.len() => (rest, label) = (later, later),
            _ => break,
        }
    }
    // A last label that starts with a digit may make an IPv4 address.
    if !matches!((label, rest), ([b'a'..=b'z', ..], [] | [b'/' | b'?' | b'#', ..])) || text.len() - rest.len() > 255 {
        return false;
    }
    while let [b'!'..=b'~', later @ ..] = rest {
        rest = later;
    }
    rest.is_empty()
}

fn warn_of_unsafe<'a>(value: Json<'a>, text: &str, path: &Path, report: &mut Report<'a>) {
    let Some(url) = Url::parse(text) else { return };
    if url.has_userinfo() {
        report.warning(value.text(), path, &|subject| {
            Diagnostic::new(
                "password-in-url",
                format!("{subject} holds a user name or password, so it will not be fetched."),
            )
            .expected("a URL with no user name or password")
            .actual("a URL with one")
            .hint("Remove them, and describe the credentials in the descriptor's \"auth\".")
        });
    } else if url.scheme() == "http" && !url.is_local() {
        report.warning(value.text(), path, &|subject| {
            Diagnostic::new(
                "plain-http",
                format!("{subject} uses plain http, which anyone on the way can read or change."),
            )
            .expected("an https URL")
            .actual(excerpt(text))
            .hint("Use https. Clients refuse plain http unless they are told to allow it.")
        });
    }
}
