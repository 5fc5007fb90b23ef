//! Calls to a provider that has no store, and so answers with the result.

use serde_json::{Value, json};

use super::setup::*;
use crate::{
    server::provider::RunOutcome,
    tests::{
        documents::each,
        server::exchange::{TestRequest, UNAVAILABLE, post},
    },
};

#[test]
fn a_call_is_answered_with_its_output_when_the_run_ends() {
    inline().with_runs([takes(250.0)]).test(async |provider| {
        let reply = provider.send(call()).await;
        let (start, end) = ("2026-01-01T00:00:00.000Z", "2026-01-01T00:00:00.250Z");
        let expected = json!({
            "execution_id": reply.execution_id(), "skill_id": ECHO, "status": "completed", "output": echoed(),
            "timestamps": { "created_at": start, "updated_at": end, "completed_at": end },
        });
        assert_eq!((reply.status, &reply.body, reply.header("cache-control")), (200, &expected, "no-store"));
        assert_eq!((provider.poll(&reply).await.status, provider.store.history()), (404, vec![]));
    });
}

#[test]
fn run_gets_the_inputs_with_their_defaults_and_the_caller_and_context() {
    provider(&[skill(json!({ "id": "first" })), skill(json!({}))], json!({})).test(async |provider| {
        let reply = provider.send(call_of(ECHO, json!({ "context": { "trace_id": "t1" } }))).await;
        let job = json!({
            "skill": 1, "skillId": ECHO, "isInline": true, "maxFileBytes": null,
            "executionId": reply.execution_id(), "inputs": r#"{"text":"Hi","times":1}"#,
            "caller": r#"{"id":"c1","type":"user"}"#, "context": r#"{"trace_id":"t1"}"#, "mandateRef": null,
        });
        assert_eq!(*provider.jobs.borrow(), [job]);
    });
}

#[test]
fn a_body_that_cannot_be_used_starts_no_run() {
    let path = "/skills/example.a.echo-v1/invoke";
    let too_large = "The request is larger than 1000 bytes.";
    let cases = [
        (call_of(ECHO, json!({ "inputs": { "text": "x".repeat(1000) } })), 413, too_large),
        (call().header("content-length", "1001"), 413, too_large),
        (TestRequest { body_breaks: true, ..call() }, 400, "The request's body broke off before its end."),
        (
            call().header("content-encoding", "gzip"),
            415,
            "The body must not be compressed. Send it without Content-Encoding.",
        ),
        (
            call().header("origin", "https://page.example").header("content-type", "text/plain"),
            415,
            "A request from a page must have Content-Type: application/json.",
        ),
        (
            call_of(ECHO, json!({ "skill_id": "other" })),
            400,
            r#"The skill_id is "other", but this is the address of "example.a.echo-v1"."#,
        ),
        (call_of(ECHO, json!({ "context": { "timeout_ms": 0.5 } })), 400, "/context/timeout_ms must be at least 1."),
    ];
    provider(&[skill(json!({}))], json!({ "maxBytes": 1000 })).test(async |provider| {
        for (request, status, message) in cases {
            assert_eq!(provider.send(request).await.error(), (status, "VALIDATION_ERROR", message));
        }
        for body in ["", "{", "[]", "null"] {
            assert_eq!(provider.send(post(path, body)).await.status, 400, "{body}");
        }
        let reply = provider.send(call_of(ECHO, json!({ "caller": null }))).await;
        assert_eq!(each(&reply.body["error"]["details"], "/path"), ["/caller"]);
        assert_eq!((provider.run_count(), provider.take_reports()), (0, vec![]));
    });
}

#[test]
fn every_wrong_input_is_named() {
    inline().test(async |provider| {
        let reply = provider.send(call_of(ECHO, json!({ "inputs": { "text": null, "times": "2" } }))).await;
        let mut paths = each(&reply.body["error"]["details"], "/path");
        paths.sort();
        assert_eq!((reply.status, provider.run_count()), (400, 0));
        assert_eq!(paths, ["/text", "/times"]);
    });
}

fn with_pattern() -> TestProvider {
    let schema = json!({ "pattern": "^[A-Z]" });
    let input = json!({ "name": "text", "type": "string", "description": "", "required": true, "schema": schema });
    provider(&[skill(json!({ "inputs": [input] }))], json!({}))
}

#[test]
fn an_input_is_checked_against_its_schema() {
    with_pattern().test(async |provider| {
        let reply = provider.send(call_of(ECHO, json!({ "inputs": { "text": "hi" } }))).await;
        assert_eq!((reply.status, each(&reply.body["error"]["details"], "/path")), (400, vec!["/text".into()]));
        assert_eq!((provider.send(call()).await.state(), provider.run_count()), ((200, "completed"), 1));
    });
}

#[test]
fn no_input_gets_through_unchecked_when_the_engine_is_missing() {
    with_pattern().test(async |provider| {
        provider.engine_is_missing.set(true);
        assert_eq!(provider.send(call()).await.error(), UNAVAILABLE);
        assert_eq!((provider.run_count(), provider.take_reports().len()), (0, 1));
    });
}

#[test]
fn an_error_of_the_skill_reaches_the_caller_and_a_crash_does_not() {
    let runs = [declined(), RunOutcome::Crash, RunOutcome::Output(None)].map(gives);
    inline().with_runs(runs).test(async |provider| {
        let reply = provider.send(call()).await;
        assert_eq!((reply.state().1, reply.error()), ("failed", (200, "PERMISSION_DENIED", "Declined")));
        let message = "The skill failed. Its provider has the details.";
        assert_eq!(provider.send(call()).await.error(), (200, "EXECUTION_FAILED", message));
        let reply = provider.send(call()).await;
        assert_eq!((reply.state(), reply.body.get("output")), ((200, "completed"), None));
    });
}

#[test]
fn a_result_that_no_client_could_read_fails_and_is_reported() {
    let nested = |depth| output((0..depth).fold(Value::Null, |inner, _| json!([inner])));
    let limited = |outcome| provider(&[skill(json!({}))], json!({ "maxBytes": 1000 })).with_runs([gives(outcome)]);
    let cases = [
        (output(json!("x".repeat(600))), "is larger than 1000 bytes"),
        (RunOutcome::TooLarge, "is larger than 1000 bytes"),
        (nested(100), "is nested more than 99 levels deep"),
        (RunOutcome::Unwritable("a BigInt".into()), "holds a BigInt, which JSON cannot"),
    ];
    for (outcome, problem) in cases {
        limited(outcome).test(async |provider| {
            let message = format!("The skill \"{ECHO}\" ran, but its result {problem}.");
            assert_eq!(provider.send(call()).await.error(), (200, "EXECUTION_FAILED", &*message));
            assert_eq!(provider.take_reports(), [message]);
        });
    }
    limited(nested(99)).test(async |provider| assert_eq!(provider.send(call()).await.state(), (200, "completed")));
}

#[test]
fn a_caller_can_shorten_the_timeout_but_not_lengthen_it() {
    let asking = |ms| json!({ "timeout_ms": ms });
    for (context, timeout_ms) in [(json!({}), 20_000), (asking(500), 500), (asking(90_000), 20_000)] {
        inline().with_runs([takes(f64::INFINITY)]).test(async |provider| {
            let reply = provider.send(call_of(ECHO, json!({ "context": context }))).await;
            let message = format!("The skill did not finish within {timeout_ms} ms.");
            assert_eq!((reply.state().1, reply.error()), ("timeout", (200, "INVOCATION_TIMEOUT", &*message)));
            assert_eq!(*provider.aborts.borrow(), [f64::from(timeout_ms)]);
        });
    }
}
