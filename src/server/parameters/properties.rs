//! Finds the properties of the object that a schema describes, through references, intersections and unions.
//!
//! A descriptor cannot relate one input to another. So a union has the properties of all its branches, and requires
//! only those that every branch does.

use std::collections::BTreeMap;

use super::{
    budget::{Budget, STEPS_PER_SCHEMA},
    bundle::Bundle,
    problem::Problem,
    subschemas::members_of,
    types::TypeFinder,
    unions,
};
use crate::{
    json::{self, Json, Kind, OwnedJson},
    limits,
};

pub struct Property {
    pub name: String,
    pub schema: OwnedJson,
    pub is_required: bool,
    /// Whether `schema` holds only for some branches of a union, or only stands in for a missing one.
    is_tentative: bool,
}

struct Finder<'f, 'b> {
    bundle: &'b Bundle,
    types: &'f mut TypeFinder<'b>,
    budget: &'f Budget,
    /// Whether some part of the root is a record.
    has_record: bool,
}

pub fn of_root<'b>(bundle: &'b Bundle, types: &mut TypeFinder<'b>, budget: &Budget) -> Result<Vec<Property>, Problem> {
    if !types.of(bundle.root())?.contains("object") {
        return Err(Problem::NotAnObject);
    }
    let mut finder = Finder { bundle, types, budget, has_record: false };
    let properties = finder.properties(bundle.root(), 0)?;
    if properties.is_empty() && finder.has_record { Err(Problem::Record) } else { Ok(properties) }
}

impl Finder<'_, '_> {
    fn properties(&mut self, schema: Json, depth: usize) -> Result<Vec<Property>, Problem> {
        self.budget.spend(STEPS_PER_SCHEMA + schema.text().len())?;
        if depth > limits::NESTING {
            return Err(Problem::Circular);
        }
        let [reference, all_of, any_of, one_of, then, otherwise, dependent] =
            schema.pick(["$ref", "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"]);
        let mut parts = vec![self.declared(schema)?];
        let target = reference.map(|reference| self.bundle.target(reference));
        for part in target.into_iter().chain(all_of.into_iter().flat_map(Json::items)) {
            parts.push(self.properties(part, depth + 1)?);
        }

        let mut unions: Vec<Vec<_>> = [any_of, one_of].into_iter().flatten().map(|it| it.items().collect()).collect();
        // A schema that applies only sometimes is like a union with one that says nothing.
        let nothing = Json::NULL;
        unions.extend(then.or(otherwise).map(|_| vec![then.unwrap_or(nothing), otherwise.unwrap_or(nothing)]));
        unions.extend(dependent.into_iter().flat_map(Json::members).map(|(_, schema)| vec![schema, nothing]));
        for branches in unions {
            let mut objects = Vec::new();
            for branch in branches {
                if self.types.of(branch)?.contains("object") {
                    objects.push(self.properties(branch, depth + 1)?);
                }
            }
            let count = objects.len();
            parts.push(self.by_name(objects)?.into_iter().map(|group| in_union(&group, count)).collect());
        }
        Ok(self.by_name(parts)?.into_iter().map(in_intersection).collect())
    }

    /// The properties that the schema's own keywords name.
    fn declared(&mut self, schema: Json) -> Result<Vec<Property>, Problem> {
        let [properties, required, additional, patterns, names] =
            schema.pick(["properties", "required", "additionalProperties", "patternProperties", "propertyNames"]);
        if properties.is_some_and(|properties| properties.kind() != Kind::Object) {
            return Err(Problem::Malformed("\"properties\" must be an object.".into()));
        }
        let additional = additional.filter(|additional| additional.members().next().is_some());
        self.has_record |= additional.or(patterns).or(names).is_some();

        let mut found = Vec::new();
        for (name, schema) in properties.into_iter().flat_map(members_of) {
            if !matches!(schema.kind(), Kind::Object | Kind::Boolean) {
                return Err(Problem::Malformed("each member of \"properties\" must be a schema.".into()));
            }
            let schema = schema.to_owned_json();
            found.push(Property { name: name.into(), schema, is_required: false, is_tentative: false });
        }
        // A record whose keys are listed names its properties in `propertyNames`.
        let keys = names.map(|names| names.get("$ref").map_or(names, |reference| self.bundle.target(reference)));
        self.budget.spend(keys.map_or(0, |keys| keys.text().len()))?;
        let [options, constant] = keys.unwrap_or(Json::NULL).pick(["enum", "const"]);
        let listed = options.into_iter().flat_map(Json::items).chain(constant).map(|name| (name, false));
        for (name, is_required) in listed.chain(required.into_iter().flat_map(Json::items).map(|name| (name, true))) {
            let Some(name) = name.as_str() else { continue };
            let schema = additional.map_or("{}", Json::text);
            self.budget.spend(schema.len())?;
            let schema = OwnedJson::from_text(schema.into());
            found.push(Property { name: name.into(), schema, is_required, is_tentative: true });
        }
        Ok(found)
    }

    /// Groups the properties that share a name, in the order in which the names first appear.
    fn by_name(&self, lists: Vec<Vec<Property>>) -> Result<Vec<Vec<Property>>, Problem> {
        let mut groups: Vec<Vec<Property>> = Vec::new();
        let mut positions = BTreeMap::new();
        for property in lists.into_iter().flatten() {
            self.budget.spend(STEPS_PER_SCHEMA + property.name.len() + property.schema.text().len())?;
            let position = *positions.entry(property.name.clone()).or_insert(groups.len());
            match groups.get_mut(position) {
                Some(group) => group.push(property),
                None => groups.push(vec![property]),
            }
        }
        Ok(groups)
    }
}

fn in_union(group: &[Property], branch_count: usize) -> Property {
    let is_in_every_branch = group.len() == branch_count;
    Property {
        is_required: is_in_every_branch && group.iter().all(|property| property.is_required),
        is_tentative: !is_in_every_branch || group.iter().any(|property| property.is_tentative),
        ..combined("anyOf", group)
    }
}

/// A tentative schema is used only where there is no other, as it might refuse a value that the whole schema takes.
fn in_intersection(mut group: Vec<Property>) -> Property {
    let is_required = group.iter().any(|property| property.is_required);
    let is_tentative = group.iter().all(|property| property.is_tentative);
    group.retain(|property| property.is_tentative == is_tentative);
    // A bare `required` says nothing of the value, so it must not hide what a branch says.
    if group.iter().any(|property| property.schema.text() != "{}") {
        group.retain(|property| property.schema.text() != "{}");
    }
    Property { is_required, is_tentative, ..combined(if is_tentative { "anyOf" } else { "allOf" }, &group) }
}

fn combined(keyword: &str, group: &[Property]) -> Property {
    let schema = match &unions::distinct(group.iter().map(|property| property.schema.as_json()).collect())[..] {
        [only] => only.to_owned_json(),
        several => unions::simplify(json::write_owned_object(&[(keyword, json::write(several))])),
    };
    let name = group.first().map(|property| property.name.clone()).unwrap_or_default();
    Property { name, schema, is_required: false, is_tentative: false }
}
