//! Calls that carry an `Idempotency-Key`.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::TestRequest,
    host::{ALICE, BOB},
    store::{Operation::Swap, StoreFault::*},
};

#[test]
fn a_repeat_gets_the_same_202_during_the_run_and_after_it() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        let first = provider.send(keyed_call()).await;
        for ms in [500.0, 5000.0] {
            provider.wait_until(ms).await;
            assert_eq!(provider.send(keyed_call()).await, first);
        }
        assert_eq!((first.state(), provider.run_count()), ((202, "accepted"), 1));
    });
}

#[test]
fn duplicates_that_arrive_together_run_once() {
    stored().with_runs([takes(1000.0)]).test(async |provider| {
        // The third call wins, and is the last to hear of it.
        provider.store.script(Swap, [SlowRequest(30.0), SlowRequest(10.0), SlowReply(50.0), SlowRequest(10.0)]);
        let replies = join_all((0..5).map(|_| provider.send(keyed_call()))).await;
        assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
        assert_eq!(provider.poll_at(2000.0, &replies[0]).await.body["output"], echoed());
        assert_eq!(provider.run_count(), 1);
    });
}

#[test]
fn equal_inputs_are_a_repeat_however_they_are_spelled() {
    stored().test(async |provider| {
        let first = provider.send(keyed_call()).await;
        let body = String::from_utf8(keyed_call().body).unwrap();
        let respelled = body.replace(r#"{"text":"Hi"}"#, r#"{ "times": 1.0, "text": "\u0048i" }"#);
        assert_ne!(respelled, body);
        assert_eq!(provider.send(TestRequest { body: respelled.into(), ..keyed_call() }).await, first);
    });
}

#[test]
fn a_key_cannot_be_used_again_with_other_inputs() {
    stored().test(async |provider| {
        let first = provider.send(keyed_call()).await;
        let other = call_of(ECHO, json!({ "inputs": { "text": "Bye" } })).header("idempotency-key", "order-1");
        let message = "This Idempotency-Key was used with other inputs. Give each call its own.";
        assert_eq!(provider.send(other).await.error(), (422, "VALIDATION_ERROR", message));
        assert_eq!((&provider.poll(&first).await.body["output"], provider.run_count()), (&echoed(), 1));
    });
}

#[test]
fn a_key_belongs_to_one_principal_and_one_skill_and_an_empty_key_is_none() {
    provider(&[skill(json!({})), skill(json!({ "id": "other" }))], json!({ "hasStore": true })).test(
        async |provider| {
            let requests = [
                keyed_call(),
                keyed_call().header("x-api-key", ALICE),
                keyed_call().header("x-api-key", BOB),
                call_of("other", json!({})).header("idempotency-key", "order-1"),
                call().header("idempotency-key", ""),
                call().header("idempotency-key", ""),
            ];
            let replies = join_all(requests.map(|request| provider.send(request))).await;
            let ids: BTreeSet<_> = replies.iter().map(|reply| reply.execution_id()).collect();
            assert_eq!((ids.len(), provider.run_count()), (6, 6));
        },
    );
}

#[test]
fn a_key_is_free_again_once_its_execution_has_expired() {
    stored().test(async |provider| {
        let first = provider.send(keyed_call()).await;
        provider.wait_until(RETENTION_MS).await;
        let second = provider.send(keyed_call()).await;
        assert_eq!((provider.poll(&first).await.status, provider.poll(&second).await.status), (404, 200));
        assert_eq!(provider.run_count(), 2);
    });
}

#[test]
fn a_call_with_wrong_inputs_does_not_use_up_its_key() {
    stored().test(async |provider| {
        let wrong = call_of(ECHO, json!({ "inputs": { "text": 1 } })).header("idempotency-key", "order-1");
        assert_eq!((provider.send(wrong).await.status, provider.send(keyed_call()).await.status), (400, 202));
    });
}
