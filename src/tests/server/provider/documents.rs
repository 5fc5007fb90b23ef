//! What a provider publishes, and what it refuses to publish.

use serde_json::json;

use super::setup::*;
use crate::tests::{
    documents::each,
    server::exchange::{get, request},
};

#[test]
fn the_index_lists_each_skill_on_the_origin_of_the_request() {
    let entry = json!({
        "id": ECHO, "name": "Echo", "capability_type": "api", "description": "Returns its inputs", "access": "public",
        "version": "1.0.0", "descriptor_url": "https://a.example/skills/example.a.echo-v1",
    });
    let provider = json!({ "name": "A", "url": "https://a.example" });
    assert_eq!(
        inline().document(INDEX),
        json!({ "protocol": { "version": "1.0.0" }, "provider": provider, "skills": [entry] })
    );
}

#[test]
fn a_descriptor_gets_its_defaults_and_its_endpoint() {
    let expected = skill(json!({
        "protocol": { "version": "1.0.0" },
        "provider": { "name": "A", "url": "https://a.example" },
        "output": { "content_type": "application/json" },
        "auth": { "type": "none" },
        "access": "public",
        "timeout_ms": null,
        "endpoint": {
            "method": "POST", "timeout_ms": 20000, "url": "https://a.example/skills/example.a.echo-v1/invoke",
        },
    }));
    assert_eq!(inline().document("/skills/example.a.echo-v1"), expected);
}

#[test]
fn a_store_adds_the_urls_to_poll_and_a_base_url_moves_them_all() {
    let provider = provider(&[skill(json!({}))], json!({ "hasStore": true, "baseUrl": "https://b.example/api/" }));
    let status_url = "https://b.example/api/invocations/{execution_id}";
    let endpoint = json!({
        "method": "POST", "timeout_ms": 20000, "url": "https://b.example/api/skills/example.a.echo-v1/invoke",
        "status_url": status_url, "result_url": status_url,
    });
    // A proxy may or may not take the base path off.
    for path in ["/api/skills/example.a.echo-v1", "/skills/example.a.echo-v1"] {
        assert_eq!(provider.document(path)["endpoint"], endpoint);
    }
}

#[test]
fn the_index_is_filtered_by_one_known_type() {
    let skills = [skill(json!({})), skill(json!({ "id": "job", "capability_type": "task" }))];
    provider(&skills, json!({})).test(async |provider| {
        for (query, ids) in [("task", vec!["job"]), ("plugin", vec![]), ("", vec![ECHO, "job"])] {
            assert_eq!(each(&provider.send(get(&format!("{INDEX}?type={query}"))).await.body["skills"], "/id"), ids);
        }
        let reply = provider.send(get(&format!("{INDEX}?type=api&type=task"))).await;
        assert_eq!(reply.error(), (400, "VALIDATION_ERROR", "The query names several types. Ask for one at a time."));
        assert_eq!(provider.send(get(&format!("{INDEX}?type=API"))).await.status, 400);
    });
}

#[test]
fn a_known_etag_gets_a_304_and_head_gets_no_body() {
    provider(&[skill(json!({}))], json!({ "authenticates": false })).test(async |provider| {
        let full = provider.send(get(INDEX)).await;
        assert_eq!(full.header("cache-control"), "public, max-age=60");
        let etag = full.header("etag");
        for (sent, status) in [(etag.into(), 304), (format!("\"x\", W/{etag}"), 304), ("\"x\"".into(), 200)] {
            assert_eq!(provider.send(get(INDEX).header("if-none-match", &sent)).await.status, status, "{sent}");
        }
        let head = provider.send(request("HEAD", INDEX)).await;
        assert_eq!((head.status, &head.body), (200, &json!(null)));
        assert_eq!(head.header("content-length"), full.body.to_string().len().to_string());
    });
}

#[test]
fn a_wrong_method_or_path_is_named() {
    inline().test(async |provider| {
        let reply = provider.send(request("POST", INDEX)).await;
        assert_eq!(reply.error(), (405, "VALIDATION_ERROR", "This address takes GET, not POST."));
        assert_eq!(reply.header("allow"), "GET, HEAD, OPTIONS");
        assert_eq!(provider.send(get("/skills/example.a.echo-v1/invoke")).await.header("allow"), "POST, OPTIONS");
        let message = "Nothing is served here. The skills are listed at /.well-known/skill-sharing.";
        for path in ["/", "/.well-known/fayid", "/skills/example.a.echo-v1/invoke/more"] {
            assert_eq!(provider.send(get(path)).await.error(), (404, "SKILL_NOT_FOUND", message));
        }
        let reply = provider.send(get("/skills/%FF")).await;
        assert_eq!(reply.error(), (400, "VALIDATION_ERROR", "The path's escapes are not UTF-8."));
    });
}

