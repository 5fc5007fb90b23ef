//! Audits of a live provider, and reviews of one document.

use serde_json::{Value, json};

use super::{
    documents::*,
    scenario::*,
    server::provider::setup as real,
    signed::{KEYS, keys, sign, signed, unproved},
};
use crate::{
    audit,
    error::{Code, Reason},
    model::CapabilityType,
    validation::Source,
};

const REQUEST_TIMEOUT_MS: f64 = 10_000.0;
const INDEX: &str = "/.well-known/skill-sharing";
const NONE: [&str; 0] = [];

fn served(document: Value) -> Step {
    reply(200, document).header("access-control-allow-origin", "*")
}

fn index_of(entries: &[Value]) -> Value {
    json!({ "protocol": { "version": "1.0.0" }, "provider": { "name": "A" }, "skills": entries })
}

/// Adds the routes of a sound provider with one skill. A route that the scenario has already takes precedence.
fn with_sound_routes(scenario: Scenario) -> Scenario {
    with_index(scenario, &[entry(json!({}))], index_of).on(DESCRIPTOR, [served(descriptor(json!({})))])
}

/// Serves the entries whole and by type, each list in the document that `write` makes of it.
fn with_index(scenario: Scenario, entries: &[Value], write: impl Fn(&[Value]) -> Value) -> Scenario {
    CapabilityType::NAMES.iter().fold(scenario.on(WELL_KNOWN, [served(write(entries))]), |scenario, name| {
        let of_type = Vec::from_iter(entries.iter().filter(|entry| entry["capability_type"] == *name).cloned());
        scenario.on(&format!("{WELL_KNOWN}?type={name}"), [served(write(&of_type))])
    })
}

/// A provider that is sound apart from this one route.
fn except(route: &str, steps: impl IntoIterator<Item = Step>) -> Scenario {
    with_sound_routes(scenario().on(route, steps))
}

fn audit_with(scenario: &Scenario, domain: &str, requires_cors: bool) -> Outcome {
    scenario.run(async |session| Ok(to_value(&audit::audit(session, domain, requires_cors, REQUEST_TIMEOUT_MS).await?)))
}

fn audit(scenario: &Scenario) -> Value {
    audit_with(scenario, "a.example", true).unwrap()
}

/// Each problem as its code, its document's path, and its place in that document.
fn problems(list: &Value) -> Vec<String> {
    let (codes, urls, paths) = (each(list, "/code"), each(list, "/url"), each(list, "/path"));
    let describe = |((code, url), path): ((String, String), String)| {
        format!("{code} {} {path}", url.trim_start_matches("https://a.example")).trim_end().into()
    };
    codes.into_iter().zip(urls).zip(paths).map(describe).collect()
}

#[test]
fn a_sound_provider_passes_and_is_only_read() {
    let scenario = with_sound_routes(scenario());
    let report = json!({
        "url": "https://a.example/.well-known/skill-sharing", "valid": true, "descriptors": 1,
        "trust": { "status": "unsigned" }, "errors": [], "warnings": [],
    });
    assert_eq!(audit(&scenario), report);
    let lists = ["plugin", "api", "knowledge", "task"].map(|name| format!("{WELL_KNOWN}?type={name}"));
    assert_eq!(scenario.requests(), [&[WELL_KNOWN.into()], &lists[..], &[DESCRIPTOR.into()]].concat());
    assert_eq!(scenario.headers("origin"), ["https://skill-sharing.invalid"; 6]);
}

#[test]
fn our_own_provider_passes_whether_or_not_it_signs() {
    let signing = json!({ "keys": [{ "kid": "org_a#1" }] });
    for (signing, status) in [(json!(null), "unsigned"), (signing, "verified")] {
        let provider = real::provider(&[real::skill(json!({}))], json!({ "hasStore": true, "signing": signing }));
        let mut paths = vec![INDEX.into(), format!("/skills/{}", real::ECHO)];
        paths.extend(CapabilityType::NAMES.iter().map(|name| format!("{INDEX}?type={name}")));
        paths.extend((status == "verified").then(|| "/.well-known/fayid".into()));
        let report = audit(&paths.iter().fold(scenario(), |scenario, path| {
            scenario.on(&format!("GET https://a.example{path}"), [served(provider.document(path))])
        }));
        assert_eq!([&report["errors"], &report["warnings"]], [&json!([]); 2]);
        assert_eq!((&report["trust"]["status"], &report["descriptors"]), (&json!(status), &json!(1)));
    }
}

