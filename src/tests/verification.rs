//! What discovery reports of proofs, and how it gets the keys.

use serde_json::{Value, json};

use super::{documents::*, scenario::*, signed::*};
use crate::{discovery::Target, limits, model::CapabilityType, validation::date::epoch_ms};

const REGISTRY: &str = "GET https://r.example/skills";

fn signed_index(skills: Vec<Value>) -> Value {
    sign(&unproved(json!({ "provider": { "name": "A" }, "skills": skills })))
}

fn trust_with(keys: Step) -> Value {
    let run = scenario().on(WELL_KNOWN, [reply(200, signed_index(vec![]))]).on(KEYS, [keys]);
    let run = run.on("GET https://b.example/keys", [super::signed::keys(&[1])]);
    let run = run.on("GET https://a.example/keys", [super::signed::keys(&[1])]);
    let run = run.on("GET https://b.example/back", [bare(302).header("location", "https://a.example/keys")]);
    run.discover(Target::Address("a.example")).unwrap()["trust"].take()
}

#[test]
fn an_index_and_all_its_descriptors_take_one_key_document() {
    let (mut run, mut entries) = (scenario().with(|options| options.descriptors = true), Vec::new());
    for number in 0..20 {
        let (id, url) = (format!("a.s{number}"), format!("https://a.example/{number}"));
        entries.push(entry(json!({ "id": id, "descriptor_url": url })));
        let altered = if number == 7 { json!({ "name": "Altered" }) } else { json!({}) };
        run = run.on(&format!("GET {url}"), [reply(200, patched(signed(json!({ "id": id })), altered))]);
    }
    let run = run.on(WELL_KNOWN, [reply(200, signed_index(entries))]).on(KEYS, [keys(&[1]).after(10.0)]);
    let found = run.discover(Target::Address("a.example")).unwrap();
    assert_eq!(found["trust"], json!({ "status": "verified", "kid": "org_a#1" }));
    let expected: Vec<_> = (0..20).map(|number| if number == 7 { "unverified" } else { "verified" }).collect();
    assert_eq!(each(&found["skills"], "/trust/status"), expected);
    assert_eq!(run.requests().iter().filter(|request| *request == KEYS).count(), 1);
}

#[test]
fn an_index_is_verified_whole_before_it_is_filtered() {
    let index = signed_index(vec![entry(json!({})), entry(json!({ "id": "a.task", "capability_type": "task" }))]);
    let run = scenario().with(|options| options.capability_type = Some(CapabilityType::Task));
    let found = run.on(WELL_KNOWN, [reply(200, index)]).on(KEYS, [keys(&[1])]).discover(Target::Address("a.example"));
    let found = found.unwrap();
    assert_eq!((each(&found["skills"], "/id"), &found["trust"]["status"]), (vec!["a.task".into()], &json!("verified")));
}

#[test]
fn a_key_document_that_cannot_be_used_is_explained() {
    let moved = |to| bare(302).header("location", to);
    for (answer, words) in [
        (bare(404), "404"),
        (raw(200, "text/html", "<html>"), "HTML page"),
        (key_document("https://a.example", &[]), "/keys is empty"),
        (key_document("https://a.example", &[key(1, json!({ "use": "sig" }))]), "/keys/0/use"),
        (raw(200, "application/json", vec![b' '; 2 << 20]), "larger than 1 MiB"),
        (moved("https://b.example/keys"), "another origin"),
        (moved("https://b.example/back"), "another origin"),
        (bare(401), "let anyone read it"),
        (keys(&[1]).after(HOUR_MS), "deadline"),
    ] {
        let trust = trust_with(answer);
        assert_eq!(trust["reason"], "MISSING_FAYID_DOCUMENT");
        assert!(trust["message"].as_str().unwrap().contains(words), "{trust}");
    }
    assert_eq!(trust_with(moved("/keys"))["status"], "verified");
}

#[test]
fn of_two_keys_with_one_kid_the_first_counts() {
    let (valid, revoked) = (key(1, json!({})), key(1, json!({ "revoked": true })));
    let with = |keys: [&Value; 2]| trust_with(key_document("https://a.example", &keys.map(Value::clone)));
    assert_eq!(with([&valid, &revoked])["status"], "verified");
    assert_eq!(with([&revoked, &valid])["reason"], "KEY_REVOKED");
}

