//! The life of an execution in a store that works.

use serde_json::{Value, json};

use super::setup::*;
use crate::tests::{
    scenario::{START_MS, to_value},
    server::{exchange::get, host::ALICE},
};

const NO_SUCH_EXECUTION: (u16, &str, &str) =
    (404, "SKILL_NOT_FOUND", "There is no such execution. It may have expired.");

#[test]
fn a_call_is_accepted_at_once_and_then_polled_to_its_output() {
    stored().with_runs([takes(3000.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        let (id, start, end) = (accepted.execution_id(), "2026-01-01T00:00:00.000Z", "2026-01-01T00:00:03.000Z");
        let timestamps = json!({ "created_at": start, "updated_at": start });
        let unfinished =
            |status| json!({ "execution_id": id, "skill_id": ECHO, "status": status, "timestamps": timestamps });
        assert_eq!((accepted.status, &accepted.body, provider.clock.now()), (202, &unfinished("accepted"), 0.0));
        assert_eq!(provider.poll_at(2999.0, &accepted).await.body, unfinished("running"));
        let completed = json!({
            "execution_id": id, "skill_id": ECHO, "status": "completed", "output": echoed(),
            "timestamps": { "created_at": start, "updated_at": end, "completed_at": end },
        });
        assert_eq!(provider.poll_at(3000.0, &accepted).await.body, completed);
    });
}

#[test]
fn a_run_that_passes_its_deadline_is_aborted_and_stays_timed_out() {
    stored().with_runs([takes(TIMEOUT_MS + 1000.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        assert_eq!(provider.poll_at(TIMEOUT_MS - 1.0, &accepted).await.state(), (200, "running"));
        let timed_out = provider.poll_at(TIMEOUT_MS, &accepted).await;
        assert_eq!(timed_out.state(), (200, "timeout"));
        assert_eq!(timed_out.body["error"]["details"], json!({ "timeout_ms": 20000 }));
        assert_eq!(*provider.aborts.borrow(), [TIMEOUT_MS]);
        assert_eq!(provider.poll_at(TIMEOUT_MS + 2000.0, &accepted).await, timed_out);
    });
}

#[test]
fn retention_counts_from_the_end_of_the_execution() {
    for (run_ms, ended_at) in [(3000.0, 3000.0), (f64::INFINITY, TIMEOUT_MS)] {
        stored().with_runs([takes(run_ms)]).test(async |provider| {
            let accepted = provider.send(call()).await;
            assert_eq!(provider.poll_at(ended_at + RETENTION_MS - 1.0, &accepted).await.status, 200);
            assert_eq!(provider.poll_at(ended_at + RETENTION_MS, &accepted).await.error(), NO_SUCH_EXECUTION);
        });
    }
}

#[test]
fn the_name_of_a_row_is_not_enough_to_read_it() {
    stored().test(async |provider| {
        let accepted = provider.send(call()).await;
        let (known_half, _) = accepted.execution_id().split_at("exec_".len() + 22);
        for id in [format!("{known_half}{}", "A".repeat(22)), known_half.into(), "e1".into()] {
            assert_eq!(provider.send(get(&format!("/invocations/{id}"))).await.error(), NO_SUCH_EXECUTION);
        }
    });
}

#[test]
fn a_row_has_the_documented_members_and_nothing_that_the_caller_sent() {
    stored().with_runs([gives(output(json!("Done")))]).test(async |provider| {
        let body = json!({ "inputs": { "text": "secret-input" }, "caller": { "id": "secret-caller" } });
        let request = call_of(ECHO, body).header("x-api-key", ALICE).header("idempotency-key", "secret-key");
        let accepted = provider.send(request).await;
        let history = provider.store.history();
        assert_eq!(history.len(), 2);
        for (key, value) in &history {
            assert!(!["secret", "alice"].iter().any(|word| key.contains(word) || value.contains(word)), "{value}");
        }
        // If a digest changed, owners and repeated calls would no longer find the rows of an earlier release.
        let stored: Value = serde_json::from_str(&history[1].1).unwrap();
        assert_eq!(stored["writer"].as_str().unwrap().len(), 12);
        let row = json!({
            "format": 1, "execution_id": accepted.execution_id(), "skill_id": ECHO, "is_deferred": false,
            "owner": "4ElgLkIRXe5QVo3HZoNSiQ", "inputs": "QQsfYcS4jCVJP60GTz25SA",
            "created_at": START_MS, "deadline": START_MS + TIMEOUT_MS, "ended_at": START_MS,
            "expires_at": START_MS + RETENTION_MS, "status": "completed", "output": "Done", "writer": stored["writer"],
        });
        assert_eq!(history[1].0, "execution/cONd_ieaRhXIWbK2_67-lw");
        assert_eq!(stored, to_value(&row));
    });
}
