//! Writing our own types as JSON. A value that is JSON text already is copied exactly as it is written.

use std::{borrow::Cow, fmt, io};

use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

use super::{Json, numbers};

/// JSON that outlives the text it was read from.
#[derive(Clone, Debug)]
pub struct OwnedJson(String);

impl OwnedJson {
    /// `text` is known to be JSON.
    pub fn of_text(text: String) -> Self {
        Self(text)
    }

    pub fn get(&self) -> &str {
        &self.0
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

impl fmt::Display for OwnedJson {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// As a `RawValue`, which every serde_json function takes as the JSON that it holds.
impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue = serde_json::from_str(self.0).map_err(|_| S::Error::custom("the text is not JSON"))?;
        raw.serialize(serializer)
    }
}

impl Serialize for OwnedJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json::of(self).serialize(serializer)
    }
}

/// Prints numbers as JavaScript does.
struct JsNumbers;

impl serde_json::ser::Formatter for JsNumbers {
    fn write_f64<W: io::Write + ?Sized>(&mut self, writer: &mut W, number: f64) -> io::Result<()> {
        writer.write_all(numbers::print(number).as_bytes())
    }
}

/// Writes one of our own types, none of which can fail to serialise.
pub fn write(value: &(impl Serialize + ?Sized)) -> OwnedJson {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::with_capacity(1024), JsNumbers);
    let _ = value.serialize(&mut serializer);
    owned(serializer.into_inner())
}

fn owned(bytes: Vec<u8>) -> OwnedJson {
    let mut text = String::from_utf8(bytes).unwrap_or_default();
    text.shrink_to_fit();
    OwnedJson(text)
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
    write_object(&members.iter().map(|(name, value)| (Cow::from(*name), Json::of(value))).collect::<Vec<_>>())
}

/// The same text without white space between its tokens.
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
