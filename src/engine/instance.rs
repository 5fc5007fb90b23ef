//! Lets the `jsonschema` crate read the value that it checks from a tape.

use std::{
    borrow::Cow,
    collections::HashSet,
    hash::{BuildHasherDefault, DefaultHasher, Hash, Hasher},
};

use jsonschema::{
    JsonType,
    json::{self as library, NodeIdentity, cmp},
};
use serde_json::{Number, Value, json};

use super::tape::{Content, Items, Members, Node, Tape};

/// The library remembers its verdict on each container under a recursive reference, and a million of them would not
/// fit in memory. So it is told to remember only those that hold at least one part in this many of the value.
const REMEMBERED_PARTS: usize = 1 << 16;
/// A set that grows needs twice the memory, so room is made for all of a long array, once its start has no repeat.
const UNIQUE_ITEMS_BEFORE_RESERVING: usize = 1 << 16;

pub struct OnTape;

impl library::Json for OnTape {
    type Node<'a> = Node<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    // Looking a member up costs about as much as passing two, as in a tree.
    const KEYS_PER_LOOKUP: usize = 2;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.into()
    }

    fn with_string_node<T>((): &mut (), string: &str, read: impl FnOnce(Node<'_>) -> T) -> T {
        read(Node { tape: &Tape::default(), index: 0, content: Content::String(string) })
    }
}

impl<'a> library::Node<'a, OnTape> for Node<'a> {
    type Object = Self;
    type Array = Self;
    type Number = Number;

    fn as_object(&self) -> Option<Self> {
        matches!(self.content, Content::Object).then_some(*self)
    }

    fn as_array(&self) -> Option<Self> {
        matches!(self.content, Content::Array).then_some(*self)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        if let Content::String(text) = self.content { Some(text.into()) } else { None }
    }

    fn as_number(&self) -> Option<Number> {
        match self.content {
            Content::Signed(number) => Some(number.into()),
            Content::Unsigned(number) => Some(number.into()),
            Content::Float(number) => Number::from_f64(number),
            _ => None,
        }
    }

    fn as_boolean(&self) -> Option<bool> {
        if let Content::Boolean(value) = self.content { Some(value) } else { None }
    }

    fn is_null(&self) -> bool {
        matches!(self.content, Content::Null)
    }

    fn is_number(&self) -> bool {
        matches!(self.content, Content::Signed(_) | Content::Unsigned(_) | Content::Float(_))
    }

    fn json_type(&self) -> JsonType {
        match self.content {
            Content::Null => JsonType::Null,
            Content::Boolean(_) => JsonType::Boolean,
            Content::Signed(_) | Content::Unsigned(_) | Content::Float(_) => JsonType::Number,
            Content::String(_) => JsonType::String,
            Content::Array => JsonType::Array,
            Content::Object => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        match (self.content, expected) {
            (Content::Null, Value::Null) => true,
            (Content::Boolean(value), Value::Bool(expected)) => value == *expected,
            (Content::String(text), Value::String(expected)) => text == expected,
            (_, Value::Number(expected)) => self.as_number().is_some_and(|it| cmp::equal_numbers(&it, expected)),
            (Content::Array, Value::Array(items)) => {
                self.length() == items.len() && self.items().zip(items).all(|(child, item)| child.equals_value(item))
            }
            (Content::Object, Value::Object(members)) => {
                self.length() == members.len()
                    && members.iter().all(|(name, it)| self.member(name).is_some_and(|child| child.equals_value(it)))
            }
            _ => false,
        }
    }

    /// The library asks for this only to put it in an error. A container may be huge, so its index stands for it.
    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(match self.content {
            Content::Array | Content::Object => json!([self.index]),
            Content::Boolean(value) => value.into(),
            Content::String(text) => text.into(),
            _ => self.as_number().into(),
        })
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::tagged(std::ptr::from_ref(self.tape).addr(), self.index as u32))
    }

    fn container_identity(&self) -> Option<NodeIdentity> {
        let is_large = self.size() >= self.tape.len() / REMEMBERED_PARTS;
        self.identity().filter(|_| self.is_container() && is_large)
    }
}

impl<'a> library::Object<'a, OnTape> for Node<'a> {
    type Node = Self;
    type MemberName = &'a str;
    type MembersIter = Members<'a>;

    fn len(&self) -> usize {
        self.length()
    }

    fn get(&self, name: &String) -> Option<Self> {
        self.member(name)
    }

    fn members(&self) -> Members<'a> {
        Node::members(self)
    }
}

impl<'a> library::Array<'a, OnTape> for Node<'a> {
    type Node = Self;
    type ElementsIter = Items<'a>;

    fn len(&self) -> usize {
        self.length()
    }

    fn elements(&self) -> Items<'a> {
        self.items()
    }

    /// Items are compared only if their hashes are equal, which all but proves that they are.
    fn is_unique(&self) -> bool {
        let mut hashes = HashSet::<u64, BuildHasherDefault<DefaultHasher>>::default();
        self.items().enumerate().all(|(count, item)| {
            if count == UNIQUE_ITEMS_BEFORE_RESERVING {
                hashes.reserve(self.length() - count);
            }
            hashes.insert(content_hash(item)) || !self.items().take(count).any(|earlier| are_equal(earlier, item))
        })
    }
}

/// Equal values have the same hash, however they are written.
fn content_hash(node: Node) -> u64 {
    let kind = std::mem::discriminant(&node.content);
    match node.content {
        Content::Array => node.items().fold(0, |hash, item| hash_of((hash, content_hash(item)))),
        Content::Object => node.members().fold(1, |hash, (name, value)| hash ^ hash_of((name, content_hash(value)))),
        Content::Null => hash_of(kind),
        Content::Boolean(value) => hash_of((kind, value)),
        Content::Signed(number) => hash_of((kind, number)),
        Content::Unsigned(number) => hash_of((kind, number)),
        Content::Float(number) => hash_of((kind, number.to_bits())),
        Content::String(text) => hash_of((kind, text)),
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn are_equal(left: Node, right: Node) -> bool {
    left.content == right.content
        && left.length() == right.length()
        && match left.content {
            Content::Array => left.items().zip(right.items()).all(|(left, right)| are_equal(left, right)),
            Content::Object => {
                left.members().all(|(name, value)| right.member(name).is_some_and(|other| are_equal(value, other)))
            }
            _ => true,
        }
}
