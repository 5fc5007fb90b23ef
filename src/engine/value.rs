//! Builds the tree that the `jsonschema` crate needs of a schema.
//!
//! serde_json's own reader refuses unpaired surrogates and numbers such as 1e400, which the core accepts.

use serde_json::{Map, Number, Value};

use crate::{
    json::{Json, Kind},
    schema::canonical,
};

pub fn read(json: Json) -> Value {
    next(&mut json.tokens()).unwrap_or_default()
}

/// The core has JavaScript read a number. Here that would be work which the meter does not see.
pub fn number(text: &str) -> Number {
    let exact = text.parse::<i64>().map(Number::from);
    exact.unwrap_or_else(|_| canonical::exact_number(text, text.parse().unwrap_or(0.0_f64).clamp(f64::MIN, f64::MAX)))
}

/// Returns `None` at the end of a container.
fn next<'a>(tokens: &mut impl Iterator<Item = Json<'a>>) -> Option<Value> {
    let token = tokens.next().filter(|token| !matches!(token.text(), "]" | "}"))?;
    Some(match token.kind() {
        Kind::Null => Value::Null,
        Kind::Boolean => token.is_true().into(),
        Kind::Number => number(token.text()).into(),
        Kind::String => token.as_str().into(),
        Kind::Array => std::iter::from_fn(|| next(tokens)).collect(),
        Kind::Object => {
            let mut members = Map::new();
            while let Some(Value::String(name)) = next(tokens) {
                members.insert(name, next(tokens)?);
            }
            members.into()
        }
    })
}
