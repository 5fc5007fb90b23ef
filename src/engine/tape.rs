//! A JSON value, decoded into a few flat lists, which the engine moves through as it would through a tree.
//!
//! It takes at most about five times the size of the text, so the largest value fits the engine's memory. A tree of
//! `serde_json::Value` takes up to fifty times, and the library's `JsonText` sixteen. Strings and numbers are decoded
//! once, as each branch of a schema reads them again. The small steps are inlined, as calls would cost more than they do.

use std::{cmp::Ordering, collections::BTreeMap};

use super::value;
use crate::json::{self, Json, Kind};

/// An object with more members than this is searched by halving.
const MEMBERS_SEARCHED_IN_ORDER: usize = 8;
/// The `length` of a container that has too many children for it to count.
const MANY: u16 = u16::MAX;

#[derive(Default)]
pub struct Tape {
    /// The keys and values, in document order.
    slots: Vec<Slot>,
    /// The content of all keys and strings. The nth lies between the nth bound and the next.
    strings: String,
    string_bounds: Vec<u32>,
    /// The bits of the numbers that do not fit in a slot.
    numbers: Vec<u64>,
    /// The keys of each large object, in the order of `Tape::compare`.
    sorted_keys: BTreeMap<usize, Vec<Key>>,
}

#[derive(Clone, Copy)]
struct Key {
    hash: u32,
    index: u32,
}

/// Eight bytes. A scalar's `u32` is its place among the strings or numbers, and `end` is the index past a container's content.
#[derive(Clone, Copy)]
enum Slot {
    Null,
    Boolean(bool),
    SmallInteger(i32),
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    String(u32),
    /// A key that a later member repeats. As in `JSON.parse`, the last one counts.
    RepeatedKey,
    Array {
        end: u32,
        length: u16,
    },
    Object {
        end: u32,
        length: u16,
    },
}

/// A value on a tape.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub tape: &'a Tape,
    pub index: usize,
    pub content: Content<'a>,
}

/// A number has one form however it was written, so equal scalars have equal content.
#[derive(Clone, Copy, PartialEq)]
pub enum Content<'a> {
    Null,
    Boolean(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    String(&'a str),
    Array,
    Object,
}

/// The indexes of the slots directly inside a container. For an object they are its keys and values in turn.
struct Children<'a> {
    tape: &'a Tape,
    next: usize,
    end: usize,
}

pub struct Items<'a>(Children<'a>);

pub struct Members<'a>(Children<'a>);

impl Tape {
    /// `text` must be JSON.
    pub fn new(text: &str) -> Self {
        let tokens = || Json::between(text, 0, text.len()).tokens();
        let mut tape = Self::with_room_for(tokens());
        let mut open = Vec::new();
        for token in tokens() {
            match token.text().as_bytes() {
                [b']'] => open.pop().into_iter().for_each(|array| tape.close_array(array)),
                [b'}'] => open.pop().into_iter().for_each(|object| tape.close_object(object)),
                [b'[' | b'{'] => {
                    open.push(tape.slots.len());
                    tape.slots.push(Slot::Null);
                }
                _ => {
                    let slot = tape.store_scalar(token);
                    tape.slots.push(slot);
                }
            }
        }
        tape
    }

