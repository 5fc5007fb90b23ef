use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    discovery::Target::Address,
    error::{Code, Reason},
    model::CapabilityType,
    options::Credential,
};

fn discover(run: &Scenario) -> Outcome {
    run.discover(Address("a.example"))
}

#[test]
fn an_entry_holds_the_seven_known_members_and_no_others() {
    let run = scenario().on(WELL_KNOWN, [index([entry(json!({ "descriptor": { "id": "x" }, "trust": "verified" }))])]);
    let found = discover(&run).unwrap();
    assert_eq!(found["skills"], json!([entry(json!({}))]));
    assert_eq!(each(&found["warnings"], "/path"), ["/skills/0/descriptor", "/skills/0/trust"]);
    assert_eq!((&found["source"], &found["provider"]["name"]), (&json!("index"), &json!("A")));
    assert_eq!(run.sent.borrow()[0].1.headers, [("accept".into(), "application/json".into())]);
}

#[test]
fn unusable_entries_are_rejected_and_the_rest_stay() {
    let skills = json!([
        entry(json!({ "id": "a.twice" })),
        entry(json!({ "id": "a.broken", "access": "open" })),
        7,
        entry(json!({ "id": "a.fine" })),
        entry(json!({ "id": "a.twice", "capability_type": "task" })),
        entry(json!({ "id": "a.local", "descriptor_url": "https://0x7f.1/" })),
        entry(json!({ "id": "a.plain", "descriptor_url": "http://a.example/" })),
        entry(json!({ "id": "a.private", "access": "private" })),
    ]);
    let run = scenario().on(WELL_KNOWN, [index(skills)]);
    let found = discover(&run).unwrap();
    assert_eq!(each(&found["skills"], "/id"), ["a.fine"]);
    assert_eq!(
        each(&found["rejected"], "/id"),
        ["a.twice", "a.broken", "-", "a.twice", "a.local", "a.plain", "a.private"]
    );
    assert_eq!(
        each(&found["rejected"], "/errors/0/code"),
        ["repeated-id", "unknown-value", "wrong-type", "repeated-id", "blocked-url", "blocked-url", "private-entry"]
    );
    assert_eq!(found["rejected"][1]["errors"][0]["path"], "/skills/1/access");

    let strict = discover(&run.with(|options| options.strict = true));
    assert_eq!(value(&fails(strict, Code::Validation, Reason::InvalidDocument).details).as_array().unwrap().len(), 7);
}

#[test]
fn a_private_entry_is_listed_only_when_the_request_had_credentials() {
    let listed = |credential| {
        let run = scenario().on(WELL_KNOWN, [index([entry(json!({ "access": "private" }))])]).holding(credential);
        discover(&run).unwrap()["skills"].as_array().unwrap().len()
    };
    assert_eq!(listed(api_key()), 1);
    assert_eq!(listed(Credential { is_delegated: true, ..Credential::default() }), 1);
    assert_eq!(listed(only_for(&["https://b.example"], api_key())), 0);
}

#[test]
fn an_invalid_index_envelope_fails_the_discovery() {
    let served = |body| discover(&scenario().on(WELL_KNOWN, [reply(200, body)]));
    let envelope = |version| json!({ "protocol": { "version": version }, "provider": { "name": "A" }, "skills": [] });
    for body in
        [json!([]), json!({ "skills": [] }), patched(envelope("1.0.0"), json!({ "skills": {} })), descriptor(json!({}))]
    {
        fails(served(body), Code::Validation, Reason::InvalidDocument);
    }
    fails(served(envelope("2.0.0")), Code::VersionIncompatible, Reason::Document);
    assert_eq!(served(envelope("1.3.0")).unwrap()["skills"], json!([]));
}

#[test]
fn a_url_may_hold_a_descriptor_which_gives_one_entry() {
    let found = |wanted: &str| {
        let run = scenario().on(DESCRIPTOR, [reply(200, descriptor(json!({})))]);
        let run = run.with(|options| options.capability_type = Some(CapabilityType::parse(wanted).unwrap()));
        let found = run.discover(Address("https://a.example/summarize.json")).unwrap();
        assert_eq!(run.requests(), [format!("{DESCRIPTOR}?type={wanted}")]);
        assert_eq!(found["source"], "descriptor");
        found["skills"].clone()
    };
    let expected = entry(json!({ "descriptor": descriptor(json!({})), "trust": { "status": "unsigned" } }));
    assert_eq!(found("api"), json!([expected]));
    assert_eq!(found("task"), json!([]));
}

#[test]
fn discovery_retries_as_a_get_does() {
    let run = scenario().on(WELL_KNOWN, [fault(Fault::Dropped), bare(500), index(json!([]))]);
    discover(&run).unwrap();
    assert_eq!(run.times(), [0.0, 200.0, 600.0]);
}

#[test]
fn a_key_is_sent_again_in_the_header_that_a_401_names() {
    let challenge =
        reply(401, json!({ "error": { "code": "AUTH_REQUIRED", "message": "", "details": { "header": "X-Key" } } }));
    let run = scenario().on(WELL_KNOWN, [challenge]).holding(api_key());
    fails(discover(&run), Code::AuthRequired, Reason::Http);
    assert_eq!([run.headers("x-api-key"), run.headers("x-key")], [[KEY, "-"], ["-", KEY]]);
}

#[test]
fn a_flood_of_problems_is_counted_but_not_listed() {
    let noisy = (0..200).map(|n| entry(json!({ "id": format!("unqualified{n}") })));
    let skills: Vec<_> = noisy.chain(vec![json!({}); 1500]).chain([entry(json!({}))]).collect();
    let found = discover(&scenario().on(WELL_KNOWN, [index(skills)])).unwrap();
    assert_eq!(["skills", "rejected", "warnings"].map(|list| found[list].as_array().unwrap().len()), [201, 1000, 100]);
    assert_eq!(found["warnings"][99]["message"], "500 more entries were rejected than are listed.");
}

#[test]
fn a_target_that_cannot_be_fetched_says_why() {
    for typed in ["", "not a domain", "/skills.json", "{\"id\":1}"] {
        fails(scenario().discover(Address(typed)), Code::Validation, Reason::InvalidInputs);
    }
    for typed in ["http://a.example", "ftp://a.example/x", "https://me:pw@a.example"] {
        fails(scenario().discover(Address(typed)), Code::PermissionDenied, Reason::BlockedUrl);
    }
}

#[test]
fn an_id_that_is_not_listed_names_the_nearest_or_else_those_that_are() {
    let message = |id, listed: &[&str]| crate::discovery::unknown_skill(id, listed).message.clone();
    let listed = ["com.example.order-v1", "com.example.quote-v1"];
    for id in ["com.example.qoute-v1", "com.example.quote", "quote-v1"] {
        assert!(message(id, &listed).ends_with("Did you mean \"com.example.quote-v1\"?"), "{id}");
    }
    assert!(message("weather", &listed).contains("Use \"com.example.order-v1\" or \"com.example.quote-v1\"."));
    assert!(message("weather", &[]).contains("none at all"));
}
