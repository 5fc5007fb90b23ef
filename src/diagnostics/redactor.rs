//! Takes known strings out of a text. Servers echo keys in their errors, and `auth::secrets` says which to hide.

use std::{borrow::Cow, cell::RefCell, mem};

use serde::Serialize;

use crate::json::{self, Json, Kind, OwnedJson};

pub const REDACTED: &str = "[redacted]";

/// The members of the protocol's error. A server's keys are redacted, but these must stay readable.
const PROTOCOL_KEYS: [&str; 6] = ["code", "message", "details", "retry", "suggested_delay_ms", "max_attempts"];
/// In JSON of our own, these members hold one of our enumerations.
const ENUMERATED: [&str; 3] = ["code", "reason", "status"];

/// Who chose the keys of some JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// Only its free text can hold a secret. Its keys and enumerations stay whole, because programs match on them.
    Us,
    Server,
}

/// The strings to hide. They are kept longest first, so that a secret that contains another is hidden whole.
#[derive(Default)]
pub struct Redactor(RefCell<Vec<String>>);

impl Redactor {
    /// A shorter secret would match ordinary words.
    pub const SHORTEST_SECRET: usize = 6;

    pub fn add(&self, secret: String) {
        let mut secrets = self.0.borrow_mut();
        if !secrets.contains(&secret) {
            let position = secrets.partition_point(|other| other.len() >= secret.len());
            secrets.insert(position, secret);
        }
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for secret in self.0.borrow().iter() {
            if text.contains(secret) {
                text = text.replace(secret, REDACTED).into();
            }
            if text.contains('…') {
                text = text.split_inclusive('…').map(|piece| redact_clipped(piece, secret)).collect();
            }
        }
        text
    }

    /// Redacts the strings and numbers that may hold a secret, and leaves the rest of the text as it is.
    pub fn redact_json(&self, json: Json, author: Author) -> OwnedJson {
        let text = json.text();
        let mut redacted = String::new();
        let mut copied_up_to = 0;
        let mut previous = Json::NULL;
        for token in json.tokens() {
            let key = mem::replace(&mut previous, token);
            if !matches!(token.kind(), Kind::String | Kind::Number) {
                continue;
            }
            let content = token.as_str().unwrap_or(token.text().into());
            let hidden = self.redact(&content);
            if hidden == content {
                continue;
            }
            let is_fixed = match author {
                Author::Us if json.is_key_token(key) => ENUMERATED.iter().any(|name| key.is_str(name)),
                Author::Us => json.is_key_token(token),
                Author::Server => json.is_key_token(token) && PROTOCOL_KEYS.contains(&&*content),
            };
            if !is_fixed {
                let start = json.offset_of(token);
                redacted.extend([text.get(copied_up_to..start).unwrap_or_default(), json::write(&*hidden).text()]);
                copied_up_to = start + token.text().len();
            }
        }
        redacted.push_str(text.get(copied_up_to..).unwrap_or_default());
        OwnedJson::from_text(redacted)
    }

    /// Writes one of our own types as JSON, and redacts that.
    pub fn write_redacted(&self, value: &(impl Serialize + ?Sized)) -> OwnedJson {
        self.redact_json(json::write(value).as_json(), Author::Us)
    }

    pub fn redact_bytes(&self, bytes: &[u8]) -> Vec<u8> {
        let mut redacted = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            redacted.extend_from_slice(self.redact(chunk.valid()).as_bytes());
            redacted.extend_from_slice(chunk.invalid());
        }
        redacted
    }
}

/// An excerpt may be cut off in the middle of a long token, so the start of a secret is hidden too.
fn redact_clipped(piece: &str, secret: &str) -> String {
    let Some(excerpt) = piece.strip_suffix('…') else { return piece.into() };
    let lengths = Redactor::SHORTEST_SECRET..secret.len().min(excerpt.len() + 1);
    let mut prefixes = lengths.rev().filter_map(|length| secret.get(..length));
    match prefixes.find_map(|prefix| excerpt.strip_suffix(prefix)) {
        Some(before) => format!("{before}{REDACTED}…"),
        None => piece.into(),
    }
}
