//! One execution, as a store keeps it. `docs/stores.md` describes the format, and `tests/samples` keeps one of each
//! version.

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Serialize;

use super::{catalog::PublishedSkill, file::FileOutput};
use crate::{
    json::{self, Fields, Json, OwnedJson},
    model::ExecutionStatus,
    server::host::{Platform, Row},
};

const FORMAT: u8 = 1;
/// Only a row with a file has this format. A release that knows no files would take it for one with no output.
const FORMAT_WITH_FILE: u8 = 2;
const ID_PREFIX: &str = "exec_";
/// After its prefix, an id has the row's name and then a secret, each of this length.
const HALF_ID: usize = 22;
const WRITER_BYTES: usize = 9;
/// Timeouts and retention are cut to a century, which keeps every time within what dates and stores can hold.
const LONGEST_MS: f64 = 100.0 * 365.0 * 24.0 * 60.0 * 60.0 * 1000.0;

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
    pub created_at: f64,
    pub deadline: f64,
    pub expires_at: f64,
    pub ended_at: Option<f64>,
    /// A random token, by which a call knows its own write. Rows of the first release have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// Whether the call that wrote the row gave up without starting the skill.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unstarted: bool,
    /// Whether its skill has a schema that every output must pass through.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub checks_output: bool,
    /// `None` while it is running.
    #[serde(skip)]
    pub end: Option<FinalState>,
}

#[derive(Clone)]
pub struct FinalState {
    pub status: ExecutionStatus,
    /// The output if it has completed, and otherwise the error.
    pub result: Option<ExecutionResult>,
}

#[derive(Clone)]
pub enum ExecutionResult {
    Json(OwnedJson),
    File(FileOutput),
}

#[derive(Serialize)]
struct WithStatus<T> {
    #[serde(flatten)]
    members: T,
    status: ExecutionStatus,
}

/// The key of an execution's row, or `None` if the text does not have the form of an id.
pub fn row_key(execution_id: &str) -> Option<String> {
    let halves = execution_id.strip_prefix(ID_PREFIX)?;
    let is_base64url = halves.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let row_name = halves.get(..HALF_ID).filter(|_| is_base64url && halves.len() == 2 * HALF_ID)?;
    Some(key_of_row(row_name))
}

pub fn key_of_row(row_name: &str) -> String {
    format!("execution/{row_name}")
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
            checks_output: skill.checks_output,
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

    pub fn written_by(self, writer: Option<String>) -> Self {
        Self { writer, ..self }
    }

    /// A copy as it was while it ran.
    pub fn without_end(&self) -> Self {
        Self { ended_at: None, end: None, ..self.clone() }
    }

    /// A copy that has ended. Its retention now counts from its end, instead of from its deadline.
    pub fn ended(&self, end: FinalState, now: f64) -> Self {
        let ended_at = if end.status == ExecutionStatus::Timeout { self.deadline } else { now.max(self.created_at) };
        let expires_at = self.expires_at - (self.deadline - ended_at);
        let format = if matches!(end.result, Some(ExecutionResult::File(_))) { FORMAT_WITH_FILE } else { FORMAT };
        Self { format, ended_at: Some(ended_at), end: Some(end), expires_at, is_unstarted: false, ..self.clone() }
    }

    pub fn to_row(&self) -> Row {
        let value = self.write_with_status(self, ExecutionStatus::Running);
        Row {
            key: row_key(&self.execution_id).unwrap_or_default(),
            value: match self.result() {
                Some(ExecutionResult::File(file)) => with_last_member(value, "file", &file.write()),
                _ => value,
            },
            expires_at: self.expires_at,
            is_final: self.end.is_some(),
            deadline: self.deadline,
        }
    }

    /// Returns `None` for a row that is damaged, or of a later format.
    pub fn read(value: &str) -> Option<Self> {
        let fields = Fields::new(json::parse(value).ok()?);
        let format =
            [FORMAT, FORMAT_WITH_FILE].into_iter().find(|known| fields.number("format") == Some(f64::from(*known)))?;
        let status = fields.parsed("status", ExecutionStatus::parse)?;
        let result = match format {
            FORMAT_WITH_FILE => Some(ExecutionResult::File(FileOutput::read(&fields.object("file"))?)),
            _ => fields.even_if_null(result_name(status)).map(Json::to_owned_json).map(ExecutionResult::Json),
        };
        Some(Self {
            format,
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
            checks_output: fields.flag("checks_output"),
            end: status.is_final().then_some(FinalState { status, result }),
        })
    }

    /// Writes `members`, the status, and any result that is JSON. A row and a response both have this form.
    pub fn write_with_status(&self, members: impl Serialize, status_if_unfinished: ExecutionStatus) -> String {
        let status = self.final_status().unwrap_or(status_if_unfinished);
        let object = json::write(&WithStatus { members, status }).into_text();
        match self.result() {
            Some(ExecutionResult::Json(result)) => with_last_member(object, result_name(status), result.text()),
            _ => object,
        }
    }

    fn result(&self) -> Option<&ExecutionResult> {
        self.end.as_ref()?.result.as_ref()
    }
}

/// It is joined on by hand, as a serialiser's buffer would grow to twice its size.
fn with_last_member(mut object: String, name: &str, value: &str) -> String {
    object.pop();
    [&object, ",\"", name, "\":", value, "}"].concat()
}

fn result_name(status: ExecutionStatus) -> &'static str {
    if status == ExecutionStatus::Completed { "output" } else { "error" }
}
