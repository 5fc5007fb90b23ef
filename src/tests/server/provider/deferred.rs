//! Skills whose work is ended from outside, by `complete` or `fail`.

use futures_util::future::join;
use serde_json::json;

use super::setup::*;
use crate::{
    error::Code,
    tests::server::store::{Operation::Swap, StoreFault::SlowRequest},
};

#[test]
fn only_the_first_complete_or_fail_ends_the_execution() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        // The run has long returned, and what it returned is not the result.
        assert_eq!(provider.poll_at(5000.0, &accepted).await.state(), (200, "running"));
        assert!(provider.end(&accepted, output(json!("Approved"))).await.unwrap());
        assert!(!provider.end(&accepted, output(json!("Approved"))).await.unwrap());
        assert!(!provider.end(&accepted, declined()).await.unwrap());
        let reply = provider.poll(&accepted).await;
        assert_eq!((reply.state(), &reply.body["output"]), ((200, "completed"), &json!("Approved")));
        assert_eq!(reply.body["timestamps"]["completed_at"], "2026-01-01T00:00:05.000Z");
    });
}

#[test]
fn of_two_ends_at_once_the_first_to_reach_the_store_wins() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Swap, [SlowRequest(20.0), SlowRequest(10.0)]);
        let (complete, fail) =
            join(provider.end(&accepted, output(json!(1))), provider.end(&accepted, declined())).await;
        assert_eq!((complete.unwrap(), fail.unwrap()), (false, true));
        assert_eq!(provider.poll(&accepted).await.error(), (200, "PERMISSION_DENIED", "Declined"));
    });
}

#[test]
fn the_202_waits_up_to_a_second_for_the_work_to_be_handed_over() {
    for (run_ms, answered_at) in [(300.0, 300.0), (5000.0, 1000.0)] {
        deferred().with_runs([takes(run_ms)]).test(async |provider| {
            assert_eq!((provider.send(call()).await.state(), provider.clock.now()), ((202, "accepted"), answered_at));
        });
    }
}

#[test]
fn an_error_in_the_handover_ends_the_execution() {
    deferred().with_runs([gives(declined())]).test(async |provider| {
        let accepted = provider.send(call()).await;
        assert_eq!(provider.poll(&accepted).await.error(), (200, "PERMISSION_DENIED", "Declined"));
    });
}

#[test]
fn whoever_first_finds_the_deadline_passed_ends_it_as_a_timeout() {
    deferred().test(async |provider| {
        let (polled, completed) = (provider.send(call()).await, provider.send(call()).await);
        assert_eq!(provider.poll_at(TIMEOUT_MS, &polled).await.state(), (200, "timeout"));
        provider.wait_until(TIMEOUT_MS + 5000.0).await;
        for accepted in [polled, completed] {
            assert!(!provider.end(&accepted, output(json!("Late"))).await.unwrap());
            let reply = provider.poll(&accepted).await;
            assert_eq!(reply.state(), (200, "timeout"));
            assert_eq!(reply.body["timestamps"]["completed_at"], "2026-01-01T00:00:20.000Z");
        }
    });
}

#[test]
fn retry_after_grows_with_age_and_shrinks_before_the_deadline() {
    let skills = [skill(json!({ "deferred": true, "timeout_ms": 600_000 }))];
    provider(&skills, json!({ "hasStore": true })).test(async |provider| {
        let accepted = provider.send(call()).await;
        assert_eq!(accepted.header("retry-after"), "1");
        for (ms, seconds) in [(20_000.0, "5"), (300_000.0, "30"), (592_000.0, "4"), (599_999.0, "1"), (600_000.0, "-")]
        {
            assert_eq!(provider.poll_at(ms, &accepted).await.header("retry-after"), seconds, "at {ms}");
        }
    });
}

#[test]
fn ending_an_execution_that_has_expired_is_an_error() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.wait_until(TIMEOUT_MS + RETENTION_MS).await;
        assert_eq!(provider.end(&accepted, output(json!(1))).await.unwrap_err().code, Code::SkillNotFound);
    });
}
