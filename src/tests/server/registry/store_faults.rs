//! What a registry does when its store fails.

use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::{STORE_FAILED, UNAVAILABLE, get, post},
    host::ALICE,
    store::{Operation::*, StoreFault::*},
};

#[test]
fn a_search_that_the_store_fails_is_a_503_and_not_an_empty_list() {
    for (operation, query) in [(List, ""), (List, "q=one+skill"), (Get, "q=one")] {
        registry().test(async |registry| {
            registry.list(A, &[described("one", "")]).await;
            registry.store.script(operation, [FailsBefore]);
            let reply = registry.send(get(&format!("/skills?{query}"))).await;
            assert_eq!((reply.error(), reply.header("cache-control")), (UNAVAILABLE, "no-store"));
            assert_eq!(registry.take_reports(), [STORE_FAILED]);
        });
    }
}

#[test]
fn every_change_fails_while_the_store_is_down() {
    registry().test(async |registry| {
        registry.list(A, &[described("one", "")]).await;
        registry.store.go_down_for(1000.0);
        let errors = [
            registry.add(A).await.unwrap_err(),
            registry.refresh(A).await.unwrap_err(),
            registry.remove(A).await.unwrap_err(),
            registry.next_batch().await.unwrap_err(),
        ];
        assert_eq!(errors, [STORE_FAILED; 4]);
        let request = post("/providers", json!({ "domain": A })).header("x-api-key", ALICE);
        assert_eq!(registry.send(request).await.error(), UNAVAILABLE);
        registry.wait_until(1000.0).await;
        assert_eq!(registry.search("").await, ["one"]);
    });
}

/// The refresh below makes fewer changes than this, so its write is broken off at every point.
const MOST_CHANGES: usize = 25;

async fn break_off_a_refresh(registry: &TestRegistry, after_changes: usize) {
    registry.list(A, &[described("changed", "old"), described("dropped", "old")]).await;
    registry.publish(A, &[described("changed", "new"), described("added", "new")]);
    registry.store.script(Write, [FailsPartway(after_changes)]);
    assert_eq!(registry.refresh(A).await, Err(STORE_FAILED.into()));
}

#[test]
fn wherever_a_write_breaks_off_searches_agree_and_the_next_refresh_finishes_it() {
    for count in 0..MOST_CHANGES {
        registry().test(async |registry| {
            break_off_a_refresh(registry, count).await;
            let listed = registry.search("").await;
            let mut by_word = [registry.search("q=old").await, registry.search("q=new").await].concat();
            by_word.sort();
            assert_eq!([&by_word, &registry.search("type=api").await], [&listed; 2], "after {count} changes");

            registry.refresh(A).await.unwrap();
            for query in ["", "q=new", "type=api"] {
                assert_eq!(registry.search(query).await, ["added", "changed"], "after {count} changes");
            }
            assert_eq!(registry.search("q=old").await, NOTHING);
        });
    }
}

#[test]
fn wherever_a_write_breaks_off_removal_still_finds_every_entry() {
    for count in 0..MOST_CHANGES {
        registry().test(async |registry| {
            break_off_a_refresh(registry, count).await;
            assert_eq!(registry.remove(A).await, Ok(true));
            assert_eq!(registry.search("").await, NOTHING, "after {count} changes");
        });
    }
}

#[test]
fn a_removal_that_failed_can_be_repeated() {
    for operation in [Get, List, Write] {
        registry().test(async |registry| {
            registry.list(A, &[described("one", "")]).await;
            registry.store.script(operation, [FailsAfter]);
            assert_eq!(registry.remove(A).await, Err(STORE_FAILED.into()));
            registry.remove(A).await.unwrap();
            assert!(registry.store.rows().is_empty(), "{operation:?}");
        });
    }
}
