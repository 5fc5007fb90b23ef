//! Turns the schema of each edition into the tables of `src/validation/tables.rs`.
//!
//! A keyword that the tables cannot express stops the build. Each `pattern` becomes the `Format` that is
//! named after its definition. A format may be stricter than its pattern: it refuses 30 February, for example.

use std::{collections::BTreeMap, env, error::Error, fmt::Write, fs, mem, path::Path};

use serde_json::{Map, Value, json};

/// Each edition, the module that it becomes, and what is needed of it beside the descriptor.
const EDITIONS: [(&str, &str, &[&str]); 2] = [
    ("1.0.0", "unsigned", &["SkillIndex", "InvocationRequest"]),
    ("1.0", "signed", &["SkillIndex", "InvocationRequest", "KeyDocument"]),
];

/// The variants of `Definition` in `src/validation/shape.rs`.
const WITH_RULES: [&str; 7] =
    ["SkillDescriptor", "SkillIndex", "SkillIndexEntry", "Parameter", "Output", "Auth", "Proof"];
/// This is the capacity of `ObjectMembers` in `src/validation/object_members.rs`.
const MOST_MEMBERS: usize = 18;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Generator {
    root: Value,
    module: &'static str,
    /// The path of each static by its source, so that the editions share what they have in common.
    statics: BTreeMap<String, String>,
    /// This module's items by name.
    items: BTreeMap<String, String>,
}

fn main() -> Outcome<()> {
    let mut generator = Generator::default();
    let mut code = String::new();
    for (edition, module, definitions) in EDITIONS {
        let file = format!("schema/{edition}/schema.json");
        println!("cargo::rerun-if-changed={file}");
        let root: Value = serde_json::from_str(&fs::read_to_string(file)?)?;
        (generator.root, generator.module) = (root.clone(), module);
        generator.define("SkillDescriptor", &root)?;
        for name in definitions {
            generator.reference(&json!({ "$ref": format!("#/$defs/{name}") }))?;
        }
        // Only the signed edition has proofs.
        let is_lost = |name: &str| {
            name != "SkillDescriptor" && name != "Proof" && root.pointer(&format!("/$defs/{name}")).is_none()
        };
        if let Some(name) = WITH_RULES.iter().find(|name| is_lost(name)) {
            return Err(format!("{edition} does not define {name}, whose rules would be lost").into());
        }
        let items: String = mem::take(&mut generator.items).into_values().collect();
        writeln!(code, "mod {module} {{\nuse super::*;\n{items}}}")?;
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), code)?;
    Ok(())
}

impl Generator {
    /// Writes a definition's static, unless there is an equal one, and returns its path.
    fn define(&mut self, name: &str, schema: &Value) -> Outcome<String> {
        let constant = snake_case(name).to_uppercase();
        let source = format!("pub static {constant}: Shape = {};\n", self.shape(Some(name), schema)?);
        let path = self.statics.entry(source.clone()).or_insert_with(|| {
            self.items.insert(constant.clone(), source);
            format!("{}::{constant}", self.module)
        });
        Ok(path.clone())
    }

    /// Returns the source code of a `&Shape`.
    fn reference(&mut self, schema: &Value) -> Outcome<String> {
        let mut keywords = assertions(schema)?;
        let Some(reference) = keywords.remove("$ref") else { return Ok(format!("&{}", self.shape(None, schema)?)) };
        refuse_others(&keywords)?;
        let name = reference.as_str().and_then(|to| to.strip_prefix("#/$defs/")).ok_or("a $ref must be to $defs")?;
        let target = self.root.get("$defs").and_then(|defs| defs.get(name)).ok_or("a $ref leads nowhere")?.clone();
        Ok(format!("&{}", self.define(name, &target)?))
    }

