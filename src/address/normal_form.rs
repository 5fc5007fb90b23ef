//! Brings a URL into WHATWG's normal form.

/// Returns `None` if the text is not a URL.
pub fn normalize(text: &str, base: Option<&str>) -> Option<String> {
    if is_plainly_normal(text) { Some(text.into()) } else { parse(text, base) }
}

/// Whether it is a usual URL, which every parser gives back unchanged. Calling the platform's parser is slow, and a
/// provider would do so for each request, and a discovery for each entry.
pub(super) fn is_plainly_normal(text: &str) -> bool {
    let Some((host, path)) = text.strip_prefix("https://").and_then(|rest| rest.split_once('/')) else { return false };
    // A label that starts with a digit may be part of an IP address, and Punycode may be invalid.
    let is_plain_label = |label: &str| {
        matches!(label.as_bytes(), [b'a'..=b'z', ..])
            && !label.starts_with("xn--")
            && label.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let is_plain_segment = |segment: &str| {
        !matches!(segment, "." | "..")
            && segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_'))
    };
    host.split('.').all(is_plain_label) && path.split('/').all(is_plain_segment)
}

#[cfg(target_arch = "wasm32")]
pub(super) fn parse(text: &str, base: Option<&str>) -> Option<String> {
    let url = base.map_or_else(|| web_sys::Url::new(text), |base| web_sys::Url::new_with_base(text, base));
    url.ok().map(|url| url.href())
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn parse(text: &str, base: Option<&str>) -> Option<String> {
    let base = base.map(url::Url::parse).transpose().ok()?;
    url::Url::options().base_url(base.as_ref()).parse(text).ok().map(String::from)
}
