//! Full JSON Schema, in the package's second wasm module. It keeps nothing between checks.
//!
//! Nothing here bounds its own work: `build/bind/meter.rs` does, by trapping. `src/schema` reads the answers.

#[cfg(target_arch = "wasm32")]
mod export;
mod value;
mod violations;

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind as Kind};
use serde_json::{Value, json};

use crate::{
    json::{self, Json},
    limits,
};

/// It may call `answer` several times, and the last call counts. So a check that is cut off still has a result.
///
/// With `probes`, it first checks a value of each type, which shows whether the schema's references multiply.
pub fn check(schema: &str, value: Option<&str>, probes: bool, answer: &mut dyn FnMut(&str)) {
    let read = |text| value::read(json::parse_to_depth(text, limits::WRAPPED_NESTING).unwrap_or(Json::NULL));
    let mut answer = |json: Value| answer(&json.to_string());
    let schema = read(schema);
    let validator = match compile(&schema) {
        Ok(validator) => validator,
        Err(error) => return answer(json!({ "uncompilable": explain(&error, &schema) })),
    };
    if probes {
        for probe in [json!(null), json!(true), json!(0.5), json!(1), json!("a"), json!([null]), json!({})] {
            validator.iter_errors(&probe).for_each(drop);
        }
    }
    let value = value.map(read);
    let Some((value, first)) = value.as_ref().and_then(|value| Some((value, validator.validate(value).err()?))) else {
        return answer(json!({ "violations": [], "is_complete": true }));
    };
    let mut list = |errors: &[ValidationError], is_complete| {
        // With no "violations", the answer says that a pattern backtracked too far to decide.
        let violations = violations::list(errors, &schema, value);
        answer(if violations.is_empty() {
            json!({})
        } else {
            json!({ "violations": violations, "is_complete": is_complete })
        });
    };
    list(&[first], false);
    list(&validator.iter_errors(value).collect::<Vec<_>>(), true);
}

fn compile(schema: &Value) -> Result<Validator, ValidationError<'static>> {
    let mut options = jsonschema::options().offline().should_validate_formats(false);
    // Drafts 6 and 7 would assert these, which are annotations everywhere else.
    options = options.without_content_media_type_support("application/json");
    for encoding in ["base16", "base32", "base32hex", "base64", "base64url"] {
        options = options.without_content_encoding_support(encoding);
    }
    options.build(schema)
}

fn explain(error: &ValidationError, schema: &Value) -> Value {
    let pointer = error.instance_path().as_str();
    let (problem, hint) = match error.kind() {
        Kind::Format { format } if format == "regex" => (
            "a pattern is no regular expression that the engine supports".into(),
            "Check its syntax. Write a character past U+FFFF as itself, and not as a pair of surrogates.",
        ),
        Kind::Referencing(why) => (
            why.to_string(),
            "Nothing is fetched: a $ref must lead within the schema, and $schema must name a draft from 4 to 2020-12.",
        ),
        _ => (error.to_string(), "Correct it for the draft that $schema names, which is 2020-12 by default."),
    };
    let pointer = if schema.pointer(pointer).is_some() { pointer } else { "" };
    json!({ "pointer": pointer, "problem": problem.trim_end_matches('.'), "hint": hint })
}
