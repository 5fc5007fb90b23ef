//! Checks that our keyword checker and `inputSchema` agree with the engine.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{documents::*, scenario::*};
use crate::{json::parse, model::Skill, schema::input_schema};

const NAMES: [&str; 6] = ["a", "b", "", "a/b~", "é", "0"];
const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];
const COUNTS: [&str; 6] = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
const BOUNDS: [&str; 4] = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
const DRAFTS: [&str; 4] = [
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2019-09/schema",
    "https://json-schema.org/draft/2020-12/schema",
];

fn number(rng: &mut Rng) -> Value {
    let edges =
        "[0,-0.0,1,1.0,-1,0.5,2,1e300,9007199254740992,9007199254740993,9007199254740992.0,18446744073709551615]";
    rng.choice(serde_json::from_str::<Vec<Value>>(edges).unwrap()).unwrap()
}

fn some<T>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..4)).map(|_| make(rng)).collect()
}

fn object(rng: &mut Rng, mut member: impl FnMut(&mut Rng) -> Value) -> Value {
    some(rng, |rng| (rng.choice(NAMES).unwrap(), member(rng))).into_iter().collect()
}

fn any_value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 9 }) {
        0 => rng.choice([json!(null), json!(true), json!(false)]).unwrap(),
        1 | 2 => number(rng),
        3 | 4 => rng.choice(["", "a", "1", "😀", "e\u{301}", "\"\n", "abc"]).into(),
        5 | 6 => some(rng, |rng| any_value(rng, depth - 1)).into(),
        _ => object(rng, |rng| any_value(rng, depth - 1)),
    }
}

fn plain_schema(rng: &mut Rng, depth: usize) -> Value {
    let inner = |rng: &mut Rng| if rng.u8(..6) == 0 { rng.bool().into() } else { plain_schema(rng, depth - 1) };
    let keyword = |rng: &mut Rng| match rng.usize(..if depth == 0 { 11 } else { 18 }) {
        0 => ("type", rng.choice(TYPES).into()),
        1 => ("type", rng.choose_multiple(TYPES, 3).into()),
        2 => ("enum", (0..rng.usize(1..5)).map(|n| json!([any_value(rng, 1), n])[n.min(1)].take()).collect()),
        3 => ("const", any_value(rng, 1)),
        4 | 5 => (rng.choice(COUNTS).unwrap(), rng.choice([json!(0), json!(1), json!(2), json!(2.0)]).unwrap()),
        6 | 7 => (rng.choice(BOUNDS).unwrap(), number(rng)),
        8 => ("required", rng.choose_multiple(NAMES, 2).into()),
        9 => rng.choice([("format", json!("email")), ("contentEncoding", json!("base64"))]).unwrap(),
        10 => ("nullable", (rng.u8(..4) > 0).into()),
        11..=13 => ("properties", object(rng, inner)),
        14 => ("additionalProperties", false.into()),
        15 => ("additionalProperties", inner(rng)),
        _ => ("items", inner(rng)),
    };
    some(rng, keyword).into_iter().collect()
}

fn with(keyword: &str, value: Value, schema: &Value) -> Value {
    let mut members: Map<_, _> = schema.as_object().unwrap().clone();
    members.insert(keyword.into(), value);
    members.into()
}

#[test]
fn plain_keywords_give_the_engines_verdicts_in_the_same_words() {
    let mut valid = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let (mut schema, value) = (plain_schema(rng, 2), any_value(rng, 2));
        if rng.bool() {
            schema = with("$schema", rng.choice(DRAFTS).into(), &schema);
        }
        // `definitions` checks nothing, but it is not a plain keyword, so it makes the engine run.
        let schemas = [schema.clone(), with("definitions", json!({}), &schema)];
        let [plain, full] = schemas.map(|schema| {
            let run = scenario();
            let verdict = run.validate_inputs(&constrained(schema, &value), &json!({ "value": value }).to_string());
            (verdict, run.engine_runs.get())
        });
        assert_eq!((plain.1, full.1, &plain.0["warnings"]), (0, 1, &json!([])), "seed {seed}: {schema}");
        assert_eq!(plain.0, full.0, "seed {seed}: {schema} on {value}");
        valid += usize::from(plain.0["valid"] == true);
    }
    assert!((1000..2500).contains(&valid), "{valid} were valid");
}

/// A branch of a union, which most often allows one constant.
fn branch(rng: &mut Rng) -> Value {
    let mut branch = match rng.u8(..8) {
        0 => json!({ "type": rng.choice(TYPES) }),
        1 => json!({ "const": any_value(rng, 1), "maxLength": 1 }),
        2 | 3 => json!({ "enum": [any_value(rng, 0)], "x-label": "A" }),
        _ => json!({ "const": any_value(rng, 0), "title": "A" }),
    };
    if rng.bool() {
        branch["type"] = rng.choice(["string", "string", "number"]).into();
        branch["nullable"] = rng.bool().into();
    }
    branch
}