#[test]
fn an_audit_gives_no_fix_as_redaction_could_spoil_it() {
    let report = audit(&except(DESCRIPTOR, [served(descriptor(json!({ "version": "v1.0.0-echoed" })))]));
    assert_eq!(report["errors"][0]["hint"], r#"Did you mean "1.0.0-echoed"?"#);
    assert_eq!(report["errors"][0].get("fix"), None);
}

#[test]
fn an_index_that_cannot_be_fetched_is_a_problem_and_not_a_failure() {
    let too_slow = "https://a.example/.well-known/skill-sharing did not answer within 10000 ms.";
    for (step, message) in [
        (bare(404), Some("The answer is HTTP 404.")),
        (bare(200).after(REQUEST_TIMEOUT_MS + 1.0), Some(too_slow)),
        (fault(Fault::Refused), None),
    ] {
        let report = audit(&scenario().on(WELL_KNOWN, [step]));
        assert_eq!(problems(&report["errors"]), [format!("unreachable {INDEX}")]);
        assert_eq!((&report["valid"], &report["descriptors"]), (&json!(false), &json!(0)));
        assert!(message.is_none_or(|message| report["errors"][0]["message"] == message), "{report}");
    }
    assert_eq!(audit_with(&scenario(), "not a domain", true).unwrap_err().code, Code::Validation);
}

#[test]
fn an_index_that_is_not_json_ends_the_audit() {
    let scenario = scenario().on(WELL_KNOWN, [raw(200, "text/html", "<html>")]);
    assert_eq!(each(&audit(&scenario)["errors"], "/code"), ["html-page"]);
    assert_eq!(scenario.requests(), [WELL_KNOWN]);
}

#[test]
fn a_descriptor_that_differs_from_its_entry_is_an_error_if_clients_choose_by_that_member() {
    let changed = descriptor(json!({ "version": "2.0.0", "capability_type": "task", "name": "Shorten" }));
    let report = audit(&except(DESCRIPTOR, [served(changed)]));
    assert_eq!(
        problems(&report["errors"]),
        ["entry-mismatch /summarize.json /capability_type", "entry-mismatch /summarize.json /version"]
    );
    assert_eq!(problems(&report["warnings"]), ["entry-mismatch /summarize.json /name"]);
    let version = &report["errors"][1];
    assert_eq!((&version["expected"], &version["actual"]), (&json!("1.2.0"), &json!("2.0.0")));
}

#[test]
fn one_bad_descriptor_does_not_hide_the_others_and_problems_keep_the_order_of_the_index() {
    let names = ["slow", "gone", "invalid", "sound"];
    let url = |name| format!("https://a.example/{name}");
    let entries = names.map(|name| entry(json!({ "id": name, "descriptor_url": url(name) })));
    let steps = [
        bare(200).after(f64::INFINITY),
        bare(410),
        served(descriptor(json!({ "id": "invalid", "output": null }))),
        served(descriptor(json!({ "id": "sound" }))),
    ];
    let scenario =
        names.into_iter().zip(steps).fold(with_index(scenario(), &entries, index_of), |scenario, (name, step)| {
            scenario.on(&format!("GET {}", url(name)), [step])
        });
    let report = audit(&scenario);
    assert_eq!(
        problems(&report["errors"]),
        ["unreachable /slow", "unreachable /gone", "missing-member /invalid /output"]
    );
    assert_eq!((&report["descriptors"], scenario.clock.now()), (&json!(2), REQUEST_TIMEOUT_MS));
}

#[test]
fn a_descriptor_at_an_address_that_clients_refuse_is_not_fetched() {
    let entries = [entry(json!({ "descriptor_url": "http://b.example/summarize.json" }))];
    let report = audit(&with_index(scenario(), &entries, index_of));
    assert_eq!(problems(&report["errors"]), [format!("blocked-url {INDEX} /skills/0/descriptor_url")]);
}

#[test]
fn a_fault_in_the_servers_set_up_is_named_once_and_cors_only_if_it_is_required() {
    let plain = |document: Value| [raw(200, "text/plain", document.to_string())];
    let scenario =
        scenario().on(WELL_KNOWN, plain(index_of(&[entry(json!({}))]))).on(DESCRIPTOR, plain(descriptor(json!({}))));
    let report = audit(&scenario);
    assert_eq!(problems(&report["errors"]), [format!("cors {INDEX}")]);
    assert_eq!(
        problems(&report["warnings"]),
        [format!("content-type {INDEX}"), format!("type-filter-ignored {INDEX}?type=plugin /skills")]
    );
    assert_eq!(audit_with(&scenario, "a.example", false).unwrap()["valid"], true);
}

#[test]
fn the_list_of_a_type_must_agree_with_the_whole_index() {
    let cases = [
        (
            served(index_of(&[])),
            r#"The type filter for "api" leaves out "example.a.summarize-v1", unlike the whole index."#,
        ),
        (
            served(index_of(&[entry(json!({})), entry(json!({ "id": "hidden" }))])),
            r#"The type filter for "api" shows a stranger "hidden", unlike the whole index."#,
        ),
        (bare(400), "The answer is HTTP 400."),
    ];
    for (step, message) in cases {
        assert_eq!(each(&audit(&except(&format!("{WELL_KNOWN}?type=api"), [step]))["errors"], "/message"), [message]);
    }
}

fn private_descriptor() -> Step {
    served(descriptor(json!({ "access": "private", "auth": { "type": "api_key" } })))
}

#[test]
fn a_private_skill_that_strangers_can_see_is_an_error() {
    let scenario = with_index(scenario(), &[entry(json!({ "access": "private" }))], index_of);
    assert_eq!(
        problems(&audit(&scenario.on(DESCRIPTOR, [private_descriptor()]))["errors"]),
        [format!("private-entry {INDEX} /skills/0/access"), "private-entry /summarize.json /access".into()]
    );
}

#[test]
fn credentials_reach_the_private_skills_after_a_stranger_has_been_refused() {
    let indexes = [index_of(&[]), index_of(&[entry(json!({ "access": "private" }))])].map(served);
    let scenario = scenario().holding(api_key()).on(WELL_KNOWN, indexes);
    let scenario = with_index(scenario, &[], index_of).on(DESCRIPTOR, [bare(404), private_descriptor()]);
    let report = audit(&scenario);
    assert_eq!((&report["errors"], &report["descriptors"]), (&json!([]), &json!(1)));
    assert_eq!(scenario.headers("x-api-key"), ["-", "-", "-", "-", "-", KEY, "-", KEY]);
}

#[test]
fn without_credentials_a_guarded_descriptor_is_only_a_warning() {
    let report = audit(&except(DESCRIPTOR, [bare(401)]));
    assert_eq!(problems(&report["errors"]), NONE);
    assert_eq!(problems(&report["warnings"]), ["descriptor-unavailable /summarize.json"]);
}

#[test]
fn a_descriptor_that_changed_after_it_was_signed_is_an_error() {
    let tampered = patched(signed(json!({})), json!({ "tags": ["other"] }));
    let scenario = with_index(scenario(), &[entry(json!({}))], |entries| sign(&unproved(index_of(entries))));
    let report = audit(&scenario.on(DESCRIPTOR, [served(tampered)]).on(KEYS, [keys(&[1])]));
    assert_eq!(problems(&report["errors"]), ["cors /.well-known/fayid", "unverified /summarize.json /proof"]);
    assert_eq!(report["errors"][1]["actual"], "INVALID_JWS_SIGNATURE");
    assert_eq!(report["trust"], json!({ "status": "verified", "kid": "org_a#1" }));
}

#[test]
fn a_secret_that_a_provider_echoes_is_hidden_in_reports_and_downloads() {
    let echo = || served(descriptor(json!({ "name": KEY })));
    let scenario = except(DESCRIPTOR, [bare(401), echo()]).holding(api_key());
    let report = audit(&scenario);
    assert_eq!(report["warnings"][0]["actual"], "[redacted]");
    assert!(!report.to_string().contains(KEY), "{report}");
    assert_eq!(download(&scenario).unwrap(), descriptor(json!({ "name": "[redacted]" })).to_string());
}

fn download(scenario: &Scenario) -> Outcome {
    scenario.run(async |session| {
        Ok(String::from_utf8(audit::download(session, "https://a.example/summarize.json").await?).unwrap().into())
    })
}

#[test]
fn a_download_is_the_document_as_served_even_if_it_is_broken() {
    assert_eq!(download(&scenario().on(DESCRIPTOR, [raw(200, "text/plain", "{ broken")])).unwrap(), "{ broken");
    fails(download(&scenario().on(DESCRIPTOR, [bare(404)])), Code::SkillNotFound, Reason::Http);
}

fn review(text: &str) -> Value {
    let scenario = scenario();
    to_value(&scenario.clock.run(audit::review(&scenario, Source::Bytes(text.as_bytes()), None)))
}

#[test]
fn a_review_tells_the_kinds_of_document_apart() {
    for (text, kind, is_valid) in [
        (descriptor(json!({})).to_string(), json!("descriptor"), true),
        (index_of(&[entry(json!({ "id": null }))]).to_string(), json!("index"), false),
        ("{".into(), json!(null), false),
    ] {
        let review = review(&text);
        assert_eq!((&review["kind"], &review["validation"]["valid"]), (&kind, &json!(is_valid)));
    }
}

#[test]
fn a_review_compiles_the_schemas_and_names_each_fault_once() {
    for (schema, path) in [(json!({ "pattern": "(" }), "/pattern"), (json!({ "minLength": "2" }), "/minLength")] {
        let validation = &review(&constrained(schema, &json!("")).to_string())["validation"];
        assert_eq!(each(&validation["errors"], "/path"), [format!("/inputs/0/schema{path}")]);
        assert_eq!((&validation["valid"], &validation["warnings"]), (&json!(false), &json!([])));
    }
}
