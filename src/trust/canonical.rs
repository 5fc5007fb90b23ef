//! Canonical JSON (RFC 8785), which is the text that a signature is made over.

use std::collections::BTreeMap;

use crate::json::{self, Json, Kind, numbers};

type TokenStream<'t, 'a> = &'t mut dyn Iterator<Item = Json<'a>>;

/// A document's canonical text, without its proof.
///
/// Returns `None` if the document holds an unpaired surrogate, or a number beyond a double's range.
pub fn payload(document: Json) -> Option<String> {
    let mut tokens = document.tokens();
    let mut text = String::with_capacity(document.text().len());
    write(tokens.next()?, &mut tokens, &["proof", "signature"], &mut text)?;
    Some(text)
}

/// Writes the value that starts with the token `first`. The source is read only once, however deep it is.
fn write(first: Json, tokens: TokenStream, left_out: &[&str], text: &mut String) -> Option<()> {
    match first.kind() {
        Kind::Object => write_object(tokens, left_out, text)?,
        Kind::Array => {
            text.push('[');
            while let Some(item) = tokens.next().filter(|token| token.text() != "]") {
                text.extend((!text.ends_with('[')).then_some(','));
                write(item, tokens, &[], text)?;
            }
            text.push(']');
        }
        Kind::String if first.text().contains('\\') => {
            text.push_str(json::write(&*first.as_whole_str()?).text());
        }
        Kind::Number => text.push_str(&numbers::print(first.as_double().filter(|number| number.is_finite())?)),
        Kind::String | Kind::Boolean | Kind::Null => text.push_str(first.text()),
    }
    Some(())
}

/// Members are written as they come, and then sorted. If a name is repeated, the last member counts.
fn write_object(tokens: TokenStream, left_out: &[&str], text: &mut String) -> Option<()> {
    let start = text.len();
    let mut spans = Vec::new();
    let mut positions_by_name = BTreeMap::new();
    while let Some(key) = tokens.next().filter(|token| token.text() != "}") {
        let name = key.as_str()?;
        let member_start = text.len() - start;
        write(key, tokens, &[], text)?;
        text.push(':');
        write(tokens.next()?, tokens, &[], text)?;
        if !left_out.contains(&&*name) {
            *positions_by_name.entry(in_utf16_order(&name)).or_insert(0) = spans.len();
            spans.push(member_start..text.len() - start);
        }
    }
    let unsorted = text.split_off(start);
    text.push('{');
    for (count, position) in positions_by_name.values().enumerate() {
        text.extend((count > 0).then_some(','));
        text.push_str(unsorted.get(spans.get(*position)?.clone())?);
    }
    text.push('}');
    Some(())
}

/// The RFC sorts names by their UTF-16 units. This makes a string that sorts that way, with one character for each
/// unit. The higher units are shifted up, because a surrogate cannot be a character.
fn in_utf16_order(name: &str) -> String {
    let units = name.encode_utf16().map(u32::from);
    units.filter_map(|unit| char::from_u32(if unit < 0xD800 { unit } else { unit + 0x800 })).collect()
}
