//! Who may cancel an execution, and what a cancel does when it races with the execution's end.

use futures_util::future::join;
use serde_json::json;

use super::setup::*;
use crate::tests::server::{
    exchange::{STORE_FAILED, get},
    host::{ALICE, BOB},
    store::{Operation::Swap, StoreFault::*},
};

const CANCELLED: (u16, &str, &str) = (200, "CANCELLED", "The caller cancelled this execution.");

#[test]
fn only_replies_about_unfinished_work_offer_a_cancel() {
    let options = json!({ "hasStore": true, "baseUrl": "https://b.example/api/" });
    provider(&[skill(json!({}))], options).with_runs([takes(100.0)]).test(async |provider| {
        let accepted = provider.send(call()).await;
        let offer = format!("<https://b.example/api/invocations/{}/cancel>; rel=\"cancel\"", accepted.execution_id());
        assert_eq!([accepted.header("link"), provider.poll(&accepted).await.header("link")], [&offer, &offer]);
        assert_eq!(provider.poll_at(100.0, &accepted).await.header("link"), "-");
    });
    inline().test(async |provider| assert_eq!(provider.send(call()).await.header("link"), "-"));
}

#[test]
fn a_cancel_is_final_and_may_be_repeated() {
    stored().with_runs([takes(5000.0)]).test(async |provider| {
        let accepted = provider.send(keyed_call()).await;
        provider.wait_until(1000.0).await;
        let cancelled = provider.send(cancel_of(&accepted)).await;
        assert_eq!((cancelled.state(), cancelled.error()), ((200, "failed"), CANCELLED));
        // The run ignores its signal, and finishes all the same.
        assert_eq!(provider.poll_at(6000.0, &accepted).await, cancelled);
        assert_eq!(provider.send(cancel_of(&accepted)).await, cancelled);
        assert_eq!(provider.send(keyed_call()).await.execution_id(), accepted.execution_id());
        assert_eq!((provider.run_count(), provider.announced_ends()), (1, vec![json!("failed")]));
        assert_eq!(provider.ends.borrow()[0]["durationMs"], 1000.0);
        assert_eq!(provider.take_reports(), [""; 0]);
    });
}

#[test]
fn a_cancel_that_comes_too_late_gets_the_status_as_it_stands() {
    deferred().test(async |provider| {
        let (completed, abandoned) = (provider.send(call()).await, provider.send(call()).await);
        provider.store.script(Swap, [SlowRequest(20.0), SlowRequest(10.0)]);
        let (reply, has_ended_it) =
            join(provider.send(cancel_of(&completed)), provider.end(&completed, output(json!(7)))).await;
        assert_eq!(
            (reply.state(), &reply.body["output"], has_ended_it.unwrap()),
            ((200, "completed"), &json!(7), true)
        );
        provider.wait_until(TIMEOUT_MS).await;
        assert_eq!(provider.send(cancel_of(&abandoned)).await.state(), (200, "timeout"));
        assert_eq!(provider.announced_ends(), ["completed", "timeout"]);
    });
}

#[test]
fn only_the_owner_may_cancel_and_only_with_a_post() {
    deferred().test(async |provider| {
        let accepted = provider.send(call().header("x-api-key", ALICE)).await;
        for stranger in [cancel_of(&accepted), cancel_of(&accepted).header("x-api-key", BOB)] {
            assert_eq!(provider.send(stranger).await.status, 404);
        }
        let link = get(&format!("/invocations/{}/cancel", accepted.execution_id()));
        assert_eq!(provider.send(link.header("x-api-key", ALICE)).await.status, 405);
        assert_eq!(provider.send(poll_of(&accepted).header("x-api-key", ALICE)).await.state(), (200, "running"));
        assert_eq!(provider.send(cancel_of(&accepted).header("x-api-key", ALICE)).await.error(), CANCELLED);
    });
}

#[test]
fn a_cancel_outlasts_a_lost_reply_and_does_not_deny_one_that_may_have_taken_effect() {
    deferred().test(async |provider| {
        let (first, second) = (provider.send(call()).await, provider.send(call()).await);
        provider.store.script(Swap, [FailsAfter]);
        assert_eq!(provider.send(cancel_of(&first)).await.error(), CANCELLED);
        assert_eq!(provider.announced_ends(), ["failed"]);

        provider.store.script(Swap, [FailsAfter, FailsBefore, FailsBefore]);
        let unsure = "The server could not tell whether this request took effect. Send it again.";
        assert_eq!(provider.send(cancel_of(&second)).await.error(), (503, "ENDPOINT_UNREACHABLE", unsure));
        assert_eq!(provider.take_reports(), [STORE_FAILED]);
        assert_eq!(provider.send(cancel_of(&second)).await.error(), CANCELLED);
    });
}
