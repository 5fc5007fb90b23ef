//! Reads JSON forwards, checking its syntax as it goes, so that a validator needs only one pass.

use std::borrow::Cow;

use super::{seen_keys::SeenKeys, strings, value::Json};

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    /// After a `Stop`, the position of the byte at fault.
    pub position: usize,
    levels_left: usize,
    /// If this is set, the scan stops at a name that may be repeated.
    seen_keys: Option<SeenKeys>,
}

/// Why a scan ended early. Most variants name what was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Value,
    Key,
    Colon,
    Comma,
    End,
    Digit,
    Escape,
    Printable,
    TooDeep,
    MayRepeat,
}

/// Where a string lies, quotes included. Most strings are never looked at again, so no slice is made yet.
#[derive(Clone, Copy)]
pub struct Quoted {
    start: usize,
    end: usize,
    pub has_escapes: bool,
}

// The build optimises for size, and these few functions are where validation spends its time.
impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, nesting: usize) -> Self {
        Self { text: text.strip_prefix('\u{feff}').unwrap_or(text), position: 0, levels_left: nesting, seen_keys: None }
    }

    pub fn stopping_at_repeats(self) -> Self {
        Self { seen_keys: Some(SeenKeys::default()), ..self }
    }

    #[inline(always)]
    pub fn stops_at_repeats(&self) -> bool {
        self.seen_keys.is_some()
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The text that is left, which may not be JSON. Whatever is read from it counts only if the scan then succeeds.
    pub fn rest(&mut self) -> Json<'a> {
        self.peek();
        Json(self.text.get(self.position..).unwrap_or_default())
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        if let Some(byte) = self.text.as_bytes().get(self.position) { *byte } else { 0 }
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        let (bytes, mut position) = (self.text.as_bytes(), self.position);
        let byte = loop {
            match bytes.get(position) {
                Some(&byte) if byte > b' ' => break byte,
                Some(b' ' | b'\n' | b'\r' | b'\t') => position += 1,
                _ => break 0,
            }
        };
        self.position = position;
        byte
    }

    /// The value that began at `start`, and has just ended.
    pub fn since(&self, start: usize) -> Json<'a> {
        Json::between(self.text, start, self.position)
    }

    pub fn json(&self, string: Quoted) -> Json<'a> {
        Json::between(self.text, string.start, string.end)
    }

    /// What stands between the quotes, with any escapes as they are written.
    #[inline(always)]
    pub fn written(&self, string: Quoted) -> &'a [u8] {
        if let Some(bytes) = self.text.as_bytes().get(string.start + 1..string.end - 1) { bytes } else { &[] }
    }

    #[inline(always)]
    pub fn content(&self, string: Quoted) -> Cow<'a, str> {
        let written = strings::between(self.text, string.start + 1, string.end - 1);
        if string.has_escapes { strings::unescape(written).0.into() } else { written.into() }
    }

    /// Moves past the bracket that `peek` returned, and returns its position.
    pub fn enter(&mut self) -> Result<usize, Stop> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or(Stop::TooDeep)?;
        self.position += 1;
        Ok(self.position - 1)
    }

    /// Moves to the next item of the container at `start`, or past its `end`.
    #[inline(always)]
    pub fn has_more(&mut self, start: usize, end: u8) -> Result<bool, Stop> {
        let is_first = self.position == start + 1;
        match self.peek() {
            byte if byte == end => self.levels_left += 1,
            _ if is_first => return Ok(true),
            b',' => {
                self.position += 1;
                return Ok(true);
            }
            _ => return Err(Stop::Comma),
        }
        self.position += 1;
        Ok(false)
    }

    /// Moves past a key and its colon.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Quoted, Stop> {
        if self.peek() != b'"' {
            return Err(Stop::Key);
        }
        let key = self.string()?;
        if self.peek() != b':' {
            return Err(Stop::Colon);
        }
        self.position += 1;
        Ok(key)
    }

    /// Records a name that must be unique within the container at `start`.
    pub fn record_name(&mut self, start: usize, name: &str) -> Result<(), Stop> {
        if self.seen_keys.as_mut().is_some_and(|seen| seen.may_repeat(start, name)) {
            Err(Stop::MayRepeat)
        } else {
            Ok(())
        }
    }

    /// The next whole value.
    pub fn value(&mut self) -> Result<Json<'a>, Stop> {
        self.peek();
        let start = self.position;
        self.pass_value().map(|()| self.since(start))
    }

    pub fn pass_value(&mut self) -> Result<(), Stop> {
        match self.peek() {
            b'"' => drop(self.string()?),
            b'{' => {
                let start = self.enter()?;
                while self.has_more(start, b'}')? {
                    let key = self.key()?;
                    if self.stops_at_repeats() {
                        self.record_name(start, &self.content(key))?;
                    }
                    self.pass_value()?;
                }
            }
            b'[' => {
                let start = self.enter()?;
                while self.has_more(start, b']')? {
                    self.pass_value()?;
                }
            }
            b't' => self.pass_word(b"true")?,
            b'f' => self.pass_word(b"false")?,
            b'n' => self.pass_word(b"null")?,
            b'-' | b'0'..=b'9' => self.pass_number()?,
            _ => return Err(Stop::Value),
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Stop> {
        self.peek();
        if self.position == self.text.len() { Ok(()) } else { Err(Stop::End) }
    }

    /// Moves past the string whose opening quote `peek` returned.
    #[inline(always)]
    pub fn string(&mut self) -> Result<Quoted, Stop> {
        let (start, mut has_escapes) = (self.position, false);
        loop {
            self.position = strings::end_of_plain(self.text.as_bytes(), self.position + 1);
            match self.byte() {
                b'"' => break,
                b'\\' => self.pass_escape()?,
                _ => return Err(Stop::Printable),
            }
            has_escapes = true;
        }
        self.position += 1;
        Ok(Quoted { start, end: self.position, has_escapes })
    }

    /// Moves from an escape's backslash to its last byte.
    fn pass_escape(&mut self) -> Result<(), Stop> {
        self.position += 1;
        let digits = match self.byte() {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => 0,
            b'u' => 4,
            _ => return Err(Stop::Escape),
        };
        for _ in 0..digits {
            self.position += 1;
            if !self.byte().is_ascii_hexdigit() {
                return Err(Stop::Escape);
            }
        }
        Ok(())
    }

    fn pass_word(&mut self, mut word: &[u8]) -> Result<(), Stop> {
        while let [letter, rest @ ..] = word {
            if !self.pass_if(*letter) {
                return Err(Stop::Value);
            }
            word = rest;
        }
        Ok(())
    }

    fn pass_number(&mut self) -> Result<(), Stop> {
        self.pass_if(b'-');
        if !self.pass_if(b'0') {
            self.pass_digits()?;
        } else if self.byte().is_ascii_digit() {
            return Err(Stop::Digit);
        }
        if self.pass_if(b'.') {
            self.pass_digits()?;
        }
        if self.pass_if(b'e') || self.pass_if(b'E') {
            let _ = self.pass_if(b'+') || self.pass_if(b'-');
            self.pass_digits()?;
        }
        Ok(())
    }

    fn pass_digits(&mut self) -> Result<(), Stop> {
        let start = self.position;
        while self.byte().is_ascii_digit() {
            self.position += 1;
        }
        if self.position > start { Ok(()) } else { Err(Stop::Digit) }
    }

    #[inline(always)]
    fn pass_if(&mut self, expected: u8) -> bool {
        let is_there = self.byte() == expected;
        self.position += usize::from(is_there);
        is_there
    }
}
