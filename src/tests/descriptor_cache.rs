use serde_json::{Value, json};

use super::{documents::*, scenario::*};
use crate::{
    error::{Code, Reason},
    options::Credential,
};

fn url() -> Value {
    json!("https://a.example/summarize.json")
}

fn public() -> Step {
    reply(200, descriptor(json!({})))
}

/// Whether a second read, this long after the first, makes no request.
fn is_cached(run: Scenario, skill: &Value, after_ms: f64) -> bool {
    let first = run.get_descriptor(skill).unwrap();
    let requests = run.requests().len();
    run.wait(after_ms);
    assert_eq!(run.get_descriptor(skill).unwrap(), first);
    run.requests().len() == requests
}

#[test]
fn a_descriptor_is_cached_as_long_as_cache_control_says_or_else_a_minute() {
    for (cache_control, age, seconds) in [
        ("", "", 60),
        ("public", "", 60),
        ("Public, MAX-AGE=300", "", 300),
        ("max-age=\"300\"", "100", 200),
        ("max-age=300, s-maxage=10", "", 10),
        ("note=\"a, no-store\", max-age=5", "", 5),
        ("max-age=31536000", "", 86_400),
        ("max-age=99999999999999999999", "", 86_400),
        ("max-age=300", "301", 0),
        ("max-age=300", "99999999999999999999", 0),
        ("max-age=soon", "", 0),
        ("max-age=300, private", "", 0),
        ("no-cache", "", 0),
        ("no-store", "", 0),
    ] {
        let run = || client().on(DESCRIPTOR, [public().header("cache-control", cache_control).header("age", age)]);
        let lifetime_ms = f64::from(seconds) * 1000.0;
        assert!(seconds == 0 || is_cached(run(), &url(), lifetime_ms - 1.0), "{cache_control}");
        assert!(!is_cached(run(), &url(), lifetime_ms), "{cache_control}");
    }
}

#[test]
fn only_what_anyone_could_have_read_is_cached() {
    let private = || reply(200, descriptor(json!({ "access": "private", "auth": { "type": "api_key" } })));
    let moved = bare(302).header("location", "https://cdn.example/signed");
    let delegated = Credential { is_delegated: true, ..Credential::default() };
    assert!(is_cached(client().holding(api_key()).on(DESCRIPTOR, [public()]), &url(), 0.0));
    for (credential, steps, skill) in [
        (api_key(), vec![bare(401), public()], url()),
        (api_key(), vec![bare(404), moved], url()),
        (api_key(), vec![private()], url()),
        (api_key(), vec![private()], entry(json!({ "access": "private" }))),
        (delegated, vec![public()], url()),
    ] {
        let run = client().holding(credential).on(DESCRIPTOR, steps).on("GET https://cdn.example/signed", [public()]);
        assert!(!is_cached(run, &skill, 0.0));
    }
}

#[test]
fn an_error_or_an_invalid_descriptor_is_not_cached() {
    let run = client().on(DESCRIPTOR, [bare(404), reply(200, json!({})), public()]);
    assert_eq!([(); 3].map(|()| run.get_descriptor(&url()).is_ok()), [false, false, true]);
}

#[test]
fn each_calls_own_rules_apply_to_a_cached_descriptor() {
    let local = reply(200, descriptor(json!({ "endpoint": { "url": "https://10.0.0.1/call" } })));
    let run = client().on(DESCRIPTOR, [local]).with(|options| options.allow_local = true);
    run.get_descriptor(&url()).unwrap();
    let another = entry(json!({ "id": "example.another" }));
    fails(run.get_descriptor(&another), Code::Validation, Reason::InvalidDocument);

    let run = run.with(|options| options.allow_local = false);
    fails(run.get_descriptor(&url()), Code::PermissionDenied, Reason::BlockedUrl);
    let mut run = run.with(|options| (options.allow_local, options.max_bytes) = (true, Some(100.0)));
    fails(run.get_descriptor(&url()), Code::Validation, Reason::TooLarge);
    run.vetoed = Some("a.example");
    fails(run.get_descriptor(&url()), Code::PermissionDenied, Reason::BlockedUrl);
    assert_eq!(run.requests(), [DESCRIPTOR]);
}
