//! How far an execution has come.
//!
//! Progress has a row of its own. So no write of it, however late it reaches the store, can change a final status or
//! make the write of a result fail.

use serde::{Deserialize, Serialize};

use super::record::ExecutionRecord;
use crate::{
    address::form,
    json::{self, Fields},
    server::{digest::digest, host::Row},
};

const FORMAT: u8 = 1;
/// Even if each takes twelve bytes in the header, that fits into the 4 KB that a proxy such as nginx allows.
const MESSAGE_CHARACTERS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProgressReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | undefined"))]
    pub done: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | undefined"))]
    pub total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub message: Option<String>,
}

#[derive(Serialize)]
struct StoredProgress {
    format: u8,
    #[serde(flatten)]
    progress: ProgressReport,
}

/// It comes from the whole id, since a later execution with the same idempotency key shares the id's first half.
pub fn row_key(execution_id: &str) -> String {
    format!("progress/{}", digest(&[execution_id]))
}

impl ProgressReport {
    pub fn to_row(&self, execution: &ExecutionRecord, now: f64) -> Row {
        let progress = Self { message: self.message.as_deref().map(shortened), ..*self };
        Row {
            key: row_key(&execution.execution_id),
            value: json::write(&StoredProgress { format: FORMAT, progress }).into_text(),
            expires_at: execution.deadline,
            is_final: false,
            // A store that is full should drop this row sooner than refuse a call.
            deadline: now,
        }
    }

    /// Returns `None` for a row that is damaged, or of a later format.
    pub fn read(value: &str) -> Option<Self> {
        let fields = Fields::new(json::parse(value).ok()?);
        fields.number("format").filter(|format| *format == f64::from(FORMAT))?;
        Some(Self { done: fields.number("done"), total: fields.number("total"), message: fields.text("message") })
    }

    /// The value of `Skill-Progress`, or `None` if there is nothing to say.
    pub fn to_header(&self) -> Option<String> {
        let in_digits = |number: Option<f64>| number.map(|number| number.to_string());
        let members =
            [("done", in_digits(self.done)), ("total", in_digits(self.total)), ("message", self.message.clone())];
        let present = Vec::from_iter(members.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))));
        (!present.is_empty()).then(|| form::write(&present))
    }
}

fn shortened(message: &str) -> String {
    if message.chars().nth(MESSAGE_CHARACTERS).is_none() {
        return message.into();
    }
    message.chars().take(MESSAGE_CHARACTERS - 1).chain(['…']).collect()
}
