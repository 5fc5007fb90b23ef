use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    error::{Code, Reason},
    options::Credential,
};

fn token() -> Credential {
    Credential { has_token: true, ..Credential::default() }
}

fn needs_key() -> serde_json::Value {
    restricted(json!({ "type": "api_key" }))
}

#[test]
fn a_key_goes_in_the_skills_header_else_the_callers_else_x_api_key() {
    for (skills, callers, expected) in [(Some("A"), Some("B"), "a"), (None, Some("B"), "b"), (None, None, "x-api-key")]
    {
        let run = scenario().on(CALL, [accepted()]).on(STATUS, [status("completed")]).on(RESULT, [completed(1)]);
        let run = run.holding(Credential { api_key_header: callers.map(String::from), ..api_key() });
        run.invoke(&restricted(json!({ "type": "api_key", "header": skills }))).unwrap();
        assert_eq!(run.headers(expected), [KEY; 3]);
        assert!(!run.body().to_string().contains(KEY));
    }
}

#[test]
fn a_skill_gets_only_the_kind_that_it_asks_for() {
    let everything =
        Credential { has_token: true, has_sign: true, headers: vec![("X-Org".into(), "7".into())], ..api_key() };
    let bearer = &*format!("Bearer {TOKEN}");
    for (skill, expected) in [
        (needs_key(), [KEY, "-", "7", SIGNATURE]),
        (behind_oauth(), ["-", bearer, "7", SIGNATURE]),
        (restricted(json!({ "type": "custom" })), ["-", bearer, "7", SIGNATURE]),
        (restricted(json!({ "type": "none" })), ["-", "-", "7", SIGNATURE]),
        (descriptor(json!({})), ["-", "-", "-", "-"]),
    ] {
        let run = scenario().on(CALL, [completed(1)]).holding(everything.clone());
        run.invoke(&skill).unwrap();
        assert_eq!(
            ["x-api-key", "authorization", "x-org", "signature"].map(|name| run.headers(name).remove(0)),
            expected
        );
    }
}

#[test]
fn a_skill_that_is_not_public_is_not_called_without_the_right_kind() {
    for (run, skill) in [
        (scenario(), needs_key()),
        (scenario().holding(Credential::default()), needs_key()),
        (scenario().holding(token()), needs_key()),
        (scenario().holding(api_key()), behind_oauth()),
    ] {
        fails(run.invoke(&skill), Code::AuthRequired, Reason::MissingCredentials);
    }
    let delegated = Credential { is_delegated: true, ..Credential::default() };
    scenario().on(CALL, [completed(1)]).holding(delegated).invoke(&needs_key()).unwrap();
}

#[test]
fn a_public_skill_is_called_without_credentials_that_do_not_fit() {
    let run = scenario().on(CALL, [bare(401)]).holding(only_for(&["https://b.example"], api_key()));
    let outcome = run.invoke(&descriptor(json!({ "auth": { "type": "api_key" } })));
    assert!(fails(outcome, Code::AuthRequired, Reason::Http).message.contains("credentials.origins"));
    assert_eq!(run.headers("x-api-key"), ["-"]);
}

#[test]
fn a_status_url_on_another_origin_is_read_anonymously_unless_origins_lists_it() {
    let skill = patched(needs_key(), json!({ "endpoint": { "status_url": "https://a.example:8443/{execution_id}" } }));
    let both = only_for(&["https://a.example", "https://a.example:8443"], api_key());
    for (credential, expected) in [(api_key(), [KEY, "-"]), (both, [KEY, KEY])] {
        let run =
            scenario().on(CALL, [accepted()]).on("GET https://a.example:8443/e1", [completed(1)]).holding(credential);
        run.invoke(&skill).unwrap();
        assert_eq!(run.headers("x-api-key"), expected);
    }
}

#[test]
fn origins_replaces_what_the_caller_named_and_the_first_match_is_used() {
    let elsewhere = only_for(&["https://b.example"], Credential { api_key: Some("other".into()), ..api_key() });
    fails(scenario().holding(elsewhere.clone()).invoke(&needs_key()), Code::PermissionDenied, Reason::BlockedUrl);

    let run =
        scenario().on(CALL, [completed(1)]).holding(elsewhere).holding(only_for(&["https://a.example"], api_key()));
    run.invoke(&needs_key()).unwrap();
    assert_eq!(run.headers("x-api-key"), [KEY]);
}

