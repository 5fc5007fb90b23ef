//! Who may see a skill, call it, and read its executions.

use serde_json::json;

use super::setup::*;
use crate::tests::{
    documents::each,
    server::{
        exchange::{TestRequest, UNAVAILABLE, get},
        host::{ALICE, BOB, CRASHING_KEY},
    },
};

/// Each skill's id is its access level. Only alice has the scope that two of them need.
fn guarded() -> TestProvider {
    let auth = json!({ "type": "api_key", "header": "X-API-Key" });
    let guarded = |access| skill(json!({ "id": access, "access": access, "auth": auth, "scopes": ["read", "write"] }));
    provider(
        &[skill(json!({ "id": "public" })), guarded("restricted"), guarded("private")],
        json!({ "hasStore": true }),
    )
}

fn with_key(request: TestRequest, key: Option<&str>) -> TestRequest {
    key.into_iter().fold(request, |request, key| request.header("x-api-key", key))
}

#[test]
fn the_index_shows_a_private_skill_only_to_a_principal_with_its_scopes() {
    guarded().test(async |provider| {
        let all = ["public", "restricted", "private"];
        for (key, ids) in [(None, &all[..2]), (Some(BOB), &all[..2]), (Some(ALICE), &all[..])] {
            let reply = provider.send(with_key(get(INDEX), key)).await;
            assert_eq!(each(&reply.body["skills"], "/id"), ids);
            assert_eq!(reply.header("cache-control"), "private, no-cache");
            assert_eq!(reply.header("vary"), "authorization, x-api-key");
        }
    });
}

#[test]
fn each_access_level_answers_each_caller_as_the_table_says() {
    // The statuses of the descriptor and of a call: for a stranger, for bob and for alice.
    let table = [
        ("public", [(200, 202), (200, 202), (200, 202)]),
        ("restricted", [(200, 401), (200, 403), (200, 202)]),
        ("private", [(404, 404), (404, 404), (200, 202)]),
    ];
    guarded().test(async |provider| {
        for (id, statuses) in table {
            for (key, expected) in [None, Some(BOB), Some(ALICE)].into_iter().zip(statuses) {
                let descriptor = provider.send(with_key(get(&format!("/skills/{id}")), key)).await;
                let call = provider.send(with_key(call_of(id, json!({})), key)).await;
                assert_eq!((descriptor.status, call.status), expected, "{id} with {key:?}");
            }
        }
        assert_eq!(provider.run_count(), 5);
    });
}

#[test]
fn a_private_skill_looks_like_one_that_does_not_exist() {
    guarded().test(async |provider| {
        for (key, suffix) in [(None, ""), (None, "/invoke"), (Some(BOB), ""), (Some("wrong"), "")] {
            let ask = async |id| provider.send(with_key(get(&format!("/skills/{id}{suffix}")), key)).await;
            assert_eq!(ask("private").await, ask("absent").await);
        }
    });
}

#[test]
fn a_refusal_says_what_is_missing() {
    guarded().test(async |provider| {
        let reply = provider.send(call_of("restricted", json!({}))).await;
        assert_eq!(reply.error(), (401, "AUTH_REQUIRED", r#"The skill "restricted" needs credentials."#));
        assert_eq!(reply.body["error"]["details"], json!({ "required_auth_type": "api_key", "header": "X-API-Key" }));
        assert_eq!(reply.header("www-authenticate"), r#"ApiKey realm="skills", header="X-API-Key""#);

        let reply = provider.send(call_of("restricted", json!({})).header("x-api-key", BOB)).await;
        let message = r#"The skill "restricted" needs scopes that these credentials lack."#;
        assert_eq!(reply.error(), (403, "PERMISSION_DENIED", message));
        let details = json!({ "missing_scopes": ["write"], "required_scopes": ["read", "write"] });
        assert_eq!(reply.body["error"]["details"], details);
    });
}

#[test]
fn an_expired_token_is_told_where_to_get_another() {
    let (page, tokens) = ("https://id.example/authorize", "https://id.example/token");
    let oauth2 = json!({ "authorization_url": page, "token_url": tokens, "scopes": { "read": "Reads" } });
    let skills = [skill(json!({ "access": "restricted", "auth": { "type": "oauth2", "oauth2": oauth2 } }))];
    provider(&skills, json!({})).test(async |provider| {
        let reply = provider.send(call().header("authorization", "Bearer expired")).await;
        assert_eq!(reply.header("www-authenticate"), r#"Bearer realm="skills", error="invalid_token""#);
        assert_eq!(
            reply.body["error"]["details"],
            json!({
                "required_auth_type": "oauth2", "authorization_url": page, "token_url": tokens, "scopes": ["read"],
            })
        );
    });
}

#[test]
fn wrong_credentials_are_refused_even_where_none_are_needed() {
    guarded().test(async |provider| {
        let message = "The credentials were not accepted. They may be wrong, or have expired.";
        for request in [get(INDEX), get("/skills/public"), get("/skills/%FF"), call_of("public", json!({}))] {
            let reply = provider.send(request.header("x-api-key", "wrong")).await;
            assert_eq!(reply.error(), (401, "AUTH_REQUIRED", message));
        }
        assert_eq!(provider.run_count(), 0);
    });
}

#[test]
fn if_authenticate_throws_only_the_operator_learns_why() {
    guarded().test(async |provider| {
        let reply = provider.send(call_of("public", json!({})).header("x-api-key", CRASHING_KEY)).await;
        assert_eq!((reply.error(), provider.run_count()), (UNAVAILABLE, 0));
        let cause = provider.reports.borrow()[0].cause.clone().unwrap();
        assert_eq!(cause.downcast_ref(), Some(&"the user database is down"));
    });
}

#[test]
fn only_its_owner_can_read_an_execution() {
    guarded().test(async |provider| {
        for (owner, statuses) in [(Some(BOB), [404, 200, 404]), (None, [200, 200, 200])] {
            let accepted = provider.send(with_key(call_of("public", json!({})), owner)).await;
            for (key, status) in [None, Some(BOB), Some(ALICE)].into_iter().zip(statuses) {
                assert_eq!(provider.send(with_key(poll_of(&accepted), key)).await.status, status, "{owner:?} {key:?}");
            }
        }
    });
}
