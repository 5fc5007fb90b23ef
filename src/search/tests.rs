//! The terms of a text, and the order of matches. Accents need the platform, so `tests/behaviour/search.js` has those.

use super::{Index, Query, SkillText, stop_words::STOP_WORDS};

fn unchanged(text: &str) -> String {
    text.into()
}

fn terms(text: &str) -> String {
    Vec::from_iter(Query::new(text, &unchanged).terms.into_iter().map(|term| term.text)).join(" ")
}

/// Each skill is an id, a name and a description.
fn best<'a>(skills: &[[&'a str; 3]], query: &str, limit: usize) -> Vec<&'a str> {
    let mut index = Index::default();
    for [id, name, description] in skills {
        index.add(SkillText { id, name, description, tags: "" }, &unchanged);
    }
    index.search(&Query::new(query, &unchanged), limit).into_iter().map(|position| skills[position][0]).collect()
}

#[test]
fn text_becomes_stems_and_parts_of_words() {
    for (text, expected) in [
        ("Can you please refund my invoices?", "refund invoic"),
        ("translating translations", "translat"),
        ("com.example.send_email-v2", "com exampl send email v 2 v2"),
        ("getHTTPStatus", "get http status gethttpstatus"),
        ("GitHub", "git hub github"),
        ("PDFs", "pdf pdfs"),
        ("Who is it?", "who is it"),
        ("ΟΔΟΣ οδος", "οδοσ"),
        ("re\u{301}sume\u{301}", "resum"),
        ("the green the\u{301}", "green the"),
        ("PDF翻译器", "pdf 翻 译 器 翻译 译器"),
        ("ไม้", "ไ ม ไม"),
        ("?! 🙂 \0", ""),
    ] {
        assert_eq!(terms(text), expected, "{text}");
    }
    assert_eq!(terms(&"x".repeat(100)), "x".repeat(24));
    assert_eq!(terms(&format!("first{}last", " ".repeat(2000))), "first");
    assert!(STOP_WORDS.is_sorted());
}

#[test]
fn a_rare_term_counts_for_more_than_a_common_one() {
    let skills = [["1", "", "send mail"], ["2", "", "send fax"], ["3", "", "print invoice"]];
    assert_eq!(best(&skills, "send invoice", 9), ["3", "1", "2"]);
}

#[test]
fn a_name_counts_for_more_than_a_description_and_a_short_text_than_a_long_one() {
    assert_eq!(best(&[["1", "Fax", "Mail"], ["2", "Mail", "Fax"]], "mail", 9), ["2", "1"]);
    assert_eq!(best(&[["1", "", "mail fax phone"], ["2", "", "mail"]], "mail", 9), ["2", "1"]);
}

#[test]
fn a_term_that_the_query_repeats_counts_for_more() {
    assert_eq!(best(&[["1", "", "fax"], ["2", "", "mail"]], "fax mail, yes mail", 9), ["2", "1"]);
}

#[test]
fn four_letters_find_the_longer_words_that_they_start_but_those_come_later() {
    let skills = [["1", "", "bookmark bookshelf booklet"], ["2", "", "book train seat"], ["3", "", "card"]];
    assert_eq!(best(&skills, "book", 9), ["2", "1"]);
    assert_eq!(best(&skills, "car", 9), [""; 0]);
}

#[test]
fn stop_words_find_only_a_text_that_has_nothing_else() {
    let skills = [["1", "Who", "Names the owner"], ["2", "Rota", "Says who is on call"]];
    assert_eq!(best(&skills, "who", 9), ["1"]);
    assert_eq!(best(&skills, "who is on call", 9), ["2"]);
}

#[test]
fn any_limit_gives_the_start_of_one_order_however_the_skills_were_added() {
    let mut random = fastrand::Rng::with_seed(1);
    let words = ["mail", "mailbox", "fax", "send", "the", "翻译", "getMail", "", "?"];
    let mut text = |most| Vec::from_iter((0..random.usize(..most)).map(|_| *random.choice(&words).unwrap())).join(" ");
    let texts = Vec::from_iter((100..160).map(|id| [id.to_string(), text(3), text(6)]));
    let mut skills = Vec::from_iter(texts.iter().map(|fields| fields.each_ref().map(String::as_str)));
    let mut matches = 0;
    for round in 0..50 {
        let query = text(5);
        let all = best(&skills, &query, usize::MAX);
        fastrand::Rng::with_seed(round as u64).shuffle(&mut skills);
        assert_eq!(best(&skills, &query, round), all[..round.min(all.len())], "{query}");
        matches += all.len();
    }
    assert!(matches > 500);
    assert_eq!(best(&[], "mail", 9), [""; 0]);
}
