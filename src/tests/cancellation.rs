use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

fn cancellable() -> Value {
    let samples = include_str!("../../tests/samples/execution-format-1-extensions.json");
    serde_json::from_str::<Value>(samples).unwrap()["cancellable"].take()
}

fn submitted(first_reply: Step) -> Value {
    let skill = restricted(json!({ "type": "api_key", "header": "X-Key" }));
    scenario().on(CALL, [first_reply]).holding(api_key()).submit(&skill).unwrap()
}

fn assert_unsupported(execution: &Value) {
    let run = scenario().holding(api_key());
    let error = fails(run.cancel(execution), Code::Validation, Reason::Unsupported);
    assert!(error.may_have_run && run.requests().is_empty());
    assert_eq!(value(&error.execution)["execution_id"], "e1");
}

#[test]
fn an_offer_is_stored_as_the_kept_sample_has_it() {
    let link = "</help>; rel=help, <cancel/e1>; title=\"a, b\"; rel=\"edit CANCEL\"";
    let stored = submitted(accepted().header("link", link));
    for member in ["format", "cancel_url", "status_url", "origins"] {
        assert_eq!(stored[member], cancellable()[member]);
    }
}

#[test]
fn it_posts_nothing_but_the_credentials_and_gives_the_status() {
    let run = scenario().on(CANCEL, [cancelled()]).holding(api_key());
    let run = run.with(|options| options.idempotency_key = Some("once".into()));
    let status = run.cancel(&cancellable()).unwrap();
    assert_eq!((&status["status"], &status["error"]["code"]), (&json!("failed"), &json!("CANCELLED")));
    assert_eq!(run.requests(), [CANCEL]);
    assert_eq!([run.headers("x-key"), run.headers("idempotency-key"), run.bodies(CANCEL)], [[KEY], ["-"], [""]]);
    assert_eq!(run.events_of("status")[0]["execution"].get("cancel_url"), None);
}

#[test]
fn without_a_usable_offer_nothing_is_sent() {
    assert_unsupported(&submitted(accepted()));
    let with_key = format!("/cancel?key={KEY}");
    let foreign =
        ["https://b.example/c", "//a.example:8443/c", "http://a.example/c", "https://me:pw@a.example/c", "data:,"];
    for url in foreign.into_iter().chain([&*with_key]) {
        let stored = submitted(offering(accepted(), url));
        assert_eq!(stored.get("cancel_url"), None, "{url}");
        assert_unsupported(&stored);
    }
    for url in foreign.map(Value::from).into_iter().chain([json!("/c"), json!(7)]) {
        let altered = patched(cancellable(), json!({ "cancel_url": url }));
        assert_unsupported(&altered);
        assert_eq!(scenario().on(STATUS, [completed(1)]).wait_for(&altered).unwrap()["output"], 1);
    }
}

#[test]
fn the_offer_must_be_on_the_origin_that_is_polled_and_gets_the_credentials_of_a_poll() {
    let endpoint = json!({ "endpoint": { "status_url": "https://b.example/{execution_id}" } });
    let skill = patched(restricted(json!({ "type": "api_key" })), endpoint);
    let replies = [offering(accepted(), "/cancel/e1"), offering(accepted(), "https://b.example/cancel")];
    let run = scenario().on(CALL, replies).on("POST https://b.example/cancel", [cancelled()]).holding(api_key());
    assert_unsupported(&run.submit(&skill).unwrap());
    run.cancel(&run.submit(&skill).unwrap()).unwrap();
    assert_eq!(run.headers("x-api-key"), [KEY, KEY, "-"]);
}

#[test]
fn an_offer_in_a_poll_reaches_the_listener_unless_a_stranger_made_it() {
    let moved = bare(302).header("location", "https://b.example/e1");
    let polls = [status("running"), moved, offering(status("running"), "/cancel/e1"), status("running"), completed(1)];
    let run = scenario().on(CALL, [accepted()]).on(STATUS, polls);
    let run = run.on("GET https://b.example/e1", [offering(status("running"), "https://a.example/delete-all")]);
    run.invoke(&descriptor(json!({}))).unwrap();
    let events = run.events_of("status");
    assert_eq!(each(&events, "/status"), ["accepted", "running", "running", "completed"]);
    assert_eq!(each(&events, "/execution/cancel_url"), ["-", "-", "https://a.example/cancel/e1", "-"]);
}

