//! Merges the branches of a union that each allow one constant, as in a list of countries with their names.
//!
//! The library tries branches one by one, but looks a string or an integer up in an `enum` at once.

use std::{
    collections::HashSet,
    hash::{BuildHasherDefault, DefaultHasher},
};

use serde_json::{Value, json};

use crate::schema::keywords::{self, KeywordValue};

pub const UNIONS: [&str; 2] = ["anyOf", "oneOf"];
/// The `$comment` of a merged branch.
const MERGED: &str = "%%merged%%";

/// It must be told of all of a schema's references and drafts before it merges.
#[derive(Default)]
pub struct Merger {
    /// A reference names a branch by its index, so this many at the start of every union stay where they are.
    fixed_branches: usize,
    /// Draft 4 has no `const`, so there such a branch allows anything.
    may_ignore_const: bool,
}

impl Merger {
    pub fn note_draft(&mut self, draft: &str) {
        self.may_ignore_const |= draft.contains("draft-04");
    }

    pub fn note_target(&mut self, path: &str) {
        for (keyword, index) in path.split('/').zip(path.split('/').skip(1)) {
            if let (true, Ok(index)) = (UNIONS.contains(&keyword), index.parse::<usize>()) {
                self.fixed_branches = self.fixed_branches.max(index.saturating_add(1));
            }
        }
    }

    /// Merges the constants that have the same `type` as the first. One that is repeated keeps its second branch, so
    /// that it still breaks a `oneOf`.
    pub fn merge(&self, branches: &mut Vec<Value>) {
        let movable = branches.iter().enumerate().skip(self.fixed_branches);
        let mut merged: Vec<_> = movable
            .filter_map(|(index, branch)| self.constant(branch).map(|it| (index, branch.get("type"), it)))
            .collect();
        let Some(&(first, shared_type, _)) = merged.first() else { return };
        let mut seen = HashSet::<_, BuildHasherDefault<DefaultHasher>>::default();
        merged.retain(|&(_, own_type, constant)| own_type == shared_type && seen.insert(constant));
        if merged.len() < 2 {
            return;
        }
        let constants: Value = merged.iter().map(|&(.., constant)| constant.clone()).collect();
        let keywords = [("$comment", json!(MERGED)), ("enum", constants)];
        let set = keywords.into_iter().chain(shared_type.map(|name| ("type", name.clone()))).collect();
        let indexes: Vec<_> = merged.iter().map(|&(index, ..)| index).collect();
        let others = std::mem::take(branches).into_iter().enumerate();
        branches.extend(others.filter(|(index, _)| indexes.binary_search(index).is_err()).map(|(_, branch)| branch));
        branches.insert(first, set);
    }

    /// Returns the one scalar that a branch allows, if it has nothing else but a `type` and annotations.
    fn constant<'s>(&self, branch: &'s Value) -> Option<&'s Value> {
        let mut checks =
            branch.as_object()?.iter().filter(|(name, value)| *name != "type" && !is_annotation(name, value));
        let constant = match checks.next().map(|(name, value)| (name.as_str(), value))? {
            ("const", constant) if !self.may_ignore_const => constant,
            ("enum", Value::Array(options)) if options.len() == 1 => options.first()?,
            _ => return None,
        };
        (checks.next().is_none() && !constant.is_array() && !constant.is_object()).then_some(constant)
    }
}

/// A malformed annotation does not count, as it must stay to be reported.
fn is_annotation(keyword: &str, value: &Value) -> bool {
    match keywords::plain(keyword) {
        Some(KeywordValue::A("string")) => value.is_string(),
        Some(KeywordValue::A("boolean")) => value.is_boolean(),
        _ if keyword == "examples" => value.is_array(),
        _ => matches!(keyword, "default" | "example" | "nullable") || keyword.starts_with("x-"),
    }
}

/// Returns how many branches were merged into this one, if any were.
pub fn merged_branches(branch: &Value) -> Option<usize> {
    branch.get("enum")?.as_array().filter(|_| branch.get("$comment").is_some_and(|it| it == MERGED)).map(Vec::len)
}

pub fn has_merged_branch(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().any(|item| merged_branches(item).is_some() || has_merged_branch(item)),
        Value::Object(members) => members.values().any(has_merged_branch),
        _ => false,
    }
}
