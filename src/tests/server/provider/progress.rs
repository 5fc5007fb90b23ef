//! Progress: its header, and that it never disturbs an execution's end.

use futures_util::future::join;
use serde_json::json;

use super::setup::*;
use crate::{
    error::Code,
    tests::server::store::{Operation::Swap, StoreFault::*},
};

#[test]
fn each_report_replaces_the_last_in_a_header_and_the_body_stays_the_protocols() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        let before = provider.poll(&accepted).await;
        assert_eq!(before.header("skill-progress"), "-");
        for (progress, header) in [
            (json!({ "done": 3, "total": 10, "message": "Page 3" }), "done=3&total=10&message=Page+3"),
            (json!({ "done": 0.5 }), "done=0.5"),
            (json!({ "message": "é\r\nSet-Cookie: a=b&done=9" }), "message=%C3%A9%0D%0ASet-Cookie%3A+a%3Db%26done%3D9"),
            (json!({}), "-"),
        ] {
            assert!(provider.report(&accepted, progress).await.unwrap());
            let reply = provider.poll(&accepted).await;
            assert_eq!((reply.header("skill-progress"), &reply.body), (header, &before.body));
        }
    });
}

#[test]
fn a_long_message_is_cut_so_that_the_header_fits_a_proxy() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.report(&accepted, json!({ "message": "😀".repeat(1000) })).await.unwrap();
        let expected = format!("message={}%E2%80%A6", "%F0%9F%98%80".repeat(199));
        assert_eq!(provider.poll(&accepted).await.header("skill-progress"), expected);
    });
}

#[test]
fn a_report_that_reaches_the_store_after_the_end_changes_nothing() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.store.script(Swap, [SlowRequest(100.0), Works]);
        let (_, has_ended_it) =
            join(provider.report(&accepted, json!({ "done": 1 })), provider.end(&accepted, output(json!(7)))).await;
        assert!(has_ended_it.unwrap());
        let reply = provider.poll_at(200.0, &accepted).await;
        assert_eq!((&reply.body["output"], reply.header("skill-progress")), (&json!(7), "-"));
    });
}

#[test]
fn a_report_finds_out_that_the_execution_has_ended_and_writes_nothing() {
    deferred().test(async |provider| {
        let (cancelled, late) = (provider.send(call()).await, provider.send(call()).await);
        provider.send(cancel_of(&cancelled)).await;
        provider.ends.take();
        assert!(!provider.report(&cancelled, json!({ "done": 1 })).await.unwrap());
        let told = provider.ends.take();
        assert_eq!((&told[0]["status"], &told[0]["isOwnDoing"]), (&json!("failed"), &json!(false)));

        provider.wait_until(TIMEOUT_MS).await;
        assert!(!provider.report(&late, json!({ "done": 1 })).await.unwrap());
        assert!(provider.store.history().iter().all(|(key, _)| key.starts_with("execution/")));
        provider.wait_until(TIMEOUT_MS + RETENTION_MS).await;
        assert_eq!(provider.report(&late, json!({})).await.unwrap_err().code, Code::SkillNotFound);
    });
}

#[test]
fn a_damaged_row_of_progress_costs_only_the_progress() {
    deferred().test(async |provider| {
        let accepted = provider.send(call()).await;
        provider.report(&accepted, json!({ "done": 1 })).await.unwrap();
        let key = provider.store.rows().into_keys().find(|key| key.starts_with("progress/")).unwrap();
        for value in ["{", r#"{"format":2,"done":1}"#] {
            provider.store.set(&key, value);
            let reply = provider.poll(&accepted).await;
            assert_eq!((reply.state(), reply.header("skill-progress")), ((200, "running"), "-"));
        }
    });
}
