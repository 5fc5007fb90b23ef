use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    discovery::Target::Registry,
    error::{Code, Reason},
    model::CapabilityType,
};

const LIST: &str = "GET https://r.example/v1/skills";

fn discover(run: &Scenario) -> Outcome {
    run.discover(Registry("https://r.example/v1/"))
}

fn page(id: &str, link: &str) -> Step {
    reply(200, json!([entry(json!({ "id": id }))])).header("link", link)
}

#[test]
fn takes_a_bare_array_skills_or_descriptors() {
    let (listed, whole) = (entry(json!({})), descriptor(json!({ "id": "a.b/c" })));
    let (url, trust) = ("https://r.example/v1/skills/a.b%2Fc", json!({ "status": "unsigned" }));
    let derived = entry(json!({ "id": "a.b/c", "descriptor_url": url, "descriptor": whole, "trust": trust }));
    for (body, expected) in [
        (json!([listed]), &listed),
        (json!({ "skills": [listed] }), &listed),
        (json!({ "descriptors": [whole] }), &derived),
    ] {
        let run =
            scenario().on(LIST, [reply(200, body)]).with(|options| options.capability_type = Some(CapabilityType::Api));
        let found = discover(&run).unwrap();
        assert_eq!((&found["source"], &found["skills"]), (&json!("registry"), &json!([expected])));
        assert_eq!(run.requests(), [format!("{LIST}?type=api")]);
    }
    fails(
        discover(&scenario().on(LIST, [reply(200, json!({ "items": [] }))])),
        Code::Validation,
        Reason::InvalidDocument,
    );
    let later = json!({ "protocol": { "version": "2.0.0" }, "skills": [] });
    fails(discover(&scenario().on(LIST, [reply(200, later)])), Code::VersionIncompatible, Reason::Document);
}

#[test]
fn ids_need_only_be_unique_per_provider_origin() {
    let at = |url: &str| entry(json!({ "descriptor_url": url }));
    let skills = json!([at("https://a.example/1"), at("https://b.example/1"), at("https://A.example:443/2")]);
    let found = discover(&scenario().on(LIST, [reply(200, skills)])).unwrap();
    assert_eq!(each(&found["skills"], "/descriptor_url"), ["https://b.example/1"]);
    assert_eq!(each(&found["rejected"], "/errors/0/path"), ["/0/id", "/2/id"]);
}

#[test]
fn embedded_descriptors_are_checked_one_by_one() {
    let descriptors = [
        descriptor(json!({})),
        descriptor(json!({ "endpoint": { "url": "https://impostor.example/" } })),
        descriptor(json!({ "id": "a.local", "endpoint": { "url": "https://192.168.0.1/" } })),
        descriptor(json!({ "id": "a.later", "protocol": { "version": "2.0.0" } })),
        descriptor(json!({ "id": ".." })),
    ];
    let found = discover(&scenario().on(LIST, [reply(200, json!({ "descriptors": descriptors }))])).unwrap();
    assert_eq!(found["skills"].as_array().unwrap().len(), 2);
    assert_eq!(each(&found["rejected"], "/errors/0/code"), ["blocked-url", "incompatible-version", "invalid-url"]);
}

#[test]
fn follows_next_links_within_its_origin() {
    let run = scenario()
        .on(LIST, [page("a.one", r#"</x>; rel=prev; title="a, <b>; rel=next", <?page=2,3>; REL="last next""#)])
        .on(&format!("{LIST}?page=2,3"), [page("a.two", "<https://other.example/>; rel=next")])
        .holding(api_key());
    let found = discover(&run).unwrap();
    assert_eq!(each(&found["skills"], "/id"), ["a.one", "a.two"]);
    assert_eq!(each(&found["warnings"], "/actual"), ["https://other.example/"]);
    assert_eq!(run.headers("x-api-key"), [KEY, KEY]);
}

#[test]
fn stops_at_a_loop_and_at_100_pages_with_the_next_url() {
    let found = discover(&scenario().on(LIST, [page("a.one", "<skills>; rel=next")])).unwrap();
    assert_eq!(
        (each(&found["skills"], "/id"), each(&found["warnings"], "/code")),
        (vec!["a.one".into()], vec!["more-pages".into()])
    );

    let run = scenario().on(LIST, (1..200).map(|n| page(&format!("a.n{n}"), &format!("<?page={}>; rel=next", n + 1))));
    let found = discover(&run).unwrap();
    assert_eq!(found["skills"].as_array().unwrap().len(), 100);
    assert_eq!(each(&found["warnings"], "/actual"), ["https://r.example/v1/skills?page=101"]);
}

#[test]
fn a_search_is_sent_encoded_and_a_registry_that_does_not_confirm_it_gets_one_warning() {
    let searching = |pages: Vec<Step>| {
        let run = scenario().on(LIST, pages);
        run.with(|options| (options.search, options.limit) = (Some("tea & café".into()), Some(5.0)))
    };
    let run = searching(vec![page("x.a", "").header("skill-search", "ranked")]);
    assert_eq!(discover(&run).unwrap()["warnings"], json!([]));
    assert_eq!(run.requests(), [format!("{LIST}?search=tea+%26+caf%C3%A9&limit=5")]);

    let found = discover(&searching(vec![page("x.a", "<?page=2>; rel=next"), page("x.b", "")])).unwrap();
    assert_eq!(each(&found["skills"], "/id"), ["x.a", "x.b"]);
    assert_eq!(each(&found["warnings"], "/code"), ["search-ignored"]);
}
