//! Finds the most useful form of a schema that fits its room.
//!
//! The forms are tried in turn, and an attempt stops as soon as it is too large:
//!
//! 1. Everything inline, which seldom needs the engine.
//! 2. Large and recursive components under `$defs`.
//! 3. The same two without descriptions and notes.
//! 4. Inline, and cut at the greatest depth that fits.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use super::{
    model::SchemaId,
    reading::Schemas,
    writing::{self, DEEPEST, Direction, Form, INLINE_BYTES, Stop, Written},
};

/// What one schema may take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Room {
    pub bytes: usize,
    /// Without it, the keywords that need the engine are left out.
    pub may_use_engine: bool,
}

pub struct SchemaWriter<'s, 'a> {
    pub schemas: &'s Schemas<'a>,
    /// Many operations share a component.
    written: RefCell<BTreeMap<(SchemaId, Direction, Room), Rc<Written>>>,
    /// The bytes of all attempts so far.
    pub work: Cell<usize>,
}

impl<'s, 'a> SchemaWriter<'s, 'a> {
    pub fn new(schemas: &'s Schemas<'a>) -> Self {
        Self { schemas, written: RefCell::default(), work: Cell::default() }
    }

    /// The root always has `type`, and no description, as its parameter has that. The error is a reason to skip.
    pub fn write(&self, id: SchemaId, direction: Direction, room: Room) -> Result<Rc<Written>, String> {
        if let Some(written) = self.written.borrow().get(&(id, direction, room)) {
            return Ok(written.clone());
        }
        let mut written = self.best_form(id, direction, room)?;
        written.json.shrink_to_fit();
        Ok(self.written.borrow_mut().entry((id, direction, room)).or_insert(written.into()).clone())
    }

    fn best_form(&self, id: SchemaId, direction: Direction, room: Room) -> Result<Written, String> {
        let types = self.schemas.possible_types(id)?;
        let attempt = |form| match writing::write(self.schemas, id, types, form, &self.work) {
            Ok(written) => Ok(Some(written)),
            Err(Stop::TooLarge) => Ok(None),
            Err(Stop::Broken(reason)) => Err(reason),
        };
        let inline = Form {
            direction,
            max_bytes: room.bytes.min(INLINE_BYTES),
            may_use_engine: room.may_use_engine,
            has_notes: true,
            has_definitions: false,
            cut_at: None,
        };
        let bare = Form { has_notes: false, ..inline };
        let with_definitions = |form| Form { max_bytes: room.bytes, has_definitions: true, ..form };
        let whole_forms = match direction {
            Direction::Request => &[inline, with_definitions(inline), bare, with_definitions(bare)][..],
            // Nobody needs the notes of an output in order to make a call, so they stay only where they cost little.
            Direction::Response => &[Form { max_bytes: room.bytes / 4, ..inline }, bare, with_definitions(bare)],
        };
        for form in whole_forms.iter().filter(|form| room.may_use_engine || !form.has_definitions) {
            if let Some(written) = attempt(*form)? {
                return Ok(written);
            }
        }

        let mut best = Written::of_types(types);
        for depth in 0..DEEPEST {
            let form = Form { has_notes: direction == Direction::Request, cut_at: Some(depth), ..inline };
            let Some(written) = attempt(form)? else { break };
            best = written;
            if !best.is_cut {
                break;
            }
        }
        Ok(best)
    }
}
