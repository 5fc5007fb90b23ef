use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    discovery::Target::Address,
    error::{Code, Reason},
};

fn named(name: &str) -> serde_json::Value {
    entry(json!({ "id": format!("a.{name}"), "name": name, "descriptor_url": format!("https://a.example/{name}") }))
}

fn served(name: &str, patch: serde_json::Value) -> [Step; 1] {
    [reply(200, patched(descriptor(json!({ "id": format!("a.{name}") })), patch))]
}

#[test]
fn a_descriptor_is_asked_for_anonymously_and_then_once_with_credentials() {
    let challenge =
        reply(401, json!({ "error": { "code": "AUTH_REQUIRED", "message": "", "details": { "header": "X-Key" } } }));
    for (refusal, header) in
        [(challenge, "x-key"), (bare(401), "x-api-key"), (bare(403), "x-api-key"), (bare(404), "x-api-key")]
    {
        let run = scenario().on(DESCRIPTOR, [refusal.clone(), reply(200, descriptor(json!({})))]).holding(api_key());
        assert_eq!(run.get_descriptor(&entry(json!({}))).unwrap(), descriptor(json!({})));
        assert_eq!(run.headers(header), ["-", KEY]);

        let run = scenario().on(DESCRIPTOR, [refusal]).holding(api_key());
        run.get_descriptor(&entry(json!({}))).unwrap_err();
        assert_eq!(run.requests().len(), 2);
    }
}

#[test]
fn a_private_entrys_descriptor_is_asked_for_with_credentials_or_not_at_all() {
    let private = entry(json!({ "access": "private" }));
    let run = scenario().on(DESCRIPTOR, [reply(200, descriptor(json!({})))]).holding(api_key());
    run.get_descriptor(&private).unwrap();
    assert_eq!(run.headers("x-api-key"), [KEY]);
    fails(scenario().get_descriptor(&private), Code::AuthRequired, Reason::MissingCredentials);
}

#[test]
fn a_call_uses_the_descriptor_that_its_entry_has() {
    let run = scenario().on(CALL, [completed(1)]);
    run.invoke(&entry(json!({ "descriptor": descriptor(json!({})) }))).unwrap();
    assert_eq!(run.requests(), [CALL]);
}

#[test]
fn a_public_servers_descriptor_may_not_name_a_local_address_but_the_callers_may() {
    let oauth2 = json!({ "authorization_url": "https://a.example/", "token_url": "https://[::1]/", "scopes": {} });
    let local = json!({ "endpoint": { "url": "http://localhost/call" } });
    for patch in [
        &local,
        &json!({ "endpoint": { "result_url": "https://10.0.0.1/{execution_id}" } }),
        &json!({ "auth": { "oauth2": oauth2 } }),
    ] {
        let run = scenario().on(DESCRIPTOR, [reply(200, descriptor(patch.clone()))]);
        fails(run.get_descriptor(&entry(json!({}))), Code::PermissionDenied, Reason::BlockedUrl);
        fails(run.discover(Address("a.example/summarize.json")), Code::PermissionDenied, Reason::BlockedUrl);
        run.with(|options| options.allow_local = true).get_descriptor(&entry(json!({}))).unwrap();
    }
    scenario().on("POST http://localhost/call", [completed(1)]).invoke(&descriptor(local)).unwrap();
}

#[test]
fn a_fetched_descriptor_is_at_most_1_mib() {
    let run = scenario().on(DESCRIPTOR, [reply(200, descriptor(json!({ "description": "x".repeat(1 << 20) })))]);
    fails(run.get_descriptor(&entry(json!({}))), Code::Validation, Reason::TooLarge);
    fails(run.discover(Address("a.example/summarize.json")), Code::Validation, Reason::TooLarge);
    run.with(|options| options.max_bytes = Some(2e6)).get_descriptor(&entry(json!({}))).unwrap();
}

#[test]
fn bad_descriptors_reject_their_entries_and_unreachable_ones_leave_a_warning() {
    let elsewhere = entry(json!({ "id": "a.elsewhere", "access": "private", "descriptor_url": "https://b.example/" }));
    let names = ["fine", "unpicked", "invalid", "swapped", "local", "down", "locked", "stalled"];
    let run = scenario()
        .on(WELL_KNOWN, [index(names.map(named).into_iter().chain([elsewhere]).collect::<Vec<_>>())])
        .on("GET https://a.example/fine", served("fine", json!({})))
        .on("GET https://a.example/invalid", served("invalid", json!({ "inputs": null })))
        .on("GET https://a.example/swapped", served("fine", json!({})))
        .on("GET https://a.example/local", served("local", json!({ "endpoint": { "url": "https://10.0.0.1/" } })))
        .on("GET https://a.example/down", [bare(500)])
        .on("GET https://a.example/locked", [bare(401)])
        .on("GET https://a.example/stalled", [fault(Fault::BodyStalls)])
        .holding(api_key())
        .with(|options| options.descriptors = true);
    let found = run.discover(Address("a.example")).unwrap();
    assert_eq!(
        each(&found["skills"], "/id"),
        ["a.fine", "a.unpicked", "a.down", "a.locked", "a.stalled", "a.elsewhere"]
    );
    assert_eq!(each(&found["skills"], "/descriptor/id"), ["a.fine", "-", "-", "-", "-", "-"]);
    assert_eq!(each(&found["rejected"], "/errors/0/code"), ["missing-member", "id-mismatch", "blocked-url"]);
    assert_eq!(each(&found["warnings"], "/code"), ["descriptor-unavailable"; 4]);
}

#[test]
fn descriptors_are_fetched_six_at_a_time_and_a_slow_one_holds_up_no_other() {
    let names: Vec<_> = (0..13).map(|n| format!("s{n}")).collect();
    let mut run = scenario().on(WELL_KNOWN, [index(names.iter().map(|name| named(name)).collect::<Vec<_>>())]);
    for name in &names {
        let delay_ms = if name == "s0" { 1000.0 } else { 100.0 };
        run =
            run.on(&format!("GET https://a.example/{name}"), served(name, json!({})).map(|step| step.after(delay_ms)));
    }
    let run = run.with(|options| options.descriptors = true);
    assert_eq!(each(&run.discover(Address("a.example")).unwrap()["skills"], "/name"), names);
    assert_eq!(run.times()[1..], [&[0.0; 6][..], &[100.0; 5], &[200.0; 2]].concat());
}

#[test]
fn discovery_takes_no_key_to_a_descriptor_on_another_origin() {
    let run = scenario()
        .on(WELL_KNOWN, [index([entry(json!({ "descriptor_url": "https://b.example/" }))])])
        .on("GET https://b.example/", [bare(401)])
        .holding(api_key())
        .with(|options| options.descriptors = true);
    run.discover(Address("a.example")).unwrap();
    assert_eq!(run.headers("x-api-key"), [KEY, "-"]);
}
