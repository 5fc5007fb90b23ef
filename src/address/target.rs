//! Addresses as people type them.

use super::url::Url;

pub const WELL_KNOWN_PATH: &str = "/.well-known/skill-sharing";

/// Reads a URL whose scheme may be left out. The scheme is then https, or http for a loopback host.
pub fn parse(typed: &str) -> Option<Url> {
    let typed = typed.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let (head, rest) = typed.split_once(':').unwrap_or((typed, ""));
    let is_port = rest.split(['/', '?', '#']).next().is_some_and(|port| port.parse::<u16>().is_ok());
    let is_scheme = head.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte));
    if !rest.is_empty() && is_scheme && !is_port {
        return Url::parse(typed);
    }
    // The URL parser would skip the slashes of a relative path, and take its first segment for a host.
    if typed.starts_with(['/', '\\', '.', '{', '"']) {
        return None;
    }
    let secure = Url::parse(&format!("https://{typed}"))?;
    if secure.is_loopback() { Url::parse(&format!("http://{typed}")) } else { Some(secure) }
}

/// A bare origin stands for its index; any other URL is fetched as given.
pub fn document_url(target: Url) -> Url {
    let is_origin = target.path() == "/" && target.query().is_empty();
    is_origin.then(|| target.join(WELL_KNOWN_PATH)).flatten().unwrap_or(target)
}
