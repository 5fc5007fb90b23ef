//! JSON that is read in place, with an index that lets a reader jump over a large value.
//!
//! Without the index, each level of a document would scan all that lies below it again.

use std::{borrow::Cow, cell::Cell, collections::BTreeMap};

use super::numbers::json_number;
use crate::{
    json::{Json, Kind, Scanner, Stop},
    openapi::limits,
};

/// A smaller array or object is scanned about as quickly as it is looked up.
const INDEXED_BYTES: usize = 128;
/// What keeping a member costs, beyond reading it.
const STEPS_PER_MEMBER: usize = 16;

pub struct IndexedJson {
    text: String,
    /// The start and the end of each large array and object, in document order.
    spans: Vec<(usize, usize)>,
    steps_left: Cell<usize>,
}

impl IndexedJson {
    /// Gives the text back if it is not JSON.
    pub fn new(mut text: String) -> Result<Self, (String, Stop)> {
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        let mut spans = Vec::new();
        let mut scanner = Scanner::new(&text, limits::NESTING);
        if let Err(stop) = index_value(&mut scanner, &mut spans).and_then(|()| scanner.finish()) {
            return Err((text, stop));
        }
        let steps =
            text.len().saturating_mul(limits::READING_STEPS_PER_BYTE).saturating_add(limits::FREE_READING_STEPS);
        Ok(Self { text, spans, steps_left: steps.into() })
    }

    pub fn root(&self) -> Node<'_> {
        let text = self.text.trim_ascii();
        Node { owner: self, json: Json::between(text, 0, text.len()) }
    }

    pub fn has_steps_left(&self) -> bool {
        self.steps_left.get() > 0
    }
}

fn index_value(scanner: &mut Scanner, spans: &mut Vec<(usize, usize)>) -> Result<(), Stop> {
    let closing = match scanner.peek() {
        b'{' => b'}',
        b'[' => b']',
        _ => return scanner.pass_value(),
    };
    let start = scanner.enter()?;
    let place = spans.len();
    spans.push((start, start));
    while scanner.has_more(start, closing)? {
        if closing == b'}' {
            scanner.key()?;
        }
        index_value(scanner, spans)?;
    }
    match spans.get_mut(place) {
        Some(span) if scanner.position - start >= INDEXED_BYTES => span.1 = scanner.position,
        _ => spans.truncate(place),
    }
    Ok(())
}

/// A value in the document. Real documents have mistakes, so one of the wrong type reads as if it were absent.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    owner: &'a IndexedJson,
    pub json: Json<'a>,
}

impl<'a> Node<'a> {
    /// Tells this node from every other of its document.
    pub fn position(self) -> usize {
        self.json.text().as_ptr().addr().wrapping_sub(self.owner.text.as_ptr().addr())
    }

    pub fn kind(self) -> Kind {
        self.json.kind()
    }

    pub fn is_present(self) -> bool {
        self.kind() != Kind::Null
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_present() { self } else { other }
    }

    /// Counts work against the document's limit, and returns whether any is left.
    pub fn spend(self, steps: usize) -> bool {
        self.owner.steps_left.set(self.owner.steps_left.get().saturating_sub(steps));
        self.owner.has_steps_left()
    }

    /// A string's content. A number counts too, because YAML makes one of an unquoted `1.0` or `200`.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::String if self.spend(self.json.text().len()) => self.json.as_str(),
            Kind::Number => Some(self.json.text().into()),
            _ => None,
        }
    }

    /// A number as JSON text. It may have been written in quotes.
    pub fn number(self) -> Option<Cow<'a, str>> {
        let text = self.text()?;
        if self.kind() == Kind::Number { Some(text) } else { json_number(&text).map(Cow::from) }
    }

    /// Some generators write a boolean in quotes, and YAML 1.1 had `yes` and `no`.
    pub fn flag(self) -> Option<bool> {
        match self.json.text() {
            "true" | r#""true""# | r#""yes""# | r#""Yes""# => Some(true),
            "false" | r#""false""# | r#""no""# | r#""No""# => Some(false),
            _ => None,
        }
    }

    pub fn is_true(self) -> bool {
        self.flag() == Some(true)
    }

    pub fn items(self) -> Vec<Self> {
        let mut items = Vec::new();
        let _ = self.read_children(Kind::Array, &mut |_, item| items.push(item));
        items
    }

    pub fn texts(self) -> Vec<Cow<'a, str>> {
        self.items().into_iter().filter_map(Self::text).collect()
    }

    pub fn object(self) -> Object<'a> {
        let mut members = Vec::new();
        let _ = self.read_children(Kind::Object, &mut |name, value| members.push((name, value)));
        Object { node: self, members }
    }

    /// An object's members as `JSON.parse` sees them: a repeated name has its first place and its last value.
    pub fn entries(self) -> Vec<(Cow<'a, str>, Self)> {
        let mut entries: Vec<(Cow<str>, Self)> = Vec::new();
        let mut places = BTreeMap::new();
        for (name, value) in self.object().members {
            let index = *places.entry(name.clone()).or_insert(entries.len());
            match entries.get_mut(index) {
                Some(entry) => entry.1 = value,
                None => entries.push((name, value)),
            }
        }
        entries
    }

    fn read_children(self, kind: Kind, found: &mut dyn FnMut(Cow<'a, str>, Self)) -> Result<(), Stop> {
        if self.kind() != kind || !self.owner.has_steps_left() {
            return Ok(());
        }
        let mut scanner = Scanner::new(self.json.text(), limits::NESTING);
        let mut steps = self.json.text().len();
        let opening = scanner.enter()?;
        while scanner.has_more(opening, if kind == Kind::Object { b'}' } else { b']' })? {
            let name = if kind == Kind::Object { scanner.key().map(|key| scanner.content(key))? } else { "".into() };
            let is_container = matches!(scanner.peek(), b'{' | b'[');
            let start = scanner.position;
            match is_container.then(|| self.indexed_length(start)).flatten() {
                Some(length) => {
                    scanner.position += length;
                    steps -= length;
                }
                None => scanner.pass_value()?,
            }
            steps += STEPS_PER_MEMBER;
            found(name, Self { json: scanner.since(start), ..self });
        }
        self.spend(steps);
        Ok(())
    }

    fn indexed_length(self, offset: usize) -> Option<usize> {
        if self.json.text().len() < INDEXED_BYTES {
            return None;
        }
        let spans = &self.owner.spans;
        let position = self.position() + offset;
        let (start, end) = spans.get(spans.binary_search_by_key(&position, |(start, _)| *start).ok()?)?;
        Some(end - start)
    }
}

/// An object whose few members are known by name.
pub struct Object<'a> {
    pub node: Node<'a>,
    /// As they are written, repeats included.
    pub members: Vec<(Cow<'a, str>, Node<'a>)>,
}

impl<'a> Object<'a> {
    /// Returns null for an absent member. If a name is repeated, the last one counts.
    pub fn get(&self, name: &str) -> Node<'a> {
        self.node.spend(self.members.len());
        let found = self.members.iter().rfind(|(known, _)| known == name);
        found.map_or(Node { json: Json::NULL, ..self.node }, |(_, value)| *value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_present()
    }

    /// A string member that is not blank, without the space around it.
    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.get(name).text()?.trim().to_owned()).filter(|text| !text.is_empty())
    }
}
