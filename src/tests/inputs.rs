use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

#[test]
fn the_body_is_the_protocols_envelope_with_defaults_filled_in() {
    let run = scenario().on(CALL, [completed(1)]);
    run.invoke_with(&descriptor(json!({})), json!({ "text": "", "sentences": null, "style": null })).unwrap();
    let caller = json!({ "id": "ifay_anonymous", "type": "ifay" });
    let inputs = json!({ "text": "", "sentences": 3 });
    assert_eq!(run.body(), json!({ "caller": caller, "skill_id": "example.a.summarize-v1", "inputs": inputs }));
    assert_eq!(run.headers("content-type"), ["application/json"]);
}

#[test]
fn every_wrong_input_is_reported_and_nothing_is_sent() {
    let outcome = scenario().invoke_with(&descriptor(json!({})), json!({ "Text": "a", "sentences": 1.5, "style": [] }));
    let details = value(&fails(outcome, Code::Validation, Reason::InvalidInputs).details);
    assert_eq!(each(&details, "/path"), ["/text", "/Text", "/sentences", "/style"]);
    assert_eq!(each(&details, "/code"), ["missing-input", "unknown-input", "wrong-type", "wrong-type"]);
    assert_eq!(details[1]["hint"], "Did you mean \"text\"?");
}

#[test]
fn neither_a_default_nor_null_satisfies_required() {
    let parameter = json!({ "name": "n", "type": "number", "description": "", "required": true, "default": 1 });
    for inputs in [json!({}), json!({ "n": null }), json!([1])] {
        let outcome = scenario().invoke_with(&descriptor(json!({ "inputs": [parameter] })), inputs);
        fails(outcome, Code::Validation, Reason::InvalidInputs);
    }
}

#[test]
fn a_default_that_is_null_or_of_the_wrong_type_is_not_sent_but_null_is_for_the_type_null() {
    let optional = |name, kind, default| json!({ "name": name, "type": kind, "description": "", "required": false, "default": default });
    let inputs =
        [optional("a", "string", json!(null)), optional("b", "string", json!(1)), optional("c", "null", json!(null))];
    let run = scenario().on(CALL, [completed(1)]);
    let result = run.invoke_with(&descriptor(json!({ "inputs": inputs })), json!({ "c": null })).unwrap();
    assert_eq!(run.body()["inputs"], json!({ "c": null }));
    assert_eq!(each(&result["warnings"], "/code"), ["wrong-default"]);
}

fn phone(required: bool, schema: &Value) -> Value {
    let parameter = json!({ "name": "phone", "type": "string", "description": "", "default": "unknown" });
    let mut skill = descriptor(json!({ "inputs": [parameter] }));
    skill["inputs"][0]["required"] = required.into();
    skill["inputs"][0]["schema"] = schema.clone();
    skill
}

/// Returns what is sent when `phone` is given this value.
fn sent(skill: &Value, value: Value, skips_schemas: bool) -> Value {
    let run = scenario().on(CALL, [completed(1)]).with(|options| options.skips_schemas = skips_schemas);
    run.invoke_with(skill, json!({ "phone": value })).unwrap();
    run.body()["inputs"].take()
}

#[test]
fn a_null_that_the_schema_names_is_sent_and_no_default_replaces_it() {
    let parts = json!({ "a b/c": { "type": "string" }, "loop": { "anyOf": [{ "$ref": "#/$defs/loop" }] } });
    for schema in [
        json!({ "type": ["string", "null"] }),
        json!({ "type": "string", "nullable": true }),
        json!({ "type": "string", "nullable": true, "pattern": "^1" }),
        json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] }),
        json!({ "oneOf": [{ "type": "null" }, { "anyOf": [{ "$ref": "#/$defs/a%20b~1c" }] }], "$defs": parts }),
        json!({ "$ref": "#/$defs/it", "$defs": { "it": { "type": ["null", "string"] } } }),
        json!({ "anyOf": [{ "type": ["string", "null"] }, { "$ref": "#/$defs/loop" }], "$defs": parts }),
    ] {
        for (required, skips_schemas) in [(false, false), (true, false), (false, true)] {
            let inputs = sent(&phone(required, &schema), Value::Null, skips_schemas);
            assert_eq!(inputs, json!({ "phone": null }), "{schema}");
        }
    }
}

