//! The option `headers`.

use serde_json::json;

use super::{documents::*, scenario::*};
use crate::options::Credential;

fn with_header(name: &str) -> Scenario {
    scenario().with(|options| options.headers = vec![(name.into(), "trace-1".into())])
}

#[test]
fn they_go_with_the_call_its_polls_its_result_and_its_cancellation_but_with_no_document_or_token() {
    let run = with_header("TraceParent").holding(oauth(confidential())).on(TOKENS, [issued(1)]);
    let run = run.on(DESCRIPTOR, [reply(200, behind_oauth())]).on(CALL, [offering(accepted(), "/cancel/e1")]);
    let run = run.on(STATUS, [status("completed")]).on(RESULT, [completed(1)]).on(CANCEL, [cancelled()]);
    run.invoke(&json!("https://a.example/summarize.json")).unwrap();
    let stored = run.events_of("status")[0]["execution"].take();
    run.cancel(&stored).unwrap();
    assert_eq!(run.requests(), [DESCRIPTOR, TOKENS, CALL, STATUS, RESULT, TOKENS, CANCEL]);
    assert_eq!(run.headers("traceparent"), ["-", "-", "trace-1", "trace-1", "trace-1", "-", "trace-1"]);
    assert_eq!(run.events_of("request")[2]["headers"]["traceparent"], "trace-1");
    assert!(!stored.to_string().contains("trace-1"));
}

#[test]
fn a_status_url_on_another_origin_gets_none_even_if_the_descriptor_came_from_there() {
    let skill = descriptor(json!({ "endpoint": { "status_url": "https://b.example/{execution_id}" } }));
    let run = with_header("traceparent").on("GET https://b.example/skill.json", [reply(200, skill)]);
    let run =
        run.on(CALL, [accepted()]).on("GET https://b.example/e1", [status("completed")]).on(RESULT, [completed(1)]);
    run.wait_for(&run.submit(&json!("https://b.example/skill.json")).unwrap()).unwrap();
    assert_eq!(run.headers("traceparent"), ["-", "trace-1", "-", "trace-1"]);
}

#[test]
fn they_are_dropped_for_good_once_a_redirect_leaves_the_origin_or_is_hidden() {
    let moved = |url| bare(302).header("location", url);
    let run = with_header("traceparent").on(CALL, [accepted()]).on(STATUS, [moved("/1")]);
    let run = run.on("GET https://a.example/1", [moved("https://b.example/2")]);
    let run =
        run.on("GET https://b.example/2", [moved("https://a.example/3")]).on("GET https://a.example/3", [completed(1)]);
    run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(run.headers("traceparent"), ["trace-1", "trace-1", "trace-1", "-", "-"]);

    let run =
        with_header("traceparent").on(CALL, [accepted()]).on(STATUS, [fault(Fault::HiddenRedirect), completed(1)]);
    run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(run.headers("traceparent"), ["trace-1", "trace-1", "-"]);
}

#[test]
fn the_skills_key_header_is_refused_before_anything_is_sent() {
    for (skills, callers, given) in
        [(Some("X-Key"), None, "x-KEY"), (None, Some("Mine"), "mine"), (None, None, "X-Api-Key")]
    {
        let skill = restricted(json!({ "type": "api_key", "header": skills }));
        let credential = Credential { api_key_header: callers.map(String::from), ..api_key() };
        let stored = scenario().on(CALL, [accepted()]).holding(api_key()).submit(&skill).unwrap();
        let run = with_header(given).holding(credential);
        for outcome in [run.invoke(&skill), run.wait_for(&stored), run.cancel(&stored)] {
            let error = outcome.unwrap_err();
            assert!(error.is_misuse && error.message.contains("credentials.apiKey"), "{}", error.message);
        }
    }
    // It comes before the error for missing credentials, as the key is most likely in the wrong option.
    assert!(with_header("x-api-key").invoke(&restricted(json!({ "type": "api_key" }))).unwrap_err().is_misuse);
    with_header("x-api-key").on(CALL, [completed(1)]).invoke(&descriptor(json!({}))).unwrap();
}
