//! Which types a schema names, and how that widens the one `type` of a parameter.

use percent_encoding::percent_decode_str;

use super::{budget::Budget, keywords::TYPES};
use crate::{
    json::{self, Json, OwnedJson},
    model::ValueType,
};

/// Following a reference only skips through the schema, which is quicker than reading it.
const SKIPPED_BYTES_PER_STEP: usize = 4;

/// A set of JSON Schema's types, with a bit for each of `TYPES`.
#[derive(Clone, Copy, Default)]
pub struct Types(u8);

impl Types {
    fn named(name: &str) -> Self {
        Self(TYPES.iter().position(|known| *known == name).map_or(0, |index| 1 << index))
    }

    /// Reads the keyword `type`. OpenAPI's `nullable: true` adds `null` to it.
    pub fn declared(names: Json, nullable: Option<Json>) -> Self {
        let mut types = if nullable.is_some_and(Json::is_true) { Self::named("null") } else { Self::default() };
        for name in names.items().chain([names]) {
            types.0 |= Self::named(&name.as_str().unwrap_or_default()).0;
        }
        types
    }

    /// The types that a parameter takes: those that its schema names if its own is among them, or else only its own.
    pub fn of_parameter(own: ValueType, schema: Option<Json>, budget: &Budget) -> Self {
        let named = schema.map_or(Self::default(), |schema| Self::named_in(schema, budget));
        if named.contains(own.name()) { named } else { Self::named(own.name()) }
    }

    /// Looks through `anyOf`, `oneOf` and local references, for as long as the budget lasts.
    fn named_in(root: Json, budget: &Budget) -> Self {
        let mut types = Self::default();
        let mut schemas = vec![root];
        let mut read = 0;
        while let Some(&schema) = schemas.get(read)
            && budget.spend(schema.text().len() + 50).is_ok()
        {
            read += 1;
            let [names, nullable, any_of, one_of, reference] =
                schema.pick(["type", "nullable", "anyOf", "oneOf", "$ref"]);
            // A branch cannot allow a type that the `type` above it leaves out.
            if let Some(names) = names {
                types.0 |= Self::declared(names, nullable).0;
                continue;
            }
            for branches in [any_of, one_of] {
                schemas.extend(branches.unwrap_or(Json::NULL).items());
            }
            if let Some(target) = reference.and_then(|reference| follow(root, reference, budget))
                && budget.spend(schemas.len()).is_ok()
                && !schemas.iter().any(|known| known.is_at(target))
            {
                schemas.push(target);
            }
        }
        types
    }

    pub fn contains(self, name: &str) -> bool {
        self.0 & Self::named(name).0 != 0
    }

    pub fn allows(self, value: Json) -> bool {
        self.contains(value.kind().name()) || (self.contains("integer") && value.has_type("integer"))
    }

    pub fn names(self) -> Vec<&'static str> {
        TYPES.into_iter().filter(|name| self.contains(name)).collect()
    }

    /// Writes the value of the keyword `type`.
    pub fn to_json(self) -> OwnedJson {
        let names = self.names();
        if let [only] = names[..] { json::write(only) } else { json::write(&names) }
    }
}

/// Returns the target of a reference that is a JSON Pointer into `root`.
fn follow<'a>(root: Json<'a>, reference: Json, budget: &Budget) -> Option<Json<'a>> {
    let pointer = percent_decode_str(reference.as_str()?.strip_prefix('#')?).decode_utf8_lossy().into_owned();
    for _ in pointer.split('/').skip(1) {
        budget.spend(root.text().len() / SKIPPED_BYTES_PER_STEP).ok()?;
    }
    root.at(&pointer)
}
