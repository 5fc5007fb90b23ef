//! A schema of any draft, rewritten as 2020-12, with the target of every reference in one table of definitions.
//!
//! Any part of it can then stand alone, together with the definitions that it reaches.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    budget::{Budget, STEPS_PER_SCHEMA},
    problem::Problem,
    references::Resolver,
    subschemas::{self, holds, members_of},
    unions,
};
use crate::{
    json::{self, Json, Kind, OwnedJson},
    schema::{Types, keywords::KeywordValue},
};

const PREFIX: &str = "#/$defs/";
const LONGEST_NAME: usize = 64;
/// These say where a schema or its definitions are, which the table replaces.
const LOCATING_KEYWORDS: [&str; 9] =
    ["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$defs", "definitions"];

pub struct Bundle {
    root: OwnedJson,
    definitions: BTreeMap<String, Definition>,
}

struct Definition {
    schema: OwnedJson,
    /// The names of the definitions that it refers to directly.
    references: Vec<String>,
}

struct Rewriter<'a, 'b> {
    root: Json<'a>,
    resolver: Resolver<'a>,
    /// Up to draft 7, whatever stands beside a `$ref` is ignored.
    ignores_siblings: bool,
    /// The name of each target, by its offset in the root.
    names: BTreeMap<usize, String>,
    taken: BTreeSet<String>,
    /// The targets that are yet to be rewritten. With a queue, a long chain of references needs no deep recursion.
    pending: Vec<(String, Json<'a>)>,
    budget: &'b Budget,
}

impl Bundle {
    pub fn new(root: Json, budget: &Budget) -> Result<Self, Problem> {
        let dialect = root.get("$schema").and_then(Json::as_str).unwrap_or_default();
        let mut rewriter = Rewriter {
            root,
            resolver: Resolver::new(root, budget)?,
            ignores_siblings: dialect.contains("/draft-0"),
            names: BTreeMap::new(),
            taken: BTreeSet::new(),
            pending: Vec::new(),
            budget,
        };
        let root = rewriter.schema(root)?;
        let mut definitions = BTreeMap::new();
        while let Some((name, target)) = rewriter.pending.pop() {
            let schema = rewriter.schema(target)?;
            definitions.insert(name, Definition { references: references_in(schema.as_json(), budget)?, schema });
        }
        Ok(Self { root, definitions })
    }

    pub fn root(&self) -> Json<'_> {
        self.root.as_json()
    }

    /// `reference` is the value of a `$ref` in this bundle, so its target is there.
    pub fn target(&self, reference: Json) -> Json<'_> {
        self.definitions.get(&name_in(reference)).map_or(Json::NULL, |definition| definition.schema.as_json())
    }

    /// Adds `$defs` to a part of this bundle, if it reaches any.
    pub fn with_definitions(&self, schema: Json, budget: &Budget) -> Result<OwnedJson, Problem> {
        let direct = references_in(schema, budget)?;
        let mut pending: Vec<_> = direct.iter().collect();
        let mut reached = BTreeMap::new();
        while let Some(name) = pending.pop() {
            if let Some(definition) = self.definitions.get(name)
                && reached.insert(name, &definition.schema).is_none()
            {
                budget.spend(STEPS_PER_SCHEMA + definition.schema.text().len())?;
                pending.extend(&definition.references);
            }
        }
        let definitions = json::write(&reached);
        let mut members = members_of(schema);
        members.extend((!reached.is_empty()).then(|| ("$defs".into(), definitions.as_json())));
        Ok(json::write_object(&members))
    }
}

fn name_in(reference: Json) -> String {
    reference.as_str().unwrap_or_default().trim_start_matches(PREFIX).into()
}

fn references_in(schema: Json, budget: &Budget) -> Result<Vec<String>, Problem> {
    Ok(subschemas::all_in(schema, budget)?.into_iter().filter_map(|part| part.get("$ref")).map(name_in).collect())
}

