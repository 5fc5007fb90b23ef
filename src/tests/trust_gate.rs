//! Which skills of the signed edition are called, and with what.

use serde_json::{Value, json};

use super::{documents::*, scenario::*, signed::*};
use crate::{
    discovery::descriptor::SkillRef,
    error::{Code, Reason, SkillError},
    invocation,
    options::OAuthClient,
    validation::{Inputs, Source},
};

const URL: &str = "https://a.example/summarize.json";

fn provider(run: Scenario) -> Scenario {
    run.on(KEYS, [keys(&[1])]).on(CALL, [completed(1)])
}

fn confirming(after_ms: f64) -> Scenario {
    let mut run = provider(scenario());
    run.confirms_after = Some(after_ms);
    run
}

fn refused(run: &Scenario, skill: &Value, reason: &str) -> SkillError {
    let error = fails(run.invoke(skill), Code::PermissionDenied, Reason::Untrusted);
    assert_eq!(value(&error.details)["reason"], reason, "{}", error.message);
    assert!(!run.requests().contains(&CALL.into()));
    error
}

fn signed_for(issued_after_ms: f64, lifetime_ms: f64) -> Value {
    sign_with(1, &unproved(descriptor(json!({}))), issued_after_ms, lifetime_ms)
}

fn entry_with(descriptor: Value, url: &str) -> Value {
    let mut entry = entry(json!({ "descriptor_url": url }));
    entry["descriptor"] = descriptor;
    entry
}

#[test]
fn a_verified_skill_is_called_and_its_keys_are_read_without_credentials_or_caches() {
    let run = provider(scenario()).holding(api_key());
    run.invoke(&signed(json!({ "access": "restricted", "auth": { "type": "api_key" } }))).unwrap();
    assert_eq!(run.requests(), [KEYS, CALL]);
    assert_eq!(run.headers("x-api-key"), ["-", KEY]);
    assert!(run.sent.borrow()[0].1.bypasses_caches);
}

#[test]
fn only_a_missing_proof_or_an_intact_expired_one_can_be_confirmed() {
    let expired = signed_for(0.0, 1000.0);
    for (skill, reason) in [(unproved(descriptor(json!({}))), "MISSING_PROOF"), (expired.clone(), "PROOF_EXPIRED")] {
        let run = provider(scenario());
        run.wait(1000.0);
        refused(&run, &skill, reason);
        let run = confirming(0.0);
        run.wait(1000.0);
        run.invoke(&skill).unwrap();
        assert_eq!(*run.asked_to_confirm.borrow(), [reason]);
    }
    for (skill, reason) in [
        (patched(expired, json!({ "name": "Altered" })), "INVALID_JWS_SIGNATURE"),
        (
            patched(signed(json!({})), json!({ "proof": { "expires_at": "2026-01-01T00:00:01Z" } })),
            "INVALID_JWS_HEADER",
        ),
        (signed_for(HOUR_MS, HOUR_MS), "PROOF_NOT_YET_VALID"),
        (sign_with(2, &unproved(descriptor(json!({}))), 0.0, HOUR_MS), "KEY_NOT_FOUND"),
        (signed(json!({ "endpoint": { "status_url": "https://b.example/{execution_id}" } })), "ORIGIN_MISMATCH"),
    ] {
        let run = confirming(0.0);
        run.wait(1000.0);
        refused(&run, &skill, reason);
        assert!(run.asked_to_confirm.borrow().is_empty());
    }
}

#[test]
fn requiring_signatures_refuses_edition_1_0_0_without_asking() {
    let run = confirming(0.0).with(|options| options.requires_signed = true);
    let error = fails(run.invoke(&descriptor(json!({}))), Code::PermissionDenied, Reason::Untrusted);
    assert_eq!(value(&error.details), json!({ "status": "unsigned" }));
    assert!(run.requests().is_empty() && run.asked_to_confirm.borrow().is_empty());
    run.invoke(&signed(json!({}))).unwrap();
}

