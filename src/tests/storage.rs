use serde_json::json;

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

fn stored_sample(name: &str) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(include_str!("../../tests/samples/execution-format-1.json")).unwrap()
        [name]
        .take()
}

#[test]
fn format_1_can_still_be_read() {
    let run = scenario().on(STATUS, [status("completed")]).on(RESULT, [completed(1)]).holding(api_key());
    let result = run.wait_for(&stored_sample("running")).unwrap();
    assert_eq!((&result["output"], &result["warnings"]), (&json!(1), &stored_sample("running")["warnings"]));
    assert_eq!(run.headers("x-key"), [KEY, KEY]);

    assert_eq!(scenario().on(RESULT, [completed(1)]).wait_for(&stored_sample("awaiting_output")).unwrap()["output"], 1);
    assert_eq!(scenario().wait_for(&stored_sample("completed_with_bytes")).unwrap()["bytes"], json!([0, 255, 16]));
    let error = fails(scenario().wait_for(&stored_sample("failed")), Code::ExecutionFailed, Reason::Provider);
    assert_eq!(value(&error.details), stored_sample("failed")["error"]);
}

#[test]
fn format_1_can_still_be_read_with_oauth_and_an_output_schema() {
    let sample = serde_json::from_str(include_str!("../../tests/samples/execution-format-1-oauth.json")).unwrap();
    let run = scenario().on(TOKENS, [issued(1)]).on(STATUS, [completed(1)]).holding(oauth(confidential()));
    let result = run.wait_for(&sample).unwrap();
    assert_eq!((&result["output"], each(&result["warnings"], "/code")), (&json!(1), vec!["wrong-type".into()]));
    assert_eq!(run.requests(), [TOKENS, STATUS]);
    assert_eq!(run.bodies(TOKENS), ["grant_type=client_credentials&scope=read+write"]);
}

#[test]
fn submit_sends_one_request_and_stores_no_secret() {
    let run = scenario().on(CALL, [accepted()]).holding(api_key());
    let execution = run.submit(&restricted(json!({ "type": "api_key" }))).unwrap();
    assert_eq!(run.requests(), [CALL]);
    assert_eq!((&execution["format"], &execution["execution_id"]), (&json!(1), &json!("e1")));
    assert!(!execution.to_string().contains(KEY) && !execution.to_string().contains("Hello"));
}

#[test]
fn a_final_first_reply_is_resumed_with_no_request() {
    let deep = (0..100).fold(json!(1), |inner, _| json!([inner]));
    for (step, member, expected) in [
        (completed(json!(null)), "output", json!(null)),
        (reply(200, deep.clone()), "output", deep),
        (raw(200, "image/png", [0, 255]), "bytes", json!([0, 255])),
    ] {
        let execution = scenario().on(CALL, [step]).submit(&without_urls()).unwrap();
        assert_eq!(scenario().wait_for(&execution).unwrap().get(member), Some(&expected));
        assert_eq!(scenario().get_status(&execution).unwrap().get(member), Some(&expected));
    }
}

#[test]
fn only_wait_for_rejects_a_failed_execution() {
    let execution = scenario().on(CALL, [status("failed")]).submit(&without_urls()).unwrap();
    assert_eq!(scenario().get_status(&execution).unwrap()["status"], "failed");
    assert_eq!(
        scenario().on(STATUS, [status("timeout")]).get_status(&stored_sample("running")).unwrap()["status"],
        "timeout"
    );
}

#[test]
fn get_status_asks_once_and_fetches_an_output_that_is_ready() {
    let run = scenario().on(STATUS, [status("running"), status("completed")]).on(RESULT, [bare(202), completed(1)]);
    let statuses = [(); 3].map(|()| run.get_status(&stored_sample("running")).unwrap());
    assert_eq!(each(&json!(statuses), "/status"), ["running", "running", "completed"]);
    assert_eq!(statuses[2]["output"], 1);
    assert_eq!(run.requests(), [STATUS, STATUS, RESULT, STATUS, RESULT]);

    let error = scenario().on(STATUS, [bare(500)]).get_status(&stored_sample("running")).unwrap_err();
    assert_eq!(value(&error.execution)["execution_id"], "e1");
}

#[test]
fn each_wait_starts_a_new_deadline_and_polls_at_once() {
    let run = scenario().on(STATUS, [status("running")]);
    for ends_at in [32_000.0, 64_000.0] {
        fails(run.wait_for(&stored_sample("running")), Code::InvocationTimeout, Reason::Deadline);
        assert!((run.clock.now() - ends_at).abs() < 0.001);
    }
    assert_eq!(run.times()[0], 0.0);
}

#[test]
fn an_execution_that_is_damaged_or_of_a_later_format_is_refused() {
    let resume = |patch| scenario().wait_for(&patched(stored_sample("running"), patch));
    fails(resume(json!({ "format": 2 })), Code::Validation, Reason::Unsupported);
    for patch in [
        json!("e1"),
        json!({ "format": null }),
        json!({ "status_url": "/x" }),
        json!({ "status_url": null, "result_url": null }),
    ] {
        fails(resume(patch), Code::Validation, Reason::InvalidDocument);
    }
    fails(resume(json!({ "status_url": "http://a.example/" })), Code::PermissionDenied, Reason::BlockedUrl);
}
