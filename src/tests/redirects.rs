use serde_json::json;

use super::{documents::*, scenario::*};
use crate::{
    discovery::Target::Address,
    error::{Code, Reason},
};

fn redirect(status: u16, location: &str) -> Step {
    bare(status).header("location", location)
}

#[test]
fn a_get_drops_its_credentials_permanently_when_the_origin_changes() {
    let run = scenario()
        .on(WELL_KNOWN, [redirect(301, "/one")])
        .on("GET https://a.example/one", [redirect(302, "https://b.example/two")])
        .on("GET https://b.example/two", [redirect(307, "https://a.example/three")])
        .on("GET https://a.example/three", [index([entry(json!({}))])])
        .holding(api_key());
    assert_eq!(each(&run.discover(Address("a.example")).unwrap()["skills"], "/name"), ["Summarize"]);
    assert_eq!(run.headers("x-api-key"), [KEY, KEY, "-", "-"]);
}

#[test]
fn a_get_follows_five_redirects_and_no_more() {
    let after = |count| scenario().on(WELL_KNOWN, vec![redirect(302, ""); count].into_iter().chain([index(json!([]))]));
    after(5).discover(Address("a.example")).unwrap();
    let run = after(6);
    fails(run.discover(Address("a.example")), Code::EndpointUnreachable, Reason::Redirected);
    assert_eq!(run.requests().len(), 6);
}

#[test]
fn a_post_follows_only_a_307_or_308_within_its_origin() {
    for status in [307, 308] {
        let run = scenario().on(CALL, [redirect(status, "/moved")]).on("POST https://a.example/moved", [completed(1)]);
        run.invoke(&descriptor(json!({}))).unwrap();
        assert_eq!(run.sent.borrow()[1].1.body, run.sent.borrow()[0].1.body);
    }
    for step in
        [redirect(307, "https://b.example/"), redirect(302, "/moved"), redirect(303, "/moved"), bare(307), bare(304)]
    {
        let run = scenario().on(CALL, [step]);
        fails(run.invoke(&descriptor(json!({}))), Code::EndpointUnreachable, Reason::Redirected);
        assert_eq!(run.requests(), [CALL]);
    }
}

#[test]
fn a_redirect_must_follow_the_rules_on_addresses() {
    for target in [
        "https://10.0.0.1/",
        "http://localhost/",
        "http://a.example/",
        "file:///x",
        "https://u:pw@a.example/",
        "//c.example",
    ] {
        let mut run = scenario().on(WELL_KNOWN, [redirect(302, target)]);
        run.vetoed = Some("c.example");
        let error = fails(run.discover(Address("a.example")), Code::PermissionDenied, Reason::BlockedUrl);
        assert!(!format!("{error:?}").contains("pw@"));
        assert_eq!(run.requests().len(), 1);
    }
}

#[test]
fn a_hidden_redirect_is_followed_only_without_credentials_and_its_end_is_checked() {
    let landing_at =
        |url| scenario().on(WELL_KNOWN, [fault(Fault::HiddenRedirect), index(json!([])).header("landed-at", url)]);
    let run = landing_at("https://b.example/");
    run.discover(Address("a.example")).unwrap();
    assert!(run.sent.borrow()[1].1.follows_redirects);

    fails(landing_at("https://10.0.0.1/").discover(Address("a.example")), Code::PermissionDenied, Reason::BlockedUrl);
    let run = landing_at("https://b.example/").holding(api_key());
    fails(run.discover(Address("a.example")), Code::EndpointUnreachable, Reason::Redirected);
    let run = scenario().on(CALL, [fault(Fault::HiddenRedirect)]);
    fails(run.invoke(&descriptor(json!({}))), Code::EndpointUnreachable, Reason::Redirected);
}
