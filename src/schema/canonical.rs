//! JSON Schema's equality and order: `1.0` is `1`, and the order of members does not count.

use std::cmp::Ordering;

use super::budget::{Budget, BudgetExceeded};
use crate::json::{self, Json, Kind};

/// Writes the one text that all equal values share.
pub fn write(value: Json, budget: &Budget, text: &mut String) -> Result<(), BudgetExceeded> {
    budget.spend(value.text().len() + 50)?;
    match value.kind() {
        Kind::Null | Kind::Boolean => text.push_str(value.text()),
        Kind::String => text.push_str(json::write(&*value.as_str().unwrap_or_default()).text()),
        Kind::Number => text.push_str(json::write(&number(value)).text()),
        Kind::Array => {
            text.push('[');
            for (index, item) in value.items().enumerate() {
                text.push_str(if index > 0 { "," } else { "" });
                write(item, budget, text)?;
            }
            text.push(']');
        }
        Kind::Object => {
            text.push('{');
            for (index, (key, member)) in value.names().values().enumerate() {
                text.push_str(if index > 0 { "," } else { "" });
                write(*key, budget, text)?;
                text.push(':');
                write(*member, budget, text)?;
            }
            text.push('}');
        }
    }
    Ok(())
}

fn number(value: Json) -> serde_json::Number {
    exact_number(value.text(), value.as_number().unwrap_or_default())
}

/// `float` is what `text` reads as. Whole numbers of up to 64 bits stay exact, as bounds such as 2^63 - 1 are common.
pub fn exact_number(text: &str, float: f64) -> serde_json::Number {
    let is_whole = float.fract() == 0.0;
    let unsigned = text.parse().ok().or((is_whole && (0.0..u64::MAX as f64).contains(&float)).then_some(float as u64));
    let signed = text.parse().ok().or((is_whole && (i64::MIN as f64..0.0).contains(&float)).then_some(float as i64));
    unsigned.map(Into::into).or(signed.map(Into::into)).or(serde_json::Number::from_f64(float)).unwrap_or(0.into())
}

pub fn compare(left: Json, right: Json) -> Ordering {
    let exact = |value: Json| number(value).as_i128().unwrap_or(value.as_number().unwrap_or_default() as i128);
    let rough = left.as_number().partial_cmp(&right.as_number()).unwrap_or(Ordering::Equal);
    rough.then_with(|| exact(left).cmp(&exact(right)))
}
