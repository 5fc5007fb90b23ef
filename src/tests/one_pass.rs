//! Checks that each fast path of the validator agrees with a slower way of getting the same answer.

use fastrand::Rng;
use serde_json::{Value, value::RawValue};

use crate::{
    address::Url,
    json::{self, Json, Kind},
    validation::{
        Audience, DocumentKind, Source, formats, url_rules,
        verdict::{fast_pass, thorough_pass},
    },
};

const SAMPLES: [&str; 4] = [
    include_str!("../../tests/samples/descriptor.json"),
    include_str!("../../tests/samples/index.json"),
    include_str!("../../www/src/validate/samples/oauth.txt"),
    include_str!("../../www/src/validate/samples/signed.txt"),
];

fn joined(rng: &mut Rng, pieces: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

fn rebuild(json: Json) -> Value {
    match json.kind() {
        Kind::Array => json.items().map(rebuild).collect(),
        Kind::Object => json.names().into_iter().map(|(name, (_, value))| (name, rebuild(value))).collect(),
        Kind::String => json.as_str().unwrap().into(),
        _ => json.text().parse().unwrap(),
    }
}

#[test]
fn the_scanner_accepts_exactly_the_texts_that_serde_json_accepts_and_reads_the_same_values() {
    let outside = r#"{ } [ ] , : " "a" "a": 0 1 - + . e E true null fals é"#.split(' ');
    let outside: Vec<_> = outside.chain([" ", "\n", "\t", "\u{c}", "\0", "\u{a0}"]).collect();
    let inside = r#"a 1234567 é 🙂 " \ \\ \" \n \/ \x \u \u00e9 \u00E \u+0e9 \ud83d \ude42 \ud83d\ude42"#.split(' ');
    let inside: Vec<_> = inside.chain([" ", "\n", "\u{1f}", "\u{7f}"]).collect();
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..50_000 {
        let [any, content] = [joined(&mut rng, &outside, 5), joined(&mut rng, &inside, 5)];
        for text in [format!("[{any}]"), format!("{{\"k\":{any}}}"), format!("{{\"{content}\":\"{content}\"}}"), any] {
            let ours = json::parse(&text).ok();
            assert_eq!(ours.is_some(), serde_json::from_str::<&RawValue>(&text).is_ok(), "{text:?}");
            // A `Value` cannot hold an unpaired surrogate or a huge number.
            if let (Some(ours), Ok(theirs)) = (ours, text.parse::<Value>()) {
                assert_eq!(rebuild(ours), theirs, "{text:?}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 20_000, "{accepted}");
}

#[test]
fn json_text_is_written_as_json_by_every_serde_json_function() {
    let text = r#"{"key":[1,"sk-live"]}"#;
    let owned = json::parse(text).unwrap().to_owned_json();
    assert_eq!(serde_json::to_string(&owned).unwrap(), text);
    assert_eq!(serde_json::json!(owned), text.parse::<Value>().unwrap());
    assert_eq!(json::write(&owned).text(), text);
}

/// Writes a value with its members shuffled. A few of them are left out, repeated, escaped or replaced.
fn mutate(rng: &mut Rng, value: &Value, replacements: &[&Value]) -> String {
    let value = if rng.u8(..60) == 0 { replacements[rng.usize(..replacements.len())] } else { value };
    let copies = |rng: &mut Rng| [0, 2].get(rng.usize(..120)).copied().unwrap_or(1);
    let mut parts = Vec::new();
    match value {
        Value::Array(items) => {
            for item in items {
                parts.extend((0..copies(rng)).map(|_| mutate(rng, item, replacements)));
            }
            format!("[{}]", parts.join(", "))
        }
        Value::Object(members) => {
            for (name, member) in members {
                parts.extend((0..copies(rng)).map(|_| {
                    let name = if rng.u8(..200) == 0 { "other" } else { name };
                    format!("{}:{}", write_string(rng, name), mutate(rng, member, replacements))
                }));
            }
            rng.shuffle(&mut parts);
            format!("{{{}}}", parts.join(",\n"))
        }
        Value::String(text) => write_string(rng, text),
        _ => value.to_string(),
    }
}

fn write_string(rng: &mut Rng, text: &str) -> String {
    let written = Value::from(text).to_string();
    if rng.u8(..10) == 0 { written.replace('o', "\\u006f").replace('/', "\\/") } else { written }
}

fn descendants<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
    for child in value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|o| o.values())) {
        found.push(child);
        descendants(child, found);
    }
}

#[test]
fn the_fast_pass_gives_the_same_verdict_as_the_thorough_pass_or_none() {
    let (samples, mut replacements) = (SAMPLES.map(|text| text.parse::<Value>().unwrap()), Vec::new());
    samples.iter().for_each(|sample| descendants(sample, &mut replacements));
    let [mut valid, mut invalid, mut undecided] = [0; 3];
    for seed in 0..6000 {
        let (rng, sample) = (&mut Rng::with_seed(seed), &samples[seed as usize % samples.len()]);
        let is_index = sample.get("skills").is_some() != (rng.u8(..20) == 0);
        let kind = if is_index { DocumentKind::Index } else { DocumentKind::Descriptor };
        let audience = if rng.bool() { Audience::Author } else { Audience::Consumer };
        let text = mutate(rng, sample, &replacements);
        let source = Source::Bytes(text.as_bytes());
        let thorough = thorough_pass(source, source.read().unwrap(), kind, audience);
        match fast_pass(source, &text, kind, audience) {
            Some((_, fast)) => {
                assert_eq!(fast, thorough, "seed {seed}: {text}");
                *if fast.valid { &mut valid } else { &mut invalid } += 1;
            }
            None => undecided += 1,
        }
    }
    assert!(valid > 1000 && invalid > 1000 && undecided > 1000, "{valid} {invalid} {undecided}");
}

/// Only the fast pass confirms a fix without checking the whole document again.
#[test]
fn both_passes_give_the_same_fixes() {
    let (samples, mut replacements) = (SAMPLES.map(|text| text.parse::<Value>().unwrap()), Vec::new());
    samples.iter().for_each(|sample| descendants(sample, &mut replacements));
    let mut fixes = 0;
    for seed in 0..3000 {
        let (rng, sample) = (&mut Rng::with_seed(seed), &samples[seed as usize % samples.len()]);
        let kind = if sample.get("skills").is_some() { DocumentKind::Index } else { DocumentKind::Descriptor };
        let text = mutate(rng, sample, &replacements);
        let text = misspell(rng, &text);
        let source = Source::Bytes(text.as_bytes());
        if let Some((root, fast)) = fast_pass(source, &text, kind, Audience::Author) {
            assert_eq!(fast, thorough_pass(source, root, kind, Audience::Author), "seed {seed}: {text}");
            fixes += fast.errors.iter().filter(|error| error.fix.is_some()).count();
        }
    }
    assert!(fixes > 2000, "{fixes}");
}

/// A slip in a member that a rule reads hides that rule's problem. Its fix would uncover the problem, so it is not certain.
#[test]
fn neither_pass_gives_a_fix_that_uncovers_a_broken_rule() {
    let breaches = [
        (r#""example.a.summarize-v1""#, r#""unqualified""#),
        (r#""public""#, r#""restricted""#),
        (r#""none""#, r#""custom""#),
        (r#""none""#, r#""oauth2""#),
        (r#""sentences""#, r#""text""#),
        (r#""integer""#, r#""boolean""#),
        (r#""application/json""#, r#""application/json", "schema": { "minimum": [] }"#),
    ];
    let mut fixes = 0;
    for (sound, broken) in breaches {
        assert!(SAMPLES[0].contains(sound), "{sound}");
        let text = SAMPLES[0].trim().replacen(sound, broken, 1);
        let root = json::parse(&text).unwrap();
        for token in root.tokens().filter(|token| token.kind() == Kind::String) {
            let (start, mut text) = (root.offset_of(token), text.clone());
            text.get_mut(start..start + token.text().len()).unwrap().make_ascii_uppercase();
            let (source, kind) = (Source::Bytes(text.as_bytes()), DocumentKind::Descriptor);
            if let Some((root, fast)) = fast_pass(source, &text, kind, Audience::Author) {
                assert_eq!(fast, thorough_pass(source, root, kind, Audience::Author), "{text}");
                fixes += usize::from(fast.errors.iter().any(|error| error.fix.is_some()));
            }
        }
    }
    assert!(fixes > 100, "{fixes}");
}

/// Writes a few of the names and strings in capitals, and a few of the other scalars in quotes.
fn misspell(rng: &mut Rng, text: &str) -> String {
    let root = json::parse(text).unwrap();
    let mut edited = text.to_owned();
    for token in root.tokens().collect::<Vec<_>>().into_iter().rev().filter(|_| rng.u8(..20) == 0) {
        let slip = match token.as_str() {
            Some(content) => content.to_uppercase(),
            None if ["[", "]", "{", "}"].contains(&token.text()) => continue,
            None => token.text().into(),
        };
        let start = root.offset_of(token);
        edited.replace_range(start..start + token.text().len(), &Value::from(slip).to_string());
    }
    edited
}

/// `nearest` rules most candidates out without counting their edits, and counts only where the two differ.
#[test]
fn a_name_is_near_another_exactly_when_few_edits_lie_between_them() {
    let pieces = ["a", "b", "c", "d", "e", "f", "1", "q", "ab", "ba", "é", "è", "翻"];
    let mut near = 0;
    for seed in 0..20_000 {
        let rng = &mut Rng::with_seed(seed);
        let (start, end) = (joined(rng, &pieces, 4), joined(rng, &pieces, 4));
        let [written, candidate] = [(); 2].map(|()| format!("{start}{}{end}", joined(rng, &pieces, 4)));
        let (shorter, longer) = (written.len().min(candidate.len()), written.len().max(candidate.len()));
        let (edits, tolerance) = (strsim::osa_distance(&written, &candidate), (longer / 3).clamp(1, 3));
        let is_near = (longer - shorter <= tolerance && edits <= tolerance && edits < shorter)
            || (shorter >= 4 && (candidate.starts_with(&written) || written.starts_with(&candidate)))
            || (shorter >= 3 && candidate.ends_with(&written));
        let found = crate::diagnostics::wording::nearest(&written, &[&candidate]);
        assert_eq!(found.is_some(), is_near, "{written} {candidate}");
        near += usize::from(is_near);
    }
    assert!((2000..18_000).contains(&near), "{near}");
}

#[test]
fn the_fast_pass_gives_no_verdict_on_what_is_not_json() {
    let sample = SAMPLES[0].trim_end();
    for place in 0..sample.len() {
        for piece in ["", ",", "\"", "}", "]", "\\", "0", "\n"] {
            let mut text = sample.to_owned();
            text.replace_range(place..=place, piece);
            let verdict = fast_pass(Source::Value(&text), &text, DocumentKind::Descriptor, Audience::Author);
            assert!(verdict.is_none() || text.parse::<Value>().is_ok(), "{text}");
        }
    }
}

#[test]
fn a_url_that_skips_the_parser_would_pass_it_with_no_warning() {
    let pieces: Vec<_> =
        r"a a b.c example . . - xn-- 0 0x 1 A _ / / ? # @ : \ % é [ {execution_id}".split(' ').collect();
    let (mut rng, mut skipped) = (Rng::with_seed(1), 0);
    for _ in 0..100_000 {
        let text = format!("https://{}", joined(&mut rng, &pieces, 6));
        if url_rules::is_plain_https(text.as_bytes()) {
            assert!(formats::is_http_url(&text) && formats::is_http_url_template(&text), "{text}");
            assert!(!Url::parse(&text).unwrap().has_userinfo(), "{text}");
            skipped += 1;
        }
    }
    assert!(skipped > 5000, "{skipped}");
}