#[test]
fn a_schema_widens_nothing_unless_it_names_the_parameters_own_type_and_another() {
    for schema in [
        json!({}),
        json!({ "nullable": true }),
        json!({ "type": "string", "nullable": false }),
        json!({ "type": ["number", "null"] }),
        json!({ "enum": ["a", 1, null] }),
        json!({ "type": "string", "anyOf": [{ "type": "string" }, { "type": "null" }] }),
        json!({ "anyOf": [{ "type": "string" }, { "$ref": "https://b.example/#/$defs/a" }], "$defs": { "a": { "type": "null" } } }),
    ] {
        assert_eq!(sent(&phone(false, &schema), Value::Null, false), json!({ "phone": "unknown" }), "{schema}");
        let verdict = scenario().validate_inputs(&phone(false, &schema), r#"{"phone":1}"#);
        assert_eq!(verdict["errors"][0]["expected"], "string", "{schema}");
    }
}

#[test]
fn a_union_takes_each_of_its_types_under_its_schema_and_names_them_all_when_it_refuses() {
    let skill = phone(false, &json!({ "type": ["string", "integer"], "minimum": 1 }));
    assert_eq!(sent(&skill, json!(7), false), json!({ "phone": 7 }));
    assert_eq!(sent(&skill, Value::Null, false), json!({ "phone": "unknown" }));
    let message = |inputs| scenario().validate_inputs(&skill, inputs)["errors"][0]["message"].take();
    assert_eq!(message(r#"{"phone":0}"#), r#"The input "phone" must be at least 1, not 0."#);
    assert_eq!(message(r#"{"phone":1.5}"#), r#"The input "phone" must be a string or an integer, not a number."#);
}

#[test]
fn a_default_may_have_any_type_that_its_parameter_takes() {
    let mut skill = phone(false, &json!({ "type": ["string", "integer"] }));
    for (default, warnings) in [(json!(7), &[][..]), (json!(true), &["wrong-default"])] {
        skill["inputs"][0]["default"] = default;
        let run = scenario().on(CALL, [completed(1)]);
        assert_eq!(each(&run.invoke_with(&skill, json!({})).unwrap()["warnings"], "/code"), warnings);
        assert_eq!(run.body()["inputs"], if warnings.is_empty() { json!({ "phone": 7 }) } else { json!({}) });
    }
}

#[test]
fn a_get_carries_its_inputs_in_the_query() {
    let run = scenario().on("GET https://a.example/call", [completed(1)]);
    let skill = descriptor(json!({ "endpoint": { "method": "GET", "url": "https://a.example/call?v=2&text=old" } }));
    run.invoke_with(&skill, json!({ "text": "a&b=c +é#", "style": { "x": "y z" } })).unwrap();
    let query = "v=2&text=a%26b%3Dc%20%2B%C3%A9%23&sentences=3&style=%7B%22x%22%3A%22y%20z%22%7D";
    assert_eq!(run.requests(), [format!("GET https://a.example/call?{query}")]);
    assert!(run.sent.borrow()[0].1.body.is_none());
    assert_eq!(run.headers("content-type"), ["-"]);
}

#[test]
fn only_a_json_content_type_is_sent() {
    let with_type = |content_type| descriptor(json!({ "endpoint": { "content_type": content_type } }));
    for content_type in ["multipart/form-data", "application/json;\r\nX-Evil: 1"] {
        fails(scenario().invoke(&with_type(content_type)), Code::Validation, Reason::Unsupported);
    }
    let run = scenario().on(CALL, [completed(1)]);
    run.invoke(&with_type("Application/Vnd.A+JSON; charset=utf-8")).unwrap();
    assert_eq!(run.headers("content-type"), ["Application/Vnd.A+JSON; charset=utf-8"]);
}

#[test]
fn a_request_past_the_limit_is_not_sent() {
    let run = scenario().with(|options| options.max_bytes = Some(1000.0));
    fails(
        run.invoke_with(&descriptor(json!({})), json!({ "text": "x".repeat(1000) })),
        Code::Validation,
        Reason::TooLarge,
    );
}

#[test]
fn a_mandate_is_dropped_and_unknown_members_pass_each_with_a_warning() {
    let run = scenario().on(CALL, [completed(1)]).with(|options| options.mandate_ref = Some("m-1".into()));
    let result = run.invoke(&descriptor(json!({ "price": 1 }))).unwrap();
    assert_eq!(each(&result["warnings"], "/code"), ["unknown-member", "mandate-dropped"]);
}

#[test]
fn a_descriptor_that_cannot_be_used_stops_the_call() {
    let invoke = |patch| scenario().invoke(&descriptor(patch));
    fails(invoke(json!({ "name": null })), Code::Validation, Reason::InvalidDocument);
    fails(
        invoke(json!({ "protocol": { "version": "2.0.0" }, "name": null })),
        Code::VersionIncompatible,
        Reason::Document,
    );
    fails(invoke(json!({ "protocol": { "version": "1.0" } })), Code::PermissionDenied, Reason::Untrusted);
    for member in ["url", "status_url", "result_url"] {
        fails(
            invoke(json!({ "endpoint": { member: "http://a.example/x" } })),
            Code::PermissionDenied,
            Reason::BlockedUrl,
        );
    }
}
