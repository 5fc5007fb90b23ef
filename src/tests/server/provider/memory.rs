//! What becomes of a result while there is no room for it. `tests/package/provider-memory.test.js` fills real memory.

use serde_json::json;

use super::setup::*;
use crate::error::Reason;

#[test]
fn a_result_that_was_ready_in_time_is_kept_though_it_waits_past_the_deadline() {
    stored().with_runs([takes(TIMEOUT_MS - 1000.0)]).test(async |provider| {
        provider.no_room_for_results_until.set(TIMEOUT_MS + 15_000.0);
        let accepted = provider.send(call()).await;
        assert_eq!(provider.poll_at(TIMEOUT_MS + 17_000.0, &accepted).await.body["output"], echoed());
        assert!(provider.take_reports().is_empty());
    });
}

#[test]
fn a_result_that_never_fits_is_a_failure_that_says_so() {
    inline().test(async |provider| {
        provider.no_room_for_results_until.set(f64::INFINITY);
        let message = format!("The skill \"{ECHO}\" ran, but its result does not fit in the provider's memory.");
        assert_eq!(provider.send(call()).await.error(), (200, "EXECUTION_FAILED", &*message));
        assert_eq!(provider.take_reports(), [message]);
    });
}

#[test]
fn complete_rejects_without_room_and_can_be_repeated() {
    let skill = skill(json!({ "deferred": true, "timeout_ms": 60_000 }));
    provider(&[skill], json!({ "hasStore": true })).test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.wait_until(1000.0).await;
        provider.no_room_for_results_until.set(30_000.0);
        assert!(
            provider.end(&accepted, output(json!(1))).await.is_err_and(|error| error.reason == Reason::OutOfMemory)
        );
        assert!(provider.end(&accepted, output(json!(1))).await.unwrap());
        assert_eq!(provider.poll(&accepted).await.body["output"], 1);
    });
}
