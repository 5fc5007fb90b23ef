//! Lines and columns, for diagnostics.

use serde::Serialize;

use super::strings;

/// A place in a document's text. Every figure counts UTF-16 units, as JavaScript and editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// From 1.
    pub column: usize,
    /// From 0.
    pub offset: usize,
    pub length: usize,
}

const START: Location = Location { line: 1, column: 1, offset: 0, length: 0 };

/// Finds where slices of a text lie. If it is asked in document order, it reads the text only once.
pub struct Locator<'a> {
    text: &'a str,
    byte: usize,
    here: Location,
    line_offset: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, byte: 0, here: START, line_offset: 0 }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Returns `None` for a slice of some other text.
    pub fn locate(&mut self, slice: &str) -> Option<Location> {
        let start = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        if start < self.byte {
            *self = Self::new(self.text);
        }
        let (mut passed, mut here) = (self.text.as_bytes().get(self.byte..start)?, self.here);
        loop {
            let plain = strings::length_of_printable_ascii(passed);
            here.offset += plain;
            let Some([byte, rest @ ..]) = passed.get(plain..) else { break };
            here.offset += units_of(*byte);
            let next = || self.text.as_bytes().get(start - rest.len());
            if *byte == b'\n' || (*byte == b'\r' && next() != Some(&b'\n')) {
                (here.line, self.line_offset) = (here.line + 1, here.offset);
            }
            passed = rest;
        }
        (self.byte, self.here) = (start, here);
        let length = slice.bytes().map(units_of).sum();
        Some(Location { column: here.offset - self.line_offset + 1, length, ..here })
    }
}

/// How many UTF-16 units a UTF-8 byte adds. A character's first byte counts for all of its units.
#[inline(always)]
fn units_of(byte: u8) -> usize {
    (byte & 0xc0 != 0x80) as usize + (byte >= 0xf0) as usize
}