    /// A vector that grows would need up to three times the memory.
    fn with_room_for<'t>(tokens: impl Iterator<Item = Json<'t>>) -> Self {
        let (mut slots, mut strings, mut string_bytes, mut numbers) = (0, 0, 0, 0);
        for token in tokens {
            match token.text().as_bytes() {
                [b']' | b'}'] => continue,
                [b'"', content @ .., b'"'] => (strings, string_bytes) = (strings + 1, string_bytes + content.len()),
                // A shorter number is a small integer.
                [b'-' | b'0'..=b'9', _, _, ..] => numbers += 1,
                _ => {}
            }
            slots += 1;
        }
        let mut string_bounds = Vec::with_capacity(strings + 1);
        string_bounds.push(0);
        Self {
            slots: Vec::with_capacity(slots),
            strings: String::with_capacity(string_bytes),
            string_bounds,
            numbers: Vec::with_capacity(numbers),
            sorted_keys: BTreeMap::new(),
        }
    }

    fn store_scalar(&mut self, token: Json) -> Slot {
        match token.kind() {
            Kind::Boolean => Slot::Boolean(token.is_true()),
            Kind::Number => token.text().parse().map_or_else(|_| self.store_number(token.text()), Slot::SmallInteger),
            Kind::String => {
                self.strings.push_str(&token.as_str().unwrap_or_default());
                self.string_bounds.push(self.strings.len() as u32);
                Slot::String(self.string_bounds.len() as u32 - 2)
            }
            _ => Slot::Null,
        }
    }

    fn store_number(&mut self, text: &str) -> Slot {
        let (number, position) = (value::number(text), self.numbers.len() as u32);
        let (slot, bits) = match (number.as_i64(), number.as_u64()) {
            (Some(signed), _) => (Slot::Signed(position), signed as u64),
            (_, Some(unsigned)) => (Slot::Unsigned(position), unsigned),
            _ => (Slot::Float(position), number.as_f64().unwrap_or_default().to_bits()),
        };
        self.numbers.push(bits);
        slot
    }

    fn close_array(&mut self, array: usize) {
        let end = self.slots.len();
        let length = Children { tape: self, next: array + 1, end }.count();
        self.set(array, Slot::Array { end: end as u32, length: length.try_into().unwrap_or(MANY) });
    }

    fn close_object(&mut self, object: usize) {
        let end = self.slots.len();
        let children = || Children { tape: self, next: object + 1, end };
        let mut keys = Vec::with_capacity(children().count() / 2);
        let key = |index| Key { hash: hash_of(self.name(index).unwrap_or_default()), index: index as u32 };
        keys.extend(children().step_by(2).map(key));
        keys.sort_unstable_by(|left, right| {
            self.compare(*left, right.hash, || self.name(right.index as usize)).then(right.index.cmp(&left.index))
        });
        keys.dedup_by(|earlier, later| {
            let is_repeated = self.compare(*earlier, later.hash, || self.name(later.index as usize)).is_eq();
            if is_repeated {
                self.set(earlier.index as usize, Slot::RepeatedKey);
            }
            is_repeated
        });
        self.set(object, Slot::Object { end: end as u32, length: keys.len().try_into().unwrap_or(MANY) });
        if keys.len() > MEMBERS_SEARCHED_IN_ORDER {
            self.sorted_keys.insert(object, keys);
        }
    }

    /// Orders a key against a name. The hashes come first, so that the names are seldom read.
    #[inline(always)]
    fn compare<'n>(&self, key: Key, hash: u32, name: impl FnOnce() -> Option<&'n str>) -> Ordering {
        key.hash.cmp(&hash).then_with(|| self.name(key.index as usize).cmp(&name()))
    }

    fn set(&mut self, index: usize, slot: Slot) {
        if let Some(place) = self.slots.get_mut(index) {
            *place = slot;
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    fn node(&self, index: usize) -> Node<'_> {
        let bits = |position: u32| self.numbers.get(position as usize).copied().unwrap_or_default();
        let content = match self.slots.get(index) {
            Some(&Slot::Boolean(value)) => Content::Boolean(value),
            Some(&Slot::SmallInteger(value)) => Content::Signed(value.into()),
            Some(&Slot::Signed(position)) => Content::Signed(bits(position) as i64),
            Some(&Slot::Unsigned(position)) => Content::Unsigned(bits(position)),
            Some(&Slot::Float(position)) => Content::Float(f64::from_bits(bits(position))),
            Some(&Slot::String(position)) => Content::String(self.string(position as usize)),
            Some(Slot::Array { .. }) => Content::Array,
            Some(Slot::Object { .. }) => Content::Object,
            Some(Slot::Null | Slot::RepeatedKey) | None => Content::Null,
        };
        Node { tape: self, index, content }
    }

    #[inline(always)]
    fn string(&self, position: usize) -> &str {
        let Some(&[start, end]) = self.string_bounds.get(position..position + 2) else { return "" };
        self.strings.get(start as usize..end as usize).unwrap_or_default()
    }

    /// Returns `None` for a key that is repeated.
    #[inline(always)]
    fn name(&self, key: usize) -> Option<&str> {
        if let Some(&Slot::String(position)) = self.slots.get(key) {
            Some(self.string(position as usize))
        } else {
            None
        }
    }

    /// The index of the slot past this one and its content.
    #[inline(always)]
    fn end_of(&self, index: usize) -> usize {
        match self.slots.get(index) {
            Some(&(Slot::Array { end, .. } | Slot::Object { end, .. })) => end as usize,
            _ => index + 1,
        }
    }
}

