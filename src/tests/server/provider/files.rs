//! Outputs that are files, with and without a store.

use serde_json::{Value, json};

use super::setup::*;
use crate::{
    server::provider::{FileOutput, RunOutcome},
    tests::server::{
        exchange::{TestReply, TestRequest, get},
        host::{ALICE, BOB},
        store::{Operation::Swap, StoreFault::*},
    },
};

const BYTES: &[u8] = b"%PDF\x00\xff";

fn file(content_type: &str, bytes: &[u8]) -> RunOutcome {
    RunOutcome::File(FileOutput { content_type: content_type.into(), bytes: bytes.into() })
}

fn giving(outcome: RunOutcome, has_store: bool, is_inline: bool) -> TestProvider {
    let skills = [skill(json!({ "output": { "content_type": "application/pdf" }, "inline": is_inline }))];
    provider(&skills, json!({ "hasStore": has_store })).with_runs([gives(outcome)])
}

fn result_of(reply: &TestReply) -> TestRequest {
    get(&format!("/invocations/{}/result", reply.execution_id()))
}

#[test]
fn without_a_store_the_file_is_the_reply_and_no_browser_renders_it() {
    giving(file("text/html", BYTES), false, false).test(async |provider| {
        let reply = provider.send(call()).await;
        assert_eq!((reply.status, reply.file.as_deref()), (200, Some(BYTES)));
        let names = ["content-type", "content-disposition", "content-security-policy", "x-content-type-options"];
        let values = ["text/html", "attachment", "sandbox; default-src 'none'", "nosniff"];
        assert_eq!((names.map(|name| reply.header(name)), reply.header("cache-control")), (values, "no-store"));
    });
}

#[test]
fn with_a_store_it_is_at_the_result_url_for_its_owner_alone_even_after_an_inline_call() {
    for (is_inline, answer) in [(false, (202, "accepted")), (true, (200, "completed"))] {
        let provider = giving(file("", BYTES), true, is_inline);
        let endpoint = &provider.document(&format!("/skills/{ECHO}"))["endpoint"];
        assert_eq!(endpoint["result_url"], "https://a.example/invocations/{execution_id}/result");
        provider.test(async |provider| {
            let reply = provider.send(call().header("x-api-key", ALICE)).await;
            assert_eq!((reply.state(), reply.body.get("output")), (answer, None));
            let status = provider.send(poll_of(&reply).header("x-api-key", ALICE)).await;
            assert_eq!((status.state(), status.body.get("output")), ((200, "completed"), None));
            let result = provider.send(result_of(&reply).header("x-api-key", ALICE)).await;
            assert_eq!((result.header("content-type"), result.file.as_deref()), ("application/pdf", Some(BYTES)));
            for stranger in [result_of(&reply), result_of(&reply).header("x-api-key", BOB)] {
                assert_eq!(provider.send(stranger).await.status, 404);
            }
            assert_eq!(provider.announced_ends(), ["completed"]);
        });
    }
}

#[test]
fn an_inline_file_outlasts_a_fault_of_the_store_and_a_store_that_is_down_stops_the_call() {
    giving(file("", BYTES), true, true).test(async |provider| {
        provider.store.script(Swap, [Works, FailsBefore, LosesSwap, FailsAfter]);
        let reply = provider.send(call()).await;
        assert_eq!(reply.state(), (200, "completed"));
        assert_eq!(provider.send(result_of(&reply)).await.file.as_deref(), Some(BYTES));

        provider.store.go_down_for(60_000.0);
        assert_eq!((provider.send(call()).await.status, provider.run_count()), (503, 1));
    });
}

#[test]
fn a_type_that_cannot_be_a_header_gives_way_to_the_declared_one() {
    for given in ["", "pdf", "image/*", "text/plain\r\nset-cookie: a=b", &format!("a/{}", "b".repeat(300))] {
        giving(file(given, BYTES), false, false).test(async |provider| {
            assert_eq!(provider.send(call()).await.header("content-type"), "application/pdf", "{given}");
        });
    }
}

#[test]
fn a_file_of_json_cannot_pass_for_the_protocols_reply() {
    let forged = br#"{"status":"failed","execution_id":"x"}"#;
    giving(file("application/json; charset=utf-8", forged), false, false).test(async |provider| {
        let reply = provider.send(call()).await;
        assert_eq!(reply.state(), (200, "completed"));
        assert_eq!(reply.body["output"], serde_json::from_slice::<Value>(forged).unwrap());
    });
    giving(file("application/json", b"{"), false, false).test(async |provider| {
        assert_eq!(provider.send(call()).await.header("content-type"), "application/octet-stream");
    });
}

#[test]
fn a_string_stays_in_the_envelope_and_only_a_row_with_a_file_has_the_new_format() {
    for (outcome, format) in [(output(json!("a,b")), 1), (file("", BYTES), 2)] {
        giving(outcome, true, false).test(async |provider| {
            let accepted = provider.send(call()).await;
            let result = provider.send(result_of(&accepted)).await;
            assert_eq!(result.body["output"] == "a,b", format == 1);
            let row: Value = serde_json::from_str(provider.store.rows().values().next().unwrap()).unwrap();
            assert_eq!(row["format"], format);
        });
    }
}
