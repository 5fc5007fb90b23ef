//! How the rows of a release without ranked search come to be ranked.

use serde_json::Value;

use super::{released::as_released, setup::*};
use crate::tests::server::store::{Operation::Write, StoreFault::*};

const IDS: [&str; 4] = ["1", "2", "3", "4"];

/// Only a term link finds "invoice" in these, because to `q` "sendInvoice" is one word.
fn entries() -> [Value; 4] {
    IDS.map(|id| described(id, "Calls sendInvoice for companies"))
}

fn downgrade(registry: &TestRegistry) {
    registry.store.delete("term/");
    for (key, value) in registry.store.rows() {
        registry.store.set(&key, &as_released(&value));
    }
}

#[test]
fn released_rows_are_found_by_their_words_at_once_and_by_their_terms_after_a_crawl() {
    registry().test(async |registry| {
        registry.pad().await;
        registry.list(A, &entries()).await;
        downgrade(registry);
        assert_eq!(registry.ranked("calling").await, IDS);
        assert_eq!(registry.ranked("my+company").await, IDS);
        assert_ne!(registry.ranked("invoice").await, IDS);
        registry.add(A).await.unwrap();
        assert_eq!(registry.ranked("invoice").await, IDS);
    });
}

#[test]
fn the_sweep_links_the_entries_of_a_provider_that_is_down() {
    registry().test(async |registry| {
        registry.pad().await;
        registry.list(A, &entries()).await;
        downgrade(registry);
        registry.sites.take();
        // It takes two turns to go round 604 entries.
        registry.refresh_all().await.unwrap();
        registry.refresh_all().await.unwrap();
        assert_eq!(registry.ranked("invoice").await, IDS);
    });
}

#[test]
fn wherever_the_migration_breaks_off_nothing_is_lost_and_the_next_crawl_finishes_it() {
    // The crawl makes fewer changes than this.
    for count in 0..70 {
        registry().test(async |registry| {
            registry.list(A, &entries()).await;
            let rows = registry.store.rows();
            downgrade(registry);
            registry.store.script(Write, [Works, FailsPartway(count)]);
            registry.add(A).await.unwrap_err();
            assert_eq!([registry.search("q=calls").await, registry.ranked("invoice").await], [IDS; 2]);
            registry.add(A).await.unwrap();
            assert_eq!(registry.store.rows(), rows, "after {count} changes");
        });
    }
}
