//! How one call gets its tokens. `shared_tokens.rs` tests the tokens that a client's calls share.

use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::{
    discovery::Target::Address,
    error::{Code, Reason, SkillError},
    options::{OAuthClient, Tokens},
};

const BASIC: &str = "Basic YXBwLTE6YSUyQmIlMkZjJTNBZCslQzMlQTk=";
const EXPIRED: Option<f64> = Some(START_MS - 1.0);

fn as_client(client: OAuthClient, tokens: impl IntoIterator<Item = Step>) -> Scenario {
    scenario().on(TOKENS, tokens).holding(oauth(client))
}

fn refused(run: &Scenario) -> SkillError {
    fails(run.invoke(&behind_oauth()), Code::AuthRequired, Reason::TokenRefused)
}

#[test]
fn client_credentials_are_form_encoded_before_basic_and_one_token_serves_the_whole_call() {
    let run = as_client(confidential(), [issued(1)]).on(CALL, [accepted()]).on(STATUS, [completed(1)]);
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(run.requests(), [TOKENS, CALL, STATUS]);
    assert_eq!(run.headers("authorization"), [BASIC, "Bearer access-1", "Bearer access-1"]);
    assert_eq!(run.headers("content-type")[0], "application/x-www-form-urlencoded");
    assert_eq!(run.bodies(TOKENS), ["grant_type=client_credentials&scope=read+write"]);
}

#[test]
fn the_callers_method_scopes_and_token_url_override_the_descriptors() {
    let (scopes, token_url) = (Some("a:b".into()), Some("https://mine.example/t".into()));
    let client = OAuthClient { posts_secret: true, scopes, token_url, ..confidential() };
    let route = "POST https://mine.example/t";
    let run = scenario().on(route, [issued(1)]).on(CALL, [completed(1)]).holding(oauth(client));
    run.invoke(&behind_oauth()).unwrap();
    let form = "grant_type=client_credentials&scope=a%3Ab&client_id=app-1&client_secret=a%2Bb%2Fc%3Ad+%C3%A9";
    assert_eq!((run.bodies(route), &*run.headers("authorization")[0]), (vec![form.into()], "-"));
}

#[test]
fn a_token_reply_is_read_as_servers_really_write_it() {
    for (patch, lifetime_ms) in [
        (json!({ "expires_in": "60", "token_type": "bearer" }), Some(60_000.0)),
        (json!({ "expires_in": 0.5, "token_type": "BEARER" }), Some(500.0)),
        (json!({ "expires_in": 0 }), None),
        (json!({ "expires_in": "soon" }), None),
        (json!({}), None),
    ] {
        let body = patched(json!({ "access_token": "access-1" }), patch);
        let run = as_client(signed_in(EXPIRED), [reply(200, body)]).on(CALL, [completed(1)]);
        run.invoke(&behind_oauth()).unwrap();
        assert_eq!(run.saved.borrow()[0]["expiresAt"].as_f64(), lifetime_ms.map(|ms| START_MS + ms));
    }
}

#[test]
fn a_reply_with_no_usable_token_says_what_to_check_and_the_skill_is_not_called() {
    for (step, expected) in [
        (reply(401, json!({ "error": "invalid_client" })), "Check clientId, clientSecret and authMethod"),
        (reply(400, json!({ "error": "invalid_scope", "error_description": "No write" })), "\"No write\""),
        (reply(200, json!({ "error": "invalid_grant" })), "authorize again"),
        (reply(400, json!({ "access_token": "access-1" })), "Check the token URL"),
        (raw(200, "text/html", "<!doctype html>"), "Check the token URL"),
        (bare(404), "Check the token URL"),
        (reply(200, json!({ "access_token": "access-1", "token_type": "DPoP" })), "Bearer tokens"),
        (reply(200, json!({ "access_token": "a\r\nX-Admin: 1" })), "no HTTP header can hold"),
    ] {
        let run = as_client(confidential(), [step]);
        let error = refused(&run);
        assert!(error.message.contains(expected), "{}", error.message);
        assert_eq!(run.requests(), [TOKENS]);
    }
    let endless = as_client(confidential(), [fault(Fault::BodyNeverEnds)]).invoke(&behind_oauth());
    assert!(fails(endless, Code::Validation, Reason::TooLarge).message.contains("1 MiB"));
}

