//! What the caller's `onEvent` receives.

use serde::{Serialize, Serializer};

use crate::{
    error::{Code, Reason},
    model::{ExecutionStatus, Method},
};

/// Whoever builds an event must redact what goes into it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Event<'a> {
    Request {
        method: Method,
        url: &'a str,
        #[serde(serialize_with = "as_object")]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
        headers: Vec<(&'a str, &'a str)>,
    },
    Response {
        method: Method,
        url: &'a str,
        status: u16,
    },
    #[serde(rename_all = "camelCase")]
    Retry {
        attempt: u32,
        delay_ms: f64,
        code: Code,
        reason: Reason,
        message: &'a str,
    },
    Status {
        status: ExecutionStatus,
        /// The stored form of the execution, as JSON text.
        execution: &'a str,
    },
    Progress(&'a ReportedProgress),
}

/// How far the work has come, as the provider tells it.
#[derive(Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReportedProgress {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

fn as_object<S: Serializer>(headers: &[(&str, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(headers.iter().copied())
}
