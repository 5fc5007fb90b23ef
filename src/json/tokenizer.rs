//! Splits text that is known to be JSON into its parts.

use super::strings;

/// Yields the brackets, strings and other scalars of a text, without the commas and colons.
///
/// It checks nothing, but it comes to an end on any input.
pub struct Tokenizer<'a> {
    text: &'a str,
    position: usize,
}

#[inline(always)]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b':')
}

#[inline(always)]
fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'[' | b']')
}

#[inline(always)]
fn end_of_string(bytes: &[u8], start: usize) -> Option<usize> {
    let mut end = start + 1;
    loop {
        end = strings::end_of_plain(bytes, end);
        match bytes.get(end) {
            Some(b'"') => return Some(end + 1),
            Some(b'\\') => end += 2,
            Some(_) => end += 1,
            None => return None,
        }
    }
}

/// Returns `None` if `position` is at a closing bracket.
fn end_of_container(bytes: &[u8], mut position: usize) -> Option<usize> {
    let mut depth = 0_isize;
    loop {
        match bytes.get(position)? {
            b'"' => position = end_of_string(bytes, position)? - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        position += 1;
        if depth <= 0 {
            return (depth == 0).then_some(position);
        }
    }
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// The next whole value, or `None` at the end of the container.
    pub fn next_value(&mut self) -> Option<&'a str> {
        let (start, first) = self.advance()?;
        if is_bracket(first) {
            self.position = end_of_container(self.text.as_bytes(), start)?;
        }
        self.text.get(start..self.position)
    }

    /// Moves past one token, and returns its start and first byte.
    fn advance(&mut self) -> Option<(usize, u8)> {
        let bytes = self.text.as_bytes();
        let mut start = self.position;
        while is_separator(*bytes.get(start)?) {
            start += 1;
        }
        let first = *bytes.get(start)?;
        let mut end = start + 1;
        if first == b'"' {
            end = end_of_string(bytes, start)?;
        } else if !is_bracket(first) {
            while matches!(bytes.get(end), Some(&byte) if !is_separator(byte) && !is_bracket(byte)) {
                end += 1;
            }
        }
        self.position = end;
        Some((start, first))
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (start, _) = self.advance()?;
        self.text.get(start..self.position)
    }
}