#[test]
fn merging_the_constants_of_a_union_changes_no_verdict_and_no_word() {
    let mut valid = 0;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let branches: Vec<_> = (0..rng.usize(2..9)).map(|_| branch(rng)).collect();
        let (keyword, form) = (rng.choice(["anyOf", "oneOf"]).unwrap(), rng.u8(..4));
        let value = json!([any_value(rng, 0), any_value(rng, 0)]);
        // `definitions` checks nothing, but a branch that has it is not merged.
        let apart = branches.iter().map(|branch| with("definitions", json!({}), branch)).collect();
        let [merged, apart] = [branches.clone(), apart].map(|branches| {
            let union = json!({ keyword: branches });
            let schema = match form {
                0 => json!({ "items": union }),
                1 => json!({ "items": { "$ref": "#/$defs/a" }, "$defs": { "a": union } }),
                2 => json!({ "items": union, "prefixItems": [{ "$ref": format!("#/items/{keyword}/1") }] }),
                _ => json!({ "items": union, "$schema": "http://json-schema.org/draft-04/schema#" }),
            };
            scenario().validate_inputs(&constrained(schema, &value), &json!({ "value": value }).to_string())
        });
        assert_eq!((&merged, &merged["warnings"]), (&apart, &json!([])), "seed {seed}: {branches:?} on {value}");
        valid += usize::from(merged["valid"] == true);
    }
    assert!((25..250).contains(&valid), "{valid} were valid");
}

fn whole_schema(skill: &Value) -> Value {
    serde_json::from_str(input_schema(&Skill::read(parse(&skill.to_string()).unwrap())).text()).unwrap()
}

#[test]
fn input_schema_has_each_parameters_type_description_default_and_keywords() {
    let mut skill = descriptor(json!({}));
    skill["inputs"][0]["schema"] = json!({ "$schema": DRAFTS[1], "description": "Outranked", "maxLength": 9 });
    skill["inputs"][2]["schema"] = json!({ "required": true });
    let properties = json!({
        "text": { "type": "string", "description": "What to shorten", "maxLength": 9 },
        "sentences": { "type": "integer", "description": "How many to keep", "default": 3 },
        "style": { "type": "object", "description": "Free-form hints" },
    });
    let expected =
        json!({ "type": "object", "properties": properties, "required": ["text"], "additionalProperties": false });
    assert_eq!(whole_schema(&skill), expected);
}

#[test]
fn input_schema_lists_the_types_of_a_widened_parameter_and_has_no_nullable() {
    let mut skill = descriptor(json!({}));
    let branches = json!([{ "type": "integer" }, { "type": "string" }]);
    skill["inputs"][0]["schema"] = json!({ "type": "string", "nullable": true });
    skill["inputs"][1]["schema"] = json!({ "anyOf": branches });
    skill["inputs"][2]["schema"] = json!({ "additionalProperties": { "type": "number", "nullable": true } });
    let properties = json!({
        "text": { "type": ["string", "null"], "description": "What to shorten" },
        "sentences": { "type": ["string", "integer"], "description": "How many to keep", "default": 3, "anyOf": branches },
        "style": { "type": "object", "description": "Free-form hints", "additionalProperties": { "type": ["number", "null"] } },
    });
    assert_eq!(whole_schema(&skill)["properties"], properties);
}

#[test]
fn input_schema_allows_what_validate_inputs_allows_wherever_references_lead() {
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (part, value) = (plain_schema(rng, 1), any_value(rng, 2));
        let schema = match seed % 6 {
            0 => part,
            1 => json!({ "$ref": "#/$defs/a", "$defs": { "a": part } }),
            2 => with("items", json!({ "$ref": "#" }), &part),
            3 => json!({ "$schema": DRAFTS[1], "items": [part], "additionalItems": false }),
            4 => json!({ "$schema": DRAFTS[1], "$ref": "#/definitions/a", "definitions": { "a": part }, "enum": [1] }),
            _ => json!({ "$ref": "#a", "$defs": { "a": with("$anchor", json!("a"), &part) } }),
        };
        let (mut skill, name) = (constrained(schema, &value), rng.choice(["value", "a/b~ é%"]).unwrap());
        skill["inputs"][0]["name"] = name.into();
        let (inputs, whole) = (json!({ name: value }), whole_schema(&skill));
        let options = jsonschema::options().should_validate_formats(false);
        let validator = options.without_content_encoding_support("base64").build(&whole);
        let is_valid = validator.unwrap_or_else(|error| panic!("seed {seed}: {error} in {whole}")).is_valid(&inputs);
        let verdict = scenario().validate_inputs(&skill, &inputs.to_string());
        assert_eq!(verdict["valid"], is_valid, "seed {seed}: {whole} on {inputs}");
    }
}