#[test]
fn a_key_never_goes_in_a_header_that_http_needs() {
    let outcome = scenario().holding(api_key()).invoke(&restricted(json!({ "type": "api_key", "header": "Host" })));
    fails(outcome, Code::Validation, Reason::Unsupported);
}

#[test]
fn a_token_function_that_fails_stops_the_call() {
    let run = scenario().holding(only_for(&[], token())).holding(token());
    assert!(fails(run.invoke(&behind_oauth()), Code::AuthRequired, Reason::TokenRefused).cause.is_some());
}

#[test]
fn a_secret_that_the_server_echoes_reaches_no_error_event_or_execution() {
    let echo = format!("Bad {KEY}, {TOKEN}, {SIGNATURE}, sk-live%2F0123%2B456 {}{KEY}", "x".repeat(118));
    let account = json!({ "code": "X", "message": echo, "details": { KEY: [echo] } });
    let failed = reply(200, json!({ "execution_id": "e1", "status": "failed", "error": account }));
    let moved = bare(302).header("location", &format!("https://b.example/{KEY}/{TOKEN}"));
    let working = offering(accepted(), &format!("/{KEY}")).header("skill-progress", &format!("message={TOKEN}"));
    for step in [working, reply(503, json!({ "error": account })), raw(401, "text/plain", echo.clone()), failed, moved]
    {
        let run = scenario().on(DESCRIPTOR, [bare(401), reply(200, needs_key())]).on(CALL, [step]);
        let run = run.on(STATUS, [reply(403, json!({ "error": account }))]);
        let run = run.holding(Credential { has_token: true, has_sign: true, ..api_key() });
        let error = run.invoke(&json!("https://a.example/summarize.json")).unwrap_err();
        let shown = serde_json::to_string(&(error_value(&error), &*run.events.borrow())).unwrap();
        assert!(error.message.contains("[redacted]"), "{}", error.message);
        for secret in ["sk-liv", TOKEN, SIGNATURE] {
            assert!(!shown.contains(secret), "{secret} in {shown}");
        }
    }
}

#[test]
fn an_output_that_echoes_a_key_is_given_unchanged_but_is_not_stored_or_logged() {
    let tenant = Credential { headers: vec![("X-Org".into(), "acme-corp".into())], ..api_key() };
    let run = scenario().on(CALL, [completed(json!([KEY, "acme-corp"]))]).holding(tenant);
    assert_eq!(run.invoke(&needs_key()).unwrap()["output"], json!([KEY, "acme-corp"]));
    let (logged, stored) = (run.events_of("status")[0]["execution"].take(), run.submit(&needs_key()).unwrap());
    for (execution, expected) in [(logged, ["[redacted]", "[redacted]"]), (stored, ["[redacted]", "acme-corp"])] {
        let result = scenario().wait_for(&execution).unwrap();
        assert_eq!(result["output"], json!(expected));
        assert_eq!(each(&result["warnings"], "/code"), ["output-redacted"]);
    }

    let run = scenario().on(CALL, [raw(200, "image/png", [&[255], KEY.as_bytes()].concat())]).holding(api_key());
    let stored = run.submit(&without_urls()).unwrap();
    assert_eq!(scenario().wait_for(&stored).unwrap()["bytes"], json!(b"\xff[redacted]"));
}

#[test]
fn a_password_in_a_descriptors_url_is_never_shown() {
    for url in ["https://me:hunt/er2@a.example/", "https://me:hunter2@a.example:x/", "https://me:hunter2@a.example/"] {
        let error = scenario().invoke(&descriptor(json!({ "endpoint": { "status_url": url } }))).unwrap_err();
        let verdict = crate::validate_descriptor(descriptor(json!({ "endpoint": { "status_url": url } })).to_string());
        assert!(!format!("{error:?} {verdict:?}").contains("hunt"), "{url}");
    }
}
