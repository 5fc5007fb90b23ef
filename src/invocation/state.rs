//! The latest that the provider has said of an execution.

use super::output::Output;
use crate::{
    diagnostics::{Author, Redactor},
    json::OwnedJson,
    model::{ExecutionStatus, ResponseEnvelope, Timestamps},
};

pub struct ExecutionState {
    pub status: ExecutionStatus,
    pub output: Option<Output>,
    /// The output's media type, if it came as a file or as text, and not as JSON.
    pub content_type: Option<String>,
    /// The provider's error, with any secrets hidden.
    pub error: Option<OwnedJson>,
    /// `created_at` and `updated_at` are always set.
    pub timestamps: Timestamps,
}

impl ExecutionState {
    pub fn accepted_at(now: &str) -> Self {
        let timestamps = Timestamps { created_at: Some(now.into()), updated_at: Some(now.into()), completed_at: None };
        Self { status: ExecutionStatus::Accepted, output: None, content_type: None, error: None, timestamps }
    }

    /// A time that the provider leaves out keeps its earlier value, except for `updated_at`, which becomes `now`.
    pub fn update(&mut self, envelope: &ResponseEnvelope, now: &str, secrets: &Redactor) {
        let sent = envelope.timestamps.clone();
        self.timestamps = Timestamps {
            created_at: sent.created_at.or(self.timestamps.created_at.take()),
            updated_at: sent.updated_at.or_else(|| Some(now.into())),
            completed_at: sent.completed_at.or(self.timestamps.completed_at.take()),
        };
        self.status = envelope.status;
        self.output = envelope.output.map(|output| Output::Json(output.to_owned_json()));
        // A failure that has no `error` may explain itself in members of its own, so the whole reply is kept.
        let has_failed = matches!(envelope.status, ExecutionStatus::Failed | ExecutionStatus::Timeout);
        let whole_reply = (has_failed && envelope.may_be_other_json()).then_some(envelope.json);
        self.error = envelope.error.or(whole_reply).map(|error| secrets.redact_json(error, Author::Server));
    }
}
