//! Writes a schema as JSON Schema 2020-12, in the most useful form that fits a number of bytes.
//!
//! The forms are tried in turn, and an attempt stops as soon as it is too large:
//!
//! 1. Everything inline, which seldom needs the engine.
//! 2. Large and recursive components under `$defs`.
//! 3. The same two without descriptions and notes.
//! 4. Inline, and cut at the greatest depth that fits.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
    rc::Rc,
};

use super::{
    model::{Condition, Schema, SchemaId},
    reading::Schemas,
    types::Types,
};

/// Past this size, `$defs` are worth the engine that they need.
const INLINE_BYTES: usize = 32 * 1024;
/// A component of up to this size is inlined even where there are `$defs`.
const SMALL_BYTES: usize = 1024;
/// Each level is up to four of JSON, and a descriptor may have 100.
const DEEPEST: usize = 18;
/// A checker compiles each pattern, and tries every branch of a union on every branch of its items.
const MOST_PATTERNS: usize = 400;
const MOST_BRANCH_PAIRS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Request,
    Response,
}

pub struct SchemaWriter<'s, 'a> {
    pub schemas: &'s Schemas<'a>,
    /// By the schema, its direction and its budget. Many operations share a component.
    written: RefCell<BTreeMap<(SchemaId, Direction, usize), Rc<str>>>,
    /// The bytes of all attempts so far.
    pub work: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Form {
    max_bytes: usize,
    has_notes: bool,
    has_definitions: bool,
    /// The depth from which a schema's children are left out.
    cut_at: Option<usize>,
}

enum Stop {
    TooLarge,
    /// A `$ref` cannot be followed, for this reason.
    Broken(String),
}

impl<'s, 'a> SchemaWriter<'s, 'a> {
    pub fn new(schemas: &'s Schemas<'a>) -> Self {
        Self { schemas, written: RefCell::default(), work: Cell::default() }
    }

    /// The root always has `type`, and no description, as its parameter has that. The error is a reason to skip.
    pub fn write(&self, id: SchemaId, direction: Direction, max_bytes: usize) -> Result<Rc<str>, String> {
        if let Some(text) = self.written.borrow().get(&(id, direction, max_bytes)) {
            return Ok(text.clone());
        }
        let text: Rc<str> = self.best_form(id, direction, max_bytes)?.into();
        self.written.borrow_mut().insert((id, direction, max_bytes), text.clone());
        Ok(text)
    }

    fn best_form(&self, id: SchemaId, direction: Direction, max_bytes: usize) -> Result<String, String> {
        let types = self.schemas.possible_types(id)?;
        let attempt = |form| {
            let mut attempt = Attempt::new(self.schemas, direction, form);
            let outcome = attempt.root(id, types);
            self.work.set(self.work.get().saturating_add(attempt.discarded + attempt.json.len()));
            match outcome {
                Ok(()) => Ok(Some(attempt)),
                Err(Stop::TooLarge) => Ok(None),
                Err(Stop::Broken(reason)) => Err(reason),
            }
        };
        for has_notes in [true, false] {
            // Nobody needs the notes of an output in order to make a call, so they stay only where they cost little.
            let max_bytes = if has_notes && direction == Direction::Response { max_bytes / 4 } else { max_bytes };
            let inline =
                Form { max_bytes: max_bytes.min(INLINE_BYTES), has_notes, has_definitions: false, cut_at: None };
            for form in [inline, Form { max_bytes, has_definitions: true, ..inline }] {
                if let Some(fitting) = attempt(form)? {
                    return Ok(fitting.json);
                }
            }
        }
        let mut best = String::from("{");
        write_types(&mut best, types);
        best.push('}');
        let has_notes = direction == Direction::Request;
        let max_bytes = max_bytes.min(INLINE_BYTES);
        for depth in 0..DEEPEST {
            let form = Form { max_bytes, has_notes, has_definitions: false, cut_at: Some(depth) };
            let Some(fitting) = attempt(form)? else { break };
            best = fitting.json;
            if !fitting.was_cut {
                break;
            }
        }
        Ok(best)
    }
}

struct Attempt<'s, 'a> {
    schemas: &'s Schemas<'a>,
    direction: Direction,
    form: Form,
    json: String,
    /// The work that does not show in `json`, in bytes.
    discarded: usize,
    /// The schemas that go under `$defs`, with their names there.
    definitions: Vec<(SchemaId, String)>,
    /// How many times something was written that may accept more than the document says.
    losses: usize,
    was_cut: bool,
    patterns: usize,
    branches: usize,
    item_references: usize,
}

impl<'s, 'a> Attempt<'s, 'a> {
    fn new(schemas: &'s Schemas<'a>, direction: Direction, form: Form) -> Self {
        Self {
            schemas,
            direction,
            form,
            json: String::new(),
            discarded: 0,
            definitions: Vec::new(),
            losses: 0,
            was_cut: false,
            patterns: 0,
            branches: 0,
            item_references: 0,
        }
    }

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
        let is_costly = self.patterns > MOST_PATTERNS || self.branches * self.item_references > MOST_BRANCH_PAIRS;
        if is_costly { Err(Stop::TooLarge) } else { self.check_size() }
    }

