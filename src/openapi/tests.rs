//! The parts that can be checked without the shell. `tests/package/openapi-*.test.js` has the rest.

use serde_json::{Value, json};

use super::{
    CallPlan, Document, Secrets,
    call::build_request,
    import::{ImportOptions, import},
};
use crate::json;

/// Reads YAML as the value of an extension in a document.
fn yaml(value: &str) -> Result<Value, String> {
    let document =
        Document::read(format!("openapi: 3.1.0\nx: {value}").into()).map_err(|error| error.message.clone())?;
    Ok(serde_json::from_str(document.root().object().get("x").json.text()).unwrap())
}

#[test]
fn yaml_scalars_follow_the_core_schema_but_codes_keep_their_spelling() {
    let strings = ["no", "on", "Yes", "2024-01-31", "12:30", "1_000", "1.2.3", "0x", "0x+1", "1e", ".", "+", ".inf"];
    for text in strings.into_iter().chain(["0x1F", "0o17", "017", "+1"]) {
        assert_eq!(yaml(text), Ok(json!(text)));
    }
    let written = r#"[~, Null, TRUE, false, 0, 0.5, -.5, 1., 1e3, "1", '~', !!str 2]"#;
    assert_eq!(yaml(written), Ok(json!([null, null, true, false, 0, 0.5, -0.5, 1, 1e3, "1", "~", "2"])));
    assert_eq!(yaml("{200: a, true: b, 1.10: c, d: }"), Ok(json!({ "200": "a", "true": "b", "1.10": "c", "d": null })));
}

#[test]
fn a_mapping_wins_over_what_it_merges_and_the_first_merge_over_the_next() {
    let merged = yaml("[&a {p: 1, q: 1}, &b {q: 2, r: 2, s: 2}, {s: 3, <<: [*a, *b, {}], t: 3}, {<<: *a}, {'<<': 1}]");
    let expected = json!([{ "p": 1, "q": 1, "r": 2, "s": 3, "t": 3 }, { "p": 1, "q": 1 }, { "<<": 1 }]);
    assert_eq!(merged.unwrap().as_array().unwrap()[2..], expected.as_array().unwrap()[..]);
    assert_eq!(yaml("[&n 200, {*n : ok}]"), Ok(json!([200, { "200": "ok" }])));
}

#[test]
fn a_fault_in_yaml_is_located() {
    for (text, expected) in [
        ("\n  a: 1\n b: 2", "(line 4, column 2)"),
        ("*missing", "(line 2, column 4)"),
        ("&a [*a]", "(line 2, column 8): an alias is inside its own anchor"),
        ("{<<: 1}", "(line 2, column 9): the merge key << takes a mapping"),
        ("{[a]: 1}", "a key is not a string"),
        ("1\n---\na: 1", "(line 4, column 1): a second document starts here"),
    ] {
        let message = yaml(text).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!(yaml("1\n---\n"), Ok(json!(1)));
}

#[test]
fn a_secret_is_hidden_however_it_is_escaped() {
    let secrets = Secrets::new(["k3y/a+b=é \"z"], &[]);
    for spelling in [
        "k3y/a+b=é \"z",
        "k3y%2Fa%2Bb%3D%C3%A9%20%22z",
        "k3y/a%2bb%3d%c3%a9+%22z",
        "%6B3y%252Fa%252Bb%253D%25C3%25A9%2520%2522z",
        r#"k3y\/a\u002Bb=\u00e9 \"z"#,
        r#"k3y\\\/a+b=\\u00e9 \\\"z"#,
        "azN5L2ErYj3DqSAieg==",
        "azN5L2ErYj3DqSAieg%3D%3D",
    ] {
        assert_eq!(secrets.hide(&format!("<{spelling}>")), "<[redacted]>", "{spelling}");
    }
    assert_eq!(secrets.hide("k3y/a+b=é 100% \\"), "k3y/a+b=é 100% \\");
}

/// Replaces one value somewhere in the document.
fn damage(value: &mut Value, random: &mut fastrand::Rng) {
    let references =
        ["#/components/schemas/Pet", "#/paths/~1pets~1{id}", "#/components/schemas/Pet/allOf/0", "#", "a.json"];
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children).filter(|_| random.u8(..10) > 0) {
        return damage(child, random);
    }
    let reference = json!({ "$ref": random.choice(references) });
    let loops = [json!({ "not": reference }), json!({ "oneOf": [reference, reference, {}] }), reference];
    let slips = [
        json!(null),
        json!(true),
        json!(-1.5),
        json!(""),
        json!("é{"),
        json!("array"),
        json!([]),
        json!([[1]]),
        json!({}),
    ];
    *value = random.choice(loops.into_iter().chain(slips).collect::<Vec<_>>()).unwrap();
}

#[test]
fn a_damaged_document_gives_only_skills_whose_schemas_compile() {
    let sample = Document::read(include_bytes!("../../tests/samples/openapi.yaml").into()).unwrap();
    let sample: Value = serde_json::from_str(sample.root().json.text()).unwrap();
    let options = ImportOptions { base_url: Some("https://api.example/v1".into()), ..ImportOptions::default() };
    let mut compiled = std::collections::BTreeSet::new();
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut damaged = sample.clone();
        for _ in 0..6 {
            damage(&mut damaged[random.choice(["paths", "components"]).unwrap()], &mut random);
        }
        let document = Document::read(damaged.to_string().into()).unwrap();
        let Ok(imported) = import(&document, &options, |_, _| false) else { continue };
        for skill in imported.skills {
            let members: Value = serde_json::from_str(&skill.members).unwrap();
            let inputs = members["inputs"].as_array().unwrap();
            for schema in inputs.iter().chain([&members["output"]]).filter_map(|owner| owner.get("schema")) {
                if compiled.insert(schema.to_string()) {
                    assert!(jsonschema::validator_for(schema).is_ok(), "seed {seed}: {schema}");
                }
            }
            let plan: CallPlan = serde_json::from_str(&skill.plan).unwrap();
            let values: Value = inputs.iter().map(|input| (input["name"].as_str().unwrap(), json!("YQ"))).collect();
            if let Ok(request) = build_request(&plan, json::parse(&values.to_string()).unwrap(), &[]) {
                assert!(request.url.as_str().starts_with("https://api.example/v1/"), "seed {seed}");
            }
        }
    }
    assert!(compiled.len() > 50, "only {} different schemas were made", compiled.len());
}
