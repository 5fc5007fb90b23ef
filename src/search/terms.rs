//! Turns text into terms, which are what a search compares: stems of words, without case or accents.
//!
//! A registry stores terms in its keys. If they change, the entries that it holds need new links.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};

use super::stop_words::is_stop_word;
use crate::limits::SEARCHED_CHARACTERS;

/// In characters. The rest of a longer word is ignored.
const LONGEST_TERM: usize = 24;

/// Puts text into Unicode's form NFKD, which separates accents from their letters. The platform has the tables for it.
pub type Decompose<'a> = &'a dyn Fn(&str) -> String;

pub struct Term {
    pub text: String,
    pub is_stop_word: bool,
}

/// Thai, Lao, kana and Han put no space between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..)
}

fn is_accent(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}')
}

/// Accents, the tone marks of Thai and Lao, and the voicing marks of kana.
fn is_mark(character: char) -> bool {
    is_accent(character) || matches!(character, '\u{e47}'..='\u{e4c}' | '\u{ec8}'..='\u{ecc}' | '\u{3099}' | '\u{309a}')
}

/// Returns the start of the text, with a space wherever an unspaced script begins or ends.
///
/// It drops every mark but an accent on an English letter, which shows that a word such as "thé" is no stop word.
pub fn normalize<'a>(text: &'a str, decompose: Decompose) -> Cow<'a, str> {
    if text.len() <= SEARCHED_CHARACTERS && text.is_ascii() {
        return text.into();
    }
    let start: String = text.chars().take(SEARCHED_CHARACTERS).collect();
    let mut normalized = String::new();
    let mut was_unspaced = false;
    for character in decompose(&start).chars() {
        let is_kept = is_accent(character) && normalized.ends_with(|last: char| last.is_ascii_alphabetic());
        if is_mark(character) && !is_kept {
            continue;
        }
        if is_unspaced(character) != was_unspaced {
            normalized.push(' ');
        }
        was_unspaced = is_unspaced(character);
        normalized.push(character);
    }
    normalized.into()
}

/// The runs of letters, accents and digits in text that has been normalized.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && !is_accent(character)).filter(|word| !word.is_empty())
}

pub fn of_word(word: &str) -> Vec<Term> {
    let characters: Vec<char> = word.chars().filter(|character| !is_accent(*character)).collect();
    if word.starts_with(is_unspaced) {
        // Without a dictionary nobody knows where the words are. Pairs of characters are the usual stand-in.
        return characters.chunks(1).chain(characters.windows(2)).map(term).collect();
    }
    let mut terms = Vec::new();
    let mut part = Vec::new();
    for (position, character) in characters.iter().enumerate() {
        if starts_part(&part, characters.get(position..).unwrap_or_default()) {
            terms.push(term(&part));
            part.clear();
        }
        part.push(*character);
    }
    // The whole word counts too, so that "github" finds "GitHub".
    if !terms.is_empty() {
        terms.push(term(&part));
    }
    terms.push(term(&characters));
    if word.contains(is_accent) {
        terms.iter_mut().for_each(|term| term.is_stop_word = false);
    }
    terms
}

/// Whether a new part of a word such as `getHTTPStatus2` starts between these characters.
fn starts_part(before: &[char], after: &[char]) -> bool {
    match (before, after) {
        ([.., last], [next, ..]) if last.is_numeric() != next.is_numeric() => true,
        ([.., last], [next, ..]) if last.is_lowercase() => next.is_uppercase(),
        // The plural of an abbreviation, as in "PDFs".
        ([.., first, last], ['s']) => first.is_uppercase() && last.is_uppercase(),
        ([.., last], [next, second, third, ..]) => {
            last.is_uppercase() && next.is_uppercase() && second.is_lowercase() && third.is_lowercase()
        }
        _ => false,
    }
}

fn term(characters: &[char]) -> Term {
    let lower_case = characters.iter().flat_map(|character| character.to_lowercase());
    // In capitals a final sigma looks like any other.
    let word: String = lower_case.map(|letter| if letter == 'ς' { 'σ' } else { letter }).take(LONGEST_TERM).collect();
    let is_stop_word = is_stop_word(&word);
    let text = if word.is_ascii() { Stemmer::new(Algorithm::English).stem(&word).into_owned() } else { word };
    Term { text, is_stop_word }
}

/// Drops the stop words of one text, unless it has nothing else. So a skill that is named "Who" can still be found.
pub fn drop_stop_words<T>(terms: &mut Vec<T>, is_stop_word: impl Fn(&T) -> bool) {
    if !terms.iter().all(&is_stop_word) {
        terms.retain(|term| !is_stop_word(term));
    }
}
