//! Phrases that messages share. A stranger's text enters a message only through here.

use std::fmt::Write;

use serde_json::Value;

use crate::json::{Json, Kind};

const EXCERPT_CHARACTERS: usize = 200;
const MOST_LISTED: usize = 16;
const LONGEST_COMPARED_NAME: usize = 64;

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
    let excerpt = excerpt(text);
    if excerpt.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return excerpt;
    }
    let mut printable = String::new();
    for character in excerpt.chars() {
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
    printable
}

pub fn quote(text: &str) -> String {
    ["\"", &printable(text), "\""].concat()
}

/// How a message names the value at a JSON Pointer.
pub fn subject(path: &str) -> String {
    if path.is_empty() { "The document".into() } else { printable(path) }
}

/// `"a", "b" or "c"`, or the first few of a long list.
pub fn alternatives(names: &[&str]) -> String {
    listed(&names.iter().take(MOST_LISTED).map(|name| quote(name)).collect::<Vec<_>>(), names.len())
}

/// `a, b or c`. `words` are the first of `count` things, and any that are left out are counted.
pub fn listed(words: &[String], count: usize) -> String {
    let mut list = String::new();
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

/// The candidate that `written` is most likely a misspelling of.
pub fn nearest<'a>(written: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let written = fold(written);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        let (shorter, longer) = (written.len().min(candidate.len()), written.len().max(candidate.len()));
        let tolerance = (longer / 3).clamp(1, 3);
        let edits = (longer - shorter <= tolerance).then(|| strsim::osa_distance(&written, &candidate));
        let is_stem = shorter >= 4 && (candidate.starts_with(&written) || written.starts_with(&candidate));
        let is_ending = shorter >= 3 && candidate.ends_with(&written);
        edits.filter(|&edits| edits <= tolerance && edits < shorter).or((is_stem || is_ending).then_some(4))
    };
    let scored = candidates.iter().filter_map(|&candidate| Some((distance(candidate)?, candidate)));
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// Whether `written` can only be a misspelling of `meant`, which is one of `candidates`. It is stricter than `nearest`.
pub fn certainly_means(written: &str, meant: &str, candidates: &[&str]) -> bool {
    let (letters, meant_letters) = (fold(written), fold(meant));
    // More letters make another word, as in "unrestricted". A time that does not name our unit may be in seconds.
    let may_mean_something_else =
        letters.len() > meant_letters.len() + 1 || (meant.ends_with("_ms") && !letters.ends_with("ms"));
    // The first candidate wins a tie, so `meant` goes last, and wins only if it is nearer than the other.
    let beats = |other: &&str| *other == meant || nearest(written, &[other, meant]) == Some(meant);
    !may_mean_something_else && candidates.iter().all(beats)
}

/// A name without its case and its separators.
fn fold(name: &str) -> String {
    let letters = name.chars().filter(|c| !matches!(c, '_' | '-' | ' '));
    letters.map(|c| c.to_ascii_lowercase()).take(LONGEST_COMPARED_NAME).collect()
}
