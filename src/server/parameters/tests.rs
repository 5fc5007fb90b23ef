use serde_json::{Value, json};

use super::{output_schema_of, parameters_of, problem::Problem};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const EVERY_TYPE: [&str; 6] = ["string", "number", "boolean", "object", "array", "null"];

fn parameters(schema: &Value) -> Value {
    serde_json::from_str(parameters_of(&schema.to_string()).unwrap().text()).unwrap()
}

fn problem(schema: &Value) -> Problem {
    parameters_of(&schema.to_string()).unwrap_err()
}

/// The parameter that a property with this schema becomes.
fn parameter(schema: &Value) -> Value {
    parameters(&json!({ "type": "object", "properties": { "a": schema } }))[0].clone()
}

/// Each parameter's name, with a `?` if it is optional, and its type.
fn outline(schema: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let mark = if it["required"] == true { "" } else { "?" };
        format!("{}{mark}: {}", it["name"].as_str().unwrap(), it["type"].as_str().unwrap())
    };
    parameters(schema).as_array().unwrap().iter().map(line).collect()
}

#[test]
fn properties_keep_their_order_and_a_default_stays_in_the_schema() {
    let schema = r#"{"type":"object","required":["z"],"properties":{
        "z":{"type":"string","description":"The product"},"a":{"type":"integer","default":1}}}"#;
    let expected = concat!(
        r#"[{"name":"z","type":"string","description":"The product","required":true},"#,
        r#"{"name":"a","type":"integer","description":"","required":false,"schema":{"type":"integer","default":1}}]"#
    );
    assert_eq!(parameters_of(schema).unwrap().text(), expected);
}

#[test]
fn a_schema_with_no_type_lists_the_types_that_it_takes() {
    for (schema, own, listed) in [
        (json!({}), "string", json!(EVERY_TYPE)),
        (json!(true), "string", json!(EVERY_TYPE)),
        (json!({ "minimum": 1 }), "string", json!(EVERY_TYPE)),
        (json!({ "const": 1 }), "integer", json!("integer")),
        (json!({ "enum": [null, 1, 1.5] }), "number", json!(["number", "null"])),
        (json!({ "oneOf": [{ "type": "array" }, { "const": true }] }), "boolean", json!(["boolean", "array"])),
        (json!({ "anyOf": [{ "type": "array" }, {}] }), "string", json!(EVERY_TYPE)),
        (json!({ "allOf": [{ "type": "number" }, { "type": ["integer", "null"] }] }), "integer", json!("integer")),
    ] {
        let parameter = parameter(&schema);
        assert_eq!((&parameter["type"], &parameter["schema"]["type"]), (&json!(own), &listed), "{schema}");
    }
}

#[test]
fn a_simple_union_needs_no_engine_at_any_depth() {
    let nothing = json!({ "type": "null" });
    for (union, simple) in [
        (
            json!({ "anyOf": [{ "type": "string", "minLength": 1, "title": "In" }, nothing], "title": "Out" }),
            json!({ "type": ["string", "null"], "minLength": 1, "title": "Out" }),
        ),
        (
            json!({ "oneOf": [nothing, { "type": "string", "const": "a" }] }),
            json!({ "type": ["string", "null"], "enum": ["a", null] }),
        ),
        (json!({ "type": "string", "nullable": true }), json!({ "type": ["string", "null"] })),
        (json!({ "anyOf": [{ "const": 1 }, { "enum": [1, "b"] }, nothing] }), json!({ "enum": [1, "b", null] })),
    ] {
        assert_eq!(parameter(&json!({ "type": "array", "items": union }))["schema"]["items"], simple);
    }
    for kept in [
        json!({ "oneOf": [{ "type": ["string", "null"] }, nothing] }),
        json!({ "anyOf": [{ "type": "string", "not": { "enum": ["a", null] } }, nothing] }),
        json!({ "anyOf": [{ "const": 1, "description": "One" }, { "const": 2 }] }),
    ] {
        assert_eq!(parameter(&json!({ "type": "array", "items": kept }))["schema"]["items"], kept);
    }
}

#[test]
fn a_parameter_holds_only_the_definitions_that_it_reaches() {
    let tree = |prefix: &str| {
        json!({ "type": "array", "description": "A tree", "items": { "anyOf": [
        { "$ref": format!("{prefix}Tree") }, { "$ref": format!("{prefix}Leaf") }] } })
    };
    let found = parameters(&json!({
        "properties": { "a": { "$ref": "#/definitions/Tree" }, "b": { "const": { "$ref": "#/nowhere" } } },
        "definitions": { "Tree": tree("#/definitions/"), "Leaf": { "type": "string" }, "Unused": { "$ref": "#/no" } },
    }));
    let definitions = json!({ "Tree": tree("#/$defs/"), "Leaf": { "type": "string" } });
    assert_eq!(found[0]["schema"], json!({ "type": "array", "$ref": "#/$defs/Tree", "$defs": definitions }));
    assert_eq!(found[0]["description"], "A tree");
    assert_eq!(found[1]["schema"], json!({ "type": "object", "const": { "$ref": "#/nowhere" } }));
}

