//! Builds the tree that the `jsonschema` crate needs.
//!
//! serde_json's own reader refuses unpaired surrogates and numbers such as 1e400, which the core accepts.

use serde_json::{Map, Value};

use crate::{
    json::{Json, Kind},
    schema::canonical,
};

pub fn read(json: Json) -> Value {
    next(&mut json.tokens()).unwrap_or_default()
}

/// Returns `None` at the end of a container.
fn next<'a>(tokens: &mut impl Iterator<Item = Json<'a>>) -> Option<Value> {
    let token = tokens.next().filter(|token| !matches!(token.text(), "]" | "}"))?;
    Some(match token.kind() {
        Kind::Null => Value::Null,
        Kind::Boolean => token.is_true().into(),
        Kind::Number => canonical::number(token).into(),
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