#[test]
fn cors_lets_in_only_the_listed_origins() {
    provider(&[skill(json!({}))], json!({ "corsOrigins": ["https://page.example"] })).test(async |provider| {
        for (origin, allowed, headers) in
            [("https://page.example", "https://page.example", "x-api-key"), ("https://other.example", "-", "-")]
        {
            let preflight = request("OPTIONS", "/anywhere").header("access-control-request-headers", "x-api-key");
            let reply = provider.send(preflight.header("origin", origin)).await;
            assert_eq!((reply.status, reply.header("access-control-allow-headers")), (204, headers));
            let reply = provider.send(get("/skills/absent").header("origin", origin)).await;
            assert_eq!((reply.header("access-control-allow-origin"), reply.header("vary")), (allowed, "Origin"));
        }
    });
}

#[test]
fn a_skill_that_could_not_be_served_as_written_is_refused_at_the_start() {
    let restricted = json!({ "access": "restricted", "auth": { "type": "api_key" } });
    let cases = [
        (json!({ "deferred": true }), json!({}), "is deferred, so the provider needs a store"),
        (
            json!({ "deferred": true, "timeout_ms": null }),
            json!({ "hasStore": true }),
            "is deferred, so it needs a timeout_ms: how long its work may take",
        ),
        (
            restricted,
            json!({ "authenticates": false }),
            "is not public, so the provider needs an authenticate function",
        ),
        (
            json!({ "scopes": ["read"] }),
            json!({}),
            r#"has scopes, but is public, so anyone could call it. Set access to "restricted" or "private""#,
        ),
    ];
    for (patch, options, problem) in cases {
        let error = try_provider(&[skill(patch)], options).err().unwrap();
        assert_eq!(error.message, format!("The skill \"{ECHO}\" {problem}."));
    }
    let error = try_provider(&[skill(json!({})), skill(json!({}))], json!({})).err().unwrap();
    assert_eq!(error.message, format!("The skill \"{ECHO}\" is there twice. Give each skill its own id."));
    let error = try_provider(&[skill(json!({ "capability_type": "API" }))], json!({})).err().unwrap();
    assert_eq!(Vec::from_iter(error.diagnostics.iter().map(|error| &*error.path)), ["/capability_type"]);
}

#[test]
fn one_proof_serves_every_request_of_a_time_step() {
    let signing = json!({ "signing": { "keys": [{ "kid": "org_a#1" }], "lifetimeMs": 600_000 } });
    provider(&[skill(json!({}))], signing).test(async |provider| {
        let first = provider.send(get(INDEX)).await;
        assert_eq!(first.header("ssp-version"), "ssp/1.0");
        assert_eq!(first.body["proof"]["issued_at"], "2025-12-31T23:59:30.000Z");
        assert_eq!(first.body["proof"]["expires_at"], "2026-01-01T00:09:30.000Z");
        provider.wait_until(29_999.0).await;
        assert_eq!((provider.send(get(INDEX)).await, provider.signature_count.get()), (first, 1));
        provider.wait_until(30_000.0).await;
        assert_eq!(provider.send(get(INDEX)).await.body["proof"]["issued_at"], "2026-01-01T00:00:00.000Z");
    });
}

#[test]
fn a_signing_provider_serves_nothing_unsigned_or_in_another_version() {
    provider(&[skill(json!({}))], json!({ "signing": { "keys": [{ "kid": "org_a#1" }] } })).test(async |provider| {
        let reply = provider.send(get(INDEX).header("ssp-supported-versions", "ssp/2.0")).await;
        let message = "SSP-Supported-Versions names no version of major 1, the only one spoken here.";
        assert_eq!(reply.error(), (422, "VERSION_INCOMPATIBLE", message));
        provider.signing_fails.set(true);
        assert_eq!((provider.send(get(INDEX)).await.status, provider.take_reports().len()), (503, 1));
    });
}
