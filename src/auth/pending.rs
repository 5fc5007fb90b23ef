//! An authorization that waits for its callback, as the JSON that callers store. `docs/oauth.md`
//! describes the format, and `tests/samples` keeps one of each version.

use serde::Serialize;

use crate::{
    diagnostics::Diagnostic,
    error::{Reason, SkillError},
    json::{Fields, Json},
    validation::Source,
};

pub const FORMAT: u8 = 1;

#[derive(Serialize)]
pub struct PendingAuthorization {
    pub format: u8,
    pub state: String,
    pub code_verifier: String,
    pub client_id: String,
    pub redirect_uri: String,
    pub token_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub issuer: Option<String>,
}

impl PendingAuthorization {
    pub fn read(source: Source) -> Result<Self, SkillError> {
        let refuse = |reason, message, hint| {
            let diagnostic = Diagnostic::new("invalid-authorization", message).hint(hint);
            SkillError::invalid(reason, "The pending authorization cannot be finished", vec![diagnostic])
        };
        // The JSON reader's own error is dropped, because its message could quote the verifier.
        let stored = Fields::new(source.read().unwrap_or(Json::NULL));
        match stored.number("format") {
            Some(format) if format > f64::from(FORMAT) => {
                Err(refuse(Reason::Unsupported, "A later release wrote it.", "Upgrade skill-sharing in this program."))
            }
            format => Self::read_format_1(&stored).filter(|_| format == Some(1.0)).ok_or_else(|| {
                let hint = "Pass the pending that beginAuthorization gave, whole. If it was lost, begin again.";
                refuse(Reason::InvalidDocument, "It is missing or damaged.", hint)
            }),
        }
    }

    fn read_format_1(stored: &Fields) -> Option<Self> {
        let text = |name| stored.text(name).filter(|text| !text.is_empty());
        Some(Self {
            format: FORMAT,
            state: text("state")?,
            code_verifier: text("code_verifier")?,
            client_id: text("client_id")?,
            redirect_uri: text("redirect_uri")?,
            token_url: text("token_url")?,
            issuer: text("issuer"),
        })
    }
}