    fn shape(&mut self, name: Option<&str>, schema: &Value) -> Outcome<String> {
        let mut keywords = assertions(schema)?;
        let type_name = keywords.remove("type").unwrap_or("any".into());
        let shape = if let Some(Value::Object(properties)) = keywords.remove("properties") {
            if keywords.remove("additionalProperties") != Some(false.into()) || properties.len() > MOST_MEMBERS {
                return Err(
                    format!("an object with listed members must be closed, and have {MOST_MEMBERS} at most").into()
                );
            }
            let mut members = String::new();
            for (name, member) in &properties {
                write!(members, "({name:?}, {}), ", self.reference(member)?)?;
            }
            let required = requirements(&mut keywords, &properties)?;
            let definition = name.filter(|name| WITH_RULES.contains(name));
            let definition = definition.map_or("None".into(), |name| format!("Some(Definition::{name})"));
            format!("Object {{ members: &[{members}], required: &[{required}], definition: {definition} }}")
        } else if let Some(item) = keywords.remove("items") {
            let needs_an_item = take_if_one(&mut keywords, "minItems");
            format!("List {{ item: {}, needs_an_item: {needs_an_item} }}", self.reference(&item)?)
        } else if let Some(item) = keywords.remove("additionalProperties") {
            format!("Map({})", self.reference(&item)?)
        } else if let Some(values) = keywords.remove("enum") {
            format!("Enum(&{values})")
        } else if keywords.remove("pattern").is_some() {
            let name = name.ok_or("a pattern needs a named definition")?;
            match name.strip_prefix("HttpUrl") {
                Some(rest) => format!("Url {{ is_template: {} }}", !rest.is_empty()),
                None => format!("Formatted(Format::{name})"),
            }
        } else if let (Some(least), Some("number")) = (keywords.get("minimum").cloned(), type_name.as_str()) {
            keywords.remove("minimum");
            format!("NumberFrom({least})")
        } else if take_if_one(&mut keywords, "minLength") {
            format!("NonEmptyString {{ longest: {:?} }}", keywords.remove("maxLength").and_then(|most| most.as_u64()))
        } else {
            match type_name.as_str() {
                Some("any") => "Leaf(None)",
                Some("string") => "Leaf(Some(Kind::String))",
                Some("number") => "Leaf(Some(Kind::Number))",
                Some("boolean") => "Leaf(Some(Kind::Boolean))",
                Some("object") => "Leaf(Some(Kind::Object))",
                _ => return Err(format!("the type {type_name} is not supported by itself").into()),
            }
            .into()
        };
        refuse_others(&keywords)?;
        Ok(format!("Shape::{shape}"))
    }
}

fn take_if_one(keywords: &mut Map<String, Value>, keyword: &str) -> bool {
    keywords.get(keyword) == Some(&1.into()) && keywords.remove(keyword).is_some()
}

/// Compiles `required`, an `if` on one member's value whose `then` requires more members, and an `allOf` of those.
fn requirements(keywords: &mut Map<String, Value>, members: &Map<String, Value>) -> Outcome<String> {
    let list = |names: Option<&Value>, when: &str| -> Outcome<String> {
        let names = names.and_then(Value::as_array).into_iter().flatten();
        let position =
            |name: &Value| members.keys().position(|member| name == member).ok_or("a required member is not listed");
        names.map(|name| Ok(format!("Requirement {{ position: {}, when: {when} }}, ", position(name)?))).collect()
    };
    let mut source = list(keywords.remove("required").as_ref(), "None")?;
    if let (Some(condition), Some(then)) = (keywords.remove("if"), keywords.remove("then")) {
        let member = condition.pointer("/required/0").and_then(Value::as_str).unwrap_or_default();
        let value = condition.pointer(&format!("/properties/{member}/const")).unwrap_or_default();
        if condition != json!({ "properties": { member: { "const": value } }, "required": [member] })
            || then != json!({ "required": then.get("required") })
        {
            return Err("an if must test one member's value, and its then must only require members".into());
        }
        source += &list(then.get("required"), &format!("Some(({member:?}, {value}))"))?;
    }
    for part in keywords.remove("allOf").iter().filter_map(Value::as_array).flatten() {
        let mut part = assertions(part)?;
        source += &requirements(&mut part, members)?;
        refuse_others(&part)?;
    }
    Ok(source)
}

fn assertions(schema: &Value) -> Outcome<Map<String, Value>> {
    let mut keywords = schema.as_object().ok_or("a schema must be an object")?.clone();
    keywords.retain(|keyword, _| !["$schema", "$defs", "title", "description"].contains(&&**keyword));
    Ok(keywords)
}

fn refuse_others(keywords: &Map<String, Value>) -> Outcome<()> {
    keywords.keys().next().map_or(Ok(()), |keyword| Err(format!("{keyword} is not supported in that place").into()))
}

fn snake_case(name: &str) -> String {
    let words = name.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c)]);
    words.flatten().skip(1).collect::<String>().to_lowercase()
}