#[test]
fn a_token_that_is_still_good_is_used_as_it_is() {
    for expires_at in [None, Some(START_MS + 1000.0)] {
        let run = scenario().on(CALL, [completed(1)]).holding(oauth(signed_in(expires_at)));
        run.invoke(&behind_oauth()).unwrap();
        assert_eq!(run.headers("authorization"), ["Bearer access-0"]);
    }
}

#[test]
fn new_tokens_are_saved_before_they_are_used() {
    let run = as_client(signed_in(EXPIRED), [issued(1)]).on(CALL, [completed(1)]);
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(run.bodies(TOKENS), ["grant_type=refresh_token&refresh_token=refresh-0&client_id=app-1"]);
    let saved =
        json!({ "accessToken": "access-1", "refreshToken": "refresh-1", "expiresAt": START_MS as u64 + 3_600_000 });
    assert_eq!((run.saved.take(), run.times()), (vec![saved], vec![0.0, SAVING_MS]));

    let run = as_client(signed_in(EXPIRED), [issued(1)]);
    run.next_saving_fails.set(true);
    assert!(refused(&run).cause.is_some());
    assert_eq!(run.requests(), [TOKENS]);
}

#[test]
fn a_refresh_token_that_is_not_rotated_is_kept_saved_and_used_again() {
    let brief = |token| reply(200, json!({ "access_token": token, "expires_in": 1 }));
    let run = as_client(signed_in(EXPIRED), [brief("access-1"), brief("access-2")]);
    let run = run.on(CALL, [accepted().header("retry-after", "2")]).on(STATUS, [completed(1)]);
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(run.headers("authorization"), ["-", "Bearer access-1", "-", "Bearer access-2"]);
    assert!(run.bodies(TOKENS).iter().all(|form| form.contains("refresh_token=refresh-0")));
    assert_eq!(each(&json!(run.saved.take()), "/refreshToken"), ["refresh-0", "refresh-0"]);
}

#[test]
fn a_401_is_answered_by_one_renewal_also_between_polls() {
    let run = as_client(signed_in(None), [issued(1), issued(2)]);
    let run = run.on(CALL, [bare(401), accepted()]).on(STATUS, [status("running"), bare(401), completed(1)]);
    run.invoke(&behind_oauth()).unwrap();
    assert_eq!(run.requests(), [CALL, TOKENS, CALL, STATUS, STATUS, TOKENS, STATUS]);
    assert!(run.bodies(TOKENS)[1].contains("refresh_token=refresh-1"));
    assert_eq!(run.headers("authorization")[6], "Bearer access-2");

    let run = as_client(signed_in(None), [issued(1)]).on(CALL, [bare(401)]);
    fails(run.invoke(&behind_oauth()), Code::AuthRequired, Reason::Http);
    assert_eq!(run.requests(), [CALL, TOKENS, CALL]);
}

#[test]
fn a_call_is_not_sent_again_after_a_401_that_reports_work_done_or_that_renewal_cannot_fix() {
    let run = as_client(signed_in(None), [issued(1)]).on(CALL, [status("failed").status(401)]);
    fails(run.invoke(&behind_oauth()), Code::ExecutionFailed, Reason::Provider);
    assert_eq!(run.requests(), [CALL]);

    let tokens = Tokens { refresh_token: None, ..signed_in(None).tokens };
    let run = as_client(OAuthClient { tokens, ..signed_in(None) }, [issued(1)]).on(CALL, [bare(401)]);
    fails(run.invoke(&behind_oauth()), Code::AuthRequired, Reason::Http);
    assert_eq!(run.requests(), [CALL]);
}

#[test]
fn a_renewal_that_is_refused_between_polls_leaves_an_execution_to_resume() {
    let run = as_client(signed_in(None), [reply(400, json!({ "error": "invalid_grant" }))]);
    let error = refused(&run.on(CALL, [accepted()]).on(STATUS, [bare(401)]));
    assert_eq!(value(&error.details), json!({ "error": "invalid_grant" }));

    let later = as_client(confidential(), [issued(1)]).on(STATUS, [completed(1)]);
    assert_eq!(later.wait_for(&value(&error.execution)).unwrap()["output"], 1);
    assert_eq!(later.bodies(TOKENS), ["grant_type=client_credentials&scope=read+write"]);
}

