//! The words of a text, as a search compares them: without case or accents.

use super::host::RegistryHost;

const LONGEST_WORD: usize = 24;
/// This bounds the work, and is enough for all the words that an entry keeps.
const READ_CHARACTERS: usize = 2000;

/// Thai, Lao, kana and Han put no space between words, so each of their characters counts as a word.
fn stands_alone(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..)
}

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
            _ if stands_alone(character) => spaced.extend([' ', character, ' ']),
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
