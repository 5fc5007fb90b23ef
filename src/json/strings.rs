//! The content of JSON strings.

const ONES: u64 = 0x0101_0101_0101_0101;

/// Finds the next quote, backslash or control character from `position`, or else the end. It reads 8 bytes at a time.
#[inline(always)]
pub fn end_of_plain(bytes: &[u8], mut position: usize) -> usize {
    while let Some(&[a, b, c, d, e, f, g, h]) = bytes.get(position..position + 8) {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // A byte below 0x20 borrows, and so does one that the xor has made zero.
        let borrows = word.wrapping_sub(ONES * 0x20)
            | (word ^ (ONES * b'"' as u64)).wrapping_sub(ONES)
            | (word ^ (ONES * b'\\' as u64)).wrapping_sub(ONES);
        let found = borrows & !word & (ONES * 0x80);
        if found != 0 {
            return position + found.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    end_of_short_plain(bytes, position)
}

/// Counts the bytes before the first that is a control character or is not ASCII, but for the last few of all.
pub fn length_of_printable_ascii(bytes: &[u8]) -> usize {
    let mut length = 0;
    for word in bytes.as_chunks().0 {
        let word = u64::from_le_bytes(*word);
        let found = (word.wrapping_sub(ONES * 0x20) | word) & (ONES * 0x80);
        if found != 0 {
            return length + found.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
}

fn end_of_short_plain(bytes: &[u8], mut position: usize) -> usize {
    while matches!(bytes.get(position), Some(&byte) if byte >= b' ' && byte != b'"' && byte != b'\\') {
        position += 1;
    }
    position
}

#[inline(always)]
#[allow(clippy::manual_unwrap_or_default, clippy::manual_unwrap_or, reason = "built for size, that would be a call")]
pub fn between(text: &str, start: usize, end: usize) -> &str {
    if let Some(part) = text.get(start..end) { part } else { "" }
}

/// Compares short names. In a build that is optimised for size, `==` spends most of its time in calls.
#[inline(always)]
pub fn are_equal(mut left: &[u8], mut right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    while let ([one, later @ ..], [other, others @ ..]) = (left, right)
        && *one == *other
    {
        (left, right) = (later, others);
    }
    left.is_empty()
}

/// Resolves a string's escapes. An unpaired surrogate becomes a replacement character, and makes the flag false.
pub fn unescape(content: &str) -> (String, bool) {
    let mut text = String::with_capacity(content.len());
    let mut is_whole = true;
    let mut rest = content;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        text.push_str(plain);
        rest = between(rest, plain.len(), rest.len());
        let units = std::iter::from_fn(|| {
            let (digits, later) = rest.strip_prefix("\\u")?.split_at_checked(4)?;
            let unit = u16::from_str_radix(digits, 16).ok()?;
            rest = later;
            Some(unit)
        });
        for character in char::decode_utf16(units) {
            is_whole &= character.is_ok();
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        if rest.len() > escaped.len() {
            let mut characters = escaped.chars();
            text.extend(characters.next().map(|letter| match letter {
                'b' => '\u{8}',
                'f' => '\u{c}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }));
            rest = characters.as_str();
        }
    }
    text.push_str(rest);
    (text, is_whole)
}
