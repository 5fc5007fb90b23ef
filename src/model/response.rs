//! The protocol's response object, read tolerantly.

use std::borrow::Cow;

use serde::Serialize;

use super::enums::ExecutionStatus;
use crate::json::{Fields, Json, Kind};

const MEMBERS: [&str; 6] = ["status", "execution_id", "skill_id", "output", "error", "timestamps"];

pub struct ResponseEnvelope<'a> {
    pub json: Json<'a>,
    pub status: ExecutionStatus,
    pub execution_id: Option<Cow<'a, str>>,
    pub skill_id: Option<Cow<'a, str>>,
    pub output: Option<Json<'a>>,
    pub error: Option<Json<'a>>,
    pub timestamps: Timestamps,
}

/// Each is in ISO 8601. A provider may leave any of them out.
#[derive(Clone, Serialize)]
pub struct Timestamps {
    pub created_at: Option<String>,
    pub updated_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed_at: Option<String>,
}

impl<'a> ResponseEnvelope<'a> {
    /// Returns `None` unless `json` has one of the protocol's statuses.
    pub fn read(json: Json<'a>) -> Option<Self> {
        let [status, execution_id, skill_id, output, error, timestamps] = json.pick(MEMBERS);
        // Some providers number their executions.
        let read_id = |id: Json<'a>| if id.kind() == Kind::Number { Some(id.text().into()) } else { id.as_str() };
        Some(Self {
            json,
            status: ExecutionStatus::parse(&status?.as_str()?)?,
            execution_id: execution_id.and_then(read_id),
            skill_id: skill_id.and_then(read_id).filter(|id| !id.is_empty()),
            output,
            error: error.filter(|error| error.kind() != Kind::Null),
            timestamps: Timestamps::read(timestamps.unwrap_or(Json::NULL)),
        })
    }

    /// Whether this could just as well be an output, or a gateway's error, that happens to have a `status`.
    pub fn may_be_other_json(&self) -> bool {
        let is_foreign = |(key, _): (Json, Json)| !MEMBERS.iter().any(|name| key.is_str(name));
        self.execution_id.is_none() && self.output.is_none() && self.json.members().any(is_foreign)
    }
}

impl Timestamps {
    fn read(timestamps: Json) -> Self {
        let fields = Fields::new(timestamps);
        Self {
            created_at: fields.text("created_at"),
            updated_at: fields.text("updated_at"),
            completed_at: fields.text("completed_at"),
        }
    }
}
