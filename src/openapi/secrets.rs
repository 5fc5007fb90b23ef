//! Hides the operator's secrets in whatever a caller or a log may see.
//!
//! An API echoes a key in paging links and errors, and each framework escapes it in its own way. So a secret is
//! matched one character at a time, each of which may be plain, percent-encoded or escaped as in JSON.

use std::{borrow::Cow, cmp::Reverse, ops::Range};

use base64ct::{Base64, Encoding};

use crate::{
    diagnostics::{REDACTED, Redactor},
    json::{self, Json, Kind},
};

/// How many times over a character may be escaped, as when a URL is a parameter of another.
const MOST_LAYERS: usize = 3;

pub struct Secrets {
    /// Longest first, so that a secret that contains another is hidden whole.
    spellings: Vec<String>,
    /// The bytes that a match can start with.
    first_bytes: [bool; 256],
}

impl Secrets {
    /// `values` are whole secrets, as they are given or sent. A header counts unless its name shows it to be public.
    pub fn new<'v>(values: impl IntoIterator<Item = &'v str>, headers: &'v [(String, String)]) -> Self {
        let headers = headers.iter().filter(|(name, _)| !is_public_header(name)).map(|(_, value)| value.as_str());
        let mut spellings = Vec::new();
        for part in values.into_iter().chain(headers).flat_map(parts_of) {
            spellings.extend(base64_spellings(&part));
            spellings.push(part);
        }
        spellings.sort_by(|left, right| (Reverse(left.len()), left).cmp(&(Reverse(right.len()), right)));
        spellings.dedup();
        let mut first_bytes = [false; 256];
        for first in spellings.iter().filter_map(|spelling| spelling.bytes().next()).chain(*b"%\\") {
            if let Some(slot) = first_bytes.get_mut(usize::from(first)) {
                *slot = true;
            }
        }
        Self { spellings, first_bytes }
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.find(text.as_bytes()).is_some()
    }

    pub fn hide<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.hide_in_bytes(text.as_bytes()) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(hidden) => String::from_utf8_lossy(&hidden).into_owned().into(),
        }
    }

    pub fn hide_in_bytes<'t>(&self, bytes: &'t [u8]) -> Cow<'t, [u8]> {
        self.replace(bytes, |_| REDACTED.into())
    }

    /// For a binary file, whose offsets must stay as they are.
    pub fn mask<'t>(&self, bytes: &'t [u8]) -> Cow<'t, [u8]> {
        self.replace(bytes, |length| vec![b'*'; length])
    }

    fn replace<'t>(&self, bytes: &'t [u8], replacement: fn(usize) -> Vec<u8>) -> Cow<'t, [u8]> {
        let mut hidden = Vec::new();
        let mut rest = bytes;
        while let Some(found) = self.find(rest) {
            hidden.extend_from_slice(rest.get(..found.start).unwrap_or_default());
            hidden.extend(replacement(found.len()));
            rest = rest.get(found.end..).unwrap_or_default();
        }
        if hidden.is_empty() {
            return bytes.into();
        }
        hidden.extend_from_slice(rest);
        hidden.into()
    }

    /// Rewrites only the keys, strings and numbers that hold a secret, so the result is JSON too.
    pub fn hide_in_json<'t>(&self, value: Json<'t>) -> Cow<'t, str> {
        let text = value.text();
        if !self.are_in(text) {
            return text.into();
        }
        let mut hidden = String::new();
        let mut copied_up_to = 0;
        for token in value.tokens().filter(|token| matches!(token.kind(), Kind::String | Kind::Number)) {
            if let Cow::Owned(content) = self.hide(&token.as_str().unwrap_or(token.text().into())) {
                let start = value.offset_of(token);
                hidden.extend([text.get(copied_up_to..start).unwrap_or_default(), json::write(&*content).text()]);
                copied_up_to = start + token.text().len();
            }
        }
        hidden.push_str(text.get(copied_up_to..).unwrap_or_default());
        hidden.into()
    }

    fn find(&self, bytes: &[u8]) -> Option<Range<usize>> {
        if self.spellings.is_empty() {
            return None;
        }
        for (start, &byte) in bytes.iter().enumerate() {
            if self.first_bytes.get(usize::from(byte)) != Some(&true) {
                continue;
            }
            let here = bytes.get(start..)?;
            for spelling in &self.spellings {
                if (matches!(byte, b'%' | b'\\') || spelling.as_bytes().first() == Some(&byte))
                    && let Some(rest) = after_secret(here, spelling)
                {
                    return Some(start..bytes.len() - rest.len());
                }
            }
        }
        None
    }
}

