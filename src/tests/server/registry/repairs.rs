//! How a registry's rows come right again, after writes that broke off or overlapped.

use futures_util::future::join;
use serde_json::{Value, json};

use super::setup::*;
use crate::tests::{
    documents::each,
    server::{
        exchange::get,
        store::{Operation::*, StoreFault::*},
    },
};

fn entries() -> [Value; 2] {
    [described("one", "text"), described("two", "text")]
}

#[test]
fn whichever_call_of_a_removal_fails_the_next_refresh_finishes_it() {
    let calls = count_calls(&entries(), async |registry| drop(registry.remove(A).await));
    for (number, fault) in
        (0..calls).flat_map(|number| [FailsBefore, FailsAfter, FailsPartway(1)].map(|it| (number, it)))
    {
        registry().test(async |registry| {
            registry.list(A, &entries()).await;
            registry.store.fail_call(number, fault);
            let _ = registry.remove(A).await;
            assert_eq!(registry.refresh_all().await, Ok(vec![]), "{fault:?} at call {number}");
            assert_eq!(registry.store.rows(), [].into(), "{fault:?} at call {number}");
        });
    }
}

#[test]
fn a_failed_removal_is_finished_at_once_even_where_the_sweep_is_not_looking() {
    registry().test(async |registry| {
        registry.list(A, &entries()).await;
        // These keys sort before all real ones, and fill one sweep.
        (0..500).for_each(|number| registry.store.set(&format!("entry/!{number}"), "later format"));
        registry.store.script(List, [FailsBefore]);
        registry.remove(A).await.unwrap_err();
        registry.refresh_all().await.unwrap();
        assert_eq!(registry.search("").await, NOTHING);
    });
}

#[test]
fn a_provider_that_is_added_again_after_a_failed_removal_stays() {
    registry().test(async |registry| {
        registry.list(A, &entries()).await;
        let rows = registry.store.rows();
        registry.store.script(List, [FailsBefore]);
        registry.remove(A).await.unwrap_err();
        registry.add(A).await.unwrap();
        // The refresh cannot read the provider, so it could not put back what it deleted.
        registry.sites.take();
        registry.refresh_all().await.unwrap();
        assert_eq!(registry.store.rows(), rows);
    });
}

#[test]
fn rows_that_are_already_stray_go_with_the_next_refresh_or_removal() {
    let losses: [&[&str]; 5] =
        [&["provider/"], &["listed/"], &["provider/", "listed/"], &["entry/"], &["entry/", "listed/"]];
    for (lost, removes) in losses.into_iter().flat_map(|lost| [(lost, false), (lost, true)]) {
        registry().test(async |registry| {
            registry.list(A, &entries()).await;
            lost.iter().for_each(|prefix| registry.store.delete(prefix));
            registry.publish(A, &[]);
            if removes {
                registry.remove(A).await.unwrap();
            } else {
                registry.refresh_all().await.unwrap();
                registry.store.delete("provider/");
            }
            assert_eq!(registry.store.rows(), [].into(), "without {lost:?}");
        });
    }
}

#[test]
fn links_that_are_missing_come_back_although_the_entry_has_not_changed() {
    for lost in ["listed/", "type/", "word/", "term/"] {
        registry().test(async |registry| {
            registry.list(A, &entries()).await;
            let rows = registry.store.rows();
            registry.store.delete(lost);
            registry.refresh_all().await.unwrap();
            assert_eq!(registry.store.rows(), rows, "without {lost}");
        });
    }
}

#[test]
fn the_sweep_takes_turns_through_a_large_registry() {
    registry().test(async |registry| {
        (0..2500).for_each(|number| registry.store.set(&format!("word/stray {number}"), ""));
        for left in [1500, 500, 0] {
            registry.refresh_all().await.unwrap();
            assert_eq!(registry.store.rows().keys().filter(|key| key.starts_with("word/")).count(), left);
        }
        assert_eq!(registry.store.rows(), [].into());

        // Rows that it must leave alone do not keep it from those behind them.
        registry.list(A, &entries()).await;
        registry.store.delete("provider/");
        (0..700).for_each(|number| registry.store.set(&format!("entry/!{number}"), "later format"));
        registry.store.set("word/later !1", "");
        for ids in [vec!["one", "two"], vec![]] {
            registry.refresh_all().await.unwrap();
            assert_eq!(registry.search("").await, ids);
        }
        assert!(registry.store.rows().contains_key("word/later !1"));
    });
}

#[test]
fn a_crawl_that_deletes_a_link_which_another_has_just_written_puts_it_back() {
    registry().test(async |registry| {
        registry.list(A, &[described("one", "first")]).await;
        registry.publish(A, &[described("one", "second")]);
        // Its write deletes the links of "first", but only after the other crawl has written that entry again.
        registry.store.script(Write, [Works, Trickles(100.0)]);
        let other = async {
            registry.clock.sleep(850.0).await;
            registry.list(A, &[described("one", "first")]).await;
        };
        join(registry.add(A), other).await.0.unwrap();
        assert_eq!(registry.search("q=first").await, ["one"]);
        assert!(registry.store.rows().keys().any(|key| key.starts_with("term/first ")));
    });
}

#[test]
fn one_refresh_gives_an_entry_to_the_right_provider_whichever_it_reads_first() {
    for (owner, stranger) in [(A, B), (B, A)] {
        registry().test(async |registry| {
            let claim = |name| [entry(owner, "one", json!({ "name": name }))];
            let names_after_refresh = async || {
                assert_eq!(registry.refresh_all().await.unwrap().len(), 2);
                each(&registry.send(get("/skills")).await.body["skills"], "/name")
            };
            registry.list(owner, &[]).await;
            registry.list(stranger, &[]).await;
            registry.store.suffer(SlowRequest(10.0), 100_000.0);
            registry.publish(owner, &claim("owner"));
            registry.publish(stranger, &claim("stranger"));
            assert_eq!(names_after_refresh().await, ["owner"]);
            registry.publish(owner, &[]);
            assert_eq!(names_after_refresh().await, ["stranger"]);
        });
    }
}