impl<'a> Rewriter<'a, '_> {
    fn schema(&mut self, schema: Json<'a>) -> Result<OwnedJson, Problem> {
        self.budget.spend(STEPS_PER_SCHEMA + schema.text().len())?;
        if schema.kind() != Kind::Object {
            return Ok(schema.to_owned_json());
        }
        let [reference, items, nullable, minimum, maximum, exclusive_minimum, exclusive_maximum] =
            schema.pick(["$ref", "items", "nullable", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]);
        let is_tuple = items.is_some_and(|items| items.kind() == Kind::Array);
        let is_only_a_reference = self.ignores_siblings && reference.is_some();
        let is_set = |flag: Option<Json>| flag.is_some_and(Json::is_true);

        let given = members_of(schema);
        let mut members = Vec::new();
        for (keyword, value) in given.iter().map(|(keyword, value)| (&**keyword, *value)) {
            let is_flag = value.kind() == Kind::Boolean;
            match keyword {
                _ if LOCATING_KEYWORDS.contains(&keyword) => {}
                // Some languages write an absent keyword as null.
                _ if value.kind() == Kind::Null && !matches!(keyword, "const" | "default") => {}
                "$dynamicRef" | "$recursiveRef" => return Err(Problem::DynamicReference),
                "$ref" => members.push((keyword, self.reference(value)?)),
                _ if is_only_a_reference && !unions::is_annotation(keyword) => {}
                // The rest of these are forms of OpenAPI 3.0 and of earlier drafts.
                "type" if is_set(nullable) => members.push((keyword, Types::declared(value, nullable).to_json())),
                "nullable" => {}
                "required" if is_flag => {}
                "minimum" if is_set(exclusive_minimum) => {}
                "maximum" if is_set(exclusive_maximum) => {}
                "exclusiveMinimum" | "exclusiveMaximum" if is_flag => {
                    let bound = if keyword == "exclusiveMinimum" { minimum } else { maximum };
                    members.extend(bound.filter(|_| value.is_true()).map(|bound| (keyword, bound.to_owned_json())));
                }
                "items" if is_tuple => members.push(("prefixItems", self.value(keyword, value)?)),
                "additionalItems" if is_tuple => members.push(("items", self.value(keyword, value)?)),
                "additionalItems" => {}
                "dependencies" => members.extend(split_dependencies(self.value(keyword, value)?.as_json())),
                _ => members.push((keyword, self.value(keyword, value)?)),
            }
        }
        // A schema that mixes two drafts may have a keyword in both forms. The first one counts.
        let mut seen = BTreeSet::new();
        members.retain(|(keyword, _)| seen.insert(*keyword));
        Ok(unions::simplify(json::write_owned_object(&members)))
    }

    fn value(&mut self, keyword: &str, value: Json<'a>) -> Result<OwnedJson, Problem> {
        Ok(match holds(keyword, value) {
            Some(KeywordValue::Schema) => self.schema(value)?,
            Some(KeywordValue::SchemaList) => {
                json::write(&value.items().map(|item| self.schema(item)).collect::<Result<Vec<_>, _>>()?)
            }
            Some(KeywordValue::SchemaMap) => {
                // Reading would replace an unpaired surrogate, and so rename the property.
                if value.members().any(|(name, _)| name.as_whole_str().is_none()) {
                    return Err(Problem::UnusableName);
                }
                let given = members_of(value);
                let members = given.iter().map(|(name, member)| Ok((&**name, self.schema(*member)?)));
                json::write_owned_object(&members.collect::<Result<Vec<_>, Problem>>()?)
            }
            _ => value.to_owned_json(),
        })
    }

    fn reference(&mut self, reference: Json<'a>) -> Result<OwnedJson, Problem> {
        let target = self.resolver.resolve(reference, self.budget)?;
        let name = self.names.entry(self.root.offset_of(target)).or_insert_with(|| {
            let mut name = name_for(&reference.as_str().unwrap_or_default());
            while !self.taken.insert(name.clone()) {
                name = format!("{name}_{}", self.taken.len());
            }
            self.pending.push((name.clone(), target));
            name
        });
        Ok(json::write(&format!("{PREFIX}{name}")))
    }
}

/// The reference's last segment, in characters that need no escaping in a pointer or a URL.
fn name_for(reference: &str) -> String {
    let last = reference.rsplit(['/', '#']).next().filter(|last| !last.is_empty()).unwrap_or("root");
    let safe =
        |character: char| if character.is_ascii_alphanumeric() || ".-".contains(character) { character } else { '_' };
    last.chars().take(LONGEST_NAME).map(safe).collect()
}

/// Draft 2019-09 made two keywords of `dependencies`.
fn split_dependencies(dependencies: Json) -> Vec<(&'static str, OwnedJson)> {
    let (names, schemas): (Vec<(Cow<str>, Json)>, _) =
        members_of(dependencies).into_iter().partition(|(_, value)| value.kind() == Kind::Array);
    let both = [("dependentRequired", names), ("dependentSchemas", schemas)].into_iter();
    both.filter(|(_, members)| !members.is_empty())
        .map(|(name, members)| (name, json::write_object(&members)))
        .collect()
}