#[test]
fn a_registry_costs_one_request_for_each_provider_six_at_a_time_and_up_to_a_limit() {
    let (mut run, mut descriptors) = (scenario(), vec![descriptor(json!({}))]);
    for number in 0..=limits::KEY_DOCUMENTS {
        let origin = format!("https://p{number}.example");
        for id in ["a.one", "a.two"] {
            let moved = unproved(descriptor(json!({ "id": id }))).to_string().replace("https://a.example", &origin);
            descriptors.push(sign(&serde_json::from_str(&moved).unwrap()));
        }
        let keys = key_document(&origin, &[key(1, json!({}))]).after(10.0);
        run = run.on(&format!("GET {origin}/.well-known/fayid"), [keys]);
    }
    let run = run.on(REGISTRY, [reply(200, json!({ "descriptors": descriptors }))]);
    let found = run.discover(Target::Registry("r.example")).unwrap();
    let statuses = each(&found["skills"], "/trust/status");
    assert_eq!(statuses, [vec!["unsigned"], vec!["verified"; 200], vec!["unverified"; 2]].concat());
    assert_eq!((run.requests().len(), found.get("trust")), (101, None));
    assert_eq!(run.times().iter().filter(|time| **time == 10.0).count(), 6);
}

#[test]
fn providers_that_stall_do_not_stop_the_rest_from_being_verified() {
    let (mut run, mut descriptors) = (scenario().on(KEYS, [keys(&[1])]), Vec::new());
    for number in 0..limits::CONCURRENT_REQUESTS {
        let origin = format!("https://p{number}.example");
        descriptors.push(signed(json!({})).to_string().replace("https://a.example", &origin).parse().unwrap());
        run = run.on(&format!("GET {origin}/.well-known/fayid"), [bare(200).after(HOUR_MS)]);
    }
    descriptors.push(signed(json!({})));
    let run = run.on(REGISTRY, [reply(200, descriptors.into())]);
    assert_eq!(run.discover(Target::Registry("r.example")).unwrap()["skills"][6]["trust"]["status"], "verified");
    assert_eq!(run.clock.now(), limits::KEY_TIMEOUT_MS);
}

#[test]
fn cached_keys_outlast_a_forgery_during_an_outage() {
    let forged = patched(signed(json!({ "id": "a.forged" })), json!({ "name": "Altered" }));
    let listed = reply(200, json!([forged, signed(json!({}))]));
    let run = client().on(REGISTRY, [listed]).on(KEYS, [keys(&[1]), bare(503)]);
    for _ in 0..2 {
        let found = run.discover(Target::Registry("r.example")).unwrap();
        assert_eq!(each(&found["skills"], "/trust/reason"), ["INVALID_JWS_SIGNATURE", "-"]);
    }
}

#[test]
fn a_verified_entry_says_what_its_descriptor_says() {
    let run = scenario().with(|options| options.descriptors = true).on(KEYS, [keys(&[1])]);
    let run = run.on(REGISTRY, [reply(200, json!([entry(json!({ "name": "Altered" }))]))]);
    let found = run.on(DESCRIPTOR, [reply(200, signed(json!({})))]).discover(Target::Registry("r.example")).unwrap();
    assert_eq!(each(&found["skills"], "/name"), ["Summarize"]);
}

#[test]
fn a_registry_cannot_aim_the_request_for_keys_at_a_local_address() {
    let planted = signed(json!({ "provider": { "url": "http://127.0.0.1:9" } }));
    let run = scenario().on(REGISTRY, [reply(200, json!([planted]))]);
    let found = run.discover(Target::Registry("r.example")).unwrap();
    assert_eq!(each(&found["skills"], "/trust/reason"), ["ORIGIN_MISMATCH"]);
    assert_eq!(run.requests(), [REGISTRY]);
}

#[test]
fn a_proofs_times_are_read_to_the_millisecond() {
    for (time, expected) in [
        ("1970-01-01T00:00:00Z", Some(0.0)),
        ("2024-02-29T23:59:59.5Z", Some(1_709_251_199_500.0)),
        ("2100-03-01T00:00:00.123999Z", Some(4_107_542_400_123.0)),
        ("0000-01-01T00:00:00Z", Some(-62_167_219_200_000.0)),
        ("9999-12-31T23:59:59Z", Some(253_402_300_799_000.0)),
        ("2100-02-29T00:00:00Z", None),
        ("2026-01-01T00:00:00+00:00", None),
        ("2026-01-01T00:00:00.Z", None),
    ] {
        assert_eq!(epoch_ms(time), expected, "{time}");
    }
}