/// Hiding such a header's value would take media types and dates out of every reply.
fn is_public_header(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(&*name, "user-agent" | "cache-control" | "prefer")
        || name.starts_with("accept")
        || name.starts_with("content-")
        || name.ends_with("-version")
}

/// An API may echo only a part of a value: the token after `Bearer`, one cookie, or the password of Basic credentials.
fn parts_of(value: &str) -> Vec<String> {
    let mut parts = vec![value.to_owned()];
    parts.extend(value.split_once(' ').map(|(_, rest)| rest.into()));
    parts.extend(value.split(';').filter_map(|pair| Some(pair.split_once('=')?.1.trim().trim_matches('"').into())));
    if let Some((scheme, encoded)) = value.split_once(' ')
        && scheme.eq_ignore_ascii_case("basic")
        && let Some(pair) = Base64::decode_vec(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok())
        && let Some((user, password)) = pair.split_once(':')
    {
        // Some APIs take a key as the user's name, with a dummy for a password.
        let is_user_the_key = password.len() < Redactor::SHORTEST_SECRET || password == "api_token";
        parts.push(if is_user_the_key { user } else { password }.into());
        parts.push(pair);
    }
    parts.retain(|part| part.len() >= Redactor::SHORTEST_SECRET);
    parts
}

/// Inside a longer base64 text, such as a cursor, a secret has one of three spellings, depending on where it starts.
fn base64_spellings(secret: &str) -> Vec<String> {
    let whole = Base64::encode_string(secret.as_bytes());
    let mut spellings = vec![whole.trim_end_matches('=').to_owned(), whole];
    for offset in 0..3 {
        let encoded = Base64::encode_string((" ".repeat(offset) + secret).as_bytes());
        // The characters at each end also depend on the neighbouring bytes.
        spellings.extend(encoded.get((offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6).map(String::from));
    }
    let url_safe: Vec<_> = spellings.iter().map(|spelling| spelling.replace('+', "-").replace('/', "_")).collect();
    spellings.extend(url_safe);
    spellings
}

/// Returns what follows the secret, if the text starts with it.
fn after_secret<'t>(text: &'t [u8], secret: &str) -> Option<&'t [u8]> {
    text.strip_prefix(secret.as_bytes()).or_else(|| secret.chars().try_fold(text, after_character))
}

fn after_character(text: &[u8], character: char) -> Option<&[u8]> {
    let mut buffer = [0; 4];
    let bytes = character.encode_utf8(&mut buffer).as_bytes();
    let escaped = match text {
        [b'%', ..] => bytes.iter().try_fold(text, |rest, byte| after_percent_encoded(rest, *byte)),
        [b'\\', ..] => after_json_escape(text, character),
        [b'+', rest @ ..] if character == ' ' => Some(rest),
        _ => None,
    };
    escaped.or_else(|| text.strip_prefix(bytes))
}

fn after_percent_encoded(text: &[u8], byte: u8) -> Option<&[u8]> {
    let mut rest = text.strip_prefix(b"%")?;
    for _ in 0..MOST_LAYERS {
        if let Some(after) = after_hex(rest, 2, byte.into()) {
            return Some(after);
        }
        rest = rest.strip_prefix(b"25")?;
    }
    None
}

fn after_json_escape(text: &[u8], character: char) -> Option<&[u8]> {
    fn after_backslashes(text: &[u8]) -> Option<&[u8]> {
        text.get(text.iter().take(1 << MOST_LAYERS).take_while(|byte| **byte == b'\\').count()..)
    }
    let short = match character {
        '\\' => text.strip_prefix(br"\\"),
        '/' | '"' => after_backslashes(text)?.strip_prefix(&[character as u8]),
        _ => None,
    };
    let mut buffer = [0; 2];
    let mut units = character.encode_utf16(&mut buffer).iter();
    short.or_else(|| {
        units.try_fold(text, |rest, unit| after_hex(after_backslashes(rest)?.strip_prefix(b"u")?, 4, *unit))
    })
}

fn after_hex(text: &[u8], digits: usize, expected: u16) -> Option<&[u8]> {
    let (written, rest) = text.split_at_checked(digits)?;
    let value = written.iter().try_fold(0, |value, digit| Some(value * 16 + char::from(*digit).to_digit(16)?))?;
    (value == u32::from(expected)).then_some(rest)
}
