//! The protocol's correctness properties for discovery and calls. `tests/properties.rs` has matching for documents.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::{discovery::Target::Address, model::CapabilityType};

const TYPES: [&str; 4] = ["plugin", "api", "knowledge", "task"];

fn for_each_seed(check: impl Fn(&mut Rng)) {
    for seed in 0..200 {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed));
    }
}

fn entries(rng: &mut Rng, distinct_ids: usize) -> Vec<Value> {
    let entry = |_| {
        let (id, access) = (rng.usize(..distinct_ids), rng.choice(["public", "restricted", "private"]));
        entry(json!({ "id": format!("a.n{id}"), "capability_type": rng.choice(TYPES), "access": access }))
    };
    (0..12).map(entry).collect()
}

fn listed(run: Scenario, entries: &[Value]) -> Value {
    run.on(WELL_KNOWN, [index(entries)]).discover(Address("a.example")).unwrap()["skills"].take()
}

fn matching(entries: &[Value], holds: impl Fn(&Value) -> bool) -> Value {
    entries.iter().filter(|entry| holds(entry)).cloned().collect()
}

#[test]
fn exactly_the_entries_with_an_id_of_their_own_are_listed() {
    for_each_seed(|rng| {
        let entries = entries(rng, 16);
        let is_unique = |entry: &Value| entries.iter().filter(|other| other["id"] == entry["id"]).count() == 1;
        assert_eq!(listed(scenario().holding(api_key()), &entries), matching(&entries, is_unique));
    });
}

#[test]
fn an_anonymous_discovery_has_every_skill_but_the_private_ones() {
    for_each_seed(|rng| {
        let entries = entries(rng, usize::MAX);
        assert_eq!(listed(scenario(), &entries), matching(&entries, |entry| entry["access"] != "private"));
    });
}

#[test]
fn a_type_filter_gives_all_of_that_type_and_no_others_even_from_a_static_host() {
    for_each_seed(|rng| {
        let (entries, wanted) = (entries(rng, usize::MAX), rng.choice(TYPES).unwrap());
        let run = scenario()
            .holding(api_key())
            .with(|options| options.capability_type = Some(CapabilityType::parse(wanted).unwrap()));
        assert_eq!(listed(run, &entries), matching(&entries, |entry| entry["capability_type"] == wanted));
    });
}

#[test]
fn a_request_and_a_response_have_their_required_members_however_little_the_provider_says() {
    for_each_seed(|rng| {
        let text: String = (0..rng.usize(..20)).map(|_| rng.char(..)).collect();
        let mut answer = json!({ "execution_id": "e1", "status": "completed", "output": text });
        for (name, value) in [("skill_id", json!("example.a.summarize-v1")), ("timestamps", json!({ "created_at": 1 }))]
        {
            answer[name] = rng.choice([value, Value::Null]).unwrap();
        }
        let run = scenario().on(CALL, [reply(200, answer)]);
        let (response, request) =
            (run.invoke_with(&descriptor(json!({})), json!({ "text": text })).unwrap(), run.body());
        assert_eq!((&request["inputs"]["text"], &response["output"]), (&json!(text), &json!(text)));
        for pointer in ["/caller/id", "/caller/type", "/skill_id"] {
            assert!(request.pointer(pointer).is_some_and(Value::is_string), "{pointer}");
        }
        for pointer in ["/execution_id", "/status", "/skill_id", "/timestamps/created_at", "/timestamps/updated_at"] {
            assert!(response.pointer(pointer).is_some_and(Value::is_string), "{pointer}");
        }
    });
}
