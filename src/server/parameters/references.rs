//! Finds the schema that a `$ref` leads to. Nothing is fetched.

use std::{borrow::Cow, collections::BTreeMap};

use percent_encoding::percent_decode_str;

use super::{budget::Budget, problem::Problem, subschemas};
use crate::json::{Json, Kind, Names, unescape_segment};

pub struct Resolver<'a> {
    root: Json<'a>,
    /// The schemas that have an `$id`, under it, and those that have an `$anchor`, under that name after a `#`.
    named: Names<'a>,
    /// The schemas that have an `$id`, outer ones first. A pointer that is written inside one starts from it.
    resources: Vec<Json<'a>>,
    /// The members of each object that a pointer has gone through, by its offset, so that `$defs` is read only once.
    objects: BTreeMap<usize, Names<'a>>,
}

impl<'a> Resolver<'a> {
    pub fn new(root: Json<'a>, budget: &Budget) -> Result<Self, Problem> {
        let mut resolver = Self { root, named: Names::new(), resources: Vec::new(), objects: BTreeMap::new() };
        for schema in subschemas::all_in(root, budget)? {
            let [id, anchor] = schema.pick(["$id", "$anchor"]).map(|name| name.and_then(Json::as_str));
            if id.as_ref().is_some_and(|id| !id.starts_with('#')) {
                resolver.resources.push(schema);
            }
            let names = [id.map(|id| id.trim_end_matches('#').into()), anchor.map(|anchor| format!("#{anchor}"))];
            for name in names.into_iter().flatten().filter(|name: &String| !name.is_empty()) {
                resolver.named.insert(Cow::Owned(name), (schema, schema));
            }
        }
        Ok(resolver)
    }

    /// `reference` is the value of a `$ref` in the root's text.
    pub fn resolve(&mut self, reference: Json<'a>, budget: &Budget) -> Result<Json<'a>, Problem> {
        let text = reference.as_str().unwrap_or(reference.text().into());
        budget.spend(self.resources.len())?;
        let (id, pointer) = text.split_once('#').unwrap_or((&text, ""));
        let starts = match self.named.get(id) {
            Some((resource, _)) => [Some(*resource), None],
            // Generators often give a part an `$id` and still mean the root, so that is tried too.
            None if id.is_empty() => [self.resource_around(reference), Some(self.root)],
            None => [None, None],
        };
        let pointer = percent_decode_str(pointer).decode_utf8_lossy();
        let is_schema = |target: &Json| matches!(target.kind(), Kind::Object | Kind::Boolean);
        for start in starts.into_iter().flatten() {
            let target = if pointer.is_empty() || pointer.starts_with('/') {
                self.follow(start, &pointer, budget)?
            } else {
                self.named.get(&*format!("#{pointer}")).map(|(schema, _)| *schema)
            };
            if let Some(target) = target.filter(is_schema) {
                return Ok(target);
            }
        }
        Err(Problem::Unresolved(text.into_owned()))
    }

    fn resource_around(&self, reference: Json) -> Option<Json<'a>> {
        self.resources.iter().rev().copied().find(|resource| resource.offset_of(reference) < resource.text().len())
    }

    fn follow(&mut self, start: Json<'a>, pointer: &str, budget: &Budget) -> Result<Option<Json<'a>>, Problem> {
        let mut current = start;
        for segment in pointer.split('/').skip(1) {
            let offset = self.root.offset_of(current);
            if !self.objects.contains_key(&offset) {
                budget.spend(current.text().len())?;
            }
            let members = self.objects.entry(offset).or_insert_with(|| {
                let items = current.items().enumerate().map(|(index, item)| (index.to_string().into(), (item, item)));
                let mut members = current.names();
                members.extend(items);
                members
            });
            let Some((_, next)) = members.get(&*unescape_segment(segment)) else { return Ok(None) };
            current = *next;
        }
        Ok(Some(current))
    }
}
