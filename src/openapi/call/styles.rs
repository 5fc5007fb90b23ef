//! Writes a value in one of OpenAPI's styles, most of which come from RFC 6570.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::{
    address::encode_component,
    json::{self, Json, Kind},
    openapi::plan::{Serialization, Style},
};

/// Makes a text safe for the place where it goes.
pub type Escape = fn(&str) -> String;

/// A name, not yet escaped, and its escaped value.
pub type Pair = (String, String);

/// `allowReserved` does not extend to these, which would end the value or change its meaning.
const NEVER_PLAIN: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'&')
    .add(b'+')
    .add(b';')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// What RFC 6265 does not allow in a cookie's value.
const NOT_IN_COOKIE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');

pub fn cookie_escape(serialization: Serialization) -> Escape {
    match serialization.style {
        Style::Cookie => |text| utf8_percent_encode(text, NOT_IN_COOKIE).collect(),
        _ => encode_component,
    }
}

/// For a value in a query or a form.
pub fn query_escape(serialization: Serialization) -> Escape {
    if serialization.allow_reserved { escape_unreserved } else { encode_component }
}

/// An escape that the text has already stays as it is, and any other `%` is escaped.
fn escape_unreserved(text: &str) -> String {
    let mut escaped = String::new();
    for (index, piece) in text.split('%').enumerate() {
        let is_escape = piece.as_bytes().get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
        escaped.push_str(if index == 0 {
            ""
        } else if is_escape {
            "%"
        } else {
            "%25"
        });
        escaped.extend(utf8_percent_encode(piece, NEVER_PLAIN));
    }
    escaped
}

/// A string's content, or else the value's JSON. The styles do not say how to write a nested array or object.
pub fn text_of(value: Json<'_>) -> Cow<'_, str> {
    match value.kind() {
        Kind::Null => "".into(),
        Kind::Array | Kind::Object => json::compact(value).into(),
        _ => value.as_str().unwrap_or(value.text().into()),
    }
}

pub fn members_of(object: Json<'_>) -> impl Iterator<Item = (Cow<'_, str>, Json<'_>)> {
    object.members().map(|(key, value)| (key.as_str().unwrap_or_default(), value))
}

/// Writes a value for a path or a header.
pub fn expand(name: &str, value: Json, serialization: Serialization, escape: Escape) -> String {
    let Serialization { style, explode, .. } = serialization;
    match style {
        Style::Json => escape(&json::compact(value)),
        Style::Label => format!(".{}", join(value, if explode { "." } else { "," }, explode, escape)),
        Style::Matrix => {
            let write =
                |(name, text): Pair| format!(";{}{}{text}", escape(&name), if text.is_empty() { "" } else { "=" });
            pairs(name, value, serialization, escape).into_iter().map(write).collect()
        }
        _ => join(value, &delimiter(style, escape), explode, escape),
    }
}

/// Writes a value for a query, a form or cookies. An empty array or object gives nothing.
pub fn pairs(name: &str, value: Json, serialization: Serialization, escape: Escape) -> Vec<Pair> {
    let Serialization { style, explode, .. } = serialization;
    let pair = |name: &str, value| (name.to_owned(), escape(&text_of(value)));
    let mut pairs = Vec::new();
    match (style, value.kind()) {
        (Style::Json, _) => pairs.push((name.into(), escape(&json::compact(value)))),
        (Style::DeepObject, _) => add_deep_pairs(name, value, escape, &mut pairs),
        (_, Kind::Array) if explode => pairs.extend(value.items().map(|item| pair(name, item))),
        (_, Kind::Object) if explode => {
            for (key, member) in defined_members(value) {
                // The specification leaves an array here undefined. Servers read it from a repeated key.
                match member.kind() {
                    Kind::Array => pairs.extend(member.items().map(|item| pair(&key, item))),
                    _ => pairs.push(pair(&key, member)),
                }
            }
        }
        (_, Kind::Array | Kind::Object) if value.tokens().nth(2).is_none() => {}
        _ => pairs.push((name.into(), join(value, &delimiter(style, escape), false, escape))),
    }
    pairs
}

/// The specification defines only one level. Deeper ones are written as Rails, PHP and Stripe read them.
fn add_deep_pairs(name: &str, value: Json, escape: Escape, pairs: &mut Vec<Pair>) {
    match value.kind() {
        Kind::Object => {
            members_of(value).for_each(|(key, it)| add_deep_pairs(&format!("{name}[{key}]"), it, escape, pairs))
        }
        Kind::Array => {
            value.items().enumerate().for_each(|(at, it)| add_deep_pairs(&format!("{name}[{at}]"), it, escape, pairs))
        }
        _ => pairs.push((name.into(), escape(&text_of(value)))),
    }
}

/// Roughly how many bytes of names `pairs` would write. Each pair repeats a name, so a small value can make many.
pub fn name_bytes(name: usize, value: Json, is_deep: bool) -> usize {
    let members = value.members().map(|(key, member)| {
        let key = key.text().len();
        if is_deep { name_bytes(name + key + 2, member, true) } else { key.saturating_mul(member.items().count()) }
    });
    let items = value.items().map(|item| if is_deep { name_bytes(name + 3, item, true) } else { name });
    members.chain(items).fold(name, usize::saturating_add)
}

/// RFC 6570 leaves out a member that is null.
fn defined_members(object: Json<'_>) -> impl Iterator<Item = (Cow<'_, str>, Json<'_>)> {
    members_of(object).filter(|(_, value)| value.kind() != Kind::Null)
}

fn join(value: Json, separator: &str, explode: bool, escape: Escape) -> String {
    let between = if explode { "=" } else { separator };
    let pieces: Vec<_> = match value.kind() {
        Kind::Array => value.items().map(|item| escape(&text_of(item))).collect(),
        Kind::Object => {
            defined_members(value).map(|(key, it)| [escape(&key), escape(&text_of(it))].join(between)).collect()
        }
        _ => vec![escape(&text_of(value))],
    };
    pieces.join(separator)
}

fn delimiter(style: Style, escape: Escape) -> String {
    match style {
        Style::SpaceDelimited => escape(" "),
        Style::PipeDelimited => escape("|"),
        Style::TabDelimited => escape("\t"),
        _ => ",".into(),
    }
}
