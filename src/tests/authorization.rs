use std::collections::BTreeMap;

use base64ct::{Base64UrlUnpadded, Encoding};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{documents::*, scenario::*};
use crate::{
    error::{Code, Reason},
    options::OAuthClient,
};

const BACK: &str = "https://app.example/back";

fn public() -> OAuthClient {
    OAuthClient { client_secret: None, ..confidential() }
}

fn stored() -> Value {
    serde_json::from_str(include_str!("../../tests/samples/authorization-format-1.json")).unwrap()
}

/// In `callback`, "$STATE" stands for the state of the stored authorization.
fn finish(run: &Scenario, callback: &str) -> Outcome {
    let callback = callback.replace("$STATE", stored()["state"].as_str().unwrap());
    run.finish_authorization(&stored(), &callback, &OAuthClient::default())
}

fn query_of(begun: &Value) -> BTreeMap<String, String> {
    url::Url::parse(begun["url"].as_str().unwrap()).unwrap().query_pairs().into_owned().collect()
}

#[test]
fn the_authorization_url_has_a_new_state_and_the_hash_of_a_new_verifier() {
    let begin = || scenario().begin_authorization(&behind_oauth(), &confidential(), BACK).unwrap();
    let (begun, other) = (begin(), begin());
    let [state, verifier] = ["state", "code_verifier"].map(|name| begun["pending"][name].as_str().unwrap());
    let expected = json!({
        "response_type": "code", "client_id": "app-1", "redirect_uri": BACK, "scope": "read write", "state": state,
        "code_challenge": Base64UrlUnpadded::encode_string(&Sha256::digest(verifier)), "code_challenge_method": "S256",
    });
    assert_eq!(json!(query_of(&begun)), expected);
    assert_eq!(begun["pending"], patched(stored(), json!({ "state": state, "code_verifier": verifier })));
    assert!(verifier.len() == 43 && verifier != state);
    assert!(other["pending"]["state"] != state && other["pending"]["code_verifier"] != verifier);
}

#[test]
fn the_pages_own_parameters_are_kept_but_cannot_replace_ours() {
    let page = "https://id.example/authorize?audience=api&redirect_uri=https://b.example&st%61te=theirs&scope=all";
    let skill = patched(behind_oauth(), json!({ "auth": { "oauth2": { "authorization_url": page } } }));
    let client = OAuthClient { scopes: Some("a&b=c".into()), ..public() };
    let begun = scenario().begin_authorization(&skill, &client, BACK).unwrap();
    let query = query_of(&begun);
    assert_eq!([&query["audience"], &query["redirect_uri"], &query["scope"]], ["api", BACK, "a&b=c"]);
    assert!(!begun["url"].as_str().unwrap().contains("theirs"), "{begun}");
}

#[test]
fn a_user_is_not_sent_to_consent_if_the_flow_could_not_finish() {
    let begin = |run: Scenario, skill| run.begin_authorization(&skill, &public(), BACK);
    fails(begin(scenario(), descriptor(json!({}))), Code::Validation, Reason::Unsupported);
    for member in ["authorization_url", "token_url"] {
        let skill = patched(behind_oauth(), json!({ "auth": { "oauth2": { member: "http://id.example/" } } }));
        fails(begin(scenario(), skill), Code::PermissionDenied, Reason::BlockedUrl);
    }
    let run = scenario().holding(only_for(&["https://a.example"], oauth(confidential())));
    fails(begin(run, behind_oauth()), Code::PermissionDenied, Reason::BlockedUrl);
}

#[test]
fn format_1_can_still_be_read() {
    for callback in ["https://app.example/back?code=c%2B1+2&state=$STATE#_=_", "/back?state=$STATE&code=c%2B1+2"] {
        let run = scenario().on(TOKENS, [issued(1)]);
        let tokens = json!({
            "accessToken": "access-1",
            "refreshToken": "refresh-1",
            "expiresAt": START_MS as u64 + 3_600_000,
            "grant": "authorization_code",
        });
        assert_eq!(finish(&run, callback).unwrap(), tokens);
        let form = "grant_type=authorization_code&code=c%2B1+2&redirect_uri=https%3A%2F%2Fapp.example%2Fback\
                    &code_verifier=q7Rj2Lw9Hs4Dn0Bv6Yc1Xf8Mg3Tz5Ka_Pe-UiOlNmEo&client_id=app-1";
        assert_eq!(run.bodies(TOKENS), [form]);
    }
}

#[test]
fn a_callback_with_the_wrong_state_or_no_code_sends_nothing() {
    for (query, expected) in [
        ("code=c", "state is not"),
        ("code=c&state=", "state is not"),
        ("code=c&state=other", "state is not"),
        ("code=c&state=$STATE&state=other", "state is not"),
        ("error=Call+this+number", "state is not"),
        ("state=$STATE", "no single code"),
        ("state=$STATE&code=a&code=b", "no single code"),
        ("state=$STATE&code=c&error=access_denied&error_description=Not+now", "\"access_denied\" (\"Not now\")"),
    ] {
        let error = fails(finish(&scenario(), &format!("{BACK}?{query}")), Code::AuthRequired, Reason::TokenRefused);
        assert!(error.message.contains(expected), "{query}: {}", error.message);
    }
}

#[test]
fn a_secret_among_the_credentials_goes_only_to_its_origins() {
    let holding = |origins| scenario().on(TOKENS, [issued(1)]).holding(only_for(origins, oauth(confidential())));
    let run = holding(&["https://id.example"]);
    finish(&run, "?state=$STATE&code=c").unwrap();
    assert!(run.headers("authorization")[0].starts_with("Basic "));
    let outcome = finish(&holding(&["https://a.example"]), "?state=$STATE&code=c");
    fails(outcome, Code::PermissionDenied, Reason::BlockedUrl);
}

#[test]
fn a_code_is_sent_once_and_appears_in_no_error() {
    let echo = format!("code-123456 {}", stored()["code_verifier"]);
    for step in [reply(400, json!({ "error": "invalid_grant", "error_description": echo })), fault(Fault::Dropped)] {
        let run = scenario().on(TOKENS, [step]);
        let error = finish(&run, "?state=$STATE&code=code-123456").unwrap_err();
        let shown = serde_json::to_string(&(error_value(&error), run.events.take())).unwrap();
        assert!(!shown.contains("code-123456") && !shown.contains("q7Rj2"), "{shown}");
        assert_eq!(run.requests(), [TOKENS]);
    }
}

#[test]
fn a_pending_authorization_that_is_damaged_or_of_a_later_format_is_refused() {
    let finish = |patch| scenario().finish_authorization(&patched(stored(), patch), "?code=c", &public());
    fails(finish(json!({ "format": 2 })), Code::Validation, Reason::Unsupported);
    for patch in [json!(null), json!({ "format": null }), json!({ "state": "" }), json!({ "code_verifier": null })] {
        fails(finish(patch), Code::Validation, Reason::InvalidDocument);
    }
}
