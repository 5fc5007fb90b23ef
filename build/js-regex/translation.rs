//! Rewrites a valid JavaScript pattern in the syntax of `regex-automata`.
//!
//! It knows only the constructs that both have. Any other gives `None`, and the pattern is left to backtracking:
//! look-arounds, backreferences, modifiers, `\B`, surrogates, and the rare escapes such as `\cJ` and `\012`.

const DIGITS: &str = "0-9";
const WORD_CHARACTERS: &str = "0-9A-Za-z_";
const SPACES: &str = r"\t-\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";
const DOT: &str = r"[^\n\r\u2028\u2029]";

#[derive(Debug)]
pub struct Translation {
    pub pattern: String,
    pub backtracking: Backtracking,
}

/// How the time that backtracking takes may grow with the text, judging by the pattern's shape.
#[derive(Debug, PartialEq)]
pub enum Backtracking {
    /// It is anchored at the start, and has at most one loop whose count can vary, as in `^a.{1,500}$`.
    Linear,
    Polynomial,
    /// It repeats a group, as in `(a+)+`.
    Exponential,
}

/// What matches one character, inside a class or outside.
enum Atom {
    Character(char),
    /// A set such as `\d`, already translated.
    Set(String),
}

struct Reader<'a> {
    rest: &'a str,
    is_unicode: bool,
}

pub fn translate(pattern: &str, is_unicode: bool) -> Option<Translation> {
    let mut reader = Reader { rest: pattern, is_unicode };
    let mut translated = String::new();
    let mut repeats_a_group = false;
    let mut open_loops = 0;
    while !reader.rest.is_empty() {
        if let Some(quantifier) = reader.quantifier() {
            repeats_a_group |= translated.ends_with(')') && quantifier != "?";
            open_loops += usize::from(quantifier.contains(['*', '+', ',']));
            translated.push_str(quantifier);
        } else {
            translated.push_str(&reader.term()?);
        }
    }
    let backtracking = if repeats_a_group {
        Backtracking::Exponential
    } else if translated.starts_with('^') && !translated.contains('|') && open_loops <= 1 {
        Backtracking::Linear
    } else {
        Backtracking::Polynomial
    };
    Some(Translation { pattern: translated, backtracking })
}

impl Atom {
    fn translated(self) -> String {
        match self {
            Self::Character(character) if character.is_ascii_alphanumeric() => character.into(),
            Self::Character(character) => format!(r"\x{{{:X}}}", u32::from(character)),
            Self::Set(set) => set,
        }
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, bytes: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(bytes)?;
        self.rest = rest;
        Some(taken)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.starts_with(prefix) && self.take(prefix.len()).is_some()
    }

    /// Returns the text before `end`, and moves past both.
    fn until(&mut self, end: char) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.take(character.len_utf8())?;
        // Without the `u` flag such a character is two surrogates.
        (self.is_unicode || character.len_utf16() == 1).then_some(character)
    }

    /// Without the `u` flag, a brace that starts no count is an ordinary character.
    fn quantifier(&mut self) -> Option<&'a str> {
        if self.rest.starts_with(['*', '+', '?']) {
            return self.take(1);
        }
        let counts = self.rest.strip_prefix('{')?;
        let is_digit = |character: char| character.is_ascii_digit();
        let after_least = counts.strip_prefix(is_digit)?.trim_start_matches(is_digit);
        let after_most = after_least.strip_prefix(',').unwrap_or(after_least).trim_start_matches(is_digit);
        self.take(self.rest.len() - after_most.strip_prefix('}')?.len())
    }

    fn term(&mut self) -> Option<String> {
        Some(if self.rest.starts_with(['^', '$', '|', ')']) {
            self.take(1)?.into()
        } else if self.skip("(") {
            self.group_opening()?.into()
        } else if self.skip("[") {
            self.class()?
        } else if self.skip(".") {
            DOT.into()
        } else if self.skip(r"\b") {
            r"(?-u:\b)".into()
        } else {
            self.atom()?.translated()
        })
    }

    /// Nothing refers to a group, so none has to capture.
    fn group_opening(&mut self) -> Option<&'static str> {
        let is_named = self.skip("?<");
        let is_ordinary = if is_named {
            !self.rest.starts_with(['=', '!']) && self.until('>').is_some()
        } else {
            self.skip("?:") || !self.rest.starts_with('?')
        };
        is_ordinary.then_some("(?:")
    }

    fn class(&mut self) -> Option<String> {
        let is_negated = self.skip("^");
        if self.skip("]") {
            return Some(if is_negated { r"[\x00-\x{10FFFF}]" } else { r"[^\x00-\x{10FFFF}]" }.into());
        }
        let mut class = String::from(if is_negated { "[^" } else { "[" });
        while !self.skip("]") {
            let first = self.atom()?;
            if self.rest.starts_with("-]") || !self.skip("-") {
                class.push_str(&first.translated());
                continue;
            }
            let last = self.atom()?;
            // Beside a set, as in `[\w-.]`, the hyphen stands for itself.
            let hyphen = if matches!((&first, &last), (Atom::Character(_), Atom::Character(_))) { "-" } else { r"\-" };
            class.push_str(&[&first.translated(), hyphen, &last.translated()].concat());
        }
        Some(class + "]")
    }

    fn atom(&mut self) -> Option<Atom> {
        if !self.skip("\\") {
            return self.character().map(Atom::Character);
        }
        let letter = self.character()?;
        let set = |members: &str| {
            let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
            Some(Atom::Set(format!("[{negation}{members}]")))
        };
        let from_hex = |digits: &str| {
            let code = digits.chars().try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?;
            char::from_u32(code)
        };
        Some(Atom::Character(match letter {
            'd' | 'D' => return set(DIGITS),
            'w' | 'W' => return set(WORD_CHARACTERS),
            's' | 'S' => return set(SPACES),
            'p' | 'P' if self.is_unicode => return set(&format!(r"\p{}}}", self.until('}')?)),
            't' => '\t',
            'n' => '\n',
            'v' => '\x0B',
            'f' => '\x0C',
            'r' => '\r',
            'x' => from_hex(self.take(2)?)?,
            'u' if self.is_unicode && self.skip("{") => from_hex(self.until('}')?)?,
            'u' => from_hex(self.take(4)?)?,
            _ if letter.is_ascii_alphanumeric() => return None,
            _ => letter,
        }))
    }
}
