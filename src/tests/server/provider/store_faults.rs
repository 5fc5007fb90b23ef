//! What callers and the operator see when the store fails.

use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::{STORE_FAILED, UNAVAILABLE},
    store::{Operation::*, StoreFault::*},
};

#[test]
fn a_passing_fault_at_the_start_costs_only_time() {
    let cases = [
        (vec![FailsBefore], vec![], 50.0),
        (vec![FailsBefore, FailsBefore], vec![], 250.0),
        (vec![LosesSwap], vec![], 50.0),
        // The row is read back, and found to be this call's own.
        (vec![FailsAfter], vec![], 0.0),
        (vec![FailsAfter], vec![FailsBefore], 50.0),
        (vec![SlowReply(700.0)], vec![], 700.0),
    ];
    for (swaps, gets, answered_at) in cases {
        stored().test(async |provider| {
            provider.store.script(Swap, swaps.clone());
            provider.store.script(Get, gets);
            let accepted = provider.send(keyed_call()).await;
            assert_eq!((accepted.status, provider.clock.now()), (202, answered_at), "{swaps:?}");
            assert_eq!(provider.poll(&accepted).await.body["output"], echoed());
            assert_eq!((provider.run_count(), provider.take_reports()), (1, vec![]));
        });
    }
}

#[test]
fn a_call_that_cannot_be_stored_does_not_run_and_can_be_repeated() {
    stored().test(async |provider| {
        provider.store.go_down_for(1000.0);
        assert_eq!((provider.send(keyed_call()).await.error(), provider.clock.now()), (UNAVAILABLE, 250.0));
        assert_eq!((provider.run_count(), provider.take_reports()), (0, vec![STORE_FAILED.into()]));
        provider.wait_until(2000.0).await;
        let accepted = provider.send(keyed_call()).await;
        assert_eq!((provider.poll(&accepted).await.state(), provider.run_count()), ((200, "completed"), 1));
    });
}

#[test]
fn a_row_whose_skill_never_started_is_failed_so_that_a_repeat_does_not_wait() {
    stored().test(async |provider| {
        provider.store.script(Swap, [FailsAfter]);
        provider.store.script(Get, [FailsBefore; 3]);
        assert_eq!(provider.send(keyed_call()).await.error(), UNAVAILABLE);
        let repeat = provider.send(keyed_call()).await;
        let message = "The skill was not started, as the store failed. Call it again with a new key.";
        assert_eq!(provider.poll(&repeat).await.error(), (200, "EXECUTION_FAILED", message));
        assert_eq!(provider.run_count(), 0);
    });
}

#[test]
fn a_result_outlasts_a_passing_fault() {
    for swaps in [vec![FailsBefore], vec![FailsBefore, FailsBefore], vec![FailsAfter], vec![SlowRequest(500.0)]] {
        stored().with_runs([takes(1000.0)]).test(async |provider| {
            let accepted = provider.send(call()).await;
            provider.store.script(Swap, swaps.clone());
            let reply = provider.poll_at(2000.0, &accepted).await;
            assert_eq!(reply.body["output"], echoed(), "{swaps:?}");
            assert_eq!(reply.body["timestamps"]["completed_at"], "2026-01-01T00:00:01.000Z");
            assert_eq!((provider.store.history().len(), provider.take_reports()), (2, vec![]));
        });
    }
}

#[test]
fn a_result_is_offered_again_for_ten_seconds() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.go_down_for(11_000.0);
        assert_eq!(provider.poll_at(15_000.0, &accepted).await.body["output"], echoed());
        assert!(provider.take_reports().is_empty());
    });
}

#[test]
fn a_result_that_never_reaches_the_store_is_reported_and_times_out() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.go_down_for(50_000.0);
        assert_eq!(provider.poll_at(50_000.0, &accepted).await.state(), (200, "timeout"));
        assert_eq!(provider.take_reports(), [STORE_FAILED]);
    });
}

#[test]
fn a_result_that_the_store_will_not_take_ends_as_a_failure() {
    stored().with_runs([gives(output(json!("x".repeat(2000))))]).test(async |provider| {
        provider.store.refuse_values_over(1000);
        let accepted = provider.send(call()).await;
        let message = "The skill ran, but its result could not be stored.";
        assert_eq!(provider.poll_at(15_000.0, &accepted).await.error(), (200, "EXECUTION_FAILED", message));
        assert_eq!(provider.take_reports(), [STORE_FAILED]);
    });
}

#[test]
fn a_run_whose_row_has_gone_does_not_overwrite_the_next_one_with_its_key() {
    stored().with_runs([takes(1000.0), takes(5000.0)]).test(async |provider| {
        provider.send(keyed_call()).await;
        provider.store.expire_everything();
        let second = provider.send(keyed_call()).await;
        assert_eq!(provider.poll_at(2000.0, &second).await.state(), (200, "running"));
        assert_eq!(provider.take_reports(), ["An execution left the store while it was being written."]);
    });
}

#[test]
fn a_poll_that_the_store_fails_is_a_503_and_not_a_404() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Get, [FailsBefore]);
        assert_eq!(provider.poll(&accepted).await.error(), UNAVAILABLE);
        // A timeout that is not stored must not be shown, as a result could still replace it.
        provider.store.script(Swap, [FailsBefore]);
        assert_eq!(provider.poll_at(TIMEOUT_MS, &accepted).await.error(), UNAVAILABLE);
        assert_eq!(provider.poll(&accepted).await.state(), (200, "timeout"));
        assert_eq!(provider.take_reports(), [STORE_FAILED; 2]);
    });
}

#[test]
fn a_damaged_row_or_one_of_a_later_format_is_left_alone() {
    for (old, new) in [("{", "["), (r#""format":1"#, r#""format":2"#)] {
        stored().test(async |provider| {
            let accepted = provider.send(keyed_call()).await;
            let (key, value) = provider.store.rows().pop_first().unwrap();
            provider.store.set(&key, &value.replacen(old, new, 1));
            assert_eq!(provider.poll(&accepted).await.error(), UNAVAILABLE);
            let message = "An execution in the store is damaged, or a later release of skill-sharing wrote it.";
            assert_eq!(provider.take_reports(), [message]);
            assert_eq!((provider.send(keyed_call()).await.error(), provider.run_count()), (UNAVAILABLE, 1));
        });
    }
}

#[test]
fn complete_knows_its_own_write_when_the_reply_was_lost() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Swap, [FailsAfter]);
        assert!(provider.end(&accepted, output(json!(1))).await.unwrap());
        assert_eq!(provider.store.times_of(Swap), [0.0, 0.0, 50.0]);
    });
}

#[test]
fn complete_fails_while_the_store_takes_no_writes_and_can_be_repeated() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Swap, [FailsBefore; 100]);
        assert_eq!(provider.end(&accepted, output(json!(1))).await.unwrap_err().message, STORE_FAILED);
        provider.store.recover();
        assert!(provider.end(&accepted, output(json!(1))).await.unwrap());
    });
}
