//! Checks that bytes are UTF-8, and that text is JSON.

use super::{
    scanner::{Scanner, Stop},
    value::Json,
};
use crate::limits;

/// Why some bytes are not JSON that we read. Each slice points into the input.
#[derive(Debug)]
pub enum Malformed<'a> {
    NotUtf8 { readable: &'a str },
    Syntax { before: &'a str, rest: &'a str, stop: Stop },
}

pub fn decode(bytes: &[u8]) -> Result<&str, Malformed<'_>> {
    str::from_utf8(bytes)
        .map_err(|_| Malformed::NotUtf8 { readable: bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()) })
}

/// Checks that a text is JSON within the nesting limit. A byte order mark is skipped.
pub fn parse(text: &str) -> Result<Json<'_>, Malformed<'_>> {
    parse_to_depth(text, limits::NESTING)
}

/// It recurses once for each level, so `nesting` must be no more than a thousand or so.
pub fn parse_to_depth(text: &str, nesting: usize) -> Result<Json<'_>, Malformed<'_>> {
    let mut scanner = Scanner::new(text, nesting);
    scanner.value().and_then(|root| scanner.finish().map(|()| root)).map_err(|stop| {
        let (before, rest) = scanner.text().split_at_checked(scanner.position).unwrap_or((scanner.text(), ""));
        Malformed::Syntax { before, rest, stop }
    })
}
