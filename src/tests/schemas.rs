//! The engine has no instruction limit here, so hostile schemas are tested in `tests/behaviour/schemas.js`.

use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

/// Returns the code and path of each diagnostic.
fn summary(diagnostics: &Value) -> Vec<String> {
    each(diagnostics, "/code").iter().zip(each(diagnostics, "/path")).map(|(code, at)| format!("{code} {at}")).collect()
}

fn verdict(schema: Value, value: Value) -> Value {
    scenario().validate_inputs(&constrained(schema, &value), &json!({ "value": value }).to_string())
}

fn text_with(schema: Value) -> Value {
    let mut skill = descriptor(json!({}));
    skill["inputs"][0]["schema"] = schema;
    skill
}

#[test]
fn each_way_to_break_a_schema_has_its_code_and_the_path_of_the_member_itself() {
    let closed = json!({ "properties": { "a/b": {} }, "required": ["a/b"], "additionalProperties": false });
    for (schema, value, expected) in [
        (json!({ "minLength": 2 }), json!("😀"), &["too-short /value"][..]),
        (json!({ "maxItems": 1, "items": { "maximum": 1 } }), json!([1, 2]), &["too-long /value", "too-big /value/1"]),
        (json!({ "exclusiveMinimum": 0 }), json!(0), &["too-small /value"]),
        (json!({ "enum": ["fr", "en"] }), json!("FR"), &["unknown-value /value"]),
        (json!({ "items": { "type": ["string", "null"] } }), json!([null, 1]), &["wrong-type /value/1"]),
        (json!({ "properties": { "a": false } }), json!({ "a": 1 }), &["forbidden-value /value/a"]),
        (closed, json!({ "a_b": 1 }), &["missing-member /value/a~1b", "unknown-member /value/a_b"]),
        (json!({ "pattern": "^a" }), json!("b"), &["pattern-mismatch /value"]),
        (json!({ "uniqueItems": true }), json!([1, 1.0]), &["schema-mismatch /value"]),
        (json!({ "format": "email" }), json!("no address"), &[]),
        (json!({ "const": { "a": 1, "b": [2] } }), json!({ "b": [2.0], "a": 1 }), &[]),
    ] {
        let verdict = verdict(schema.clone(), value);
        assert_eq!(summary(&verdict["errors"]), expected, "{schema}");
        assert_eq!((&verdict["valid"], &verdict["warnings"]), (&json!(expected.is_empty()), &json!([])));
    }
}

#[test]
fn nullable_adds_null_to_the_type_beside_it_at_any_depth_in_either_checker() {
    let phone = json!({ "type": "string", "nullable": true });
    for schema in [
        json!({ "items": { "properties": { "enum": phone } } }),
        json!({ "items": { "properties": { "enum": phone }, "allOf": [true] } }),
        json!({ "items": { "additionalProperties": { "$ref": "#/components/phone" } }, "components": { "phone": phone } }),
    ] {
        let verdict = verdict(schema, json!([{ "enum": null }, { "enum": "1" }, { "enum": 1 }]));
        assert_eq!(summary(&verdict["errors"]), ["wrong-type /value/2/enum"]);
        assert_eq!(verdict["errors"][0]["expected"], json!(["string", "null"]));
    }
    let constant = json!({ "type": "string", "nullable": true, "pattern": "{" });
    assert_eq!(verdict(json!({ "allOf": [{ "const": constant }] }), constant)["valid"], true);
}

