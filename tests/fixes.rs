//! A diagnostic's `fix`: which slips get one, which must not, and that each removes its problem and adds none.
#![cfg(not(target_arch = "wasm32"))]

use fastrand::Rng;
use serde_json::Value;
use skill_sharing::{Diagnostic, Fix, Validation, validate_descriptor, validate_index};

const DESCRIPTOR: &str = include_str!("samples/descriptor.json");
const SIGNED: &str = include_str!("samples/signed-descriptor.json");
const INDEX: &str = include_str!("samples/index.json");

type Validate = fn(String) -> Validation;

fn problems(validate: Validate, text: &str) -> Vec<Diagnostic> {
    let verdict = validate(text.into());
    [verdict.errors, verdict.warnings].concat()
}

/// Edits the text as JavaScript would, in UTF-16 units.
fn apply(text: &str, fix: &Fix) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    units.splice(fix.offset..fix.offset + fix.length, fix.text.encode_utf16());
    String::from_utf16_lossy(&units)
}

fn edit(document: &str, old: &str, new: &str) -> String {
    assert!(document.contains(old), "{old}");
    document.replacen(old, new, 1)
}

/// Makes the slip, and expects every problem that it causes to have a fix that undoes it.
fn assert_undone(validate: Validate, document: &str, right: &str, slip: &str) {
    let broken = edit(document, right, slip);
    let found = problems(validate, &broken);
    assert!(!found.is_empty(), "{slip}");
    for problem in found {
        assert_eq!(problem.fix.as_ref().map(|fix| apply(&broken, fix)).as_deref(), Some(document), "{problem:?}");
    }
}

