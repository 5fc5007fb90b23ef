//! Writes the body of a request.

use std::{borrow::Cow, collections::BTreeMap};

use base64ct::{Base64Unpadded, Encoding};

use super::{
    multipart::{self, Part},
    pairs::Pairs,
    styles::{members_of, query_escape, text_of},
};
use crate::{
    diagnostics::wording::quote,
    json::{self, Json, Kind, Names},
    openapi::{
        limits,
        media::{BYTES, Format, JSON},
        plan::{Body, Field, Serialization, Style},
    },
};

const EXPLODED: Serialization = Serialization { style: Style::Form, explode: true, allow_reserved: false };

/// A field that has a value.
struct Entry<'e> {
    /// The input that it came from.
    input: &'e str,
    name: Cow<'e, str>,
    field: Option<&'e Field>,
    value: Json<'e>,
}

/// Returns the content type and the bytes, or `None` if the body is optional and no input is for it.
pub fn write<'e>(body: &'e Body, inputs: &Names<'e>) -> Result<Option<(String, Vec<u8>)>, String> {
    let value_of = |input: &str| inputs.get(input).map(|(_, value)| *value);
    let missing = |input: &str| Err(format!("The input {} is required, as the request has a body.", quote(input)));
    let mut entries = Vec::new();
    if let Some(input) = &body.input {
        let Some(value) = value_of(input) else { return if body.is_required { missing(input) } else { Ok(None) } };
        let bytes = match (body.format, value.kind()) {
            (Format::Json, _) => Some(value.text().into()),
            (Format::Bytes, _) => Some(decode_file(input, value)?),
            (Format::Text, _) | (Format::Form, Kind::String) => Some(text_of(value).as_bytes().into()),
            (_, Kind::Object | Kind::Null) => None,
            _ => return Err(format!("The input {} must be an object, as it is sent as a form.", quote(input))),
        };
        if let Some(bytes) = bytes {
            return Ok(Some((body.content_type.clone(), bytes)));
        }
        let fields: BTreeMap<_, _> = body.fields.iter().rev().map(|field| (&*field.name, field)).collect();
        entries.extend(members_of(value).map(|(name, value)| Entry {
            input,
            field: fields.get(&*name).copied(),
            name,
            value,
        }));
    } else {
        entries.extend(body.fields.iter().filter_map(|field| {
            Some(Entry {
                input: &field.input,
                name: (&field.name).into(),
                field: Some(field),
                value: value_of(&field.input)?,
            })
        }));
        if entries.is_empty() && !body.is_required {
            return Ok(None);
        } else if let Some(field) =
            body.fields.iter().find(|field| field.is_required && value_of(&field.input).is_none())
        {
            return missing(&field.input);
        }
    }

    let mut pairs = Pairs::new(body.fields.iter().map(|field| &*field.name));
    Ok(Some(match body.format {
        Format::Form => (body.content_type.clone(), write_form(&entries, &mut pairs)?),
        Format::Multipart => {
            let (boundary, bytes) = multipart::write(&parts_of(&entries, &mut pairs)?);
            (format!("{}; boundary={boundary}", body.content_type), bytes)
        }
        _ => {
            let members: Vec<_> = entries.into_iter().map(|entry| (entry.name, entry.value)).collect();
            (body.content_type.clone(), json::write_object(&members).into_text().into())
        }
    }))
}

fn write_form(entries: &[Entry], pairs: &mut Pairs) -> Result<Vec<u8>, String> {
    for Entry { input, name, field, value } in entries {
        let is_json =
            field.and_then(|field| field.content_type.as_deref()).is_some_and(|it| Format::of(it) == Format::Json);
        let default = if is_json || value.kind() == Kind::Object {
            Serialization { style: Style::Json, ..EXPLODED }
        } else {
            EXPLODED
        };
        let serialization = field.and_then(|field| field.serialization).unwrap_or(default);
        pairs.add(input, name, *value, serialization, query_escape(serialization))?;
    }
    Ok(pairs.encoded().collect::<Vec<_>>().join("&").into())
}

fn parts_of(entries: &[Entry], pairs: &mut Pairs) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    for Entry { input, name, field, value } in entries.iter().filter(|entry| entry.value.kind() != Kind::Null) {
        let is_file = field.is_some_and(|field| field.is_file);
        let declared_type = field.and_then(|field| field.content_type.clone());
        let items =
            if value.kind() == Kind::Array { value.items().take(limits::PARTS + 1).collect() } else { vec![*value] };
        let too_many =
            || Err(format!("The input {} has too many items, or too long a key, for a multipart body.", quote(input)));
        if parts.len() + items.len() > limits::PARTS || name.len() > limits::NAME_BYTES {
            return too_many();
        }
        if let Some(serialization) = field.and_then(|field| field.serialization).filter(|_| !is_file) {
            pairs.add(input, name, *value, serialization, str::to_owned)?;
            if parts.len() + pairs.list.len() > limits::PARTS {
                return too_many();
            }
            parts.extend(pairs.list.drain(..).map(|(name, text)| Part {
                name,
                is_file,
                content_type: None,
                content: text.into(),
            }));
            continue;
        }
        for item in items {
            let (default_type, content) = match item.kind() {
                _ if is_file => (Some(BYTES), decode_file(input, item)?),
                Kind::Array | Kind::Object => (Some(JSON), text_of(item).as_bytes().into()),
                _ => (None, text_of(item).as_bytes().into()),
            };
            let content_type = declared_type.clone().or(default_type.map(String::from));
            parts.push(Part { name: name.to_string(), is_file, content_type, content });
        }
    }
    Ok(parts)
}

/// It takes either alphabet, with or without padding and line breaks.
fn decode_file(input: &str, value: Json) -> Result<Vec<u8>, String> {
    let decode = || {
        let text = value.as_str()?;
        let digits = text.trim_end_matches(['=', '\r', '\n']).bytes().filter(|byte| !matches!(byte, b'\r' | b'\n'));
        let mut bytes: Vec<_> = digits
            .map(|digit| match digit {
                b'-' => b'+',
                b'_' => b'/',
                other => other,
            })
            .collect();
        let length = Base64Unpadded::decode_in_place(&mut bytes).ok()?.len();
        bytes.truncate(length);
        Some(bytes)
    };
    decode().ok_or_else(|| format!("The input {} is a file, so it must be base64 text.", quote(input)))
}