#[test]
fn a_refresh_token_that_may_have_been_spent_is_not_sent_again_but_client_credentials_are() {
    let busy = bare(503).header("retry-after", "0");
    for (step, is_unspent) in [(fault(Fault::Dropped), false), (bare(500), false), (bare(503), false), (busy, true)] {
        for (client, is_retried) in [(signed_in(EXPIRED), is_unspent), (confidential(), true)] {
            let run = as_client(client, [step.clone(), issued(1)]).on(CALL, [completed(1)]);
            match run.invoke(&behind_oauth()) {
                Ok(_) => assert!(is_retried),
                Err(error) => assert!(!is_retried && !error.may_have_run, "{}", error.message),
            }
        }
    }
}

#[test]
fn origins_must_include_the_token_urls() {
    let run = scenario().holding(only_for(&["https://a.example"], oauth(confidential())));
    let error = fails(run.invoke(&behind_oauth()), Code::PermissionDenied, Reason::BlockedUrl);
    assert!(error.message.contains("not for https://id.example"), "{}", error.message);
}

#[test]
fn a_token_request_follows_no_redirect_to_another_origin() {
    let run = as_client(confidential(), [bare(307).header("location", "https://b.example/token")]);
    fails(run.invoke(&behind_oauth()), Code::EndpointUnreachable, Reason::Redirected);
}

fn names_token_url(url: &str) -> Step {
    let details = json!({ "token_url": url, "scopes": ["list"] });
    reply(401, json!({ "error": { "code": "AUTH_REQUIRED", "message": "", "details": details } }))
}

#[test]
fn with_no_descriptor_the_token_url_is_the_one_that_a_401_names() {
    let run = as_client(confidential(), [issued(1)]);
    let run = run.on(WELL_KNOWN, [names_token_url("https://id.example/token"), index([entry(json!({}))])]);
    run.discover(Address("a.example")).unwrap();
    assert_eq!(run.headers("authorization"), ["-", BASIC, "Bearer access-1"]);
    assert_eq!(run.bodies(TOKENS), ["grant_type=client_credentials&scope=list"]);

    let run = scenario().holding(oauth(confidential())).on(WELL_KNOWN, [bare(401)]);
    assert!(run.discover(Address("a.example")).unwrap_err().message.contains("set credentials.oauth2.tokenUrl"));
}

#[test]
fn a_401_cannot_send_the_secret_to_a_local_address_or_outside_origins() {
    let listed = only_for(&["https://a.example"], oauth(confidential()));
    for (credential, url) in [(oauth(confidential()), "https://10.0.0.1/token"), (listed, "https://b.example/token")] {
        let run = scenario().holding(credential).on(WELL_KNOWN, [names_token_url(url)]);
        fails(run.discover(Address("a.example")), Code::PermissionDenied, Reason::BlockedUrl);
        assert_eq!(run.requests(), [WELL_KNOWN]);
    }
}

#[test]
fn a_skill_of_another_kind_gets_no_token() {
    let run = as_client(confidential(), [issued(1)]).on(CALL, [completed(1)]);
    fails(run.invoke(&restricted(json!({ "type": "api_key" }))), Code::AuthRequired, Reason::MissingCredentials);
    run.invoke(&descriptor(json!({}))).unwrap();
    assert_eq!(run.headers("authorization"), ["-"]);
}

#[test]
fn no_secret_or_token_that_a_server_echoes_reaches_an_error_event_or_execution() {
    let secrets = [
        SECRET,
        "a%2Bb%2Fc%3Ad+%C3%A9",
        BASIC.trim_start_matches("Basic "),
        "access-0",
        "refresh-0",
        "access-1",
        "refresh-1",
    ];
    let echo = |from: usize, to: usize| Value::from(secrets[from..to].join(" "));
    let client = OAuthClient { client_secret: Some(SECRET.into()), ..signed_in(EXPIRED) };
    let failed = json!({ "execution_id": "e1", "status": "failed", "error": { "code": "X", "message": echo(0, 7) } });
    for (tokens, call) in [
        (reply(400, json!({ "error": echo(3, 5), "error_description": echo(0, 3) })), bare(500)),
        (reply(503, json!({ "message": echo(0, 5) })), bare(500)),
        (issued(1), reply(200, failed)),
    ] {
        let run = as_client(client.clone(), [tokens]).on(CALL, [call]);
        let error = run.invoke(&behind_oauth()).unwrap_err();
        let shown = serde_json::to_string(&(error_value(&error), run.events.take())).unwrap();
        assert!(error.message.contains("[redacted]"), "{}", error.message);
        assert_eq!(secrets.iter().find(|secret| shown.contains(**secret)), None, "{shown}");
    }
}
