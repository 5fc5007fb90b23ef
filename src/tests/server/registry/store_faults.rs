//! What a registry does when its store fails.

use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::{STORE_FAILED, UNAVAILABLE, get, is_stall, post},
    host::ALICE,
    store::{FOR_EVER, Operation::*, StoreFault::*},
};

#[test]
fn a_search_that_the_store_fails_is_a_503_and_not_an_empty_list() {
    for (operation, query) in [(List, ""), (List, "q=one+skill"), (Get, "q=one"), (List, "search=one")] {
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
        ];
        assert_eq!(errors, [STORE_FAILED; 3]);
        let request = post("/providers", json!({ "domain": A })).header("x-api-key", ALICE);
        assert_eq!(registry.send(request).await.error(), UNAVAILABLE);
        registry.wait_until(1000.0).await;
        assert_eq!(registry.search("").await, ["one"]);
    });
}

#[test]
fn whichever_call_never_settles_it_is_reported_and_made_again() {
    let entries = [described("changed", "old"), described("dropped", "old")];
    let use_everything = async |registry: &TestRegistry| {
        registry.publish(A, &[described("changed", "new")]);
        assert_eq!(registry.refresh(A).await.unwrap()["listed"], 1);
        assert_eq!(registry.search("q=new+changed").await, ["changed"]);
        assert_eq!(registry.list(A, &[described("added", "")]).await["listed"], 1);
        assert_eq!(registry.remove(A).await, Ok(true));
    };
    for number in 0..count_calls(&entries, use_everything) {
        for fault in [SlowRequest(FOR_EVER), SlowReply(FOR_EVER)] {
            registry().test(async |registry| {
                registry.list(A, &entries).await;
                registry.store.fail_call(number, fault);
                use_everything(registry).await;
                let reports = registry.take_reports();
                assert!(matches!(&reports[..], [report] if is_stall(report)), "call {number}: {reports:?}");
                assert!(registry.clock.now() < 6000.0 && registry.store.rows().is_empty(), "call {number}");
            });
        }
    }
}

#[test]
fn a_search_of_a_store_that_never_answers_is_a_503_after_fifteen_seconds() {
    registry().test(async |registry| {
        registry.store.suffer(SlowRequest(FOR_EVER), FOR_EVER);
        assert_eq!((registry.send(get("/skills")).await.error(), registry.clock.now()), (UNAVAILABLE, 15_000.0));
    });
}

#[test]
fn a_store_that_takes_its_time_over_each_row_is_given_that_time() {
    registry().test(async |registry| {
        registry.store.suffer(Trickles(15.0), FOR_EVER);
        let entries = Vec::from_iter((0..100).map(|number| described(&format!("s{number}"), "")));
        assert_eq!(registry.list(A, &entries).await["listed"], 100);
        assert!(registry.clock.now() > 7000.0 && registry.take_reports().is_empty());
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
            assert!(!registry.store.rows().keys().any(|key| key.starts_with("word/old")), "after {count} changes");
        });
    }
}

#[test]
fn wherever_a_write_breaks_off_removal_still_finds_every_row() {
    for count in 0..MOST_CHANGES {
        registry().test(async |registry| {
            break_off_a_refresh(registry, count).await;
            assert_eq!(registry.remove(A).await, Ok(true));
            assert_eq!(registry.store.rows(), [].into(), "after {count} changes");
        });
    }
}

#[test]
fn a_removal_that_failed_can_be_repeated() {
    for operation in [Get, List, Write] {
        registry().test(async |registry| {
            registry.list(A, &[described("one", "")]).await;
            registry.store.script(operation, [FailsAfter; 3]);
            assert_eq!(registry.remove(A).await, Err(STORE_FAILED.into()));
            registry.store.recover();
            registry.remove(A).await.unwrap();
            assert!(registry.store.rows().is_empty(), "{operation:?}");
        });
    }
}
