//! Adding, refreshing and removing providers.

use std::collections::BTreeSet;

use futures_util::future::join;
use serde_json::json;

use super::setup::*;
use crate::tests::{
    documents::each,
    server::{exchange::get, store::Operation::Write},
};

#[test]
fn an_added_provider_is_listed_with_only_the_members_of_an_entry() {
    registry().test(async |registry| {
        let crawl = registry.list(A, &[entry(A, "one", json!({ "descriptor": {}, "trust": "verified" }))]).await;
        assert_eq!(crawl, json!({ "url": "https://a.example/.well-known/skill-sharing", "listed": 1, "rejected": [] }));
        assert_eq!(registry.send(get("/skills")).await.body, json!({ "skills": [entry(A, "one", json!({}))] }));
    });
}

#[test]
fn a_refresh_leaves_the_same_rows_as_a_first_crawl_would() {
    let later =
        [entry(A, "changed", json!({ "description": "new", "capability_type": "task" })), described("added", "")];
    let fresh = registry();
    fresh.run(fresh.list(A, &later));
    registry().test(async |registry| {
        registry.list(A, &[described("changed", "old"), described("dropped", "old")]).await;
        registry.publish(A, &later);
        assert_eq!(registry.refresh(A).await.unwrap()["listed"], 2);
        assert_eq!(registry.search("").await, ["added", "changed"]);
        assert_eq!(registry.store.rows(), fresh.store.rows());
    });
}

#[test]
fn a_refresh_that_finds_no_change_writes_nothing() {
    registry().test(async |registry| {
        registry.list(A, &[described("one", "text")]).await;
        let writes = registry.store.times_of(Write);
        assert_eq!(registry.refresh(A).await.unwrap()["listed"], 1);
        assert_eq!(registry.store.times_of(Write), writes);
    });
}

#[test]
fn removal_deletes_every_row_of_that_provider_and_no_other() {
    registry().test(async |registry| {
        registry.list(B, &[entry(B, "kept", json!({}))]).await;
        let rows = registry.store.rows();
        // These are more than one read or one write takes.
        let many = Vec::from_iter((0..1001).map(|number| described(&format!("s{number}"), "")));
        assert_eq!(registry.list(A, &many).await["listed"], 1001);
        assert_eq!((registry.remove(A).await, registry.remove(A).await), (Ok(true), Ok(false)));
        assert_eq!(registry.store.rows(), rows);
    });
}

#[test]
fn a_provider_that_is_removed_during_its_refresh_stays_removed() {
    registry().test(async |registry| {
        registry.list(A, &[described("one", "")]).await;
        registry.change_site(A, |site| site.takes_ms = 100.0);
        let (crawl, was_known) = join(registry.refresh(A), registry.remove(A)).await;
        assert_eq!((&crawl.unwrap()["listed"], was_known), (&json!(0), Ok(true)));
        assert!(registry.store.rows().is_empty());
    });
}

#[test]
fn an_unreachable_provider_is_not_added_and_keeps_any_entries_it_has() {
    registry().test(async |registry| {
        let unreachable = Err("Could not reach https://a.example/.well-known/skill-sharing.".into());
        assert_eq!((&registry.add(A).await, registry.store.rows().len()), (&unreachable, 0));
        registry.list(A, &[described("one", "")]).await;
        registry.sites.take();
        assert_eq!(registry.refresh(A).await, unreachable);
        assert_eq!(registry.search("").await, ["one"]);
    });
}

#[test]
fn a_bad_proof_delists_a_provider_but_missing_keys_do_not() {
    registry().test(async |registry| {
        let distrust = |reason| {
            let trust = json!({ "status": "unverified", "reason": reason, "message": "It does not hold." });
            registry.change_site(A, |site| site.discovery["trust"] = trust);
        };
        registry.list(A, &[described("one", "")]).await;
        distrust("MISSING_FAYID_DOCUMENT");
        let message = "The index at https://a.example/.well-known/skill-sharing is not verified. It does not hold.";
        assert_eq!(registry.refresh(A).await, Err(message.into()));
        assert_eq!(registry.search("").await, ["one"]);
        distrust("INVALID_JWS_SIGNATURE");
        assert_eq!(
            each(&registry.refresh(A).await.unwrap()["rejected"], "/errors/0/actual"),
            ["INVALID_JWS_SIGNATURE"]
        );
        assert_eq!(registry.search("").await, NOTHING);
    });
}

#[test]
fn an_oversized_entry_is_rejected_after_those_that_discovery_rejected() {
    registry().test(async |registry| {
        registry.publish(A, &[described("small", ""), described("large", &"x".repeat(16_000))]);
        let broken = json!([{ "id": "broken", "errors": [{ "code": "missing-member" }] }]);
        registry.change_site(A, |site| site.discovery["rejected"] = broken);
        let crawl = registry.add(A).await.unwrap();
        assert_eq!(each(&crawl["rejected"], "/id"), ["broken", "large"]);
        assert_eq!(each(&crawl["rejected"], "/errors/0/code"), ["missing-member", "too-large"]);
        assert_eq!(registry.search("").await, ["small"]);
    });
}

#[test]
fn the_provider_closest_to_a_descriptor_gets_to_list_it() {
    registry().test(async |registry| {
        let claim = |name| [entry(A, "one", json!({ "name": name }))];
        let listed_names = async || each(&registry.send(get("/skills")).await.body["skills"], "/name");
        registry.list(B, &claim("stranger")).await;
        let crawl = registry.list("c.example", &claim("later stranger")).await;
        assert_eq!(each(&crawl["rejected"], "/errors/0/code"), ["repeated-id"]);
        assert_eq!(listed_names().await, ["stranger"]);

        registry.publish("old.example", &claim("redirected"));
        registry.change_site("old.example", |site| site.served_from = Some(index_url(A).as_str().into()));
        registry.add("old.example").await.unwrap();
        assert_eq!(listed_names().await, ["redirected"]);

        registry.list(A, &claim("owner")).await;
        assert_eq!(registry.refresh("old.example").await.unwrap()["listed"], 0);
        registry.remove(B).await.unwrap();
        assert_eq!(listed_names().await, ["owner"]);
    });
}

#[test]
fn a_refresh_fetches_three_indexes_at_a_time() {
    registry().test(async |registry| {
        let domains = Vec::from_iter((0..7).map(|number| format!("p{number}.example")));
        for domain in &domains {
            registry.list(domain, &[]).await;
            registry.change_site(domain, |site| site.takes_ms = 1000.0);
        }
        assert_eq!((registry.refresh_all().await.unwrap().len(), registry.clock.now()), (7, 3000.0));
    });
}

#[test]
fn batches_take_turns_through_every_provider() {
    for count in [0, 3, 10, 25] {
        registry().test(async |registry| {
            for number in 0..count {
                registry.list(&format!("p{number}.example"), &[]).await;
            }
            let mut turns = Vec::new();
            for _ in 0..5 {
                let batch = registry.refresh_all().await.unwrap();
                assert_eq!(batch.len(), count.min(10));
                turns.extend(batch.into_iter().map(|(url, _)| url));
            }
            assert_eq!(BTreeSet::from_iter(&turns[..count]).len(), count);
            assert_eq!(turns[count..], turns[..turns.len() - count], "the order repeats");
        });
    }
}
