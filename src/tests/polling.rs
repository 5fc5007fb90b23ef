use serde_json::json;

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

const DAY_MS: f64 = 86_400_000.0;

#[test]
fn follows_the_status_url_and_then_reads_the_result_url_without_a_wait() {
    let run = scenario()
        .on(CALL, [accepted()])
        .on(STATUS, [status("running"), status("running"), status("completed")])
        .on(RESULT, [reply(200, json!({ "output": "Hi" }))]);
    let result = run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(
        (&result["output"], &result["status"], &result["warnings"]),
        (&json!("Hi"), &json!("completed"), &json!([]))
    );
    assert_eq!(run.requests(), [CALL, STATUS, STATUS, STATUS, RESULT]);
    assert_eq!(run.times(), [0.0, 25.0, 50.0, 75.0, 75.0]);
    assert_eq!(each(&run.events_of("status"), "/status"), ["accepted", "running", "completed"]);
    assert!(run.sent.borrow().iter().all(|(_, request)| request.bypasses_caches));
}

#[test]
fn waits_a_quarter_of_the_time_elapsed_from_25_ms_to_30_s() {
    let run =
        scenario().on(CALL, [accepted()]).on(STATUS, vec![status("running"); 60].into_iter().chain([completed(1)]));
    let run = run.with(|options| options.timeout_ms = Some(f64::INFINITY));
    run.invoke(&descriptor(json!({}))).unwrap();
    for pair in run.times().windows(2) {
        assert!((pair[1] - pair[0] - (pair[0] / 4.0).clamp(25.0, 30_000.0)).abs() < 0.001, "{pair:?}");
    }
    assert!(run.clock.now() > 600_000.0);
}

#[test]
fn retry_after_can_lengthen_the_callers_interval_but_not_shorten_it() {
    let date = "Thu, 01 Jan 2026 00:00:10 GMT";
    let polls = ["0.5", date, "0", "soon"].map(|wait| status("running").header("retry-after", wait));
    let run = scenario()
        .on(CALL, [accepted().header("retry-after", "2")])
        .on(STATUS, polls.into_iter().chain([completed(1)]))
        .with(|options| options.poll_interval_ms = Some(100.0));
    run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(run.times(), [0.0, 2000.0, 2500.0, 10_000.0, 10_100.0, 10_200.0]);
}

#[test]
fn a_failed_poll_is_tried_again_past_the_attempt_limit_and_never_resubmits() {
    let failures = [fault(Fault::Dropped), fault(Fault::BodyBreaks), bare(408), bare(429), bare(500), bare(503)];
    let run = scenario().on(CALL, [accepted()]).on(STATUS, failures.into_iter().chain([completed(1)]));
    assert_eq!(run.invoke(&descriptor(json!({}))).unwrap()["output"], 1);
    assert_eq!(run.requests(), [CALL, STATUS, STATUS, STATUS, STATUS, STATUS, STATUS, STATUS]);
    assert_eq!(run.events_of("retry").as_array().unwrap().len(), 6);
}

#[test]
fn every_error_after_acceptance_carries_an_execution_that_resumes() {
    let stalled = status("running").after(f64::INFINITY);
    let other = reply(200, json!({ "execution_id": "e2", "status": "completed" }));
    for poll in
        [bare(404), bare(401), bare(500), raw(200, "text/html", "<p>"), stalled, other, fault(Fault::BodyNeverEnds)]
    {
        let error = scenario().on(CALL, [accepted()]).on(STATUS, [poll]).invoke(&descriptor(json!({}))).unwrap_err();
        assert_eq!(scenario().on(STATUS, [completed(1)]).wait_for(&value(&error.execution)).unwrap()["output"], 1);
    }
}

#[test]
fn the_deadline_is_the_callers_else_the_skills_or_30_s_with_a_grace() {
    for (callers, skills, expected) in
        [(Some(700.0), Some(5000), 700.0), (None, Some(5000), 7000.0), (None, None, 32_000.0)]
    {
        let run = scenario().on(CALL, [accepted().after(600.0)]).on(STATUS, [status("running")]);
        let run = run.with(|options| options.timeout_ms = callers);
        let outcome = run.invoke(&descriptor(json!({ "endpoint": { "timeout_ms": skills } })));
        fails(outcome, Code::InvocationTimeout, Reason::Deadline);
        assert_eq!(run.clock.now(), expected);
    }
}

