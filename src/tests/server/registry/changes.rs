//! Adding and removing providers over HTTP.

use serde_json::json;

use super::setup::*;
use crate::{
    server::registry::RegistryOptions,
    tests::server::{
        exchange::{TestRequest, UNAVAILABLE, post, request},
        host::{ALICE, BOB, CRASHING_KEY},
    },
};

fn add(domain: &str) -> TestRequest {
    post("/providers", json!({ "domain": domain })).header("x-api-key", ALICE)
}

fn remove(domain: &str) -> TestRequest {
    request("DELETE", &format!("/providers/{domain}")).header("x-api-key", ALICE)
}

#[test]
fn an_authorized_request_adds_and_removes_a_provider() {
    registry().test(async |registry| {
        registry.publish(A, &[described("one", "")]);
        let reply = registry.send(add(A)).await;
        assert_eq!((reply.status, &reply.body["listed"]), (200, &json!(1)));
        assert_eq!(registry.search("").await, ["one"]);
        assert_eq!(registry.send(remove(A)).await.status, 204);
        assert_eq!(registry.send(remove(A)).await.error(), (404, "SKILL_NOT_FOUND", "That provider is not listed."));
        assert_eq!(registry.search("").await, NOTHING);
    });
}

#[test]
fn any_other_request_changes_nothing() {
    let closed = registry_with(RegistryOptions::default());
    let cases = [
        (registry(), BOB, (403, "PERMISSION_DENIED", "This request may not change the registry.")),
        (registry(), CRASHING_KEY, UNAVAILABLE),
        (closed, ALICE, (404, "SKILL_NOT_FOUND", "Nothing is served here. The skills are listed at /skills.")),
    ];
    for (registry, key, error) in cases {
        registry.test(async |registry| {
            registry.list(A, &[described("one", "")]).await;
            registry.publish(B, &[entry(B, "two", json!({}))]);
            for request in [add(B), remove(A)] {
                assert_eq!(registry.send(request.header("x-api-key", key)).await.error(), error);
            }
            assert_eq!(registry.search("").await, ["one"]);
        });
    }
}

#[test]
fn a_provider_that_cannot_be_added_is_explained() {
    registry().test(async |registry| {
        let message = "Could not reach https://a.example/.well-known/skill-sharing.";
        assert_eq!(registry.send(add(A)).await.error(), (422, "VALIDATION_ERROR", message));
        let reply = registry.send(TestRequest { body: "{}".into(), ..add(A) }).await;
        assert_eq!(reply.error(), (400, "VALIDATION_ERROR", r#"Send { "domain": "example.com" }."#));
        assert_eq!(registry.send(add("not a domain")).await.status, 400);
        assert_eq!((registry.store.rows().len(), registry.take_reports()), (0, vec![]));
    });
}

#[test]
fn a_request_may_name_a_local_or_plain_http_provider_only_if_the_operator_allows_it() {
    let lenient = || RegistryOptions { authorizes: true, allow_http: true, allow_local: true, cors_origins: None };
    for domain in ["https://localhost", "http://a.example"] {
        for (registry, status) in [(registry(), 403), (registry_with(lenient()), 200)] {
            registry.publish(domain, &[]);
            assert_eq!(registry.run(registry.send(add(domain))).status, status, "{domain}");
        }
    }
}
