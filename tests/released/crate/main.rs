//! The crate's released Rust API. Like the rest of this folder, this file is never edited.
#![cfg(not(target_arch = "wasm32"))]

use std::fmt::Debug;

use serde_json::json;
use skill_sharing::{Diagnostic, Location, Validation, is_compatible, validate_descriptor, validate_index};

const INDEX: &str = r#"{ "protocol": { "version": "1.0.0" }, "provider": { "name": "A" }, "skills": [] }"#;

const DESCRIPTOR: &str = r#"{
  "protocol": { "version": "1.0.0" },
  "capability_type": "api",
  "id": "example.a.shout-v1",
  "name": "Shout",
  "version": "1.2.0",
  "description": "Upper-cases a text",
  "provider": { "name": "A" },
  "endpoint": { "url": "https://a.example/call", "method": "POST" },
  "inputs": [],
  "output": { "content_type": "application/json" },
  "auth": { "type": "none" },
  "access": "public"
}"#;

#[test]
fn a_document_may_be_text_or_bytes() {
    let owned = String::from(DESCRIPTOR);
    let verdicts: [Validation; 4] = [
        validate_descriptor(DESCRIPTOR),
        validate_descriptor(owned),
        validate_index(INDEX.as_bytes()),
        validate_index(Vec::from(INDEX)),
    ];
    for verdict in verdicts {
        let edition: Option<&'static str> = verdict.edition;
        assert_eq!((verdict.valid, edition, verdict.truncated), (true, Some("1.0.0"), false));
        assert!(verdict.errors.is_empty());
    }
    assert!(!validate_index(DESCRIPTOR).valid);
}

#[test]
fn a_diagnostic_says_what_is_wrong_and_where() {
    let text = DESCRIPTOR.replace(r#""api""#, r#""API""#);
    let errors: Vec<Diagnostic> = validate_descriptor(&text).errors;
    assert_eq!(errors.len(), 1);
    for Diagnostic { code, path, message, expected, actual, hint, location, .. } in errors {
        let code: &'static str = code;
        assert_eq!((code, path.as_str()), ("unknown-value", "/capability_type"));
        assert!(!message.is_empty() && hint.is_some_and(|hint: String| !hint.is_empty()));
        assert_eq!(expected, Some(json!(["plugin", "api", "knowledge", "task"])));
        assert_eq!(actual, Some(json!("API")));
        assert_eq!(location.map(|at: Location| (at.line, at.column, at.length)), Some((3, 22, 5)));
        assert_eq!(location.map(|at| at.offset), text.find(r#""API""#));
    }
}

#[test]
fn a_warning_leaves_a_document_valid() {
    let verdict = validate_descriptor(DESCRIPTOR.replace("example.a.shout-v1", "shout"));
    assert!(verdict.valid);
    assert!(verdict.warnings.iter().any(|warning| warning.code == "unqualified-id"));
}

#[test]
fn a_verdict_serializes_with_the_names_that_javascript_sees() {
    let verdict = json!(validate_descriptor(DESCRIPTOR.replace(r#""api""#, r#""API""#)));
    assert_eq!(verdict.pointer("/valid"), Some(&json!(false)));
    assert_eq!(verdict.pointer("/errors/0/code"), Some(&json!("unknown-value")));
    assert_eq!(verdict.pointer("/errors/0/location/line"), Some(&json!(3)));
}

#[test]
fn major_1_and_the_drafts_are_compatible() {
    assert!(["1.0.0", "1.0", "1.4.2", "0.3.0"].into_iter().all(is_compatible));
    assert!(!["2.0.0", "0.9", "one"].into_iter().any(is_compatible));
}

// These compile only while the types keep their traits.
const fn is_plain_data<T: Clone + Debug + PartialEq + serde::Serialize + Send + Sync + 'static>() {}
const fn is_copied<T: Copy + Eq>() {}
const _: () = {
    is_plain_data::<Validation>();
    is_plain_data::<Diagnostic>();
    is_plain_data::<Location>();
    is_copied::<Location>();
};
