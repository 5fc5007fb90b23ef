//! Writing our own types as JSON. A value that is JSON text already is copied exactly as it is written.

use std::{borrow::Cow, io};

use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{
    numbers,
    value::{Json, OwnedJson},
};

/// The name by which serde_json's serialisers know a `RawValue`. A test in `one_pass.rs` fails if that changes.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Serialises as a `RawValue` does, so every serde_json function takes it as the JSON that it holds. Making a real
/// `RawValue` would parse the text again, and would add serde_json's parser to the core.
impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut raw = serializer.serialize_struct(RAW_VALUE, 1)?;
        raw.serialize_field(RAW_VALUE, self.0)?;
        raw.end()
    }
}

impl Serialize for OwnedJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_json().serialize(serializer)
    }
}

/// For `serialize_with`: serialises JSON as a string that holds its text, which is how it crosses to JavaScript.
pub fn as_text<S: Serializer>(json: &Option<OwnedJson>, serializer: S) -> Result<S::Ok, S::Error> {
    json.as_ref().map(OwnedJson::text).serialize(serializer)
}

/// Prints numbers as JavaScript does.
struct JsNumbers;

impl serde_json::ser::Formatter for JsNumbers {
    fn write_f64<W: io::Write + ?Sized>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        writer.write_all(numbers::print(number).as_bytes())
    }
}

/// A vector would double just after a large value, for the few brackets that follow it. This one leaves room for them.
struct Buffer(Vec<u8>);

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Most pieces are one quote, colon or comma. V8 leaves wasm for each `memory.copy`, however short it is.
        if let [byte] = bytes {
            self.0.push(*byte);
            return Ok(1);
        }
        if bytes.len() > self.0.capacity() {
            self.0.reserve_exact(bytes.len() + bytes.len() / 8);
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.write(bytes).map(drop)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes one of our own types, none of which can fail to serialise.
pub fn write(value: &(impl Serialize + ?Sized)) -> OwnedJson {
    let mut serializer = serde_json::Serializer::with_formatter(Buffer(Vec::with_capacity(1024)), JsNumbers);
    let _ = value.serialize(&mut serializer);
    owned(serializer.into_inner().0)
}

fn owned(bytes: Vec<u8>) -> OwnedJson {
    let mut text = String::from_utf8(bytes).unwrap_or_default();
    text.shrink_to_fit();
    OwnedJson::from_text(text)
}

/// Writes an object whose members keep the given order.
pub fn write_object(members: &[(Cow<str>, Json)]) -> OwnedJson {
    struct Ordered<'a>(&'a [(Cow<'a, str>, Json<'a>)]);
    impl Serialize for Ordered<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
        }
    }
    write(&Ordered(members))
}

pub fn write_owned_object(members: &[(&str, OwnedJson)]) -> OwnedJson {
    write_object(&members.iter().map(|(name, value)| (Cow::from(*name), value.as_json())).collect::<Vec<_>>())
}

/// Returns the value's text without the white space between its tokens.
pub fn compact(json: Json) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut text = String::from(json.0);
    text.retain(|character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_quoted || !character.is_ascii_whitespace()
    });
    text
}