#[test]
fn the_engine_reads_a_value_as_json_parse_does() {
    let unique = json!({ "uniqueItems": true });
    for (schema, value, is_valid) in [
        (
            json!({ "properties": { "a": { "const": 3 } }, "maxProperties": 2 }),
            r#"{"a":1,"b":[],"\u0061":2,"a":3}"#,
            true,
        ),
        (json!({ "properties": { "a": { "const": 1 } } }), r#"{"a":1,"a":{}}"#, false),
        // These two names have the same hash.
        (json!({ "minProperties": 2, "maxProperties": 2 }), r#"{"a":1,"\u0000a":2,"a":3}"#, true),
        (json!({ "items": { "maxLength": 1, "minimum": 1e300 } }), r#"[ "\ud800" , 1e400 ]"#, true),
        (unique.clone(), r#"[{"a":[1],"b":"c"},0,{"b":"\u0063","a":[1.0]}]"#, false),
        (unique.clone(), "[0,-0.0]", false),
        (unique, r#"[[],{},[[]],[1,2],[2,1],"1",1,9007199254740992,9007199254740993]"#, true),
    ] {
        let skill =
            constrained(json!({ "allOf": [schema] }), &if value.starts_with('[') { json!([]) } else { json!({}) });
        let verdict = scenario().validate_inputs(&skill, &format!(r#"{{"value":{value}}}"#));
        assert_eq!((&verdict["valid"], &verdict["warnings"]), (&json!(is_valid), &json!([])), "{value}");
    }
}

#[test]
fn the_engine_counts_and_finds_the_members_of_a_container_of_any_size() {
    for length in [3, 9, 70_000] {
        let members: String = (0..length).map(|index| format!(r#""m{index}":{index},"#)).collect();
        let inputs = format!(r#"{{"value":[{{{members}"m\u0031":"last"}},{:?}]}}"#, vec![[0]; length]);
        let found = json!({ "required": ["m2"], "properties": { "m1": { "const": "last" } } });
        let object =
            json!({ "minProperties": length, "maxProperties": length, "allOf": [found, { "required": ["n1"] }] });
        let schema = json!({ "prefixItems": [object, { "minItems": length, "maxItems": length }] });
        let verdict = scenario().validate_inputs(&constrained(schema, &json!([])), &inputs);
        assert_eq!(summary(&verdict["errors"]), ["missing-member /value/0/n1"], "{length}");
    }
}

#[test]
fn a_pattern_that_needs_no_u_flag_is_applied_in_every_draft_and_quoted_as_it_was_written() {
    for draft in ["http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-07/schema#"] {
        for pattern in [r"^[\w-.]+$", "^a{?.b$", "%%encoded%%|^a"] {
            let schema = json!({ "$schema": draft, "patternProperties": { pattern: { "pattern": pattern } } });
            let verdict = verdict(schema, json!({ "a.b": "!", "!": "!" }));
            assert_eq!(summary(&verdict["errors"]), ["pattern-mismatch /value/a.b"]);
            assert_eq!(verdict["errors"][0]["expected"], pattern);
        }
    }
}

#[test]
fn a_string_that_breaks_its_schema_is_not_quoted_unless_it_had_to_be_one_of_a_list() {
    for schema in [json!({ "maxLength": 1 }), json!({ "pattern": "^$" }), json!({ "not": {} })] {
        let verdict = verdict(schema, json!("my password"));
        assert!(verdict["valid"] == false && !verdict.to_string().contains("my password"), "{verdict}");
    }
    assert_eq!(verdict(json!({ "enum": ["fr"] }), json!("FR"))["errors"][0]["hint"], r#"Did you mean "fr"?"#);
}

#[test]
fn a_flood_of_violations_is_cut_short_by_either_checker() {
    for schema in [json!({ "items": { "type": "string" } }), json!({ "items": { "not": {} } })] {
        let verdict = verdict(schema, json!(vec![0; 500]));
        assert_eq!((each(&verdict["errors"], "/path").len(), &verdict["truncated"]), (100, &json!(true)));
        assert_eq!(verdict["errors"][99]["path"], "/value/99");
    }
}

#[test]
fn a_call_is_not_sent_if_its_inputs_break_a_schema_unless_schemas_are_off() {
    for (schema, engine_runs) in [(json!({ "maxLength": 2 }), 0), (json!({ "pattern": "^$" }), 1)] {
        let (run, skill) = (scenario().on(CALL, [completed(1)]), text_with(schema));
        let error = fails(run.invoke(&skill), Code::Validation, Reason::InvalidInputs);
        assert_eq!(value(&error.details), scenario().validate_inputs(&skill, r#"{"text":"Hello"}"#)["errors"]);
        assert!(run.requests().is_empty());

        let run = run.with(|options| options.skips_schemas = true);
        run.invoke(&skill).unwrap();
        assert_eq!(run.engine_runs.get(), engine_runs);
    }
}

#[test]
fn a_schema_that_cannot_be_applied_is_an_error_to_its_author_and_a_warning_to_a_caller() {
    for (schema, expected) in [
        (json!({ "minLength": "3" }), "malformed-keyword /inputs/0/schema/minLength"),
        (json!({ "anyOf": [{ "type": "text" }] }), "malformed-keyword /inputs/0/schema/anyOf/0/type"),
        (json!({ "pattern": "(" }), "invalid-schema /inputs/0/schema/pattern"),
        (json!({ "patternProperties": { "(": true } }), "invalid-schema /inputs/0/schema/patternProperties/("),
        (
            json!({ "oneOf": [{ "const": 1 }, { "const": 2 }, { "pattern": "(" }] }),
            "invalid-schema /inputs/0/schema/oneOf/2/pattern",
        ),
        (json!({ "$ref": "https://b.example/schema.json" }), "invalid-schema /inputs/0/schema"),
        (json!({ "$ref": "#/$defs/gone" }), "invalid-schema /inputs/0/schema"),
        (json!({ "$schema": "https://b.example/dialect" }), "invalid-schema /inputs/0/schema"),
    ] {
        let skill = text_with(schema);
        let checked = scenario().check_schemas(&skill);
        assert_eq!(summary(&checked["errors"]), [expected]);
        assert!(checked["errors"][0]["location"]["line"].as_u64() > Some(1));

        let result = scenario().on(CALL, [completed(1)]).invoke(&skill).unwrap();
        assert!(summary(&result["warnings"]).contains(&"schema-skipped /text".into()), "{result}");
    }
}

#[test]
fn check_schemas_checks_a_default_against_its_schema_and_reads_the_outputs_too() {
    let mut skill = descriptor(json!({ "output": { "schema": { "required": "a" } } }));
    skill["inputs"][1]["schema"] = json!({ "multipleOf": 2 });
    let expected = ["schema-mismatch /inputs/1/default", "malformed-keyword /output/schema/required"];
    assert_eq!(summary(&scenario().check_schemas(&skill)["errors"]), expected);
    assert_eq!(scenario().check_schemas(&text_with(json!({ "pattern": "a" })))["valid"], true);
}

#[test]
fn an_output_that_breaks_its_schema_is_given_with_a_warning_also_after_storage() {
    for (schema, expected) in [(json!({ "required": ["a"] }), "/output/a"), (json!({ "not": {} }), "/output")] {
        let skill = descriptor(json!({ "output": { "schema": schema } }));
        let run = scenario().on(CALL, [accepted()]).on(STATUS, [completed(json!({}))]);
        for result in [run.invoke(&skill).unwrap(), run.wait_for(&run.submit(&skill).unwrap()).unwrap()] {
            assert_eq!((&result["output"], each(&result["warnings"], "/path")), (&json!({}), vec![expected.into()]));
        }
    }
}

#[test]
fn an_engine_that_fails_to_load_gives_a_warning_and_one_that_hangs_does_not_lose_the_result() {
    let (mut run, skill) = (scenario().on(CALL, [completed(1)]), text_with(json!({ "pattern": "^$" })));
    run.engine_fails_after = Some(10.0);
    assert!(run.invoke(&skill).unwrap()["warnings"][0]["hint"].as_str().unwrap().contains("skill-sharing/engine"));

    run.engine_fails_after = Some(f64::INFINITY);
    assert!(fails(run.invoke(&skill), Code::InvocationTimeout, Reason::Deadline).message.contains("Nothing was sent"));
    let result = run.invoke(&descriptor(json!({ "output": { "schema": { "not": {} } } }))).unwrap();
    assert_eq!(summary(&result["warnings"]), ["schema-skipped /output"]);
}

#[test]
fn the_hint_for_a_null_knows_whether_the_member_is_required() {
    let value = json!({ "a": null, "b/c": null });
    for text in [json!({ "type": "string" }), json!({ "type": "string", "pattern": "^a" })] {
        let schema = json!({ "properties": { "a": text, "b/c": text }, "required": ["a"] });
        let verdict = scenario().validate_inputs(&constrained(schema, &value), &json!({ "value": value }).to_string());
        assert_eq!(each(&verdict["errors"], "/hint"), ["Use a string.", crate::diagnostics::LEAVE_IT_OUT]);
    }
}
