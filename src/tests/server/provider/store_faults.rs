//! What callers and the operator see when the store fails.

use futures_util::future::{join, join_all};
use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::{STORE_FAILED, TestReply, UNAVAILABLE, is_stall},
    store::{FOR_EVER, Operation::*, StoreFault::*},
};

const NOT_STORED: &str = "The skill ran, but its result could not be stored.";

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

/// The call's row is written, but the store fails before the call can know that.
async fn leave_unstarted(provider: &TestProvider) {
    provider.store.script(Swap, [FailsAfter]);
    provider.store.script(Get, [FailsBefore; 3]);
    assert_eq!((provider.send(keyed_call()).await.error(), provider.run_count()), (UNAVAILABLE, 0));
}

#[test]
fn a_call_that_was_refused_although_its_row_was_written_can_be_repeated_at_any_time() {
    for ms in [1000.0, TIMEOUT_MS + 1000.0] {
        stored().with_runs([takes(1000.0)]).test(async |provider| {
            leave_unstarted(provider).await;
            provider.wait_until(ms).await;
            // All three find the row unstarted, and the one that takes it over loses its reply.
            provider.store.script(Get, [SlowReply(10.0); 3]);
            provider.store.script(Swap, [Works, Works, Works, FailsAfter]);
            let repeats = join_all([(); 3].map(|()| provider.send(keyed_call()))).await;
            assert!(repeats.iter().all(|repeat| *repeat == repeats[0]), "{repeats:?}");
            assert_eq!(provider.poll_at(ms + 2000.0, &repeats[0]).await.body["output"], echoed());
            assert_eq!(provider.run_count(), 1);
        });
    }
}

#[test]
fn a_repeat_that_was_given_an_unstarted_execution_does_not_wait_for_it() {
    stored().test(async |provider| {
        provider.store.script(Swap, [FailsAfter]);
        provider.store.script(Get, [FailsBefore, FailsBefore, FailsBefore, SlowRequest(100.0)]);
        assert_eq!(provider.send(keyed_call()).await.error(), UNAVAILABLE);
        // It comes before the row has been marked.
        let repeat = provider.send(keyed_call()).await;
        let message = "The skill was not started, as the store failed. Call it again with a new key.";
        assert_eq!(provider.poll_at(1000.0, &repeat).await.error(), (200, "EXECUTION_FAILED", message));
        assert_eq!((provider.send(keyed_call()).await, provider.run_count()), (repeat, 0));
    });
}

#[test]
fn whichever_call_never_settles_it_is_reported_and_made_again() {
    // These are the call's swap, then a repeat's swap and get, complete's get and swap, and the poll's get.
    for (number, fault) in (0..6).flat_map(|number| [(number, SlowRequest(FOR_EVER)), (number, SlowReply(FOR_EVER))]) {
        deferred().test(async |provider| {
            provider.store.fail_call(number, fault);
            let accepted = provider.send(keyed_call()).await;
            assert_eq!(provider.send(keyed_call()).await, accepted);
            assert!(provider.end(&accepted, output(json!(1))).await.unwrap());
            assert_eq!((&provider.poll(&accepted).await.body["output"], provider.run_count()), (&json!(1), 1));
            let reports = provider.take_reports();
            assert!(matches!(&reports[..], [report] if is_stall(report)), "call {number}: {reports:?}");
            assert!(provider.clock.now() < 6000.0);
        });
    }
}

#[test]
fn a_call_to_a_store_that_never_answers_is_a_503_after_twenty_seconds() {
    stored().test(async |provider| {
        provider.store.suffer(SlowRequest(FOR_EVER), FOR_EVER);
        assert_eq!((provider.send(keyed_call()).await.error(), provider.clock.now()), (UNAVAILABLE, 20_000.0));
    });
}

#[test]
fn a_store_that_stalls_at_the_start_takes_none_of_the_skills_time() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        provider.store.script(Swap, [SlowRequest(FOR_EVER)]);
        let accepted = provider.send(call_of(ECHO, json!({ "context": { "timeout_ms": 2000 } }))).await;
        assert_eq!(provider.poll_at(10_000.0, &accepted).await.body["output"], echoed());
    });
}

#[test]
fn a_result_outlasts_a_passing_fault() {
    for swaps in [vec![FailsBefore], vec![FailsBefore; 3], vec![FailsAfter], vec![SlowRequest(500.0)], vec![LosesSwap]]
    {
        stored().with_runs([takes(1000.0)]).test(async |provider| {
            let accepted = provider.send(call()).await;
            provider.store.script(Swap, swaps.clone());
            let reply = provider.poll_at(3000.0, &accepted).await;
            assert_eq!(reply.body["output"], echoed(), "{swaps:?}");
            assert_eq!(reply.body["timestamps"]["completed_at"], "2026-01-01T00:00:01.000Z");
            assert_eq!((provider.store.history().len(), provider.take_reports()), (2, vec![]));
        });
    }
}

