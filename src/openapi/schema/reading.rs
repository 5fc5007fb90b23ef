//! Reads each schema of a document once, when it is first needed.
//!
//! A schema only names its children, so reading one never recurses, however its references lead.

use std::{
    borrow::Cow,
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    rc::Rc,
};

use super::{
    keywords,
    model::{Condition, Schema, SchemaId},
    platform::Platform,
    types::Types,
};
use crate::{
    json::{Json, Kind},
    openapi::source::{Node, Object, References},
};

/// What keeping a schema costs, in the document's steps. It bounds the memory that they take.
const STEPS_PER_SCHEMA: usize = 400;
/// How many branches are searched for the types of a union.
const MOST_BRANCHES: usize = 500;

struct Entry<'a> {
    /// A value must satisfy all of these. There are several where the parts of an `allOf` share a property.
    sources: Vec<Node<'a>>,
    component: Option<String>,
    schema: OnceCell<Result<Rc<Schema<'a>>, String>>,
}

pub struct Schemas<'a> {
    pub references: &'a References<'a>,
    pub platform: Platform<'a>,
    entries: RefCell<Vec<Rc<Entry<'a>>>>,
    /// By the positions of their sources.
    ids: RefCell<BTreeMap<Vec<usize>, SchemaId>>,
    /// What `union_of` has made, by its arguments.
    unions: RefCell<BTreeMap<(Vec<SchemaId>, bool), SchemaId>>,
}

/// The objects that a schema merges, outermost first.
#[derive(Default)]
struct Parts<'a> {
    objects: Vec<Object<'a>>,
    /// For each object, how many steps of `$ref` and `allOf` led to it.
    depths: Vec<usize>,
    positions: BTreeSet<usize>,
    unions: Vec<Vec<Node<'a>>>,
}

impl Parts<'_> {
    /// A subtype merges its base's `discriminator` too, but has properties of its own further out.
    fn has_subtypes(&self) -> bool {
        let mut parts = self.objects.iter().zip(&self.depths);
        let Some((base, base_depth)) = parts.clone().find(|(part, _)| part.has("discriminator")) else { return false };
        !parts.any(|(part, depth)| {
            depth <= base_depth && part.node.position() != base.node.position() && part.has("properties")
        })
    }
}

impl<'a> Schemas<'a> {
    pub fn new(references: &'a References<'a>, platform: Platform<'a>) -> Self {
        Self { references, platform, entries: RefCell::default(), ids: RefCell::default(), unions: RefCell::default() }
    }

    /// An absent node is a schema that accepts anything.
    pub fn id_of(&self, node: Node<'a>) -> SchemaId {
        self.id_of_all(vec![node])
    }