#[test]
fn a_certain_slip_has_a_fix_that_undoes_it() {
    let timed = edit(DESCRIPTOR, r#""POST","#, r#""POST", "timeout_ms": 500,"#);
    let slips = [
        ("capability_type", "capabilityType"),
        (r#""endpoint""#, r#""endpont""#),
        (r#""tags""#, r#""t\u0061g""#),
        ("timeout_ms", "timeoutMs"),
        (r#""POST""#, r#""post""#),
        (r#""integer""#, r#""int""#),
        (r#""public""#, r#""pubilc""#),
        (r#""1.2.0""#, r#""v1.2""#),
        ("2026-01-15T08:00:00Z", "2026/01/15 08:00:00 UTC"),
        ("true", r#""true""#),
        ("500", r#"" 500""#),
        (": 3", r#": "3""#),
        (r#"["text"]"#, r#"["text",]"#),
        ("\"\n}", "\",\n}"),
    ];
    for (right, slip) in slips {
        assert_undone(validate_descriptor, &timed, right, slip);
    }
    assert_undone(validate_index, INDEX, r#""skills""#, r#""Skills""#);
}

#[test]
fn a_slip_has_no_fix_if_its_meaning_is_in_doubt_or_the_edit_would_add_a_problem() {
    let slips = [
        // Two candidates tie.
        (r#""POST""#, r#""PUST""#),
        // Two misspellings want one name.
        (r#""name": "A""#, r#""nme": "A", "naem": "B""#),
        // It may mean something else.
        (r#""POST","#, r#""POST", "timeout_s": 30,"#),
        ("\"none\" },\n  \"access\": \"public\"", r#""api_key" }, "access": "unrestricted""#),
        ("https://a.example/call", "call.json"),
        // The value would be wrong.
        (r#""tags": ["text"]"#, r#""tag": "text""#),
        (r#""name": "style""#, r#""nme": "text""#),
        (r#""POST","#, r#""POST", "timeout_ms": "0","#),
        (": 3", r#": "3.5""#),
        ("true", r#""1""#),
        // Another member would be wrong or missing.
        (r#""none""#, r#""OAuth2""#),
        (r#""type": "none""#, r#""typ": "oauth2""#),
        (r#""public""#, r#""Private""#),
        (r#""integer""#, r#""str""#),
        (r#""protocol": { "version": "1.0.0""#, r#""protocl": { "version": "1.0""#),
    ];
    for (right, slip) in slips {
        let found = problems(validate_descriptor, &edit(DESCRIPTOR, right, slip));
        assert!(!found.is_empty() && found.iter().all(|problem| problem.fix.is_none()), "{slip}: {found:#?}");
    }
}

/// An index whose every entry has the same slip in a name.
fn index_with_misspelt_ids(ids: impl Iterator<Item = usize>) -> String {
    let mut index: Value = INDEX.parse().unwrap_or_default();
    let entry = index.pointer("/skills/0").map(Value::to_string).unwrap_or_default();
    let entries = ids.map(|id| entry.replace("summarize-v1", &format!("n{id}")).replace(r#""id""#, r#""ID""#));
    if let Some(skills) = index.get_mut("skills") {
        *skills = "ENTRIES".into();
    }
    index.to_string().replace(r#""ENTRIES""#, &format!("[{}]", entries.collect::<Vec<_>>().join(",")))
}

#[test]
fn a_fix_adds_no_problem_even_among_those_that_are_not_listed() {
    let mut index = index_with_misspelt_ids((0..60).chain([0]));
    let last = index.rfind(r#""ID""#).unwrap();
    index.replace_range(last..last + 4, r#""id""#);
    let verdict = validate_index(&index);
    assert!(verdict.truncated);
    let unfixed: Vec<_> = verdict.errors.iter().filter(|error| error.fix.is_none()).map(|error| &error.path).collect();
    assert_eq!(unfixed, ["/skills/0/id", "/skills/0/ID"]);
}

#[test]
fn a_larger_document_gets_fewer_fixes_at_a_time() {
    let index = index_with_misspelt_ids(0..10);
    let count_fixes = |bytes: usize| {
        let padded = index.clone() + &" ".repeat(bytes - index.len());
        validate_index(padded).errors.iter().filter(|error| error.fix.is_some()).count()
    };
    assert_eq!([20_000, 400_000, 1 << 20, (1 << 20) + 1].map(count_fixes), [20, 3, 1, 0]);
}

/// Changes one string or scalar of the text, as a hurried author might.
fn make_a_slip(rng: &mut Rng, text: &mut String) {
    const WORDS: &str =
        "OAuth2 Custom None Private int str bool nme typ ID Default Schema Proof v1 0 1 true 2026/01/15";
    let quotes: Vec<usize> = text.match_indices('"').map(|(position, _)| position).collect();
    let Some(&[open, close]) = rng.choice(quotes.chunks_exact(2)) else { return };
    let mut letters: Vec<char> = text.get(open + 1..close).unwrap_or_default().chars().collect();
    let position = rng.usize(..letters.len().max(1));
    match rng.u8(..9) {
        0 if letters.len() > 1 => drop(letters.remove(position)),
        1 if position > 0 => letters.swap(position - 1, position),
        2 => letters.insert(position, rng.choice(['s', '_', 'v', 'é', '🙂']).unwrap_or_default()),
        3 | 4 => letters.iter_mut().take(position + 1).for_each(char::make_ascii_uppercase),
        5 => {
            let scalar = rng.choice(["true", "false", "3"]).unwrap_or_default();
            *text = text.replacen(&format!(": {scalar}"), &format!(": \"{scalar}\""), 1);
            return;
        }
        6 => {
            *text = text.replacen("2026-01", "2026/01", 1);
            return;
        }
        _ => letters = rng.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap_or_default().chars().collect(),
    }
    text.replace_range(open + 1..close, &String::from_iter(letters));
}

#[test]
fn each_fix_removes_its_problem_and_adds_none() {
    let documents: [(Validate, &str); 3] =
        [(validate_descriptor, DESCRIPTOR), (validate_descriptor, SIGNED), (validate_index, INDEX)];
    let mut fixed_codes = std::collections::BTreeSet::new();
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (validate, document) = rng.choice(documents).unwrap();
        let mut text = document.replace("Summarize", "Résumé 🙂").replace('\n', rng.choice(["\n", "\r\n"]).unwrap());
        text.insert_str(0, rng.choice(["", "\u{feff}"]).unwrap());
        for _ in 0..rng.usize(1..8) {
            make_a_slip(rng, &mut text);
        }
        let without_comma = text.clone();
        if rng.u8(..10) == 0 {
            text.insert(text.rfind('}').unwrap(), ',');
        }

        let before = problems(validate, &text);
        for problem in &before {
            let Some(fix) = &problem.fix else { continue };
            fixed_codes.insert(problem.code);
            if problem.code == "not-json" {
                assert_eq!(apply(&text, fix), without_comma, "seed {seed}");
                continue;
            }
            for left in problems(validate, &apply(&text, fix)) {
                let is_same = |other: &Diagnostic| (other.code, &other.path) == (left.code, &left.path);
                assert!(!is_same(problem) && before.iter().any(is_same), "seed {seed}: {problem:?} leaves {left:?}");
            }
        }
    }
    let expected =
        "invalid-date invalid-version missing-member not-json unknown-member unknown-value wrong-default wrong-type";
    assert_eq!(Vec::from_iter(fixed_codes).join(" "), expected);
}
