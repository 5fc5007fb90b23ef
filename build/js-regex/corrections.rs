//! Respells the constructs that `regress` 0.12 gets wrong. `tests/package/patterns.test.js` finds each of them.
//!
//! - It takes `\u{61}` and `\ud83d\ude00` for one character even without the `u` flag, and loses a `\u` that follows
//!   half of a pair.
//! - A backreference inside its own group, as in `(a+\1)`, matches nothing but the empty string. After backtracking,
//!   `regress` compares it with what the group held before.

/// Where in a pattern the reading has got to.
#[derive(Default)]
struct Position<'a> {
    is_in_class: bool,
    groups_seen: usize,
    /// The groups that are open, with `None` for one that does not capture.
    open_groups: Vec<Option<Capture<'a>>>,
}

struct Capture<'a> {
    number: usize,
    name: Option<&'a str>,
}

/// Returns the characters to give to `regress`: code points with the `u` flag, and code units without.
pub fn corrected(pattern: &str, is_unicode: bool) -> Vec<u32> {
    let mut characters = Vec::new();
    let mut position = Position::default();
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let escaped = rest.strip_prefix('\\').and_then(|after| after.chars().next());
        let mut length = first.len_utf8() + escaped.map_or(0, char::len_utf8);
        let mut text = &rest[..length];
        match escaped_unit(rest) {
            Some(0xD800..=0xDBFF) if is_unicode && matches!(escaped_unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => {
                (length, text) = (12, &rest[..12]);
            }
            Some(surrogate @ 0xD800..=0xDFFF) => {
                characters.push(surrogate);
                (length, text) = (6, "");
            }
            // Here `\u` is only the letter.
            None if escaped == Some('u') && !is_unicode => text = r"\x75",
            _ => match position.self_reference(rest) {
                Some(reference_length) => (length, text) = (reference_length, "(?:)"),
                None => position.pass(first, &rest[length..]),
            },
        }
        if is_unicode {
            characters.extend(text.chars().map(u32::from));
        } else {
            characters.extend(text.encode_utf16().map(u32::from));
        }
        rest = &rest[length..];
    }
    characters
}

/// Reads the `\uXXXX` at the start of `text`.
fn escaped_unit(text: &str) -> Option<u32> {
    let digits = text.strip_prefix(r"\u")?.get(..4)?;
    digits.chars().try_fold(0, |unit, digit| Some(unit * 16 + digit.to_digit(16)?))
}

impl<'a> Position<'a> {
    fn pass(&mut self, character: char, after: &'a str) {
        match character {
            '[' | ']' => self.is_in_class = character == '[',
            '(' if !self.is_in_class => {
                let named = after.strip_prefix("?<").filter(|name| !name.starts_with(['=', '!']));
                let name = named.and_then(|name| name.split('>').next());
                let captures = name.is_some() || !after.starts_with('?');
                self.groups_seen += usize::from(captures);
                self.open_groups.push(captures.then_some(Capture { number: self.groups_seen, name }));
            }
            ')' if !self.is_in_class => _ = self.open_groups.pop(),
            _ => {}
        }
    }

    /// If `text` starts with a backreference to a group that is still open, this returns its length.
    fn self_reference(&self, text: &str) -> Option<usize> {
        let reference = text.strip_prefix('\\').filter(|_| !self.is_in_class)?;
        let mut open = self.open_groups.iter().flatten();
        if let Some(named) = reference.strip_prefix("k<") {
            let (name, after) = named.split_once('>')?;
            return open.any(|group| group.name == Some(name)).then_some(text.len() - after.len());
        }
        let digits = reference.split(|character: char| !character.is_ascii_digit()).next()?;
        let number: usize = digits.parse().ok().filter(|_| !digits.starts_with('0'))?;
        open.any(|group| group.number == number).then_some(1 + digits.len())
    }
}
