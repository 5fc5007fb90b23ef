//! `GET /skills?search=`: its order, its bounds and its refusals.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{released::as_released, setup::*};
use crate::{
    search::{Index, Query, SkillText},
    tests::server::{
        exchange::{UNAVAILABLE, get},
        store::StoreFault::FailsBefore,
    },
};

fn entries() -> [Value; 4] {
    [
        described("refund", "Refunds an invoice"),
        entry(A, "sendInvoice", json!({ "capability_type": "task", "description": "Mails a bill to a café" })),
        described("bookmarks", "Lists pages"),
        described("weather", "天気予報"),
    ]
}

#[test]
fn a_sentence_finds_the_same_entries_with_and_without_the_links() {
    let cases: [(&str, &[&str]); 10] = [
        ("Please+refund+my+invoices", &["refund", "sendInvoice"]),
        ("sending+invoices", &["sendInvoice", "refund"]),
        ("sending+invoices&limit=1", &["sendInvoice"]),
        ("sending+invoices&type=api&limit=1&q=", &["refund"]),
        ("CAF%C3%89", &["sendInvoice"]),
        ("book", &["bookmarks"]),
        ("明日の予報", &["weather"]),
        ("absent", &[]),
        ("...", &[]),
        ("", &[]),
    ];
    for is_padded in [false, true] {
        registry().test(async |registry| {
            registry.list(A, &entries()).await;
            if is_padded {
                registry.pad().await;
            }
            for (query, ids) in cases {
                assert_eq!(registry.ranked(query).await, ids, "{query}");
            }
            assert_eq!(registry.ranked("skill").await.len(), if is_padded { 10 } else { 4 });
        });
    }
}

/// Words whose frequencies fall off as they do in real text: the first is in most entries, and the last in very few.
fn sentence(random: &mut Rng, words: usize) -> String {
    let word = |_| {
        let number = 676_f64.powf(random.f64()) as u32;
        String::from_iter(['z' as u32, 97 + number / 26, 97 + number % 26].map(|code| char::from_u32(code).unwrap()))
    };
    Vec::from_iter((0..words).map(word)).join(" ")
}

#[test]
fn a_large_registry_finds_what_an_index_of_everything_does() {
    let mut random = Rng::with_seed(1);
    let mut index = Index::default();
    let mut entries = Vec::new();
    for number in 0..3000 {
        let length = random.usize(3..12);
        let (id, description) = (number.to_string(), sentence(&mut random, length));
        index.add(SkillText { id: &id, name: "Skill", description: &description, tags: "" }, &str::to_owned);
        entries.push(described(&id, &description));
    }
    registry().test(async |registry| {
        registry.list(A, &entries).await;
        let mut found = 0;
        for _ in 0..50 {
            let query = sentence(&mut random, 5);
            let ranked = registry.ranked(&query.replace(' ', "+")).await;
            let best = index.search(&Query::new(&query, &str::to_owned), 5);
            found += best.iter().filter(|number| ranked.contains(&number.to_string())).count();
        }
        assert!(found >= 248, "{found} of 250");
    });
}

#[test]
fn among_many_matches_it_finds_the_best_and_those_of_a_rare_type() {
    let mut entries = Vec::from_iter((0..1500).map(|number| described(&format!("{number}"), "mail, fax, phone")));
    for number in 0..5 {
        entries.push(described(&format!("best{number}"), "mail, mail, mail"));
        let patch = json!({ "capability_type": "task", "description": "mail, fax, phone, post, radio" });
        entries.push(entry(A, &format!("task{number}"), patch));
    }
    registry().test(async |registry| {
        registry.list(A, &entries).await;
        assert_eq!(registry.ranked("mail&limit=5").await, ["best0", "best1", "best2", "best3", "best4"]);
        assert_eq!(registry.ranked("mail&type=task").await, ["task0", "task1", "task2", "task3", "task4"]);
        assert_eq!(registry.ranked("mail&limit=200").await.len(), 200);
    });
}

#[test]
fn no_search_makes_more_than_42_calls_of_the_store() {
    let many_words = Vec::from_iter((0..300).map(|number| format!("{number}"))).join("+");
    registry().test(async |registry| {
        registry.pad().await;
        registry.list(A, &entries()).await;
        (0..25_000).for_each(|number| registry.store.set(&format!("term/common 50 api {number}"), ""));
        let calls = async |query: &str| {
            let before = registry.store.call_count();
            registry.ranked(query).await;
            registry.store.call_count() - before
        };
        assert_eq!([calls("...").await, calls(&many_words).await, calls("common&type=task").await], [0, 34, 41]);
        for (key, value) in registry.store.rows() {
            registry.store.set(&key, &as_released(&value));
        }
        assert_eq!(calls(&many_words).await, 42);
    });
}

#[test]
fn a_stale_link_shows_no_entry_that_has_gone_or_changed() {
    registry().test(async |registry| {
        registry.pad().await;
        registry.list(A, &entries()).await;
        let old_links = registry.store.rows().into_keys().filter(|key| key.starts_with("term/"));
        registry.list(A, &[described("refund", "Pays back")]).await;
        old_links.for_each(|key| registry.store.set(&key, ""));
        registry.store.set("term/invoic damaged", "");
        assert_eq!(registry.ranked("invoice+bookmarks+天気").await, NOTHING);
    });
}

#[test]
fn a_long_text_without_spaces_is_found_by_each_character_that_q_finds() {
    let characters = Vec::from_iter(('\u{4e00}'..).take(60));
    let phrases =
        characters.chunks(6).flat_map(|phrase| [String::from_iter(phrase), String::from_iter(phrase.iter().rev())]);
    let description = Vec::from_iter(phrases).join("，");
    let ids = Vec::from_iter((0..5).map(|number| number.to_string()));
    registry().test(async |registry| {
        registry.pad().await;
        registry.list(A, &Vec::from_iter(ids.iter().map(|id| described(id, &description)))).await;
        assert_eq!(registry.search(&format!("q={}", characters[59])).await, ids);
        assert_eq!(registry.ranked(&characters[59].to_string()).await, ids);
    });
}

#[test]
fn whichever_call_of_the_store_fails_the_answer_is_a_503_and_not_a_worse_ranking() {
    registry().test(async |registry| {
        registry.pad().await;
        for number in 0..4 {
            registry.store.fail_call(number, FailsBefore);
            assert_eq!(registry.send(get("/skills?search=skill+7")).await.error(), UNAVAILABLE, "call {number}");
        }
    });
}

#[test]
fn a_search_that_cannot_be_used_is_a_400() {
    let bad_limit = "The query's limit must be a whole number from 1 to 200.";
    let mixed = "The query's search cannot go with q or after. Use search for the best matches, or q for all.";
    let cases = [
        ("語".repeat(2001), "The query's search is longer than 2000 characters."),
        ("a&limit=0".into(), bad_limit),
        ("a&limit=201".into(), bad_limit),
        ("a&limit=1.5".into(), bad_limit),
        ("a&q=b".into(), mixed),
        ("a&after=entry/a".into(), mixed),
    ];
    registry().test(async |registry| {
        for (query, message) in cases {
            let reply = registry.send(get(&format!("/skills?search={query}"))).await;
            assert_eq!(reply.error(), (400, "VALIDATION_ERROR", message));
        }
        assert_eq!(registry.ranked(&"語".repeat(2000)).await, NOTHING);
        assert_eq!(registry.send(get("/skills?q=a&limit=x")).await.header("skill-search"), "-");
    });
}
