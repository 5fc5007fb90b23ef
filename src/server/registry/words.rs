//! The words of a text, as `q` compares them: without case or accents.

use super::host::RegistryHost;
use crate::search::is_unspaced;

const LONGEST_WORD: usize = 24;
/// This bounds the work, and is enough for all the words that an entry keeps.
const READ_CHARACTERS: usize = 2000;

/// Returns the first `most` different words.
pub fn of(host: &impl RegistryHost, text: &str, most: usize) -> Vec<String> {
    let text: String = text.chars().take(READ_CHARACTERS).collect();
    let text = if text.is_ascii() { text } else { host.decompose(&text) };
    let mut spaced = String::new();
    for character in text.chars().flat_map(char::to_lowercase) {
        match character {
            '\u{300}'..='\u{36f}' => {}
            // In capitals a final sigma looks like any other.
            'ς' => spaced.push('σ'),
            _ if !character.is_alphanumeric() => spaced.push(' '),
            // Where a script has no spaces, each character counts as a word.
            _ if is_unspaced(character) => spaced.extend([' ', character, ' ']),
            _ => spaced.push(character),
        }
    }
    let mut words = Vec::new();
    for word in spaced.split_whitespace().map(|word| word.chars().take(LONGEST_WORD).collect::<String>()) {
        if words.len() < most && !words.contains(&word) {
            words.push(word);
        }
    }
    words
}
