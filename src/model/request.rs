//! The body of a call: what a client puts into it, and what a provider reads from it.

use serde::{Deserialize, Serialize};

use crate::{
    json::{Fields, Json},
    named_enum::named_enum,
};

/// Who claims to be calling.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Caller {
    pub id: String,
    #[serde(rename = "type")]
    pub caller_type: String,
    /// Only the signed edition has this member and the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub organization_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mandate_ref: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct InvocationContext {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_ms: Option<f64>,
}

named_enum! {
    #[derive(Deserialize)]
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Priority {
        Low = "low",
        Normal = "normal",
        High = "high",
    }
}

/// A valid request, as a provider receives it. The skill is given `caller` and `context` whole, so they stay as text.
pub struct InvocationRequest<'a> {
    pub skill_id: String,
    pub inputs: Json<'a>,
    pub caller: Json<'a>,
    pub context: Option<Json<'a>>,
    /// The value of `context.timeout_ms`.
    pub timeout_ms: Option<f64>,
    pub mandate_ref: Option<String>,
}

impl<'a> InvocationRequest<'a> {
    pub fn read(request: Json<'a>) -> Self {
        let fields = Fields::new(request);
        Self {
            skill_id: fields.text("skill_id").unwrap_or_default(),
            inputs: fields.get("inputs"),
            caller: fields.get("caller"),
            context: fields.present("context"),
            timeout_ms: fields.object("context").number("timeout_ms"),
            mandate_ref: fields.text("mandate_ref"),
        }
    }
}
