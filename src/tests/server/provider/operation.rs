//! `inline`, `beforeRun`, a skill's own check of inputs, and the warning of a skill that is public by accident.

use serde_json::json;

use super::setup::*;
use crate::{
    server::provider::{InputIssue, Refusal},
    tests::{
        documents::each,
        server::exchange::{UNAVAILABLE, post},
    },
};

#[test]
fn an_inline_skill_leaves_the_store_alone_unless_the_call_has_a_key() {
    provider(&[skill(json!({ "inline": true }))], json!({ "hasStore": true })).test(async |provider| {
        let reply = provider.send(call()).await;
        assert_eq!((reply.state(), &reply.body["output"]), ((200, "completed"), &echoed()));
        assert_eq!(provider.store.call_count(), 0);
        let (first, repeat) = (provider.send(keyed_call()).await, provider.send(keyed_call()).await);
        assert_eq!((first.state(), repeat.execution_id()), ((202, "accepted"), first.execution_id()));
        assert_eq!(provider.run_count(), 2);
    });
}

#[test]
fn a_refusal_has_the_status_of_its_code_and_comes_before_the_store() {
    stored().test(async |provider| {
        for (code, status) in [
            ("VALIDATION_ERROR", 400),
            ("AUTH_REQUIRED", 401),
            ("PERMISSION_DENIED", 403),
            ("SKILL_NOT_FOUND", 404),
            ("VERSION_INCOMPATIBLE", 422),
            ("EXECUTION_FAILED", 500),
            ("ENDPOINT_UNREACHABLE", 503),
            ("INVOCATION_TIMEOUT", 504),
        ] {
            let retry = json!({ "suggested_delay_ms": 5, "max_attempts": 2 });
            let error = json!({ "code": code, "message": "No", "details": { "plan": "free" }, "retry": retry });
            provider.refusal.replace(Some(Refusal::Error(error.to_string())));
            let reply = provider.send(keyed_call()).await;
            assert_eq!((reply.status, &reply.body["error"]), (status, &error));
            assert_eq!(reply.header("www-authenticate") != "-", status == 401);
        }
        for (ms, seconds) in [(0.0, "0"), (1.0, "1"), (2001.0, "3")] {
            provider.refusal.replace(Some(Refusal::RetryAfterMs(ms)));
            let reply = provider.send(keyed_call()).await;
            assert_eq!((reply.status, reply.header("retry-after")), (429, seconds));
        }
        provider.refusal.replace(Some(Refusal::Error(json!({ "code": "NOPE", "message": "No" }).to_string())));
        assert_eq!(provider.send(call()).await.error(), UNAVAILABLE);
        assert!(provider.take_reports()[0].contains(r#"has the code "NOPE""#));
        assert_eq!((provider.run_count(), provider.store.call_count()), (0, 0));
    });
}

#[test]
fn a_skills_own_check_gets_no_null_that_means_absent_and_no_default() {
    let optional = |name, schema| json!({ "name": name, "type": "string", "description": "", "required": false, "schema": schema });
    let inputs = [optional("plain", json!({})), optional("nullable", json!({ "type": ["string", "null"] }))];
    provider(&[skill(json!({ "id": TYPED, "inputs": inputs }))], json!({})).test(async |provider| {
        let body = r#"{"caller":{"id":"c","type":"user"},"skill_id":"example.a.typed-v1",
            "inputs":{"plain":null,"nullable":null,"unknown":7}}"#;
        let request = post(&format!("/skills/{TYPED}/invoke"), body);
        assert_eq!(provider.send(request).await.body["output"], json!({ "nullable": null, "unknown": 7 }));
    });
}

#[test]
fn its_issues_become_diagnostics_that_name_the_input() {
    provider(&[skill(json!({ "id": TYPED }))], json!({})).test(async |provider| {
        let issue = |path: &[&str], message: &str| InputIssue {
            path: path.iter().map(|segment| (*segment).into()).collect(),
            message: message.into(),
        };
        let issues = [issue(&["times", "a/b"], "Too\nsmall \u{1b}"), issue(&["text"], "Required"), issue(&[], "No!")];
        provider.input_issues.replace(Some(issues.into()));
        let reply = provider.send(call_of(TYPED, json!({ "inputs": { "text": null, "times": 1 } }))).await;
        let details = &reply.body["error"]["details"];
        assert_eq!((reply.status, provider.run_count()), (400, 0));
        assert_eq!(each(details, "/path"), ["/times/a~1b", "/text", ""]);
        assert_eq!(each(details, "/code"), ["refused-input", "missing-input", "refused-input"]);
        let messages = [
            r#"The input "times" is not valid at /times/a~1b. Too small \u001b."#,
            r#"The input "text" is required, but missing."#,
            "The inputs are not valid. No!",
        ];
        assert_eq!(each(details, "/message"), messages);
    });
}

#[test]
fn a_skill_with_auth_and_no_access_is_warned_of() {
    let auth = json!({ "type": "api_key" });
    let skills = [
        skill(json!({ "id": "open", "auth": auth })),
        skill(json!({ "id": "meant", "auth": auth, "access": "public" })),
        skill(json!({ "id": "plain" })),
    ];
    let warnings = provider(&skills, json!({})).provider.warnings();
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].message.starts_with(r#"The skill "open" has auth but no access, so anyone can call it"#));
}
