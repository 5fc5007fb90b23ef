use serde_json::json;

use super::{documents::*, scenario::*};
use crate::error::{Code, Reason};

fn with_retry(max_attempts: u32, backoff_ms: u32) -> serde_json::Value {
    descriptor(json!({ "endpoint": { "retry": { "max_attempts": max_attempts, "backoff_ms": backoff_ms } } }))
}

fn busy() -> Step {
    bare(503).header("retry-after", "0")
}

fn uncertain_failures() -> [Step; 7] {
    let urging =
        json!({ "error": { "code": "X", "message": "", "retry": { "suggested_delay_ms": 0, "max_attempts": 3 } } });
    [fault(Fault::Dropped), fault(Fault::BodyBreaks), bare(408), bare(502), bare(503), bare(504), reply(500, urging)]
}

#[test]
fn what_cannot_have_run_is_tried_three_times_from_200_ms() {
    for step in [bare(429), busy(), fault(Fault::Refused), busy().with_fault(Fault::BodyBreaks)] {
        let run = scenario().on(CALL, [step]);
        assert_eq!(run.invoke(&descriptor(json!({}))).unwrap_err().code, Code::EndpointUnreachable);
        assert_eq!(run.times(), [0.0, 200.0, 600.0]);
        assert_eq!(
            (&run.events_of("retry")[1]["attempt"], &run.events_of("retry")[1]["delayMs"]),
            (&json!(3), &json!(400))
        );
    }
}

#[test]
fn what_may_have_run_is_sent_once_and_the_error_says_so() {
    for method in ["POST", "PUT", "DELETE"] {
        for step in uncertain_failures() {
            let run = scenario().on(&format!("{method} https://a.example/call"), [step]);
            let error = run.invoke(&descriptor(json!({ "endpoint": { "method": method } }))).unwrap_err();
            assert!(error.may_have_run && error.message.contains("may have run"), "{}", error.message);
            assert_eq!(run.requests().len(), 1);
        }
    }
    let outcome = scenario().on(CALL, [fault(Fault::Dropped)]).invoke(&with_retry(3, 0));
    fails(outcome, Code::EndpointUnreachable, Reason::OutcomeUnknown);
}

#[test]
fn a_get_or_an_idempotency_key_allows_a_repeat() {
    for step in uncertain_failures() {
        let run = scenario().on("GET https://a.example/call", [step.clone(), completed(1)]);
        run.invoke(&descriptor(json!({ "endpoint": { "method": "GET" } }))).unwrap();

        let run = scenario().on(CALL, [step, accepted()]).on(STATUS, [completed(1)]);
        let run = run.with(|options| options.idempotency_key = Some("k1".into()));
        run.invoke(&descriptor(json!({}))).unwrap();
        assert_eq!(run.headers("idempotency-key"), ["k1", "k1", "-"]);
    }
}

#[test]
fn a_later_refusal_does_not_hide_that_an_earlier_attempt_may_have_run() {
    let run = scenario().on(CALL, [fault(Fault::Dropped), fault(Fault::Refused)]);
    let run = run.with(|options| options.idempotency_key = Some("k1".into()));
    fails(run.invoke(&descriptor(json!({}))), Code::EndpointUnreachable, Reason::OutcomeUnknown);
}

#[test]
fn a_refusal_is_not_repeated_whatever_its_hint_says() {
    let body =
        json!({ "error": { "code": "X", "message": "", "retry": { "suggested_delay_ms": 0, "max_attempts": 5 } } });
    for status in [400, 401, 403, 404, 422] {
        let run = scenario()
            .on(CALL, [reply(status, body.clone())])
            .with(|options| options.idempotency_key = Some("k".into()));
        run.invoke(&descriptor(json!({}))).unwrap_err();
        assert_eq!(run.requests().len(), 1);
    }
}

#[test]
fn the_callers_policy_overrides_the_descriptors_which_is_clamped() {
    let times = |skill, own: Option<(f64, f64)>| {
        let run = scenario().on(CALL, [busy()]).with(|options| {
            (options.max_attempts, options.backoff_ms) = own.unzip();
            options.timeout_ms = Some(f64::INFINITY);
        });
        run.invoke(&skill).unwrap_err();
        run.times()
    };
    assert_eq!(times(with_retry(4, 10), None), [0.0, 10.0, 30.0, 70.0]);
    assert_eq!(times(with_retry(4, 10), Some((2.0, 7.0))), [0.0, 7.0]);
    assert_eq!(times(with_retry(1000, 0), None).len(), 10);
    assert_eq!(times(with_retry(2, 9_000_000), None), [0.0, 60_000.0]);
    assert_eq!(times(with_retry(1, 0), Some((12.0, 0.0))).len(), 12);
}

#[test]
fn jitter_only_adds() {
    let mut run = scenario().on(CALL, [busy()]);
    run.random = 0.999;
    run.invoke(&descriptor(json!({}))).unwrap_err();
    assert_eq!(run.times(), [0.0, 250.0, 750.0]);
}

#[test]
fn a_providers_hint_can_lengthen_the_wait_and_lower_the_count_only() {
    let times = |delay: u32, attempts: u32| {
        let retry = json!({ "suggested_delay_ms": delay, "max_attempts": attempts });
        let run = scenario().on(CALL, [reply(503, json!({ "error": { "code": "X", "message": "", "retry": retry } }))]);
        assert_eq!(value(&run.invoke(&descriptor(json!({}))).unwrap_err().retry), retry);
        run.times()
    };
    assert_eq!(times(1000, 2), [0.0, 1000.0]);
    assert_eq!(times(1, 99), [0.0, 200.0, 600.0]);
}

#[test]
fn a_wait_past_the_deadline_fails_at_once_with_the_last_error() {
    let run = scenario().on(CALL, [bare(429).header("retry-after", "05"), bare(429).header("retry-after", "120")]);
    let error = fails(run.invoke(&descriptor(json!({}))), Code::EndpointUnreachable, Reason::Http);
    assert_eq!((error.status, run.clock.now()), (Some(429), 5000.0));
    assert!(error.message.ends_with("wait 120 s."), "{}", error.message);
}

#[test]
fn an_envelope_under_a_503_is_an_answer_and_is_not_repeated() {
    let run = scenario().on(CALL, [status("failed").status(503)]);
    fails(run.invoke(&descriptor(json!({}))), Code::ExecutionFailed, Reason::Provider);
    assert_eq!(run.requests().len(), 1);
}

#[test]
fn a_503_whose_body_stalls_is_still_retried() {
    let run = scenario().on(CALL, [busy().with_fault(Fault::BodyStalls), completed(1)]);
    run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(run.times(), [0.0, 5200.0]);
}