#[test]
fn an_execution_that_has_ended_needs_no_request() {
    for (first_reply, expected) in
        [(completed(1), "completed"), (cancelled(), "failed"), (status("timeout"), "timeout")]
    {
        assert_eq!(scenario().cancel(&submitted(first_reply)).unwrap()["status"], expected);
    }
}

#[test]
fn work_that_completed_first_keeps_its_output() {
    assert_eq!(scenario().on(CANCEL, [completed(1).status(409)]).cancel(&cancellable()).unwrap()["output"], 1);

    let run = scenario().on(CANCEL, [status("completed")]).on(RESULT, [completed(2)]);
    assert_eq!(run.cancel(&cancellable()).unwrap()["output"], 2);
    assert_eq!(run.cancel(&submitted(status("completed"))).unwrap()["output"], 2);
    assert_eq!(run.cancel(&patched(cancellable(), json!({ "status_url": null }))).unwrap()["output"], 2);
    assert_eq!(run.requests(), [CANCEL, RESULT, RESULT, CANCEL, RESULT]);
}

#[test]
fn a_reply_with_no_body_is_followed_by_one_poll() {
    let run = scenario().on(CANCEL, [bare(204), status("running")]).on(STATUS, [cancelled()]);
    assert_eq!([(); 2].map(|()| run.cancel(&cancellable()).unwrap()["status"].take()), ["failed", "running"]);
    assert_eq!(run.requests(), [CANCEL, STATUS, CANCEL]);
}

#[test]
fn with_no_status_url_a_body_that_is_no_status_is_not_taken_for_the_output() {
    let run = scenario().on(CANCEL, [reply(200, json!({ "ok": true }))]).on(RESULT, [cancelled()]);
    let status = run.cancel(&patched(cancellable(), json!({ "status_url": null }))).unwrap();
    assert_eq!((&status["status"], status.get("output")), (&json!("failed"), None));
}

#[test]
fn it_is_repeated_as_a_get_is_and_its_errors_keep_the_execution() {
    let run = scenario().on(CANCEL, [fault(Fault::Dropped), bare(502), cancelled()]);
    assert_eq!(run.cancel(&cancellable()).unwrap()["status"], "failed");

    let other = reply(200, json!({ "execution_id": "e2", "status": "failed" }));
    for (step, code, reason, attempts) in [
        (fault(Fault::Dropped), Code::EndpointUnreachable, Reason::Network, 3),
        (bare(404), Code::SkillNotFound, Reason::Http, 1),
        (other, Code::Validation, Reason::InvalidResponse, 1),
        (cancelled().after(f64::INFINITY), Code::InvocationTimeout, Reason::Deadline, 1),
    ] {
        let run = scenario().on(CANCEL, [step]);
        let error = fails(run.cancel(&cancellable()), code, reason);
        assert_eq!(run.requests().len(), attempts);
        assert!(error.may_have_run && !error.message.contains("before you call it again"), "{}", error.message);
        assert_eq!(value(&error.execution)["cancel_url"], cancellable()["cancel_url"]);
    }
}

#[test]
fn it_follows_a_redirect_only_as_a_call_does_and_obeys_the_rules_on_addresses() {
    let moved = |status, url| bare(status).header("location", url);
    let run = scenario().on(CANCEL, [moved(307, "/v2")]).on("POST https://a.example/v2", [cancelled()]);
    assert_eq!(run.cancel(&cancellable()).unwrap()["status"], "failed");
    for step in [moved(307, "https://b.example/v2"), moved(302, "/v2")] {
        fails(scenario().on(CANCEL, [step]).cancel(&cancellable()), Code::EndpointUnreachable, Reason::Redirected);
    }

    let mut run = scenario();
    run.vetoed = Some("a.example");
    fails(run.cancel(&cancellable()), Code::PermissionDenied, Reason::BlockedUrl);
    let plain =
        patched(cancellable(), json!({ "status_url": "http://a.example/s", "cancel_url": "http://a.example/c" }));
    fails(scenario().cancel(&plain), Code::PermissionDenied, Reason::BlockedUrl);
}

#[test]
fn waiting_for_a_cancelled_execution_rejects_with_its_own_reason() {
    let run = scenario().on(CALL, [accepted()]).on(STATUS, [cancelled()]);
    let error = fails(run.invoke(&descriptor(json!({}))), Code::ExecutionFailed, Reason::Cancelled);
    assert!(error.may_have_run && error.message.contains("was cancelled"));
    fails(scenario().wait_for(&value(&error.execution)), Code::ExecutionFailed, Reason::Cancelled);
}