#[test]
fn the_deadline_covers_the_keys_and_the_confirmation() {
    let run = scenario().on(KEYS, [keys(&[1]).after(HOUR_MS)]);
    fails(run.invoke(&signed(json!({ "endpoint": { "timeout_ms": 500 } }))), Code::InvocationTimeout, Reason::Deadline);
    assert_eq!(run.clock.now(), 2500.0);
    let run = confirming(HOUR_MS);
    fails(run.invoke(&unproved(descriptor(json!({})))), Code::InvocationTimeout, Reason::Deadline);
    assert!(run.requests().is_empty());
}

#[test]
fn a_call_acts_on_the_text_that_was_signed() {
    let mut skill = unproved(descriptor(json!({})));
    skill["inputs"] =
        json!([{ "name": "n", "type": "integer", "description": "", "required": false, "default": 1_u64 << 53 }]);
    // Both numbers are one double, so the signature holds for either.
    let text = sign(&skill).to_string().replace("9007199254740992", "9007199254740993");
    let run = provider(scenario());
    let inputs = Inputs { source: Source::Value("{}"), unwritable: &[] };
    let skill = SkillRef::Document(Source::Value(&text));
    run.run(async |session| invocation::submit(session, skill, inputs).await.map(|_| Value::Null)).unwrap();
    assert!(run.bodies(CALL)[0].contains(r#"{"n":9007199254740992}"#));
}

#[test]
fn a_copy_on_another_origin_is_refused_by_its_url_and_as_discovery_lists_it() {
    let copy = "https://b.example/copy.json";
    let run = provider(scenario()).on(&format!("GET {copy}"), [reply(200, signed(json!({})))]);
    refused(&run, &json!(copy), "ORIGIN_MISMATCH");
    let listed = run.discover(crate::discovery::Target::Address(copy)).unwrap();
    refused(&run, &listed["skills"][0], "ORIGIN_MISMATCH");
    assert!(!run.requests().contains(&KEYS.into()));
}

#[test]
fn a_stored_descriptor_that_has_expired_says_to_fetch_it_again() {
    let run = provider(scenario());
    run.wait(HOUR_MS);
    assert!(refused(&run, &signed(json!({})), "PROOF_EXPIRED").message.contains("Fetch the descriptor again"));
}

#[test]
fn an_entry_whose_descriptor_has_expired_or_lost_its_key_is_fetched_again() {
    let retired = sign_with(2, &unproved(descriptor(json!({}))), 0.0, 2.0 * HOUR_MS);
    for old in [signed(json!({})), retired] {
        let run = provider(scenario()).on(DESCRIPTOR, [reply(200, signed_for(HOUR_MS, HOUR_MS))]);
        run.wait(HOUR_MS);
        run.invoke(&entry_with(old, URL)).unwrap();
        assert_eq!(run.requests(), [KEYS, DESCRIPTOR, CALL]);
        assert!(run.sent.borrow()[1].1.bypasses_caches);
    }
}

#[test]
fn fetching_again_cannot_swap_the_provider_or_drop_the_proof_and_gives_a_registry_no_key() {
    let elsewhere = unproved(descriptor(json!({}))).to_string().replace("//a.example", "//b.example");
    let elsewhere = sign_with(1, &serde_json::from_str(&elsewhere).unwrap(), HOUR_MS, HOUR_MS);
    for (answer, reason) in [
        (reply(200, descriptor(json!({}))), "PROOF_EXPIRED"),
        (reply(200, unproved(descriptor(json!({})))), "PROOF_EXPIRED"),
        (reply(200, signed(json!({}))), "PROOF_EXPIRED"),
        (bare(404), "PROOF_EXPIRED"),
        (reply(200, elsewhere), "ORIGIN_MISMATCH"),
    ] {
        let run = provider(scenario()).holding(api_key()).on("GET https://r.example/skills/x", [answer]);
        run.wait(HOUR_MS);
        refused(&run, &entry_with(signed(json!({})), "https://r.example/skills/x"), reason);
        assert_eq!(run.headers("x-api-key"), ["-", "-"]);
    }
}

#[test]
fn a_client_keeps_keys_for_five_minutes_and_a_descriptor_no_longer_than_its_proof() {
    let served = [signed_for(0.0, 10_000.0), signed_for(10_000.0, HOUR_MS)];
    let run = provider(client()).on(DESCRIPTOR, served.map(|it| reply(200, it).header("cache-control", "max-age=900")));
    for wait_ms in [0.0, 9999.0, 1.0, 289_999.0, 1.0] {
        run.wait(wait_ms);
        run.invoke(&json!(URL)).unwrap();
    }
    assert_eq!(run.requests(), [DESCRIPTOR, KEYS, CALL, CALL, DESCRIPTOR, CALL, CALL, KEYS, CALL]);
}

#[test]
fn a_client_fetches_a_descriptor_again_after_its_proof_failed() {
    let served = [patched(signed(json!({})), json!({ "name": "Altered" })), signed(json!({}))];
    let run = provider(client()).on(DESCRIPTOR, served.map(|descriptor| reply(200, descriptor)));
    refused(&run, &json!(URL), "INVALID_JWS_SIGNATURE");
    run.invoke(&json!(URL)).unwrap();
}

#[test]
fn a_client_learns_of_a_new_key_at_once_and_asks_only_once_for_an_unknown_one() {
    let run = client().on(KEYS, [keys(&[1]), keys(&[1, 2])]).on(CALL, [completed(1)]);
    let by = |key| sign_with(key, &unproved(descriptor(json!({}))), 0.0, HOUR_MS);
    run.invoke(&by(1)).unwrap();
    run.invoke(&by(2)).unwrap();
    fails(run.invoke(&by(3)), Code::PermissionDenied, Reason::Untrusted);
    assert_eq!(run.requests(), [KEYS, CALL, KEYS, CALL, KEYS]);
}

#[test]
fn an_altered_descriptor_cannot_send_a_user_to_sign_in() {
    let skill = sign(&unproved(behind_oauth()));
    let altered = patched(skill.clone(), json!({ "auth": { "oauth2": { "token_url": "https://b.example/token" } } }));
    let (run, app) = (provider(scenario()), OAuthClient { client_id: "app".into(), ..OAuthClient::default() });
    run.begin_authorization(&skill, &app, "https://app.example/back").unwrap();
    fails(
        run.begin_authorization(&altered, &app, "https://app.example/back"),
        Code::PermissionDenied,
        Reason::Untrusted,
    );
}

#[test]
fn mandates_are_sent_in_1_0_and_dropped_with_a_warning_in_1_0_0() {
    let caller = json!({ "id": "cofay_ops", "type": "cofay", "organization_id": "org_a" });
    let run = provider(scenario()).with(|options| {
        options.caller = Some(serde_json::from_value(caller.clone()).unwrap());
        options.mandate_ref = Some("m/1".into());
    });
    assert_eq!(run.invoke(&signed(json!({}))).unwrap()["warnings"], json!([]));
    assert_eq!(each(&run.invoke(&descriptor(json!({}))).unwrap()["warnings"], "/code"), ["mandate-dropped"; 2]);
    let sent: Vec<Value> = run.bodies(CALL).iter().map(|body| serde_json::from_str(body).unwrap()).collect();
    assert_eq!((&sent[0]["caller"], &sent[0]["mandate_ref"]), (&caller, &json!("m/1")));
    assert_eq!(
        (&sent[1]["caller"], sent[1].get("mandate_ref")),
        (&json!({ "id": "cofay_ops", "type": "cofay" }), None)
    );
}

#[test]
fn a_caller_that_1_0_forbids_is_refused_before_the_call() {
    for (id, kind, path) in
        [("user-1", "ifay", "/caller/id"), ("cofay_a", "ifay", "/caller/id"), ("ifay_a", "user", "/caller/type")]
    {
        let caller = serde_json::from_value(json!({ "id": id, "type": kind })).unwrap();
        let run = provider(scenario()).with(|options| options.caller = Some(caller));
        let error = fails(run.invoke(&signed(json!({}))), Code::Validation, Reason::InvalidInputs);
        assert_eq!((each(&value(&error.details), "/path"), run.requests()), (vec![path.into()], vec![KEYS.into()]));
    }
}
