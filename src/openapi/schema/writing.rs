//! Writes a schema as JSON Schema 2020-12, in one given form. It stops as soon as that is too large.

use std::{cell::Cell, collections::BTreeSet, fmt::Write, rc::Rc};

use super::{
    cost::Tally,
    model::{Condition, Schema, SchemaId},
    reading::Schemas,
    types::Types,
};
use crate::schema::keywords;

/// Past this size, `$defs` are worth the engine that they need.
pub const INLINE_BYTES: usize = 32 * 1024;
/// A component of up to this size is inlined even where there are `$defs`.
const SMALL_BYTES: usize = 1024;
/// Each level is up to four of JSON, and a descriptor may have 100.
pub const DEEPEST: usize = 18;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Request,
    Response,
}

#[derive(Clone, Copy)]
pub struct Form {
    pub direction: Direction,
    pub max_bytes: usize,
    pub may_use_engine: bool,
    pub has_notes: bool,
    pub has_definitions: bool,
    /// The depth from which a schema's children are left out.
    pub cut_at: Option<usize>,
}

pub struct Written {
    pub json: String,
    /// Roughly what it costs to compile.
    pub steps: usize,
    pub is_cut: bool,
}

impl Written {
    pub fn of_types(types: Types) -> Self {
        let mut json = String::from("{");
        write_types(&mut json, types);
        json.push('}');
        Self { json, steps: 0, is_cut: false }
    }
}

pub enum Stop {
    TooLarge,
    /// A `$ref` cannot be followed, for this reason.
    Broken(String),
}

/// The root gets `types` in place of its own. The bytes that were tried are added to `work`.
pub fn write(schemas: &Schemas, id: SchemaId, types: Types, form: Form, work: &Cell<usize>) -> Result<Written, Stop> {
    let mut attempt = Attempt {
        schemas,
        form,
        json: String::new(),
        discarded: 0,
        definitions: Vec::new(),
        losses: 0,
        is_cut: false,
        tally: Tally::default(),
    };
    let outcome = attempt.root(id, types);
    let Attempt { json, discarded, is_cut, tally, .. } = attempt;
    work.set(work.get().saturating_add(discarded + json.len()));
    outcome.map(|()| Written { steps: tally.steps(json.len()), json, is_cut })
}

struct Attempt<'s, 'a> {
    schemas: &'s Schemas<'a>,
    form: Form,
    json: String,
    /// The work that does not show in `json`, in bytes.
    discarded: usize,
    /// The schemas that go under `$defs`, with their names there.
    definitions: Vec<(SchemaId, String)>,
    /// How many times something was written that may accept more than the document says.
    losses: usize,
    is_cut: bool,
    tally: Tally,
}

