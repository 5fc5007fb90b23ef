//! What a caller is told of an execution.

use serde::Serialize;

use super::{
    progress::ProgressReport,
    record::{ExecutionRecord, ExecutionResult, FinalState},
    route,
};
use crate::{
    model::{ExecutionStatus, Timestamps},
    server::{host::Platform, response::Response},
};

const LONGEST_RETRY_AFTER_MS: f64 = 30_000.0;

#[derive(Serialize)]
struct EnvelopeMembers<'a> {
    execution_id: &'a str,
    skill_id: &'a str,
    timestamps: Timestamps,
}

/// The 202 for the call. A repeat of the call gets the same, even if the execution has ended since.
pub fn accepted(platform: &impl Platform, record: &ExecutionRecord, base_url: &str) -> Response {
    let record = record.without_end();
    let response = Response::uncached(202, envelope(platform, &record, ExecutionStatus::Accepted));
    with_next_steps(platform, response, &record, base_url)
}

/// The envelope has no `output` if that is a file, which sends clients to the result URL.
pub fn status(
    platform: &impl Platform,
    record: &ExecutionRecord,
    progress: Option<&ProgressReport>,
    base_url: &str,
) -> Response {
    let mut response = Response::uncached(200, envelope(platform, record, ExecutionStatus::Running));
    if record.end.is_some() {
        return response;
    }
    response.headers.extend(progress.and_then(ProgressReport::to_header).map(|value| ("skill-progress", value)));
    with_next_steps(platform, response, record, base_url)
}

/// The file itself if the output is one, and otherwise the status.
pub fn result(
    platform: &impl Platform,
    record: ExecutionRecord,
    progress: Option<&ProgressReport>,
    base_url: &str,
) -> Response {
    match record.end {
        Some(FinalState { result: Some(ExecutionResult::File(file)), .. }) => file.into_response(),
        _ => status(platform, &record, progress, base_url),
    }
}

/// The protocol's response object, as JSON text.
pub fn envelope(platform: &impl Platform, record: &ExecutionRecord, status_if_unfinished: ExecutionStatus) -> String {
    let created_at = platform.timestamp(record.created_at);
    // A quick run ends in the millisecond that it began, and is spared a second call to the platform.
    let updated_at = record.ended_at.filter(|time| *time != record.created_at).map(|time| platform.timestamp(time));
    let updated_at = updated_at.unwrap_or_else(|| created_at.clone());
    let timestamps = Timestamps {
        completed_at: record.end.is_some().then(|| updated_at.clone()),
        created_at: Some(created_at),
        updated_at: Some(updated_at),
    };
    let members = EnvelopeMembers { execution_id: &record.execution_id, skill_id: &record.skill_id, timestamps };
    record.write_with_status(members, status_if_unfinished)
}

/// Says where an unfinished execution can be cancelled, and when to ask again.
fn with_next_steps(platform: &impl Platform, response: Response, record: &ExecutionRecord, base_url: &str) -> Response {
    let cancel_url = route::cancel_url(base_url, &record.execution_id);
    let response = response.with_header("link", &format!("<{cancel_url}>; rel=\"cancel\""));
    if record.is_deferred {
        response.with_header("retry-after", &poll_interval_seconds(record, platform.epoch_ms()).to_string())
    } else {
        response
    }
}

/// Work that has taken long will probably take longer, so the interval grows with its age.
fn poll_interval_seconds(record: &ExecutionRecord, now: f64) -> u32 {
    let wait_ms = ((now - record.created_at) / 4.0).min((record.deadline - now) / 2.0).min(LONGEST_RETRY_AFTER_MS);
    ((wait_ms / 1000.0) as u32).max(1)
}
