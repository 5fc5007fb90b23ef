//! An index of a JSON text, which lets the engine move through a value without building a tree.
//!
//! It takes 8 bytes for each key and value, so at most four times the size of the text, and the largest value fits
//! the engine's memory. A tree of `serde_json::Value` takes up to fifty times, and the library's `JsonText` sixteen.

use std::{
    borrow::Cow,
    hash::{DefaultHasher, Hash, Hasher},
};

use crate::json::{self, Json, Kind};

pub struct Tape<'a> {
    text: &'a str,
    /// The keys and values, in document order.
    slots: Vec<Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// The offset in the text.
    start: u32,
    /// For a scalar, the offset past it. For a container, the index of the slot past its content.
    end: u32,
}

/// The `end` of a key that a later member repeats. As in `JSON.parse`, the last one counts.
const REPEATED: u32 = 0;

/// A key or a value on a tape.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tape: &'a Tape<'a>,
    pub index: usize,
}

/// The nodes directly inside a container. For an object they are its keys and values in turn.
pub struct Children<'a> {
    next: Node<'a>,
    end: usize,
}

pub struct Members<'a>(Children<'a>);

impl<'a> Tape<'a> {
    /// `text` must be JSON.
    pub fn new(text: &'a str) -> Self {
        let tokens = || Json::between(text, 0, text.len()).tokens().map(Json::text);
        let is_closing = |token: &str| matches!(token.as_bytes(), [b']' | b'}']);
        // A vector that grows would need up to three times the memory.
        let slots = Vec::with_capacity(tokens().filter(|token| !is_closing(token)).count());
        let mut tape = Self { text, slots };
        let mut open = Vec::new();
        for token in tokens() {
            if !is_closing(token) {
                if matches!(token.as_bytes(), [b'[' | b'{']) {
                    open.push(tape.slots.len());
                }
                let start = token.as_ptr().addr() - text.as_ptr().addr();
                tape.slots.push(Slot { start: start as u32, end: (start + token.len()) as u32 });
            } else if let Some(container) = open.pop() {
                tape.set_end(container, tape.slots.len() as u32);
                if token == "}" {
                    tape.mark_repeated_keys(container);
                }
            }
        }
        tape
    }

    pub fn root(&self) -> Node<'_> {
        Node { tape: self, index: 0 }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    fn set_end(&mut self, index: usize, end: u32) {
        if let Some(slot) = self.slots.get_mut(index) {
            slot.end = end;
        }
    }

    fn mark_repeated_keys(&mut self, object: usize) {
        let keys = Node { tape: self, index: object }.children().step_by(2);
        let mut hashed: Vec<_> = keys.map(|key| (hash_of(key.string()) as u32, key.index as u32)).collect();
        hashed.sort_unstable();
        for alike in hashed.chunk_by(|left, right| left.0 == right.0).filter(|alike| alike.len() > 1) {
            let mut later_names = Vec::new();
            for &(_, index) in alike.iter().rev() {
                let name = Node { tape: self, index: index as usize }.string().into_owned();
                if later_names.contains(&name) {
                    self.set_end(index as usize, REPEATED);
                } else {
                    later_names.push(name);
                }
            }
        }
    }
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Node<'a> {
    pub fn tape(self) -> &'a Tape<'a> {
        self.tape
    }

    fn slot(self) -> Slot {
        self.tape.slots.get(self.index).copied().unwrap_or(Slot { start: 0, end: 0 })
    }

    pub fn kind(self) -> Kind {
        self.tape.text.as_bytes().get(self.slot().start as usize).map_or(Kind::Null, |first| Kind::of(*first))
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::Array | Kind::Object)
    }

    /// Only for a node that is not a container.
    pub fn scalar(self) -> Json<'a> {
        let Slot { start, end } = self.slot();
        Json::between(self.tape.text, start as usize, end as usize)
    }

    /// Only for a string.
    pub fn string(self) -> Cow<'a, str> {
        self.scalar().as_str().unwrap_or_default()
    }

    /// The index of the slot past this node and its content.
    pub fn end(self) -> usize {
        if self.is_container() { self.slot().end as usize } else { self.index + 1 }
    }

    pub fn children(self) -> Children<'a> {
        Children { next: Self { index: self.index + 1, ..self }, end: self.end() }
    }

    /// Only for an object.
    pub fn members(self) -> Members<'a> {
        Members(self.children())
    }

    pub fn member(self, name: &str) -> Option<Self> {
        self.members().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// The node at a JSON Pointer.
    pub fn at(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |parent, segment| match parent.kind() {
            Kind::Object => parent.member(&json::unescape_segment(segment)),
            _ => parent.children().nth(segment.parse().ok()?),
        })
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let child = Some(self.next).filter(|child| child.index < self.end)?;
        self.next.index = child.end();
        Some(child)
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (Cow<'a, str>, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (key, value) = (self.0.next()?, self.0.next()?);
            if key.slot().end != REPEATED {
                return Some((key.string(), value));
            }
        }
    }
}
