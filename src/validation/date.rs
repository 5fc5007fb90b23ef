//! ISO 8601 dates: calendar, ordinal and week forms, extended or basic, with an optional time.

use std::ops::Deref;

/// The number of the day 1970-01-01, in the count that `epoch_ms` uses.
const DAYS_TO_1970: f64 = 865_566.0;

pub fn is_iso_date(text: &str) -> bool {
    // The usual form is recognised first, so that it needs no search among the others.
    if let Some((DateNumbers { numbers: [_, 1..=12, 1..=28, 0..=23, 0..=59, 0..=59], .. }, _)) = utc_fields(text) {
        return true;
    }
    match text.split_once('T') {
        Some((day, time)) => is_day(day) && is_time(time),
        None => is_day(text) || is_year_or_month(text),
    }
}

/// Whether the text has the layout of a proof's times. The day need not exist.
pub fn is_utc_time(text: &str) -> bool {
    utc_fields(text).is_some()
}

/// Reads a proof's time as milliseconds since 1970. Returns `None` if the day does not exist.
pub fn epoch_ms(text: &str) -> Option<f64> {
    let (fields, ms) = utc_fields(text).filter(|_| is_iso_date(text))?;
    let [year, month, day, hour, minute, second] = fields.numbers;
    // Years are counted from March, which puts the leap day last, and from -400, which keeps them positive.
    let (year, month) = if month > 2 { (year + 400, month - 3) } else { (year + 399, month + 9) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let seconds = (f64::from(days) - DAYS_TO_1970) * 86_400.0 + f64::from(hour * 3600 + minute * 60 + second);
    Some(seconds * 1000.0 + f64::from(ms))
}

/// Returns the six numbers from the year to the second, and the milliseconds.
fn utc_fields(text: &str) -> Option<(DateNumbers, u32)> {
    const LAYOUT: &str = "yyyy-mm-ddThh:mm:ss";
    let (time, rest) = text.split_at_checked(LAYOUT.len())?;
    let ms = match rest.as_bytes() {
        [b'Z'] => 0,
        [b'.', digits @ .., b'Z'] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
            digits.iter().zip([100, 10, 1]).map(|(digit, worth)| u32::from(digit - b'0') * worth).sum()
        }
        _ => return None,
    };
    Some((fields(time, LAYOUT)?, ms))
}

#[derive(Default)]
struct DateNumbers {
    numbers: [u32; 6],
    count: usize,
}

impl Deref for DateNumbers {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        self.numbers.get(..self.count).unwrap_or_default()
    }
}

/// The numbers in `text`, if it matches a layout in which each run of one lower-case letter is a field.
fn fields(text: &str, layout: &str) -> Option<DateNumbers> {
    let (mut text, mut layout) = (text.as_bytes(), layout.as_bytes());
    let mut fields = DateNumbers::default();
    let mut previous = 0;
    while let ([byte, later @ ..], [slot, slots @ ..]) = (text, layout) {
        if let (b'a'..=b'z', b'0'..=b'9') = (slot, byte) {
            fields.count += usize::from(*slot != previous);
            let number = fields.numbers.get_mut(fields.count - 1)?;
            *number = *number * 10 + u32::from(byte - b'0');
        } else if byte != slot || slot.is_ascii_lowercase() {
            return None;
        }
        (text, layout, previous) = (later, slots, *slot);
    }
    (text.is_empty() && layout.is_empty()).then_some(fields)
}

fn first_match(text: &str, layouts: &[&str]) -> DateNumbers {
    layouts.iter().find_map(|layout| fields(text, layout)).unwrap_or_default()
}

fn is_year_or_month(text: &str) -> bool {
    matches!(*first_match(text, &["yyyy", "yyyy-mm"]), [_] | [_, 1..=12])
}

fn is_day(text: &str) -> bool {
    if let [year, week, day] = *first_match(text, &["yyyy-Www-d", "yyyyWwwd"]) {
        return (1..=weeks_in(year)).contains(&week) && (1..=7).contains(&day);
    }
    match *first_match(text, &["yyyy-mm-dd", "yyyymmdd", "yyyy-ddd", "yyyyddd"]) {
        [_, 1 | 3 | 5 | 7 | 8 | 10 | 12, 1..=31] | [_, 4 | 6 | 9 | 11, 1..=30] | [_, 2, 1..=28] | [_, 1..=365] => true,
        [year, 2, 29] | [year, 366] => is_leap(year),
        _ => false,
    }
}

fn is_leap(year: u32) -> bool {
    year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
}

/// A year has 53 weeks if it ends on a Thursday, or a leap year on a Friday.
fn weeks_in(year: u32) -> u32 {
    let last_weekday = (year + year / 4 - year / 100 + year / 400) % 7;
    if last_weekday == 4 || (last_weekday == 5 && is_leap(year)) { 53 } else { 52 }
}

fn is_time(text: &str) -> bool {
    let (clock, offset) = match text.strip_suffix('Z') {
        Some(clock) => (clock, "00"),
        None => text.split_once(['+', '-']).unwrap_or((text, "00")),
    };
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let is_clock = match *first_match(clock, &["hh:mm:ss", "hhmmss", "hh:mm", "hhmm", "hh"]) {
        [0..=23] | [0..=23, 0..=59] | [0..=23, 0..=59, 0..=60] => true,
        [24] | [24, 0] | [24, 0, 0] => fraction.bytes().all(|digit| digit == b'0'),
        _ => false,
    };
    is_clock
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
        && matches!(*first_match(offset, &["hh:mm", "hhmm", "hh"]), [0..=23] | [0..=23, 0..=59])
}
