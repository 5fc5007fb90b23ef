//! Phrases that messages share. A stranger's text enters a message only through here.

use std::{borrow::Cow, fmt::Write};

use serde_json::Value;

pub use super::spelling::{certainly_means, nearest};
use crate::json::{Json, Kind};

const EXCERPT_CHARACTERS: usize = 200;
const MOST_LISTED: usize = 16;

/// The start of a text that may be of any length.
pub fn excerpt(text: &str) -> String {
    if text.len() <= EXCERPT_CHARACTERS {
        return text.into();
    }
    let mut characters = text.chars();
    let mut excerpt: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    excerpt.extend(characters.next().map(|_| '…'));
    excerpt
}

/// An excerpt that cannot break a line, drive a terminal or reorder the text around it.
pub fn printable(text: &str) -> String {
    as_printable(text).into_owned()
}

fn as_printable(text: &str) -> Cow<'_, str> {
    if text.len() <= EXCERPT_CHARACTERS && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    let mut printable = String::new();
    for character in excerpt(text).chars() {
        let is_invisible = matches!(
            character,
            '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}'
        );
        if character.is_control() || is_invisible {
            let _ = write!(printable, "\\u{:04x}", u32::from(character));
        } else {
            printable.push(character);
        }
    }
    printable.into()
}

pub fn quote(text: &str) -> String {
    ["\"", &as_printable(text), "\""].concat()
}

/// How a message names the value at a JSON Pointer.
pub fn subject(path: &str) -> Cow<'_, str> {
    if path.is_empty() { "The document".into() } else { as_printable(path) }
}

/// `"a", "b" or "c"`, or the first few of a long list.
pub fn alternatives(names: &[&str]) -> String {
    listed(&names.iter().take(MOST_LISTED).map(|name| quote(name)).collect::<Vec<_>>(), names.len())
}

/// `a, b or c`. `words` are the first of `count` things, and any that are left out are counted.
pub fn listed(words: &[String], count: usize) -> String {
    let mut list = String::with_capacity(64);
    for (index, word) in words.iter().take(MOST_LISTED).enumerate() {
        if index > 0 {
            list.push_str(if index + 1 == count { " or " } else { ", " });
        }
        list.push_str(word);
    }
    if count > MOST_LISTED {
        let _ = write!(list, " or one of {} more", count - MOST_LISTED);
    }
    list
}

/// A JSON Schema type, or a kind of document, with its article.
pub fn a_type(name: &str) -> String {
    match name {
        "null" => "null".into(),
        "array" | "integer" | "object" | "index" | "index entry" => format!("an {name}"),
        _ => format!("a {name}"),
    }
}

/// A diagnostic's `actual`. A scalar is shown as itself. A container may be huge, so only its type is shown.
pub fn actual(value: Json) -> Value {
    match (value.kind(), value.as_str(), value.as_number()) {
        (_, Some(text), _) => excerpt(&text).into(),
        (_, _, Some(number)) => number.into(),
        (Kind::Null, ..) => Value::Null,
        (Kind::Boolean, ..) => value.is_true().into(),
        (kind, ..) => kind.name().into(),
    }
}
