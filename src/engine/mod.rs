//! Full JSON Schema, in the package's second wasm module.
//!
//! Nothing here bounds its own work: `build/bind/meter.rs` does, by trapping. `src/schema` reads the answers.

mod constant_sets;
#[cfg(target_arch = "wasm32")]
mod export;
mod instance;
mod rewriting;
mod tape;
mod value;
mod violations;

use instance::OnTape;
use jsonschema::{PatternOptions, PatternSyntax, ValidationError, Validator, error::ValidationErrorKind as Kind};
use rewriting::Unions;
use serde_json::{Value, json};
use tape::Tape;

use crate::{
    json::{self, Json},
    limits,
};

const NO_VIOLATIONS: &str = r#"{"violations":[],"is_complete":true}"#;

/// A schema that is ready to check any number of values. No check changes it.
pub struct CompiledSchema {
    schema: Value,
    /// The error is the answer that says why the schema cannot be compiled.
    validator: Result<Validator<OnTape>, String>,
}

impl CompiledSchema {
    pub fn new(text: &str) -> Self {
        let read = |unions| {
            let mut schema = value::read(json::parse_to_depth(text, limits::WRAPPED_NESTING).unwrap_or(Json::NULL));
            rewriting::rewrite(&mut schema, unions);
            (compile(&schema), schema)
        };
        let (validator, schema) = match read(Unions::Merged) {
            // Merging moves branches, and the error must point to where the author wrote the fault.
            (Err(_), schema) if constant_sets::has_merged_branch(&schema) => read(Unions::AsWritten),
            compiled => compiled,
        };
        let validator = validator.map_err(|error| json!({ "uncompilable": explain(&error, &schema) }).to_string());
        Self { schema, validator }
    }

    /// It may call `answer` several times, and the last call counts. So a check that is cut off still has a result.
    ///
    /// `value` must be JSON. With `probes`, it first checks a value of each type, which shows whether the schema's
    /// references multiply.
    pub fn check(&self, value: Option<&str>, probes: bool, answer: &mut dyn FnMut(&str)) {
        let validator = match &self.validator {
            Ok(validator) => validator,
            Err(uncompilable) => return answer(uncompilable),
        };
        if probes {
            for probe in ["null", "true", "0.5", "1", "\"a\"", "[null]", "{}"] {
                validator.iter_errors(Tape::new(probe).root()).for_each(drop);
            }
        }
        let tape = value.map(Tape::new);
        let Some(value) = tape.as_ref().map(Tape::root).filter(|value| !validator.is_valid(*value)) else {
            return answer(NO_VIOLATIONS);
        };
        // Each answer says more than the last, and may take far more work: that there is a fault, the first one, and all.
        answer(r#"{"violations":[{"pointer":"","keyword":""}],"is_complete":false}"#);
        let mut list = |errors: &[ValidationError], is_complete| {
            let violations = violations::list(errors, &self.schema, value);
            if !violations.is_empty() {
                answer(&json!({ "violations": violations, "is_complete": is_complete }).to_string());
            }
        };
        list(validator.validate(value).err().as_slice(), false);
        list(&validator.iter_errors(value).collect::<Vec<_>>(), true);
    }
}

fn compile(schema: &Value) -> Result<Validator<OnTape>, ValidationError<'static>> {
    let mut options = jsonschema::options_for().offline().should_validate_formats(false);
    // This hands each pattern as it is to `build/js-regex`, which stands in for `fancy-regex`.
    options = options.with_pattern_options(PatternOptions::fancy_regex().syntax(PatternSyntax::Engine));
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
            "a pattern is not a regular expression of JavaScript".into(),
            "Try it in new RegExp(). Syntax from other languages, such as (?i) or (?P<name>), does not work.",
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