#[test]
fn a_reference_may_lead_to_the_root_a_property_an_id_or_an_anchor() {
    let schema = json!({
        "$id": "https://example.com/root",
        "type": "object",
        "properties": {
            "a": { "$ref": "#" },
            "b": { "$ref": "#/properties/c~1%20d/anyOf/1" },
            "c/ d": { "anyOf": [{ "type": "string" }, { "type": "boolean" }] },
            "e": { "$ref": "Node" },
            "f": { "$ref": "https://example.com/root#count" },
        },
        "$defs": {
            "x": { "$id": "Node", "$ref": "#/$defs/y", "$defs": { "y": { "type": "array" } } },
            "y": { "$anchor": "count", "type": "integer" },
        },
    });
    assert_eq!(outline(&schema), ["a?: object", "b?: boolean", "c/ d?: string", "e?: array", "f?: integer"]);
    let recursive = &parameters(&schema)[0]["schema"];
    assert_eq!(recursive["$defs"]["root"]["properties"]["a"], json!({ "$ref": "#/$defs/root" }));
    assert!(jsonschema::is_valid(recursive, &json!({ "a": { "f": 1, "e": [] } })));
    assert!(!jsonschema::is_valid(recursive, &json!({ "a": { "f": "1" } })));
}

#[test]
fn definitions_whose_names_collide_stay_apart() {
    let found = parameters(&json!({
        "properties": { "a": { "prefixItems": [{ "$ref": "#/$defs/é" }, { "$ref": "#/$defs/ü" }] } },
        "$defs": { "é": { "const": 1 }, "ü": { "const": 2 } },
    }));
    assert!(jsonschema::is_valid(&found[0]["schema"], &json!([1, 2])));
    assert!(!jsonschema::is_valid(&found[0]["schema"], &json!([1, 1])));
}

#[test]
fn earlier_drafts_become_2020_12() {
    let found = parameters(&json!({
        "$schema": DRAFT_7,
        "required": null,
        "properties": {
            "a": { "type": "array", "items": [{ "type": "string" }], "additionalItems": false },
            "b": { "$ref": "#/properties/c", "maximum": 0, "description": "Beside" },
            "c": { "type": "number", "minimum": 1, "exclusiveMinimum": true, "required": true, "title": null },
            "d": { "type": "object", "dependencies": { "x": ["y"], "y": { "required": ["z"] } } },
        },
    }));
    let above_one = json!({ "type": "number", "exclusiveMinimum": 1 });
    assert_eq!(found[0]["schema"], json!({ "type": "array", "prefixItems": [{ "type": "string" }], "items": false }));
    assert_eq!(found[1]["schema"], json!({ "type": "number", "$ref": "#/$defs/c", "$defs": { "c": above_one } }));
    assert_eq!(found[1]["description"], "Beside");
    assert_eq!(
        found[3]["schema"],
        json!({ "type": "object", "dependentRequired": { "x": ["y"] }, "dependentSchemas": { "y": { "required": ["z"] } } })
    );
}

#[test]
fn the_root_may_be_a_reference_or_an_intersection() {
    let schema = json!({
        "$ref": "#/$defs/Both",
        "$defs": { "Both": { "allOf": [
            { "properties": { "a": { "type": "number" }, "b": { "type": "string" } } },
            { "properties": { "a": { "type": "integer" } }, "required": ["b", "c"] },
        ] } },
    });
    assert_eq!(outline(&schema), ["a?: integer", "b: string", "c: string"]);
    assert_eq!(parameters(&schema)[1].get("schema"), None);
    assert_eq!(parameters(&schema)[2]["schema"], json!({ "type": EVERY_TYPE }));
}

#[test]
fn a_union_at_the_root_takes_what_any_branch_takes() {
    let branch = |kind: &str, other: &str| {
        json!({ "type": "object", "required": ["kind", other],
        "properties": { "kind": { "type": "string", "const": kind }, other: { "type": "number" } } })
    };
    let schema = json!({ "oneOf": [branch("circle", "radius"), branch("square", "side"), { "type": "null" }] });
    assert_eq!(outline(&schema), ["kind: string", "radius?: number", "side?: number"]);
    assert_eq!(parameters(&schema)[0]["schema"], json!({ "type": "string", "enum": ["circle", "square"] }));

    // What only one branch says of `a` must not narrow it.
    let schema = json!({
        "properties": { "a": { "type": "string" } },
        "anyOf": [{ "properties": { "a": { "const": "x" } } }, { "required": ["a"] }],
        "if": { "required": ["a"] },
        "then": { "properties": { "b": { "type": "boolean" } }, "required": ["b"] },
    });
    assert_eq!(outline(&schema), ["a?: string", "b?: boolean"]);
    assert_eq!(parameters(&schema)[0].get("schema"), None);
}

