//! Which types of value a schema may accept. It errs towards more types, so listing them never narrows the schema.

use std::collections::BTreeMap;

use super::{
    budget::{Budget, STEPS_PER_SCHEMA},
    bundle::Bundle,
    problem::Problem,
};
use crate::{
    json::{Json, Kind},
    limits,
    schema::{Types, keywords::TYPES},
};

/// A bit for each of `TYPES`. A set that has `number` has `integer` too, so the two intersect rightly.
#[derive(Clone, Copy)]
pub struct TypeSet(u8);

impl TypeSet {
    const NONE: Self = Self(0);
    const ALL: Self = Self(u8::MAX);

    fn matching(is_included: impl Fn(&str) -> bool) -> Self {
        let has = |name: &str| is_included(name) || (name == "integer" && is_included("number"));
        Self(TYPES.iter().enumerate().map(|(index, name)| u8::from(has(name)) << index).sum())
    }

    fn of_value(value: Json) -> Self {
        let own = if value.has_type("integer") { "integer" } else { value.kind().name() };
        Self::matching(|name| name == own)
    }

    pub fn contains(self, name: &str) -> bool {
        TYPES.iter().position(|known| *known == name).is_some_and(|index| self.0 >> index & 1 == 1)
    }

    /// The shortest list that means this set. `null` is last.
    pub fn names(self) -> Vec<&'static str> {
        TYPES
            .into_iter()
            .filter(|name| self.contains(name) && (*name != "integer" || !self.contains("number")))
            .collect()
    }
}

pub struct TypeFinder<'b> {
    bundle: &'b Bundle,
    budget: &'b Budget,
    /// The types of each definition that has been read, by the text of the reference to it.
    known: BTreeMap<String, TypeSet>,
}

impl<'b> TypeFinder<'b> {
    pub fn new(bundle: &'b Bundle, budget: &'b Budget) -> Self {
        Self { bundle, budget, known: BTreeMap::new() }
    }

    pub fn of(&mut self, schema: Json) -> Result<TypeSet, Problem> {
        self.at_depth(schema, 0)
    }

    fn at_depth(&mut self, schema: Json, depth: usize) -> Result<TypeSet, Problem> {
        self.budget.spend(STEPS_PER_SCHEMA + schema.text().len())?;
        if depth > limits::NESTING {
            return Err(Problem::Circular);
        }
        let [declared, constant, options, not, reference, all_of, any_of, one_of] =
            schema.pick(["type", "const", "enum", "not", "$ref", "allOf", "anyOf", "oneOf"]);
        if schema.text() == "false" || not.is_some_and(|not| matches!(not.text(), "{}" | "true")) {
            return Ok(TypeSet::NONE);
        }

        let mut types = TypeSet::ALL;
        // A malformed keyword is passed over here. It is reported when the parameter is checked.
        if let Some(declared) = declared.map(|names| Types::declared(names, None)).filter(|it| !it.names().is_empty()) {
            types = TypeSet::matching(|name| declared.contains(name));
        }
        let list = |value: Option<Json<'_>>| value.is_some_and(|value| value.kind() == Kind::Array);
        if let Some(constant) = constant.filter(|_| declared.is_none()) {
            types.0 &= TypeSet::of_value(constant).0;
        }
        if list(options) && declared.is_none() {
            types.0 &= options.into_iter().flat_map(Json::items).fold(0, |all, it| all | TypeSet::of_value(it).0);
        }
        if let Some(reference) = reference {
            types.0 &= self.of_target(reference, depth)?.0;
        }
        for part in all_of.into_iter().flat_map(Json::items) {
            types.0 &= self.at_depth(part, depth + 1)?.0;
        }
        for branches in [any_of, one_of].into_iter().filter(|branches| list(*branches)).flatten() {
            let mut union = TypeSet::NONE;
            for branch in branches.items() {
                union.0 |= self.at_depth(branch, depth + 1)?.0;
            }
            types.0 &= union.0;
        }
        Ok(types)
    }

    fn of_target(&mut self, reference: Json, depth: usize) -> Result<TypeSet, Problem> {
        if let Some(known) = self.known.get(reference.text()) {
            return Ok(*known);
        }
        let types = self.at_depth(self.bundle.target(reference), depth + 1)?;
        self.known.insert(reference.text().into(), types);
        Ok(types)
    }
}
