//! Takes known strings out of a text. Servers echo keys in their errors, and `auth::secrets` says which to hide.

use std::{borrow::Cow, cell::RefCell};

use serde::Serialize;

use crate::json::{self, Json, Kind, OwnedJson};

pub const REDACTED: &str = "[redacted]";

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

    /// Redacts every string and number, and leaves the rest of the text as it is.
    pub fn redact_json(&self, json: Json) -> OwnedJson {
        let text = json.text();
        let mut redacted = String::new();
        let mut copied_up_to = 0;
        for token in json.tokens().filter(|token| matches!(token.kind(), Kind::String | Kind::Number)) {
            let content = token.as_str().unwrap_or(token.text().into());
            let hidden = self.redact(&content);
            if hidden != content {
                let start = token.text().as_ptr().addr() - text.as_ptr().addr();
                redacted.extend([text.get(copied_up_to..start).unwrap_or_default(), json::write(&*hidden).text()]);
                copied_up_to = start + token.text().len();
            }
        }
        redacted.push_str(text.get(copied_up_to..).unwrap_or_default());
        OwnedJson::from_text(redacted)
    }

    /// Writes a value as JSON, and redacts that.
    pub fn write_redacted(&self, value: &(impl Serialize + ?Sized)) -> OwnedJson {
        self.redact_json(json::write(value).as_json())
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