/// It need only be quick, as names with the same hash are still sorted.
fn hash_of(name: &str) -> u32 {
    name.bytes().fold(0, |hash, byte| hash.wrapping_mul(131).wrapping_add(byte.into()))
}

impl<'a> Node<'a> {
    pub fn is_container(&self) -> bool {
        matches!(self.content, Content::Array | Content::Object)
    }

    /// How many slots this node and its content take.
    pub fn size(&self) -> usize {
        self.tape.end_of(self.index) - self.index
    }

    /// How many items or members it has.
    pub fn length(&self) -> usize {
        match self.tape.slots.get(self.index) {
            Some(Slot::Array { length: MANY, .. }) => self.children().count(),
            Some(Slot::Object { length: MANY, .. }) => self.tape.sorted_keys.get(&self.index).map_or(0, Vec::len),
            Some(&(Slot::Array { length, .. } | Slot::Object { length, .. })) => length.into(),
            _ => 0,
        }
    }

    #[inline(always)]
    fn children(&self) -> Children<'a> {
        Children { tape: self.tape, next: self.index + 1, end: self.tape.end_of(self.index) }
    }

    /// Only for an array.
    pub fn items(&self) -> Items<'a> {
        Items(self.children())
    }

    /// Only for an object.
    pub fn members(&self) -> Members<'a> {
        Members(self.children())
    }

    /// Only for an object.
    pub fn member(&self, name: &str) -> Option<Self> {
        let tape = self.tape;
        let key = if self.length() > MEMBERS_SEARCHED_IN_ORDER {
            let (keys, hash) = (tape.sorted_keys.get(&self.index)?, hash_of(name));
            keys.get(keys.binary_search_by(|key| tape.compare(*key, hash, || Some(name))).ok()?)?.index as usize
        } else {
            let mut members = self.members();
            std::iter::from_fn(|| members.next_key()).find(|&key| tape.name(key) == Some(name))?
        };
        Some(tape.node(key + 1))
    }

    /// The node at a JSON Pointer.
    pub fn at(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |parent, segment| match parent.content {
            Content::Object => parent.member(&json::unescape_segment(segment)),
            _ => parent.children().nth(segment.parse().ok()?).map(|index| self.tape.node(index)),
        })
    }
}

impl Iterator for Children<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let child = Some(self.next).filter(|child| *child < self.end)?;
        self.next = self.tape.end_of(child);
        Some(child)
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a>> {
        Some(self.0.tape.node(self.0.next()?))
    }
}

impl Members<'_> {
    /// Returns the index of the next key, which its value follows.
    #[inline(always)]
    fn next_key(&mut self) -> Option<usize> {
        let key = Some(self.0.next).filter(|key| *key < self.0.end)?;
        self.0.next = self.0.tape.end_of(key + 1);
        Some(key)
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let key = self.next_key()?;
            if let Some(name) = self.0.tape.name(key) {
                return Some((name, self.0.tape.node(key + 1)));
            }
        }
    }
}
