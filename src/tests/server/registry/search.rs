//! `GET /skills`: its filters and its pages.

use serde_json::json;

use super::setup::*;
use crate::tests::server::exchange::get;

#[test]
fn every_word_of_a_query_must_start_a_word_of_the_entry() {
    let entries = [
        described("translate", "Translates text, with a translation memory"),
        entry(A, "proofread", json!({ "name": "Café editor", "description": "Reads text", "capability_type": "task" })),
        described("weather", "天気予報"),
    ];
    let cases: [(&str, &[&str]); 12] = [
        ("q=", &["proofread", "translate", "weather"]),
        ("q=TEXT", &["proofread", "translate"]),
        // Three of its words match, and it is listed once.
        ("q=trans", &["translate"]),
        ("q=text+mem", &["translate"]),
        ("q=text+weather", &[]),
        ("q=late", &[]),
        ("q=cafe", &["proofread"]),
        ("q=CAF%C3%89", &["proofread"]),
        ("q=予報", &["weather"]),
        ("q=...", &[]),
        ("type=task", &["proofread"]),
        ("type=api&q=text", &["translate"]),
    ];
    registry().test(async |registry| {
        registry.list(A, &entries).await;
        for (query, ids) in cases {
            assert_eq!(registry.search(query).await, ids, "{query}");
        }
    });
}

#[test]
fn pages_list_each_match_once() {
    let ids = Vec::from_iter((0..401).map(|number| format!("s{number:03}")));
    let entries =
        ids.iter().enumerate().map(|(number, id)| described(id, if number < 200 { "all low" } else { "all" }));
    registry().test(async |registry| {
        registry.list(A, &Vec::from_iter(entries)).await;
        for query in ["", "type=api", "q=all", "q=s", "type=api&q=all+skill"] {
            assert_eq!(Vec::from_iter(registry.pages(query).await.iter().map(Vec::len)), [200, 200, 1], "{query}");
            assert_eq!(registry.search(query).await, ids, "{query}");
        }
        assert_eq!(registry.pages("q=low").await.len(), 1, "a full last page has no link");
        assert_eq!(registry.search("q=all+low").await, ids[..200]);
    });
}

#[test]
fn a_query_that_cannot_be_used_is_a_400() {
    let foreign_cursor = "The query's after is not from this search. Follow the Link header.";
    let cases = [
        (format!("q={}", "x".repeat(201)), "The query's q is longer than 200 bytes."),
        ("after=provider/".into(), foreign_cursor),
        ("q=text&after=word/other".into(), foreign_cursor),
        ("after=entry/%00".into(), foreign_cursor),
    ];
    registry().test(async |registry| {
        for (query, message) in cases {
            let reply = registry.send(get(&format!("/skills?{query}"))).await;
            assert_eq!(reply.error(), (400, "VALIDATION_ERROR", message));
        }
    });
}

#[test]
fn a_damaged_entry_is_skipped_until_a_refresh_mends_it() {
    registry().test(async |registry| {
        registry.list(A, &[described("one", "")]).await;
        let key = registry.store.rows().into_keys().find(|key| key.starts_with("entry/")).unwrap();
        registry.store.set(&key, "{");
        assert_eq!([registry.search("").await, registry.search("q=one").await], [NOTHING; 2]);
        registry.refresh(A).await.unwrap();
        assert_eq!(registry.search("q=one").await, ["one"]);
    });
}