    /// The error is a reason to skip an operation that needs this schema.
    pub fn get(&self, id: SchemaId) -> Result<Rc<Schema<'a>>, String> {
        let schema = self.get_unmetered(id)?;
        // The caller may go through any of its lists, and thousands of operations may share it.
        let branches: usize = schema.unions.iter().map(Vec::len).sum();
        self.references.root.spend(1 + branches + schema.properties.len() + schema.values.as_ref().map_or(0, Vec::len));
        Ok(schema)
    }

    /// For a caller that limits its own work.
    pub(super) fn get_unmetered(&self, id: SchemaId) -> Result<Rc<Schema<'a>>, String> {
        let entry = self.entries.borrow().get(id.0).cloned().ok_or("A schema is missing.")?;
        entry.schema.get_or_init(|| self.read(&entry).map(Rc::new)).clone()
    }

    /// Makes a schema that accepts what any of these does, and null too if `is_nullable`.
    pub fn union_of(&self, branches: &[SchemaId], is_nullable: bool) -> SchemaId {
        let key = (branches.to_vec(), is_nullable);
        if let Some(id) = self.unions.borrow().get(&key) {
            return *id;
        }
        let mut schema = match branches {
            [only] => self.get(*only).map(Rc::unwrap_or_clone).unwrap_or_default(),
            _ => Schema { unions: vec![branches.into()], ..Schema::default() },
        };
        if is_nullable {
            schema.allow_null();
        }
        let mut entries = self.entries.borrow_mut();
        entries.push(Rc::new(Entry { sources: Vec::new(), component: None, schema: Ok(Rc::new(schema)).into() }));
        self.unions.borrow_mut().insert(key, SchemaId(entries.len() - 1));
        SchemaId(entries.len() - 1)
    }

    /// The types that a value of this schema can have. Where none is named, the other keywords show what was meant.
    pub fn possible_types(&self, id: SchemaId) -> Result<Types, String> {
        let mut types = Types::NONE;
        let mut pending = vec![id];
        let mut seen = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            let schema = self.get(id)?;
            let own = match (schema.types, &schema.values, schema.unions.first()) {
                (Some(named), ..) => named,
                (_, Some(values), _) => {
                    values.iter().fold(Types::NONE, |all, text| all | Types::of(Json::between(text, 0, text.len())))
                }
                _ if !schema.properties.is_empty() || schema.additional_properties.is_some() => Types::OBJECT,
                _ if schema.items.is_some() || !schema.prefix_items.is_empty() => Types::ARRAY,
                (.., Some(branches)) if seen.len() + pending.len() + branches.len() <= MOST_BRANCHES => {
                    pending.extend(branches);
                    Types::NONE
                }
                _ => Types::ALL,
            };
            types = types | own | if schema.is_nullable { Types::NULL } else { Types::NONE };
        }
        Ok(if types == Types::NONE { Types::ALL } else { types })
    }

    fn id_of_all(&self, mut sources: Vec<Node<'a>>) -> SchemaId {
        let mut component = None;
        for source in &mut sources {
            // All plain references to a component share one schema.
            if let Some((reference, target)) = self.plain_reference(*source) {
                component = Some(component_name(&reference));
                *source = target;
            }
        }
        let mut entries = self.entries.borrow_mut();
        let positions = sources.iter().map(|source| source.position()).collect();
        *self.ids.borrow_mut().entry(positions).or_insert_with(|| {
            self.references.root.spend(STEPS_PER_SCHEMA);
            entries.push(Rc::new(Entry { sources, component, schema: OnceCell::new() }));
            SchemaId(entries.len() - 1)
        })
    }

    /// Returns the `$ref` of an object that has nothing else, and its target.
    fn plain_reference(&self, node: Node<'a>) -> Option<(Cow<'a, str>, Node<'a>)> {
        node.json.text().strip_prefix('{')?.trim_ascii_start().strip_prefix("\"$ref\"")?;
        let [(_, reference)] = node.object().members[..] else { return None };
        let reference = reference.text()?;
        let target = self.references.target(&reference).ok()?;
        Some((reference, target))
    }

    fn read(&self, entry: &Entry<'a>) -> Result<Schema<'a>, String> {
        let mut schema = Schema { component: entry.component.clone(), ..Schema::default() };
        let parts = self.find_parts(&entry.sources, &mut schema)?;
        if parts.objects.iter().any(|part| part.node.json.text() == "false") {
            return Ok(Schema { types: Some(Types::NONE), ..Schema::default() });
        }
        for part in &parts.objects {
            keywords::add_part(&mut schema, part, &self.platform);
        }
        self.add_unions(&mut schema, &parts);
        self.add_object_keywords(&mut schema, &parts);
        self.add_array_keywords(&mut schema, &parts.objects);
        self.add_conditions(&mut schema, &parts.objects);
        keywords::finish(&mut schema);
        schema.has_subtypes = parts.has_subtypes();
        schema.is_loose |= parts.objects.len() > 1;
        Ok(schema)
    }

    /// Follows `$ref` and `allOf`. Each object is taken once, so references that loop or multiply do no harm.
    fn find_parts(&self, sources: &[Node<'a>], schema: &mut Schema<'a>) -> Result<Parts<'a>, String> {
        let mut parts = Parts::default();
        let mut pending: VecDeque<_> = sources.iter().map(|source| (*source, 0)).collect();
        while let Some((node, depth)) = pending.pop_front() {
            if !parts.positions.insert(node.position()) || !node.spend(STEPS_PER_SCHEMA / 2) {
                continue;
            }
            let part = node.object();
            let mut merged = Vec::new();
            if let Some(reference) = part.get("$ref").text() {
                merged.push(self.references.target(&reference)?);
                schema.component.get_or_insert_with(|| component_name(&reference));
            }
            merged.extend(part.get("allOf").items());
            for keyword in ["anyOf", "oneOf"] {
                let (nulls, others): (Vec<_>, Vec<_>) = part.get(keyword).items().into_iter().partition(is_null_type);
                // The usual way to make a schema nullable in 3.1 needs no union, and so no engine.
                schema.is_nullable |= !nulls.is_empty();
                match others[..] {
                    [] => merged.extend(nulls),
                    [only] => merged.push(only),
                    _ => parts.unions.push(others),
                }
            }
            pending.extend(merged.into_iter().map(|node| (node, depth + 1)));
            parts.objects.push(part);
            parts.depths.push(depth);
        }
        Ok(parts)
    }

    fn add_unions(&self, schema: &mut Schema<'a>, parts: &Parts<'a>) {
        for branches in &parts.unions {
            // A subtype merges its base, whose union lists that subtype. Such a union holds already.
            let is_merged = |branch: &Node<'a>| {
                self.plain_reference(*branch).is_some_and(|(_, target)| parts.positions.contains(&target.position()))
            };
            if branches.iter().any(is_merged) {
                schema.is_loose = true;
            } else if let Some(types) = branches.iter().try_fold(Types::NONE, |all, it| Some(all | only_type(*it)?))
                && schema.types.is_none()
            {
                schema.types = Some(types);
            } else {
                schema.unions.push(branches.iter().map(|branch| self.id_of(*branch)).collect());
            }
        }
    }

    fn add_object_keywords(&self, schema: &mut Schema<'a>, all: &Parts<'a>) {
        let parts = &all.objects;
        schema.properties = self.merged_map(all, "properties");
        let mut seen = BTreeSet::new();
        schema.required = parts.iter().flat_map(|part| part.get("required").texts()).collect();
        schema.required.retain(|name| seen.insert(name.clone()));
        schema.property_names = self.merged(parts, "propertyNames");

        schema.pattern_properties = self.merged_map(all, "patternProperties");
        let patterns = schema.pattern_properties.len();
        schema.pattern_properties.retain(|(pattern, _)| self.platform.is_usable_pattern(pattern));
        // A closed object would refuse the properties of a branch, or those of a pattern that we dropped.
        if schema.unions.is_empty() && schema.pattern_properties.len() == patterns {
            schema.additional_properties = self.merged(parts, "additionalProperties");
        } else {
            schema.is_loose = true;
        }
    }

    fn add_array_keywords(&self, schema: &mut Schema<'a>, parts: &[Object<'a>]) {
        // Earlier drafts wrote a tuple in `items`.
        let tuples = parts.iter().map(|part| part.get("prefixItems").or(part.get("items")).items());
        let tuple = tuples.into_iter().find(|items| !items.is_empty()).unwrap_or_default();
        schema.prefix_items = tuple.into_iter().map(|item| self.id_of(item)).collect();
        schema.items = self.merged(parts, "items");
    }

    fn add_conditions(&self, schema: &mut Schema<'a>, parts: &[Object<'a>]) {
        let child = |part: &Object<'a>, keyword| Some(part.get(keyword)).filter(is_schema).map(|node| self.id_of(node));
        schema.not = parts.iter().find_map(|part| child(part, "not"));
        schema.condition = parts.iter().find_map(|part| {
            Some(Condition { test: child(part, "if")?, then: child(part, "then"), otherwise: child(part, "else") })
        });
    }

    fn merged(&self, parts: &[Object<'a>], keyword: &str) -> Option<SchemaId> {
        let sources: Vec<_> = parts.iter().map(|part| part.get(keyword)).filter(is_schema).collect();
        (!sources.is_empty()).then(|| self.id_of_all(sources))
    }

    /// The properties of a base come before those of what extends it.
    fn merged_map(&self, parts: &Parts<'a>, keyword: &str) -> Vec<(Cow<'a, str>, SchemaId)> {
        let mut members: Vec<(Cow<str>, Vec<Node>, usize)> = Vec::new();
        let mut places = BTreeMap::new();
        for (part, depth) in parts.objects.iter().zip(&parts.depths) {
            for (name, node) in part.get(keyword).entries() {
                let index = *places.entry(name.clone()).or_insert(members.len());
                match members.get_mut(index) {
                    Some((_, sources, _)) => sources.push(node),
                    None => members.push((name, vec![node], *depth)),
                }
            }
        }
        let levels = members.chunk_by(|(.., left), (.., right)| left == right).rev();
        levels.flatten().map(|(name, sources, _)| (name.clone(), self.id_of_all(sources.clone()))).collect()
    }
}

fn is_schema(node: &Node) -> bool {
    matches!(node.kind(), Kind::Object | Kind::Boolean)
}

fn is_null_type(node: &Node) -> bool {
    only_type(*node) == Some(Types::NULL)
}

/// The type of a schema that says nothing else.
fn only_type(node: Node) -> Option<Types> {
    const LONGEST: usize = 200;
    let object = (node.json.text().len() < LONGEST).then(|| node.object())?;
    let is_bare = object.members.iter().all(|(keyword, _)| matches!(&**keyword, "type" | "title"));
    Types::named(&object.get("type").text().filter(|_| is_bare)?)
}

/// The name goes into a `$ref`, so it has only characters that need no escape there.
fn component_name(reference: &str) -> String {
    let is_plain = |character: &char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.');
    reference.rsplit('/').next().unwrap_or_default().chars().filter(is_plain).take(64).collect()
}
