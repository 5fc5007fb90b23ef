//! Finds the integers that JavaScript cannot hold. `JSON.parse` would change them without a word.

use std::fmt::Write;

use super::{
    numbers,
    pointer::Path,
    value::{Json, Kind},
};

/// A double holds every integer below this.
const FIRST_UNSAFE_INTEGER: f64 = (1_u64 << 53) as f64;

pub struct RoundedInteger<'a> {
    /// A JSON Pointer from the value that was searched.
    pub pointer: String,
    pub number: Json<'a>,
}

/// Where a search stands in one array or object.
enum Place<'a> {
    Item(usize),
    BeforeKey,
    Member(Json<'a>),
}

/// Yields them in document order. It reads the text once, however deep the value is.
pub fn rounded_integers(json: Json<'_>) -> impl Iterator<Item = RoundedInteger<'_>> {
    let mut places = Vec::new();
    json.tokens().filter_map(move |token| {
        let mut found = None;
        match (token.text().as_bytes(), places.last_mut()) {
            (b"[" | b"{", _) => {
                places.push(if token.kind() == Kind::Array { Place::Item(0) } else { Place::BeforeKey });
                return None;
            }
            (b"]" | b"}", _) => drop(places.pop()),
            (_, Some(place @ Place::BeforeKey)) => {
                *place = Place::Member(token);
                return None;
            }
            _ => found = is_rounded(token).then(|| RoundedInteger { pointer: pointer_to(&places), number: token }),
        }
        // A value has ended here, so its container moves on.
        match places.last_mut() {
            Some(Place::Item(index)) => *index += 1,
            Some(place) => *place = Place::BeforeKey,
            None => {}
        }
        found
    })
}

fn pointer_to(places: &[Place]) -> String {
    let mut pointer = String::new();
    for place in places {
        let _ = match place {
            Place::Item(index) => write!(pointer, "{}", Path::Root.item(*index)),
            Place::Member(key) => write!(pointer, "{}", Path::Root.member(&key.as_str().unwrap_or_default())),
            Place::BeforeKey => Ok(()),
        };
    }
    pointer
}

/// An integer survives if parsing and printing it give the same decimal value, as they do for `1e21`.
fn is_rounded(token: Json) -> bool {
    let text = token.text();
    // No integer of fewer than 16 digits is rounded, so nearly all numbers are spared the conversion.
    if token.kind() != Kind::Number || (text.len() < 16 && !text.bytes().any(|byte| byte | 0x20 == b'e')) {
        return false;
    }
    let value = numbers::read(text);
    if value.abs() < FIRST_UNSAFE_INTEGER {
        return false;
    }
    let (written, printed) = (Decimal::read(text), Decimal::read(&numbers::print(value)));
    value.is_infinite() || (written.is_integer && written.digits != printed.digits)
}

struct Decimal {
    /// Without leading and trailing zeros.
    digits: Vec<u8>,
    is_integer: bool,
}

impl Decimal {
    fn read(text: &str) -> Self {
        let mut digits = Vec::new();
        // How many digits there are up to the last that is not zero, and how many of those follow the point.
        let (mut significant, mut decimals) = (0, 0.0);
        let mut place = None;
        let mut exponent = 0.0;
        for (position, byte) in text.bytes().enumerate() {
            match byte {
                b'.' => place = Some(0.0),
                b'e' | b'E' => {
                    exponent = numbers::read(text.get(position + 1..).unwrap_or_default());
                    break;
                }
                b'0'..=b'9' => {
                    place = place.map(|place| place + 1.0);
                    digits.extend((byte != b'0' || !digits.is_empty()).then_some(byte));
                    if byte != b'0' {
                        (significant, decimals) = (digits.len(), place.unwrap_or_default());
                    }
                }
                _ => {}
            }
        }
        digits.truncate(significant);
        Self { digits, is_integer: decimals <= exponent.max(0.0) }
    }
}
