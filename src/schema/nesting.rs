//! Rewrites a schema so that it means the same as a part of a larger 2020-12 one.

use super::{
    keywords::{self, Dialect, KeywordValue},
    types::Types,
};
use crate::json::{self, Json, Kind, OwnedJson};

/// A schema that has one of these keywords must stay a resource of its own.
const RESOURCE_KEYWORDS: [&str; 6] =
    ["$id", "$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef"];
/// So must a schema of an earlier draft that has one of these, as they meant something else there, or nothing.
const CHANGED_KEYWORDS: [&str; 8] = [
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "maxContains",
    "minContains",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Where a schema is going.
pub struct Destination<'p> {
    /// A JSON Pointer as a URI fragment, with its `#`.
    pub fragment: &'p str,
    /// The `$id` to give a schema that has to stay a resource, and has none.
    pub id: &'p str,
}

pub struct Nested {
    pub schema: OwnedJson,
    /// Whether keywords added beside its own would change what its references mean.
    pub must_stand_alone: bool,
}

struct Rewriter<'p> {
    fragment: &'p str,
    is_earlier: bool,
    refers_to_root: bool,
}

pub fn nest(schema: Json, destination: &Destination) -> Nested {
    let dialect = Dialect::of(schema);
    let mut rewriter =
        Rewriter { fragment: destination.fragment, is_earlier: dialect == Dialect::Earlier, refers_to_root: false };
    match (dialect != Dialect::Other).then(|| rewriter.schema(schema, true)).flatten() {
        Some(schema) => Nested { schema, must_stand_alone: rewriter.refers_to_root },
        None => Nested { schema: as_resource(schema, destination.id), must_stand_alone: true },
    }
}

fn as_resource(schema: Json, id: &str) -> OwnedJson {
    let dialect = schema.get("$schema").and_then(Json::as_str).unwrap_or_default();
    let names = schema.names();
    let id = json::write(id);
    let id_keyword = if dialect.contains("draft-04") { "id" } else { "$id" };
    // Up to draft 7 a $ref hides all that stands beside it, which would include the id.
    let hiding = schema.get("$ref").filter(|_| dialect.contains("draft-0"));
    let moved = hiding.map(|target| json::write(&[json::write_object(&[("$ref".into(), target)])][..]));
    let is_kept = |name: &str| moved.is_none() || matches!(name, "$schema" | "$defs" | "definitions" | "components");
    let members = schema.members_in(&names).filter(|(name, ..)| is_kept(name) || *name == id_keyword);
    let mut members: Vec<_> = members.map(|(name, _, value)| (name.into(), value)).collect();
    members.extend(moved.as_ref().map(|moved| ("allOf".into(), moved.as_json())));
    if !names.contains_key(id_keyword) {
        members.insert(0, (id_keyword.into(), id.as_json()));
    }
    json::write_object(&members)
}

impl Rewriter<'_> {
    /// Returns `None` if the schema must stay a resource.
    fn schema(&mut self, schema: Json, is_root: bool) -> Option<OwnedJson> {
        if schema.kind() != Kind::Object {
            return Some(schema.to_owned_json());
        }
        let names = schema.names();
        let is_tuple = self.is_earlier && names.get("items").is_some_and(|(_, items)| items.kind() == Kind::Array);
        let nullable = names.get("nullable").map(|(_, nullable)| *nullable);
        let mut members = Vec::new();
        for (keyword, _, value) in schema.members_in(&names) {
            let holds = keywords::plain(keyword).or(keywords::applicator(keyword));
            // Before 2019-09, whatever stood beside a $ref was ignored.
            let is_beside_a_ref = names.contains_key("$ref") && !is_inert(keyword, holds);
            if RESOURCE_KEYWORDS.contains(&keyword)
                || (self.is_earlier && (CHANGED_KEYWORDS.contains(&keyword) || is_beside_a_ref))
            {
                return None;
            }
            members.push(match (keyword, holds) {
                ("$schema", _) if is_root => continue,
                ("$schema", _) => return None,
                // Only OpenAPI has this keyword, so it becomes a part of `type`.
                ("nullable", _) => continue,
                ("type", _) if nullable.is_some() => (keyword, Types::declared(value, nullable).to_json()),
                ("$ref", _) => (keyword, self.reference(value)?),
                ("items", _) if is_tuple => ("prefixItems", self.list(value)?),
                ("additionalItems", _) if is_tuple => ("items", self.schema(value, false)?),
                (_, Some(KeywordValue::Schema)) => (keyword, self.schema(value, false)?),
                (_, Some(KeywordValue::SchemaList)) => (keyword, self.list(value)?),
                (_, Some(KeywordValue::SchemaMap)) => (keyword, self.map(value)?),
                // A reference may lead into a keyword that no draft defines, such as OpenAPI's "components".
                (_, None) if value.text().contains("\"$ref\"") => return None,
                _ => (keyword, value.to_owned_json()),
            });
        }
        Some(json::write_owned_object(&members))
    }

    fn list(&mut self, list: Json) -> Option<OwnedJson> {
        let schemas: Option<Vec<_>> = list.items().map(|item| self.schema(item, false)).collect();
        Some(json::write(&*schemas?))
    }

    fn map(&mut self, map: Json) -> Option<OwnedJson> {
        let names = map.names();
        let members: Option<Vec<_>> =
            map.members_in(&names).map(|(name, _, member)| Some((name, self.schema(member, false)?))).collect();
        Some(json::write_owned_object(&members?))
    }

    fn reference(&mut self, reference: Json) -> Option<OwnedJson> {
        let target = reference.as_str()?;
        let Some(pointer) = target.strip_prefix('#').or(target.is_empty().then_some("")) else {
            return Some(reference.to_owned_json());
        };
        let into_tuple = |rest: &str| rest.starts_with(|character: char| character.is_ascii_digit());
        if self.is_earlier && (pointer.split("/items/").skip(1).any(into_tuple) || pointer.contains("/additionalItems"))
        {
            return None;
        }
        self.refers_to_root |= pointer.is_empty();
        Some(json::write(&*format!("{}{pointer}", self.fragment)))
    }
}

fn is_inert(keyword: &str, holds: Option<KeywordValue>) -> bool {
    matches!(keyword, "$ref" | "$schema" | "$defs" | "definitions" | "default" | "examples")
        || matches!(holds, Some(KeywordValue::A("string" | "boolean")))
}