#[test]
fn the_deadline_covers_a_stalled_body_and_a_retry_after_beyond_it() {
    for call in [fault(Fault::BodyStalls), accepted().header("retry-after", "3600")] {
        let run = scenario().on(CALL, [call]);
        fails(run.invoke(&descriptor(json!({}))), Code::InvocationTimeout, Reason::Deadline);
        assert_eq!((run.clock.now(), run.requests().len()), (32_000.0, 1));
    }
}

#[test]
fn a_descriptor_given_by_url_has_30_s_to_arrive_and_its_own_deadline_counts_from_the_start() {
    let skill = reply(200, descriptor(json!({ "endpoint": { "timeout_ms": 60_000 } })));
    for (arrives_after, ends_at) in [(31_000.0, 30_000.0), (29_000.0, 62_000.0)] {
        let run = scenario().on(DESCRIPTOR, [skill.clone().after(arrives_after)]).on(CALL, [fault(Fault::BodyStalls)]);
        fails(run.invoke(&json!("https://a.example/summarize.json")), Code::InvocationTimeout, Reason::Deadline);
        assert_eq!(run.clock.now(), ends_at);
    }
}

#[test]
fn polls_once_more_shortly_before_the_deadline() {
    let run = scenario().on(CALL, [accepted()]).on(STATUS, [status("running")]);
    fails(run.invoke(&descriptor(json!({}))), Code::InvocationTimeout, Reason::Deadline);
    assert!(run.times().last().unwrap() >= &31_000.0, "{:?}", run.times());
}

#[test]
fn a_poll_follows_the_end_of_the_skills_own_time_whatever_that_is() {
    for timeout_ms in (0..40).map(|step| 1.4_f64.powi(step).ceil()) {
        let run = scenario().on(CALL, [accepted().after(300.0)]).on(STATUS, [status("running")]);
        run.invoke(&descriptor(json!({ "endpoint": { "timeout_ms": timeout_ms } }))).unwrap_err();
        assert!(*run.times().last().unwrap() >= 300.0 + timeout_ms, "{timeout_ms}: {:?}", run.times());
    }
}

#[test]
fn a_deadline_names_the_poll_that_kept_failing() {
    let outcome = scenario().on(CALL, [accepted()]).on(STATUS, [bare(502)]).invoke(&descriptor(json!({})));
    assert!(fails(outcome, Code::InvocationTimeout, Reason::Deadline).message.contains("HTTP 502"));
}

#[test]
fn a_task_may_take_longer_than_a_timers_range() {
    let run = scenario().on(CALL, [accepted().header("retry-after", "2505600")]).on(STATUS, [completed(1)]);
    run.invoke(&descriptor(json!({ "endpoint": { "timeout_ms": 30.0 * DAY_MS } }))).unwrap();
    assert_eq!(run.clock.now(), 29.0 * DAY_MS);
}

#[test]
fn polls_the_result_url_when_there_is_no_status_url() {
    let progress = reply(200, json!({ "status": "running", "progress": 0.5 }));
    let run = scenario().on(CALL, [accepted()]).on(RESULT, [progress, bare(202), reply(200, json!({ "words": 2 }))]);
    let result = run.invoke(&descriptor(json!({ "endpoint": { "status_url": null } }))).unwrap();
    assert_eq!(result["output"], json!({ "words": 2 }));
    assert_eq!(run.requests(), [CALL, RESULT, RESULT, RESULT]);
}

#[test]
fn waits_for_a_result_that_lags_behind_its_status() {
    let run =
        scenario().on(CALL, [status("completed")]).on(RESULT, [status("running"), bare(202), bare(503), completed(1)]);
    assert_eq!(run.invoke(&descriptor(json!({}))).unwrap()["output"], 1);
    assert_eq!(run.times(), [0.0, 0.0, 25.0, 50.0, 75.0]);
}

#[test]
fn a_gateways_error_that_has_a_status_does_not_end_the_execution() {
    let outage = json!({ "status": "failed", "message": "No database" });
    let run = scenario().on(CALL, [accepted()]).on(STATUS, [reply(503, outage.clone()), completed(1)]);
    assert_eq!(run.invoke(&descriptor(json!({}))).unwrap()["output"], 1);

    let run = scenario().on(CALL, [accepted()]).on(STATUS, [reply(200, outage.clone())]);
    assert_eq!(
        value(&fails(run.invoke(&descriptor(json!({}))), Code::ExecutionFailed, Reason::Provider).details),
        outage
    );
}