#[test]
fn a_record_at_the_root_needs_its_keys_listed() {
    let record = |keys: Value| json!({ "propertyNames": keys, "additionalProperties": { "type": "number" } });
    assert_eq!(outline(&record(json!({ "enum": ["a", "b"] }))), ["a?: number", "b?: number"]);
    assert_eq!(problem(&record(json!({ "type": "string" }))), Problem::Record);
    for empty in [json!({}), json!({ "type": "object", "additionalProperties": true })] {
        assert_eq!(parameters(&empty), json!([]));
    }
}

#[test]
fn a_forbidden_property_is_no_parameter() {
    assert_eq!(outline(&json!({ "properties": { "a": false, "b": { "not": {} }, "c": true } })), ["c?: string"]);
    assert_eq!(problem(&json!({ "properties": { "a": false }, "required": ["a"] })), Problem::Impossible("a".into()));
}

#[test]
fn what_cannot_be_converted_is_refused() {
    let with = |schema: Value| problem(&json!({ "properties": { "a": schema } }));
    assert_eq!(problem(&json!([])), Problem::NotASchema);
    assert_eq!(problem(&json!({ "type": "string" })), Problem::NotAnObject);
    assert_eq!(problem(&json!({ "properties": { "": {} } })), Problem::UnusableName);
    assert_eq!(parameters_of(r#"{"properties":{"\ud800":{}}}"#).unwrap_err(), Problem::UnusableName);
    assert_eq!(problem(&json!({ "$ref": "#" })), Problem::Circular);
    assert_eq!(with(json!({ "$ref": "#/properties/a" })), Problem::Circular);
    assert_eq!(with(json!({ "$ref": "other.json#/a" })), Problem::Unresolved("other.json#/a".into()));
    assert_eq!(with(json!({ "$dynamicRef": "#a" })), Problem::DynamicReference);
    assert!(with(json!({ "type": "text" })).to_string().contains("/a/type must be a JSON Schema type"));
    assert!(matches!(with(json!("string")), Problem::Malformed(_)));
    assert_eq!(with((0..97).fold(json!({}), |inner, _| json!({ "items": inner }))), Problem::TooDeep);
    assert_eq!(with(json!({ "title": "a".repeat(1 << 20) })), Problem::SourceTooLarge);
}

#[test]
fn references_that_multiply_are_stopped() {
    let reference = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
    let mut doubling: Vec<_> = (1..40).map(|next| json!({ "allOf": [reference(next), reference(next)] })).collect();
    doubling.push(json!({ "type": "object", "title": "a".repeat(20_000) }));
    assert_eq!(problem(&json!({ "$ref": "#/$defs/0", "$defs": doubling })), Problem::TooCostly);
    // Inside a property the definitions are not expanded.
    assert_eq!(outline(&json!({ "properties": { "a": reference(0) }, "$defs": doubling })), ["a?: object"]);

    let sharing: serde_json::Map<_, _> = (0..20).map(|index| (index.to_string(), reference(0))).collect();
    let large = json!({ "const": "a".repeat(500_000) });
    assert_eq!(problem(&json!({ "properties": sharing, "$defs": [large] })), Problem::TooLarge);
}

#[test]
fn thousands_of_properties_and_definitions_fit_the_budget() {
    let named = |schema: &dyn Fn(usize) -> Value| (0..5000).map(|it| (it.to_string(), schema(it))).collect::<Value>();
    let wide = json!({
        "properties": named(&|index| json!({ "$ref": format!("#/$defs/{index}") })),
        "$defs": named(&|index| json!({ "const": index })),
    });
    assert_eq!(outline(&wide).len(), 5000);
    let chain = json!({
        "properties": { "a": { "$ref": "#/$defs/0" } },
        "$defs": named(&|index| json!({ "items": { "$ref": format!("#/$defs/{}", (index + 1) % 5000) } })),
    });
    assert_eq!(parameters(&chain)[0]["schema"]["$defs"].as_object().unwrap().len(), 5000);
}

#[test]
fn an_output_schema_is_simplified_too() {
    let schema =
        json!({ "$schema": DRAFT_7, "anyOf": [{ "type": "array", "items": { "$ref": "#" } }, { "type": "null" }] });
    let found: Value = serde_json::from_str(output_schema_of(&schema.to_string()).unwrap().text()).unwrap();
    let list = json!({ "type": ["array", "null"], "items": { "$ref": "#/$defs/root" } });
    assert_eq!(found, json!({ "type": list["type"], "items": list["items"], "$defs": { "root": list } }));
}
