//! One execution, as a store keeps it and as a caller sees it. `docs/stores.md` describes the
//! format, and `tests/samples` keeps one of each version.

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Serialize;

use super::catalog::PublishedSkill;
use crate::{
    json::{self, Fields, Json, OwnedJson},
    model::{ExecutionStatus, Timestamps},
    server::{
        host::{Platform, Row},
        response::Response,
    },
};

const FORMAT: u8 = 1;
const ID_PREFIX: &str = "exec_";
/// After its prefix, an id has the row's name and then a secret, each of this length.
const HALF_ID: usize = 22;
const WRITER_BYTES: usize = 9;
/// Timeouts and retention are cut to a century, which keeps every time within what dates and stores can hold.
const LONGEST_MS: f64 = 100.0 * 365.0 * 24.0 * 60.0 * 60.0 * 1000.0;
const LONGEST_RETRY_AFTER_MS: f64 = 30_000.0;

/// Times are in milliseconds since 1970.
#[derive(Clone, Serialize)]
pub struct ExecutionRecord {
    format: u8,
    pub execution_id: String,
    pub skill_id: String,
    /// A digest of the principal's id.
    pub owner: Option<String>,
    /// It is set only if the call had an idempotency key.
    #[serde(rename = "inputs")]
    pub inputs_digest: Option<String>,
    pub is_deferred: bool,
    created_at: f64,
    pub deadline: f64,
    pub expires_at: f64,
    ended_at: Option<f64>,
    /// A random token, by which a call knows its own write. Rows of the first release have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// Whether the call that wrote the row gave up without starting the skill.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unstarted: bool,
    /// `None` while it is running.
    #[serde(skip)]
    pub end: Option<FinalState>,
}

#[derive(Clone)]
pub struct FinalState {
    pub status: ExecutionStatus,
    /// The output if it has completed, and otherwise the error.
    pub result: Option<OwnedJson>,
}

/// A row and a response both have members of their own, and then the status. The result comes last.
#[derive(Serialize)]
struct WithStatus<T> {
    #[serde(flatten)]
    members: T,
    status: ExecutionStatus,
}

#[derive(Serialize)]
struct ResponseMembers<'a> {
    execution_id: &'a str,
    skill_id: &'a str,
    timestamps: Timestamps,
}

/// The key of an execution's row, or `None` if the text does not have the form of an id.
pub fn row_key(execution_id: &str) -> Option<String> {
    let halves = execution_id.strip_prefix(ID_PREFIX)?;
    let is_base64url = halves.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let row_name = halves.get(..HALF_ID).filter(|_| is_base64url && halves.len() == 2 * HALF_ID)?;
    Some(format!("execution/{row_name}"))
}

pub fn new_writer(platform: &impl Platform) -> Option<String> {
    platform.random_bytes().get(..WRITER_BYTES).map(Base64UrlUnpadded::encode_string)
}

impl ExecutionRecord {
    pub fn new(platform: &impl Platform, skill: &PublishedSkill, timeout_ms: f64, retention_ms: f64) -> Self {
        let mut execution_id = String::from(ID_PREFIX);
        execution_id.extend(platform.random_bytes().chunks(16).map(Base64UrlUnpadded::encode_string));
        let created_at = platform.epoch_ms();
        let deadline = created_at + timeout_ms.min(LONGEST_MS).ceil();
        Self {
            format: FORMAT,
            execution_id,
            skill_id: skill.id.clone(),
            owner: None,
            inputs_digest: None,
            is_deferred: skill.is_deferred,
            created_at,
            deadline,
            expires_at: deadline + retention_ms.min(LONGEST_MS).ceil(),
            ended_at: None,
            writer: None,
            is_unstarted: false,
            end: None,
        }
    }

    /// Calls that give the same name compete for one row. The id's other half stays random, so nobody can guess it.
    pub fn set_row_name(&mut self, name: &str) {
        self.execution_id.replace_range(ID_PREFIX.len()..ID_PREFIX.len() + HALF_ID, name);
    }

    pub fn timeout_ms(&self) -> f64 {
        self.deadline - self.created_at
    }

    pub fn final_status(&self) -> Option<ExecutionStatus> {
        self.end.as_ref().map(|end| end.status)
    }

    /// Moves the start to `now`, and the deadline and the expiry with it.
    pub fn restart(&mut self, now: f64) {
        let delay = now - self.created_at;
        self.created_at = now;
        self.deadline += delay;
        self.expires_at += delay;
    }

