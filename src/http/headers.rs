//! The few HTTP header formats that the protocol uses.

use std::time::UNIX_EPOCH;

use crate::{
    json::{self, Json},
    limits,
    validation::formats::is_header_name,
};

/// We or the platform set these. A key in one of them would break the request, or end up in logs and replies.
const TRANSPORT_HEADERS: [&str; 16] = [
    "accept",
    "accept-encoding",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "expect",
    "host",
    "idempotency-key",
    "keep-alive",
    "origin",
    "referer",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub fn is_transport_header(name: &str) -> bool {
    TRANSPORT_HEADERS.iter().any(|reserved| reserved.eq_ignore_ascii_case(name))
}

pub fn can_carry_a_key(name: &str) -> bool {
    is_header_name(name) && !is_transport_header(name)
}

/// Whether the text can be sent as a header's value.
pub fn is_value(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

/// A `Content-Type` in lower case, and without its parameters.
pub fn media_type(content_type: &str) -> String {
    content_type.split([';', ',']).next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub fn is_json(media_type: &str) -> bool {
    media_type == "application/json" || media_type.ends_with("+json")
}

/// HTTP allows leading zeros, and any number of digits.
fn whole_seconds(text: &str) -> Option<u64> {
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(u64::MAX))
}

/// Reads `Retry-After`, which holds an HTTP date or a number of seconds. Some servers add a fraction.
pub fn retry_after_ms(value: &str, epoch_ms: f64) -> Option<f64> {
    let value = value.trim();
    let fractional = json::parse(value).ok().and_then(Json::as_double).filter(|seconds| seconds.is_finite());
    if let Some(seconds) = whole_seconds(value).map(|seconds| seconds as f64).or(fractional) {
        return (seconds >= 0.0).then_some(seconds * 1000.0);
    }
    let date = httpdate::parse_http_date(value).ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some((date.as_secs() as f64 * 1000.0 - epoch_ms).max(0.0))
}

/// How much longer a cache that serves many callers may keep a response (RFC 9111).
pub fn fresh_for_ms(cache_control: &str, age: &str) -> f64 {
    let seconds = |text: &str| whole_seconds(text.trim().trim_matches('"'));
    let mut rest = cache_control;
    let (mut max_age, mut shared_max_age) = (None, None);
    while !rest.is_empty() {
        let (directive, later) = split_outside_quotes(rest, ',');
        let (name, value) = directive.split_once('=').unwrap_or((directive, ""));
        match &*name.trim().to_ascii_lowercase() {
            "no-store" | "no-cache" | "private" => return 0.0,
            "max-age" => max_age = max_age.or(seconds(value)).or(Some(0)),
            "s-maxage" => shared_max_age = shared_max_age.or(seconds(value)).or(Some(0)),
            _ => {}
        }
        rest = later;
    }
    let stated = shared_max_age.or(max_age).map(|lifetime| lifetime.saturating_sub(seconds(age).unwrap_or(0)));
    stated.unwrap_or(limits::DEFAULT_FRESHNESS_SECONDS).min(limits::LONGEST_FRESHNESS_SECONDS) as f64 * 1000.0
}

/// The link to a list's next page.
pub fn next_link(header: &str) -> Option<&str> {
    link(header, "next")
}

/// The target of the first link that has this relation (RFC 8288).
pub fn link<'a>(header: &'a str, wanted: &str) -> Option<&'a str> {
    let mut rest = header;
    loop {
        let (target, after) = rest.split_once('<')?.1.split_once('>')?;
        let (parameters, later) = split_outside_quotes(after, ',');
        if relation(parameters).split_ascii_whitespace().any(|name| name.eq_ignore_ascii_case(wanted)) {
            return Some(target);
        }
        rest = later;
    }
}

fn relation(mut parameters: &str) -> &str {
    while !parameters.is_empty() {
        let (parameter, rest) = split_outside_quotes(parameters, ';');
        match parameter.split_once('=') {
            Some((name, value)) if name.trim().eq_ignore_ascii_case("rel") => {
                return value.trim().trim_matches('"');
            }
            _ => parameters = rest,
        }
    }
    ""
}

fn split_outside_quotes(text: &str, separator: char) -> (&str, &str) {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let split = text.split_once(|character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = is_quoted && character == '\\' && !is_escaped;
        character == separator && !is_quoted
    });
    split.unwrap_or((text, ""))
}