    /// A broken reference in a reply's schema is no reason to lose the operation.
    fn get(&self, id: SchemaId) -> Result<Rc<Schema<'a>>, Stop> {
        match self.schemas.get_unmetered(id) {
            Err(_) if self.direction == Direction::Response => {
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
            self.json.push('{');
            self.keywords(&schema, schema.types, depth)?;
            self.json.push('}');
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
        let _ = write!(self.json, r##"{{"$ref":"#/$defs/{name}"}}"##);
        self.check_size()
    }

    fn inline_if_small(&mut self, id: SchemaId, depth: usize) -> Result<bool, Stop> {
        let (start, form, counts) = (self.json.len(), self.form, (self.patterns, self.branches));
        self.form = Form { max_bytes: start + SMALL_BYTES, has_definitions: false, ..form };
        let outcome = self.inline(id, depth);
        self.form = form;
        if let Err(Stop::TooLarge) = outcome {
            self.discard_from(start);
            (self.patterns, self.branches) = counts;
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
        types.into_iter().for_each(|types| write_types(&mut self.json, types));
        self.scalar_keywords(schema, depth)?;
        if self.form.cut_at == Some(depth) {
            self.was_cut |= schema.has_children() || !schema.required.is_empty();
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
        if schema.is_file && self.direction == Direction::Request {
            self.key("contentEncoding");
            self.json.push_str("\"base64\"");
        }
        let notes = if self.form.has_notes { &schema.notes[..] } else { &[] };
        for (keyword, value) in schema.constraints.iter().chain(notes) {
            self.patterns += usize::from(*keyword == "pattern");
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
                if if self.direction == Direction::Request { property.is_read_only } else { property.is_write_only } {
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
        if !schema.pattern_properties.is_empty() {
            self.key("patternProperties");
            self.json.push('{');
            for (pattern, id) in &schema.pattern_properties {
                self.patterns += 1;
                self.key(pattern);
                self.child(*id, depth)?;
            }
            self.json.push('}');
        }
        self.optional_child("additionalProperties", schema.additional_properties, depth)?;
        self.optional_child("propertyNames", schema.property_names, depth)
    }

    fn array_keywords(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        let start = self.json.len();
        if !schema.prefix_items.is_empty() {
            self.key("prefixItems");
            self.json.push('[');
            for id in &schema.prefix_items {
                self.separate();
                self.child(*id, depth)?;
            }
            self.json.push(']');
        }
        self.optional_child("items", schema.items, depth)?;
        self.item_references += usize::from(self.json.get(start..).is_some_and(|it| it.contains("{\"$ref\":")));
        Ok(())
    }

    fn optional_child(&mut self, keyword: &str, id: Option<SchemaId>, depth: usize) -> Result<(), Stop> {
        let Some(id) = id else { return Ok(()) };
        self.key(keyword);
        self.child(id, depth)
    }

    /// `oneOf` is written as `anyOf`. In real documents its branches often overlap, and it would refuse good values.
    fn unions(&mut self, schema: &Schema, depth: usize) -> Result<(), Stop> {
        let Some((first, others)) = schema.unions.split_first() else { return Ok(()) };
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
            self.branches += 1;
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
    let is_list = types.names().count() > 1;
    json.push_str(if is_list { "\"type\":[" } else { "\"type\":" });
    for (index, name) in types.names().enumerate() {
        json.extend([if index > 0 { ",\"" } else { "\"" }, name, "\""]);
    }
    json.extend(is_list.then_some(']'));
}

fn write_string(json: &mut String, text: &str) {
    if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        json.push_str(&serde_json::to_string(text).unwrap_or_default());
    } else {
        json.extend(["\"", text, "\""]);
    }
}
