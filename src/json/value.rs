//! A JSON value, borrowed or owned, and the ways to read its parts.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use super::{numbers, pointer::unescape_segment, strings, tokenizer::Tokenizer};

/// An object's members by name, each as its key and value.
/// It also serves as a set of names, because each further type of map adds a kilobyte to the wasm.
pub type Names<'a> = BTreeMap<Cow<'a, str>, (Json<'a>, Json<'a>)>;

/// A slice of text that holds one well-formed JSON value.
#[derive(Clone, Copy, Debug)]
pub struct Json<'a>(pub(super) &'a str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    /// The kind of the value that starts with this byte.
    #[inline(always)]
    pub fn of(first: u8) -> Self {
        match first {
            b'{' => Self::Object,
            b'[' => Self::Array,
            b'"' => Self::String,
            b't' | b'f' => Self::Boolean,
            b'n' => Self::Null,
            _ => Self::Number,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }
}

impl<'a> Json<'a> {
    pub const NULL: Self = Self("null");

    /// The value that a scan has found between these two positions.
    pub fn between(text: &'a str, start: usize, end: usize) -> Self {
        Self(strings::between(text, start, end))
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn to_owned_json(self) -> OwnedJson {
        OwnedJson::from_text(self.0.into())
    }

    pub fn kind(self) -> Kind {
        if let [first, ..] = self.0.as_bytes() { Kind::of(*first) } else { Kind::Null }
    }

    /// Whether this has the JSON Schema type of that name.
    pub fn has_type(self, name: &str) -> bool {
        match name {
            "integer" => self.as_number().is_some_and(|number| number.fract() == 0.0),
            _ => self.kind().name() == name,
        }
    }

    /// A string's content. An unpaired surrogate reads as one replacement character.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let bytes @ [b'"', .., b'"'] = self.0.as_bytes() else { return None };
        let content = strings::between(self.0, 1, bytes.len() - 1);
        let is_plain = strings::end_of_plain(bytes, 1) == bytes.len() - 1;
        Some(if is_plain { content.into() } else { strings::unescape(content).0.into() })
    }

    /// A string's content, or `None` if it has an unpaired surrogate.
    pub fn as_whole_str(self) -> Option<String> {
        let (text, is_whole) = strings::unescape(self.0.strip_prefix('"')?.strip_suffix('"')?);
        is_whole.then_some(text)
    }

    /// A number's value, clamped to the finite range.
    pub fn as_number(self) -> Option<f64> {
        self.as_double().map(|number| number.clamp(f64::MIN, f64::MAX))
    }

    /// A number's value as `JSON.parse` reads it, which may be infinite.
    pub fn as_double(self) -> Option<f64> {
        matches!(self.0.as_bytes(), [b'-' | b'0'..=b'9', ..]).then(|| numbers::read(self.0))
    }

    /// Whether both start at the same position of the same text.
    pub fn is_at(self, other: Json) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_str(self, expected: &str) -> bool {
        self.as_str().is_some_and(|text| text == expected)
    }

    /// Every bracket, key and scalar, in document order. A bracket is a `Json` of that one character, of which only
    /// the text and the kind are of use.
    pub fn tokens(self) -> impl Iterator<Item = Json<'a>> {
        Tokenizer::new(self.0).map(Json)
    }

    /// Where one of this value's `tokens` starts in its text.
    pub fn offset_of(self, token: Json) -> usize {
        token.0.as_ptr().addr().wrapping_sub(self.0.as_ptr().addr())
    }

    /// Whether one of this value's `tokens` is a key.
    pub fn is_key_token(self, token: Json) -> bool {
        let after = self.0.get(self.offset_of(token).saturating_add(token.0.len())..);
        after.is_some_and(|after| after.trim_ascii_start().starts_with(':'))
    }

    /// An array's items. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let mut tokens = Tokenizer::new(self.0.strip_prefix('[').unwrap_or_default());
        std::iter::from_fn(move || tokens.next_value().map(Json))
    }

    /// An object's keys and values as written, repeats included. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (Json<'a>, Json<'a>)> {
        let mut tokens = Tokenizer::new(self.0.strip_prefix('{').unwrap_or_default());
        std::iter::from_fn(move || Some((Json(tokens.next_value()?), Json(tokens.next_value()?))))
    }

    /// An object's members as `JSON.parse` sees them: if a name is repeated, the last one counts.
    pub fn names(self) -> Names<'a> {
        let mut names = Names::new();
        for (key, value) in self.members() {
            names.insert(key.as_str().unwrap_or_default(), (key, value));
        }
        names
    }

    /// The members that `names` holds, in document order, each as its name, key and value.
    pub fn members_in<'n>(self, names: &'n Names<'a>) -> impl Iterator<Item = (&'n str, Json<'a>, Json<'a>)> {
        self.members().filter_map(|(key, value)| {
            let (name, (counted, _)) = names.get_key_value(&key.as_str()?)?;
            counted.is_at(key).then_some((&**name, key, value))
        })
    }

    pub fn get(self, name: &str) -> Option<Json<'a>> {
        let [value] = self.pick([name]);
        value
    }

    /// Like `get`, but it stops at the first match, so it is only for an object with no repeated names.
    pub fn first(self, name: &str) -> Option<Json<'a>> {
        self.members().find(|(key, _)| key.is_str(name)).map(|(_, value)| value)
    }

    /// The value at a JSON Pointer.
    pub fn at(self, pointer: &str) -> Option<Json<'a>> {
        pointer.split('/').skip(1).try_fold(self, |parent, segment| match parent.kind() {
            Kind::Array => parent.items().nth(segment.parse().ok()?),
            _ => parent.get(&unescape_segment(segment)),
        })
    }

    /// Counts a string's characters, an array's items or an object's members.
    pub fn length(self) -> usize {
        self.as_str().map_or_else(|| self.items().count() + self.names().len(), |text| text.chars().count())
    }

    /// Finds several members in one pass.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Option<Json<'a>>; N] {
        let mut values = [None; N];
        self.pick_into(&names, &mut values);
        values
    }

    fn pick_into(self, names: &[&str], values: &mut [Option<Json<'a>>]) {
        for (key, value) in self.members() {
            let key = key.as_str().unwrap_or_default();
            if let Some((_, slot)) = names.iter().zip(&mut *values).find(|(name, _)| **name == key) {
                *slot = Some(value);
            }
        }
    }

    /// An object's opening brace, which is where a diagnostic about a missing member points.
    pub fn opening(self) -> &'a str {
        self.0.get(..1).unwrap_or(self.0)
    }
}

/// JSON that outlives the text that it was read from.
#[derive(Clone, Debug)]
pub struct OwnedJson(String);

impl OwnedJson {
    /// `text` must be JSON.
    pub fn from_text(text: String) -> Self {
        Self(text)
    }

    pub fn as_json(&self) -> Json<'_> {
        Json(&self.0)
    }

    pub fn text(&self) -> &str {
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