#[test]
fn a_result_outlasts_any_outage_of_less_than_twenty_seconds() {
    let faults = [FailsBefore, FailsSlowly(1000.0), SlowRequest(FOR_EVER), LosesSwap];
    for (fault, ms) in faults.into_iter().flat_map(|fault| [300.0, 2750.0, 19_999.0].map(|ms| (fault, ms))) {
        stored().with_runs([takes(1000.0)]).test(async |provider| {
            let accepted = provider.send(call()).await;
            provider.store.suffer(fault, 1000.0 + ms);
            // On Workers, that is when the work would be stopped.
            assert_eq!(provider.poll_at(30_000.0, &accepted).await.body["output"], echoed(), "{fault:?} for {ms}");
            let is_reported = ms > 5000.0 || fault == SlowRequest(FOR_EVER);
            assert_eq!(!provider.take_reports().is_empty(), is_reported, "{fault:?} for {ms}");
        });
    }
}

/// Its run finishes at 1,000 ms, and its deadline is at 2,000 ms.
async fn start_short_job(provider: &TestProvider) -> TestReply {
    provider.runs.replace([takes(1000.0)].into());
    provider.send(call_of(ECHO, json!({ "context": { "timeout_ms": 2000 } }))).await
}

#[test]
fn a_poll_past_the_deadline_waits_for_a_result_that_an_outage_has_held_up() {
    for fault in [FailsBefore, SlowRequest(FOR_EVER)] {
        stored().test(async |provider| {
            let accepted = start_short_job(provider).await;
            // Reads work all along, so polls keep coming.
            provider.store.plan(move |operation, now| if operation == Swap && now < 12_500.0 { fault } else { Works });
            let polls =
                join_all((4..14).map(|second| provider.poll_at(f64::from(second) * 1000.0 + 500.0, &accepted))).await;
            assert!(polls.iter().all(|poll| poll.status == 503 || poll.body["output"] == echoed()), "{polls:?}");
            assert_eq!(polls[9].status, 200);
        });
    }
}

#[test]
fn a_poll_waits_only_seven_seconds_and_the_operator_hears_of_the_result_that_came_too_late() {
    stored().test(async |provider| {
        let accepted = start_short_job(provider).await;
        provider.runs.replace([gives(output(json!("x".repeat(2000))))].into());
        provider.store.refuse_values_over(1000);
        let large = provider.send(call_of(ECHO, json!({ "context": { "timeout_ms": 2000 } }))).await;
        assert_eq!(provider.poll_at(2000.0, &accepted).await.state(), (200, "completed"));
        assert_eq!((provider.poll(&large).await.state(), provider.clock.now()), ((200, "timeout"), 9050.0));
        provider.store.recover();
        provider.wait_until(11_000.0).await;
        let message = "A skill finished in time, but its execution timed out before the store took the result.";
        assert_eq!(provider.take_reports(), [STORE_FAILED, message]);
    });
}

#[test]
fn a_result_that_never_reaches_the_store_is_reported_and_times_out() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.go_down_for(50_000.0);
        // Nobody can still be offering a result, so the poll does not wait.
        assert_eq!(
            (provider.poll_at(50_000.0, &accepted).await.state(), provider.clock.now()),
            ((200, "timeout"), 50_000.0)
        );
        assert_eq!(provider.take_reports(), [STORE_FAILED; 2]);
    });
}

#[test]
fn a_timeout_that_the_store_would_not_take_does_not_turn_into_a_failure() {
    stored().with_runs([takes(FOR_EVER)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        // The store recovers just after the last attempt.
        provider.store.go_down_for(TIMEOUT_MS + 20_100.0);
        assert_eq!(provider.poll_at(50_000.0, &accepted).await.state(), (200, "timeout"));
    });
}

#[test]
fn a_result_that_the_store_will_not_take_ends_as_a_failure() {
    let large = || output(json!("x".repeat(2000)));
    stored().with_runs([gives(large())]).test(async |provider| {
        provider.store.refuse_values_over(1000);
        let accepted = provider.send(call()).await;
        assert_eq!(provider.poll_at(21_000.0, &accepted).await.error(), (200, "EXECUTION_FAILED", NOT_STORED));
        assert_eq!(provider.take_reports(), [STORE_FAILED, NOT_STORED]);
    });
    deferred().test(async |provider| {
        provider.store.refuse_values_over(1000);
        let accepted = provider.send(call()).await;
        assert!(!provider.end(&accepted, large()).await.unwrap());
        assert_eq!(provider.poll(&accepted).await.error(), (200, "EXECUTION_FAILED", NOT_STORED));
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
        provider.store.script(Swap, [FailsBefore; 3]);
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
fn complete_knows_its_own_write_and_keeps_its_output_through_a_passing_fault() {
    let scripts = [
        vec![FailsAfter],
        vec![FailsBefore, FailsBefore, FailsAfter],
        vec![FailsSlowly(1000.0); 3],
        vec![LosesSwap; 5],
    ];
    for swaps in scripts {
        deferred().test(async |provider| {
            let accepted = provider.send(call()).await;
            provider.store.script(Swap, swaps.clone());
            assert!(provider.end(&accepted, output(json!(1))).await.unwrap(), "{swaps:?}");
            assert_eq!(provider.poll(&accepted).await.body["output"], 1, "{swaps:?}");
        });
    }
}

#[test]
fn of_two_deliveries_of_one_output_in_the_same_millisecond_only_one_has_ended_it() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Swap, [FailsBefore]);
        let deliver = async || provider.end(&accepted, output(json!(1))).await.unwrap();
        assert_eq!(join(deliver(), deliver()).await, (false, true));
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
