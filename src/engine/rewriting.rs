//! Rewrites what the `jsonschema` crate would misread in a schema, or be slow to check.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::constant_sets::{self, UNIONS};
use crate::{
    json::unescape_segment,
    schema::keywords::{self, KeywordValue},
};

const REFERENCES: [&str; 2] = ["$ref", "$dynamicRef"];

/// What a value in a schema is, going by the keywords above it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A schema, or a list of them.
    Schema,
    SchemaMap,
    /// An annotation, or a part of a keyword that no draft defines, such as OpenAPI's `components`. Its names are not
    /// keywords, and it is a schema only if a reference leads to it.
    Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Unions {
    /// See `constant_sets`.
    #[default]
    Merged,
    AsWritten,
}

#[derive(Default)]
struct Rewriter {
    /// The paths that references lead to. A path is a JSON Pointer without its escapes.
    targets: BTreeSet<String>,
    unions: Unions,
    merger: constant_sets::Merger,
    /// The path of the value at hand.
    path: String,
    /// Where in `path` a reference may start: at the root, and at each schema with an id.
    bases: Vec<usize>,
}

pub fn rewrite(schema: &mut Value, unions: Unions) {
    let mut rewriter = Rewriter { unions, bases: vec![0], ..Rewriter::default() };
    rewriter.survey(schema);
    rewriter.visit(schema, Role::Schema);
}

impl Rewriter {
    /// Notes the references and drafts, wherever they stand.
    fn survey(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.survey(item)),
            Value::Object(members) => {
                for (name, member) in members {
                    match member.as_str() {
                        Some(reference) if REFERENCES.contains(&name.as_str()) => self.note_reference(reference),
                        Some(draft) if name == "$schema" => self.merger.note_draft(draft),
                        _ => self.survey(member),
                    }
                }
            }
            _ => {}
        }
    }

    fn note_reference(&mut self, reference: &str) {
        let Some((_, pointer)) = reference.split_once('#') else { return };
        let path = unescape_segment(&percent_decode_str(pointer).decode_utf8_lossy());
        self.merger.note_target(&path);
        self.targets.insert(path);
    }

    fn is_at_a_target(&self) -> bool {
        self.bases.iter().any(|&base| self.path.get(base..).is_some_and(|path| self.targets.contains(path)))
    }

    fn visit_child(&mut self, name: &str, child: &mut Value, role: Role) {
        if child.is_object() || child.is_array() {
            let length = self.path.len();
            self.path.extend(["/", name]);
            self.visit(child, if role == Role::Other && self.is_at_a_target() { Role::Schema } else { role });
            self.path.truncate(length);
        }
    }

    fn visit(&mut self, value: &mut Value, role: Role) {
        match value {
            Value::Object(schema) if role == Role::Schema => self.visit_schema(schema),
            Value::Object(members) => {
                let role = if role == Role::SchemaMap { Role::Schema } else { Role::Other };
                members.iter_mut().for_each(|(name, member)| self.visit_child(name, member, role));
            }
            Value::Array(items) => {
                for (index, item) in
                    items.iter_mut().enumerate().filter(|(_, item)| item.is_object() || item.is_array())
                {
                    self.visit_child(&index.to_string(), item, role);
                }
            }
            _ => {}
        }
    }

    fn visit_schema(&mut self, schema: &mut Map<String, Value>) {
        let outer_bases = self.bases.len();
        if ["$id", "id"].iter().any(|keyword| schema.get(*keyword).is_some_and(Value::is_string)) {
            self.bases.push(self.path.len());
        }
        name_null(schema);
        for (keyword, value) in schema {
            match (keyword.as_str(), value) {
                ("const" | "enum", _) => {}
                (keyword, value @ (Value::Array(_) | Value::Object(_))) => {
                    self.visit_child(keyword, value, role_under(keyword));
                    if self.unions == Unions::Merged
                        && UNIONS.contains(&keyword)
                        && let Value::Array(branches) = value
                    {
                        self.merger.merge(branches);
                    }
                }
                _ => {}
            }
        }
        self.bases.truncate(outer_bases);
    }
}

fn role_under(keyword: &str) -> Role {
    match keywords::plain(keyword).or(keywords::applicator(keyword)) {
        Some(KeywordValue::Schema | KeywordValue::SchemaList) => Role::Schema,
        Some(KeywordValue::SchemaMap) => Role::SchemaMap,
        // The library compiles nothing under this, but a reference may name an anchor there.
        None if keyword == "contentSchema" => Role::Schema,
        _ => Role::Other,
    }
}

/// OpenAPI's `nullable: true` adds `null` to the `type` beside it.
fn name_null(schema: &mut Map<String, Value>) {
    if schema.get("nullable") != Some(&Value::Bool(true)) {
        return;
    }
    match schema.get_mut("type") {
        Some(Value::Array(names)) if !names.contains(&json!("null")) => names.push(json!("null")),
        Some(name @ Value::String(_)) if name != "null" => *name = json!([name, "null"]),
        _ => {}
    }
}
