//! Lets the `jsonschema` crate read the value that it checks from a tape.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashSet},
    hash::{BuildHasherDefault, DefaultHasher},
};

use jsonschema::{
    JsonType,
    json::{self as library, NodeIdentity, cmp},
};
use serde_json::{Number, Value, json};

use super::{
    tape::{Children, Members, Node, Tape, hash_of},
    value,
};
use crate::json::Kind;

/// The library remembers its verdict on each container under a recursive reference, and a million of them would not
/// fit in memory. So it is told to remember only those that hold at least one part in this many of the value.
const REMEMBERED_PARTS: usize = 1 << 16;

pub struct OnTape;

impl library::Json for OnTape {
    type Node<'a> = Node<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    // Looking up one member reads the others too, so one pass over an object is always better.
    const KEYS_PER_LOOKUP: usize = 1 << 16;
    const MEMBERS_PER_PROPERTY: usize = 1 << 16;
    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.into()
    }

    fn with_string_node<T>((): &mut (), string: &str, read: impl FnOnce(Node<'_>) -> T) -> T {
        read(Tape::new(&Value::from(string).to_string()).root())
    }
}

impl<'a> library::Node<'a, OnTape> for Node<'a> {
    type Object = Self;
    type Array = Self;
    type Number = Number;

    fn as_object(&self) -> Option<Self> {
        (self.kind() == Kind::Object).then_some(*self)
    }

    fn as_array(&self) -> Option<Self> {
        (self.kind() == Kind::Array).then_some(*self)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        (self.kind() == Kind::String).then(|| self.string())
    }

    fn as_number(&self) -> Option<Number> {
        self.is_number().then(|| value::number(self.scalar().text()))
    }

    fn as_boolean(&self) -> Option<bool> {
        (self.kind() == Kind::Boolean).then(|| self.scalar().is_true())
    }

    fn is_null(&self) -> bool {
        self.kind() == Kind::Null
    }

    fn is_number(&self) -> bool {
        self.kind() == Kind::Number
    }

    fn json_type(&self) -> JsonType {
        match self.kind() {
            Kind::Null => JsonType::Null,
            Kind::Boolean => JsonType::Boolean,
            Kind::Number => JsonType::Number,
            Kind::String => JsonType::String,
            Kind::Array => JsonType::Array,
            Kind::Object => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        match (self.kind(), expected) {
            (Kind::Array, Value::Array(items)) => {
                self.children().count() == items.len()
                    && self.children().zip(items).all(|(child, item)| child.equals_value(item))
            }
            (Kind::Object, Value::Object(members)) => {
                self.members().count() == members.len()
                    && self.members().all(|(name, child)| members.get(&*name).is_some_and(|it| child.equals_value(it)))
            }
            (Kind::Array | Kind::Object, _) => false,
            (Kind::String, _) => expected.as_str().is_some_and(|text| self.string() == text),
            _ => cmp::equal(&self.to_value(), expected),
        }
    }

    /// The library asks for this only to put it in an error. A container may be huge, so its index stands for it.
    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(if self.is_container() { json!([self.index]) } else { value::read(self.scalar()) })
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::tagged(std::ptr::from_ref(self.tape()).addr(), self.index as u32))
    }

    fn container_identity(&self) -> Option<NodeIdentity> {
        let is_large = self.end() - self.index >= self.tape().len() / REMEMBERED_PARTS;
        self.identity().filter(|_| self.is_container() && is_large)
    }
}

impl<'a> library::Object<'a, OnTape> for Node<'a> {
    type Node = Self;
    type MemberName = Cow<'a, str>;
    type MembersIter = Members<'a>;

    fn len(&self) -> usize {
        Node::members(*self).count()
    }

    fn get(&self, name: &String) -> Option<Self> {
        self.member(name)
    }

    fn members(&self) -> Members<'a> {
        Node::members(*self)
    }
}

impl<'a> library::Array<'a, OnTape> for Node<'a> {
    type Node = Self;
    type ElementsIter = Children<'a>;

    fn len(&self) -> usize {
        self.children().count()
    }

    fn elements(&self) -> Children<'a> {
        self.children()
    }

    /// Items are compared only if their hashes are equal, which all but proves that they are.
    fn is_unique(&self) -> bool {
        let mut hashes = HashSet::<u64, BuildHasherDefault<DefaultHasher>>::default();
        self.children().enumerate().all(|(count, item)| {
            hashes.insert(content_hash(item)) || !self.children().take(count).any(|earlier| are_equal(earlier, item))
        })
    }
}

/// Equal values have the same hash, however they are written.
fn content_hash(node: Node) -> u64 {
    match node.kind() {
        Kind::Array => node.children().fold(0, |hash, item| hash_of((hash, content_hash(item)))),
        Kind::Object => node.members().fold(1, |hash, (name, value)| hash ^ hash_of((name, content_hash(value)))),
        _ => hash_of((node.kind() as u8, value::read(node.scalar()))),
    }
}

fn are_equal(left: Node, right: Node) -> bool {
    match (left.kind(), right.kind()) {
        (Kind::Array, Kind::Array) => {
            left.children().count() == right.children().count()
                && left.children().zip(right.children()).all(|(left, right)| are_equal(left, right))
        }
        (Kind::Object, Kind::Object) => {
            let others: BTreeMap<_, _> = right.members().collect();
            left.members().count() == others.len()
                && left.members().all(|(name, value)| others.get(&name).is_some_and(|other| are_equal(value, *other)))
        }
        _ if left.is_container() || right.is_container() => false,
        _ => value::read(left.scalar()) == value::read(right.scalar()),
    }
}