impl<'a> Attempt<'_, 'a> {
    fn root(&mut self, id: SchemaId, types: Types) -> Result<(), Stop> {
        self.json.push('{');
        self.keywords(&*self.get(id)?, Some(types), 0)?;
        if !self.definitions.is_empty() {
            self.key("$defs");
            self.json.push('{');
            // Each definition may add more.
            let mut next = 0;
            while let Some((id, name)) = self.definitions.get(next).cloned() {
                self.key(&name);
                self.inline(id, 1)?;
                next += 1;
            }
            self.json.push('}');
        }
        self.json.push('}');
        if self.tally.has_too_many_branch_pairs() { Err(Stop::TooLarge) } else { self.check_size() }
    }

    /// A broken reference in a reply's schema is no reason to lose the operation.
    fn get(&self, id: SchemaId) -> Result<Rc<Schema<'a>>, Stop> {
        match self.schemas.get_unmetered(id) {
            Err(_) if self.form.direction == Direction::Response => {
                Ok(Rc::new(Schema { is_loose: true, ..Schema::default() }))
            }
            result => result.map_err(Stop::Broken),
        }
    }

    fn check_size(&self) -> Result<(), Stop> {
        // What is discarded is work too, and conditions inside conditions could make it endless.
        let is_wasteful = self.discarded > 16 * self.form.max_bytes.max(INLINE_BYTES);
        if self.json.len() > self.form.max_bytes || is_wasteful { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// Returns whether to write a keyword that the schema has, and that only the engine checks.
    fn takes_engine_keyword(&mut self) -> bool {
        self.tally.needs_engine |= self.form.may_use_engine;
        self.losses += usize::from(!self.form.may_use_engine);
        self.form.may_use_engine
    }

    fn separate(&mut self) {
        if !self.json.ends_with(['{', '[']) {
            self.json.push(',');
        }
    }

    fn key(&mut self, name: &str) {
        self.separate();
        write_string(&mut self.json, name);
        self.json.push(':');
    }

    fn inline(&mut self, id: SchemaId, depth: usize) -> Result<(), Stop> {
        let schema = self.get(id)?;
        if depth > DEEPEST {
            return Err(Stop::TooLarge);
        }
        if schema.is_false() {
            self.json.push_str("false");
        } else {
            let start = self.json.len();
            self.json.push('{');
            self.keywords(&schema, schema.types, depth)?;
            self.json.push('}');
            self.tally.objects += 1;
            self.tally.nested_bytes += self.json.len() - start;
        }
        self.check_size()
    }

    /// Writes the schema of a property or an item. Only such a one becomes a `$ref`, so no reference can loop or
    /// multiply without going deeper into the value.
    fn child(&mut self, id: SchemaId, depth: usize) -> Result<(), Stop> {
        let schema = self.get(id)?;
        let Some(component) = schema.component.as_ref().filter(|_| self.form.has_definitions) else {
            return self.inline(id, depth);
        };
        self.discarded += self.definitions.len();
        let known = self.definitions.iter().find(|(defined, _)| *defined == id).map(|(_, name)| name.clone());
        if known.is_none() && self.inline_if_small(id, depth)? {
            return self.check_size();
        }
        let name = known.unwrap_or_else(|| {
            let is_taken = component.is_empty() || self.definitions.iter().any(|(_, name)| name == component);
            // No component's own name has a "+".
            let name = if is_taken { format!("{component}+{}", self.definitions.len()) } else { component.clone() };
            self.definitions.push((id, name.clone()));
            name
        });
        self.losses += 1;
        self.tally.needs_engine = true;
        let _ = write!(self.json, r##"{{"$ref":"#/$defs/{name}"}}"##);
        self.check_size()
    }

    fn inline_if_small(&mut self, id: SchemaId, depth: usize) -> Result<bool, Stop> {
        let (start, form, tally) = (self.json.len(), self.form, self.tally);
        self.form = Form { max_bytes: start + SMALL_BYTES, has_definitions: false, ..form };
        let outcome = self.inline(id, depth);
        self.form = form;
        if let Err(Stop::TooLarge) = outcome {
            self.discard_from(start);
            self.tally = tally;
            return Ok(false);
        }
        outcome.map(|()| true)
    }

    fn discard_from(&mut self, start: usize) {
        self.discarded += self.json.len() - start;
        self.json.truncate(start);
    }

    fn keywords(&mut self, schema: &Schema, types: Option<Types>, depth: usize) -> Result<(), Stop> {
        self.losses += usize::from(schema.is_loose);
        if let Some(types) = types {
            write_types(&mut self.json, types);
        }
        self.scalar_keywords(schema, depth)?;
        if self.form.cut_at == Some(depth) {
            self.is_cut |= schema.has_children() || !schema.required.is_empty();
            self.losses += 1;
            return Ok(());
        }
        self.object_keywords(schema, depth + 1)?;
        self.array_keywords(schema, depth + 1)?;
        self.unions(schema, depth + 1)?;
        self.conditions(schema, depth + 1)
    }

    fn scalar_keywords(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        if let Some(description) = schema.description.as_ref().filter(|_| self.form.has_notes && depth > 0) {
            self.key("description");
            write_string(&mut self.json, description);
        }
        if schema.is_file && self.form.direction == Direction::Request {
            self.key("contentEncoding");
            self.json.push_str("\"base64\"");
        }
        let notes = if self.form.has_notes { &schema.notes[..] } else { &[] };
        for (keyword, value) in schema.constraints.iter().chain(notes) {
            if keywords::plain(keyword).is_none() && !self.takes_engine_keyword() {
                continue;
            }
            self.tally.patterns += usize::from(*keyword == "pattern");
            self.key(keyword);
            self.json.push_str(value);
        }
        let Some(values) = &schema.values else { return Ok(()) };
        let start = self.json.len();
        self.key("enum");
        self.json.push('[');
        for value in values {
            self.separate();
            self.json.push_str(value);
            // One long list must not cost a cut schema all of its other properties.
            if self.form.cut_at.is_some() && self.json.len() - start > self.form.max_bytes / 4 {
                self.discard_from(start);
                self.losses += 1;
                return Ok(());
            }
            self.check_size()?;
        }
        self.json.push(']');
        Ok(())
    }

    fn object_keywords(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        let mut left_out = BTreeSet::new();
        if !schema.properties.is_empty() {
            self.key("properties");
            self.json.push('{');
            for (name, id) in &schema.properties {
                let property = self.get(*id)?;
                let is_left_out = match self.form.direction {
                    Direction::Request => property.is_read_only,
                    Direction::Response => property.is_write_only,
                };
                if is_left_out {
                    left_out.insert(name);
                    self.discarded += name.len() + 1;
                    self.losses += 1;
                } else {
                    self.key(name);
                    self.child(*id, depth)?;
                }
            }
            self.json.push('}');
        }
        let mut required = schema.required.iter().filter(|name| !left_out.contains(name)).peekable();
        if required.peek().is_some() {
            self.key("required");
            self.json.push('[');
            for name in required {
                self.separate();
                write_string(&mut self.json, name);
                self.check_size()?;
            }
            self.json.push(']');
        }
        if schema.property_names.is_some() && self.takes_engine_keyword() {
            self.optional_child("propertyNames", schema.property_names, depth)?;
        }
        if !schema.pattern_properties.is_empty() {
            // `additionalProperties` means something else without them.
            if !self.takes_engine_keyword() {
                return Ok(());
            }
            self.key("patternProperties");
            self.json.push('{');
            for (pattern, id) in &schema.pattern_properties {
                self.tally.patterns += 1;
                self.key(pattern);
                self.child(*id, depth)?;
            }
            self.json.push('}');
        }
        self.optional_child("additionalProperties", schema.additional_properties, depth)
    }

    fn array_keywords(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        let start = self.json.len();
        if !schema.prefix_items.is_empty() {
            // `items` means something else without them.
            if !self.takes_engine_keyword() {
                return Ok(());
            }
            self.key("prefixItems");
            self.json.push('[');
            for id in &schema.prefix_items {
                self.separate();
                self.child(*id, depth)?;
            }
            self.json.push(']');
        }
        self.optional_child("items", schema.items, depth)?;
        let has_reference =
            self.form.has_definitions && self.json.get(start..).is_some_and(|it| it.contains("{\"$ref\":"));
        self.tally.item_references += usize::from(has_reference);
        Ok(())
    }

    fn optional_child(&mut self, keyword: &str, id: Option<SchemaId>, depth: usize) -> Result<(), Stop> {
        let Some(id) = id else { return Ok(()) };
        self.key(keyword);
        self.child(id, depth)
    }

    /// `oneOf` is written as `anyOf`. In real documents its branches often overlap, and it would refuse good values.
    fn unions(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        let Some((first, others)) = schema.unions.split_first().filter(|_| self.takes_engine_keyword()) else {
            return Ok(());
        };
        self.union(first, schema.is_nullable, depth)?;
        if !others.is_empty() {
            self.key("allOf");
            self.json.push('[');
            for branches in others {
                self.separate();
                self.json.push('{');
                self.union(branches, schema.is_nullable, depth)?;
                self.json.push('}');
            }
            self.json.push(']');
        }
        Ok(())
    }

    fn union(&mut self, branches: &[SchemaId], is_nullable: bool, depth: usize) -> Result<(), Stop> {
        self.key("anyOf");
        self.json.push('[');
        for id in branches {
            self.tally.branches += 1;
            self.separate();
            self.inline(*id, depth)?;
        }
        self.json.push_str(if is_nullable { r#",{"type":"null"}]"# } else { "]" });
        Ok(())
    }

    fn conditions(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        if let Some(id) = schema.not {
            self.exact_or_nothing("not", id, depth)?;
        }
        if let Some(Condition { test, then, otherwise }) = schema.condition
            && self.exact_or_nothing("if", test, depth)?
        {
            for (keyword, id) in [("then", then), ("else", otherwise)] {
                let Some(id) = id else { continue };
                self.key(keyword);
                self.inline(id, depth)?;
            }
        }
        Ok(())
    }

    /// Returns whether the keyword was written.
    fn exact_or_nothing(&mut self, keyword: &str, id: SchemaId, depth: usize) -> Result<bool, Stop> {
        if !self.takes_engine_keyword() {
            return Ok(false);
        }
        let (start, losses) = (self.json.len(), self.losses);
        self.key(keyword);
        self.inline(id, depth)?;
        if self.losses > losses {
            self.discard_from(start);
        }
        Ok(self.losses == losses)
    }
}

/// It must be the first keyword of its object.
fn write_types(json: &mut String, types: Types) {
    let is_list = types.names().nth(1).is_some();
    json.push_str(if is_list { "\"type\":[" } else { "\"type\":" });
    for name in types.names() {
        write_string(json, name);
        json.push(',');
    }
    json.pop();
    if is_list {
        json.push(']');
    }
}

fn write_string(json: &mut String, text: &str) {
    if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        json.push_str(&serde_json::to_string(text).unwrap_or_default());
    } else {
        json.push('"');
        json.push_str(text);
        json.push('"');
    }
}
