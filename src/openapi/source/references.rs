//! Follows `$ref`s within a document.

use std::{borrow::Cow, cell::RefCell, collections::BTreeMap};

use percent_encoding::percent_decode_str;

use super::node::{Node, Object};
use crate::{
    diagnostics::wording::quote,
    json::{Kind, unescape_segment},
    openapi::limits,
};

type Children<'a> = BTreeMap<Cow<'a, str>, Node<'a>>;

/// Each error is a reason to skip the operation that has the reference.
pub struct References<'a> {
    pub root: Node<'a>,
    /// By the position of each value that a reference has led through. One may hold thousands of components.
    children: RefCell<BTreeMap<usize, Children<'a>>>,
}

impl<'a> References<'a> {
    pub fn new(root: Node<'a>) -> Self {
        Self { root, children: RefCell::default() }
    }

    pub fn target(&self, reference: &str) -> Result<Node<'a>, String> {
        let Some(fragment) = reference.strip_prefix('#') else {
            let reference = quote(reference);
            return Err(format!("The $ref {reference} leads to another file. Bundle the document into one file."));
        };
        let pointer = percent_decode_str(fragment).decode_utf8_lossy();
        let find = || {
            let mut segments = pointer.strip_prefix('/')?.split('/');
            segments.try_fold(self.root, |parent, segment| self.child(parent, segment))
        };
        find().ok_or_else(|| format!("The $ref {} leads to nothing in the document.", quote(reference)))
    }

    /// Reads an object that may be a reference. Members beside a `$ref` override those of its target.
    pub fn resolve(&self, node: Node<'a>) -> Result<Object<'a>, String> {
        let mut object = node.object();
        let mut overrides = Vec::new();
        for _ in 0..limits::REFERENCE_CHAIN {
            let Some(reference) = object.get("$ref").text() else {
                object.members.extend(overrides.into_iter().rev().flatten());
                return Ok(object);
            };
            object.members.retain(|(name, _)| name != "$ref");
            overrides.push(object.members);
            object = self.target(&reference)?.object();
        }
        Err(format!("A $ref leads in a circle, or through more than {} others.", limits::REFERENCE_CHAIN))
    }

    fn child(&self, parent: Node<'a>, segment: &str) -> Option<Node<'a>> {
        let mut known = self.children.borrow_mut();
        let children = known.entry(parent.position()).or_insert_with(|| {
            let items = (0_usize..).map(|index| index.to_string().into()).zip(parent.items());
            let mut children = Children::new();
            children.extend(parent.object().members.into_iter().chain(items));
            children
        });
        let name = if segment.contains('~') { unescape_segment(segment).into() } else { Cow::from(segment) };
        children.get(&*name).copied().filter(|child| child.kind() != Kind::Null)
    }
}
