//! Seeded properties of the validator. `tests/package/schema.test.js` compares it with the published schema and types.
#![cfg(not(target_arch = "wasm32"))]

use fastrand::Rng;
use serde_json::Value;
use skill_sharing::{is_compatible, validate_descriptor, validate_index};

const DESCRIPTOR: &str = include_str!("samples/descriptor.json");
const REQUIRED: &str =
    "protocol id name version capability_type description provider endpoint inputs output auth access";

fn for_each_seed(seeds: u64, check: impl Fn(&mut Rng, Value)) {
    for seed in 0..seeds {
        println!("seed {seed}");
        check(&mut Rng::with_seed(seed), DESCRIPTOR.parse().unwrap_or_default());
    }
}

fn error_paths(descriptor: &Value) -> Vec<String> {
    validate_descriptor(descriptor.to_string()).errors.into_iter().map(|error| error.path).collect()
}

#[test]
fn each_required_member_that_is_missing_is_named() {
    for_each_seed(200, |rng, mut descriptor| {
        let missing: Vec<_> = REQUIRED.split(' ').filter(|_| rng.u8(..4) == 0).collect();
        descriptor.as_object_mut().unwrap().retain(|name, _| !missing.contains(&&**name));
        assert_eq!(error_paths(&descriptor), missing.iter().map(|name| format!("/{name}")).collect::<Vec<_>>());
    });
}

#[test]
fn an_enumeration_takes_only_its_listed_values() {
    let enumerations = [
        ("/capability_type", "plugin api knowledge task"),
        ("/access", "public restricted private"),
        ("/auth/type", "api_key custom none"),
        ("/endpoint/method", "GET POST PUT DELETE"),
    ];
    for_each_seed(400, |rng, mut descriptor| {
        let [(pointer, allowed), (_, offered)] = [(); 2].map(|()| rng.choice(enumerations).unwrap());
        let word = rng.choice(offered.split(' ').collect::<Vec<_>>()).unwrap();
        let value =
            [word.into(), word.into(), word.to_uppercase(), format!("{word}{}", rng.char(..))][rng.usize(..4)].clone();
        *descriptor.pointer_mut(pointer).unwrap() = value.clone().into();
        let expected: &[&str] = if allowed.split(' ').any(|listed| listed == value) { &[] } else { &[pointer] };
        assert_eq!(error_paths(&descriptor), expected);
    });
}

#[test]
fn an_index_is_valid_exactly_when_its_ids_are_unique() {
    for_each_seed(200, |rng, _| {
        let mut index: Value = include_str!("samples/index.json").parse().unwrap();
        let ids: Vec<u8> = (0..rng.usize(..8)).map(|_| rng.u8(..12)).collect();
        index["skills"] = vec![index["skills"][0].clone(); ids.len()].into();
        ids.iter().enumerate().for_each(|(at, id)| index["skills"][at]["id"] = format!("a.n{id}").into());
        let repeats = (0..ids.len()).filter(|&at| ids[..at].contains(&ids[at])).map(|at| format!("/skills/{at}/id"));
        let errors = validate_index(index.to_string()).errors;
        assert_eq!(errors.into_iter().map(|error| error.path).collect::<Vec<_>>(), repeats.collect::<Vec<_>>());
    });
}

#[test]
fn a_protocol_version_passes_when_it_is_three_numbers_of_major_0_or_1() {
    for_each_seed(400, |rng, mut descriptor| {
        let parts: Vec<_> = (0..rng.choice([1, 3, 3, 3, 4]).unwrap())
            .map(|_| rng.choice(["0", "1", "1", "2", "17", "01", "x", ""]).unwrap())
            .collect();
        let is_well_formed = parts.len() == 3 && !parts.iter().any(|part| ["01", "x", ""].contains(part));
        let expected = is_well_formed && ["0", "1"].contains(&parts[0]);
        descriptor["protocol"]["version"] = parts.join(".").into();
        assert_eq!((is_compatible(&parts.join(".")), error_paths(&descriptor).is_empty()), (expected, expected));
    });
}

#[test]
fn any_damage_gives_a_verdict_whose_errors_have_a_place_and_a_fix() {
    let scraps = ["\"", "\\", "{", "}", "[", "]", ",", ":", "\n", "null", "-", "é", "🙂", "\u{feff}", "\\ud800", "\0"];
    for_each_seed(3000, |rng, _| {
        let mut bytes = DESCRIPTOR.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..bytes.len());
            let end = bytes.len().min(start + rng.usize(..12));
            bytes.splice(start..end, rng.choice(scraps).unwrap().bytes());
        }
        let (verdict, units) = (validate_descriptor(&bytes), String::from_utf8_lossy(&bytes).encode_utf16().count());
        assert_eq!(verdict.valid, verdict.errors.is_empty());
        for error in verdict.errors {
            assert!(error.location.is_some_and(|at| at.offset + at.length <= units), "{error:?}");
            assert!(error.hint.is_some() && error.expected.is_some(), "{error:?}");
            assert!(!error.message.contains(char::is_control), "{error:?}");
        }
    });
}