    pub fn unstarted(&self) -> Self {
        Self { is_unstarted: true, ..self.clone() }
    }

    /// A copy that has ended. Its retention now counts from its end, instead of from its deadline.
    pub fn ended(&self, end: FinalState, now: f64) -> Self {
        let ended_at = if end.status == ExecutionStatus::Timeout { self.deadline } else { now.max(self.created_at) };
        let expires_at = self.expires_at - (self.deadline - ended_at);
        Self { ended_at: Some(ended_at), end: Some(end), expires_at, is_unstarted: false, ..self.clone() }
    }

    pub fn to_row(&self) -> Row {
        Row {
            key: row_key(&self.execution_id).unwrap_or_default(),
            value: self.write_with_status(self, ExecutionStatus::Running),
            expires_at: self.expires_at,
            is_final: self.end.is_some(),
            deadline: self.deadline,
        }
    }

    /// Returns `None` for a row that is damaged, or of a later format.
    pub fn read(value: &str) -> Option<Self> {
        let fields = Fields::new(json::parse(value).ok()?);
        fields.number("format").filter(|format| *format == f64::from(FORMAT))?;
        let status = fields.parsed("status", ExecutionStatus::parse)?;
        let result = fields.even_if_null(result_name(status));
        Some(Self {
            format: FORMAT,
            execution_id: fields.text("execution_id")?,
            skill_id: fields.text("skill_id")?,
            owner: fields.text("owner"),
            inputs_digest: fields.text("inputs"),
            is_deferred: fields.flag("is_deferred"),
            created_at: fields.number("created_at")?,
            deadline: fields.number("deadline")?,
            expires_at: fields.number("expires_at")?,
            ended_at: fields.number("ended_at"),
            writer: fields.text("writer"),
            is_unstarted: fields.flag("is_unstarted"),
            end: status.is_final().then(|| FinalState { status, result: result.map(Json::to_owned_json) }),
        })
    }

    /// The 202 for the call. A repeat of the call gets the same, even if the execution has ended since.
    pub fn accepted_response(&self, platform: &impl Platform) -> Response {
        Self { ended_at: None, end: None, ..self.clone() }.response(platform, 202, ExecutionStatus::Accepted)
    }

    pub fn status_response(&self, platform: &impl Platform) -> Response {
        self.response(platform, 200, ExecutionStatus::Running)
    }

    fn response(&self, platform: &impl Platform, http_status: u16, status_if_unfinished: ExecutionStatus) -> Response {
        let created_at = platform.timestamp(self.created_at);
        // A quick run ends in the millisecond that it began, and is spared a second call to the platform.
        let updated_at = self.ended_at.filter(|time| *time != self.created_at).map(|time| platform.timestamp(time));
        let updated_at = updated_at.unwrap_or_else(|| created_at.clone());
        let timestamps = Timestamps {
            completed_at: self.end.is_some().then(|| updated_at.clone()),
            created_at: Some(created_at),
            updated_at: Some(updated_at),
        };
        let members = ResponseMembers { execution_id: &self.execution_id, skill_id: &self.skill_id, timestamps };
        let response = Response::uncached(http_status, self.write_with_status(members, status_if_unfinished));
        if self.is_deferred && self.end.is_none() {
            response.with_header("retry-after", &self.poll_interval_seconds(platform.epoch_ms()).to_string())
        } else {
            response
        }
    }

    /// Work that has taken long will probably take longer, so the interval grows with its age.
    fn poll_interval_seconds(&self, now: f64) -> u32 {
        let wait_ms = ((now - self.created_at) / 4.0).min((self.deadline - now) / 2.0).min(LONGEST_RETRY_AFTER_MS);
        ((wait_ms / 1000.0) as u32).max(1)
    }

    fn write_with_status(&self, members: impl Serialize, status_if_unfinished: ExecutionStatus) -> String {
        let status = self.final_status().unwrap_or(status_if_unfinished);
        let mut object = json::write(&WithStatus { members, status }).into_text();
        let Some(result) = self.end.as_ref().and_then(|end| end.result.as_ref()) else { return object };
        // The result is joined on by hand, as a serialiser's buffer would grow to twice its size.
        object.pop();
        [&object, ",\"", result_name(status), "\":", result.text(), "}"].concat()
    }
}

fn result_name(status: ExecutionStatus) -> &'static str {
    if status == ExecutionStatus::Completed { "output" } else { "error" }
}
