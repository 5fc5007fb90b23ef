//! One run of a skill: what is needed to follow it, and what is known of it so far.

use super::state::ExecutionState;
use crate::{
    address::Url,
    auth::{self, AuthRequirement, CredentialChoice},
    diagnostics::{Diagnostic, Redactor},
    http::{Host, Request, Session, Withheld, headers},
    json::{self, OwnedJson},
    model::{Access, AuthType, Descriptor, RetryPolicy},
    options::Options,
};

pub struct Execution {
    /// It is empty until the provider has accepted the call.
    pub id: String,
    pub skill_id: String,
    pub status_url: Option<Url>,
    pub result_url: Option<Url>,
    /// The origins that a credential may go to if it lists no `origins` of its own.
    pub default_origins: Vec<String>,
    /// `None` for a public skill that asks for no credentials.
    pub auth: Option<AuthRequirement>,
    /// The media type that the descriptor declares for the output.
    pub output_type: String,
    /// As JSON text.
    pub output_schema: Option<String>,
    pub timeout_ms: f64,
    pub retry: RetryPolicy,
    /// Diagnostics, with any secrets hidden.
    pub warnings: Vec<OwnedJson>,
    pub state: ExecutionState,
    /// Whether the work has completed, but its output is yet to be read from the result URL.
    pub awaits_output: bool,
    /// Whether it came from storage, and the provider has not been asked since.
    pub is_stale: bool,
    /// The wait before the first poll, if the provider asked for one when it accepted the call.
    pub first_wait_ms: Option<f64>,
}

impl Execution {
    /// An execution whose call is about to be sent to `endpoint`.
    pub fn new(session: &Session<impl Host>, descriptor: &Descriptor, endpoint: &Url) -> Self {
        let skill = &descriptor.skill;
        let mut default_origins = vec![endpoint.origin()];
        default_origins.extend(descriptor.default_origins.iter().cloned());
        default_origins.dedup();
        let asks_for_credentials = skill.access != Access::Public || skill.auth.auth_type != AuthType::None;
        let output_schema = skill.output_schema.as_ref().filter(|_| !session.options.skips_schemas);
        Self {
            id: String::new(),
            skill_id: skill.id.clone(),
            status_url: None,
            result_url: None,
            default_origins,
            auth: asks_for_credentials.then(|| AuthRequirement {
                auth_type: Some(skill.auth.auth_type),
                key_header: skill.auth.header.clone(),
                token_url: skill.auth.token_url.clone(),
                scopes: skill.auth.scopes.clone(),
            }),
            output_type: headers::media_type(&skill.output_type),
            output_schema: output_schema.map(|schema| json::compact(schema.as_json())),
            timeout_ms: skill.endpoint.timeout_ms,
            retry: skill.endpoint.retry,
            warnings: Vec::new(),
            state: ExecutionState::accepted_at(&session.timestamp()),
            awaits_output: false,
            is_stale: false,
            first_wait_ms: None,
        }
    }

    pub fn credential_for<'a>(&'a self, options: &'a Options, url: &Url) -> CredentialChoice<'a> {
        auth::choose(&options.credentials, &self.default_origins, url, self.auth.as_ref().ok_or(Withheld::NotAsked)?)
    }

    /// A GET that accepts this execution's output.
    pub fn request_to(&self, url: Url) -> Request {
        let mut request = Request { bypasses_caches: true, ..Request::get(url) };
        if !headers::is_json(&self.output_type) {
            request.set_header("accept", "application/json, */*;q=0.9");
        }
        request
    }

    pub fn has_ended(&self) -> bool {
        self.state.status.is_final() && !self.awaits_output
    }

    /// The URL to poll next. It is `None` once the execution has ended.
    pub fn next_url(&self) -> Option<&Url> {
        let status_url = self.status_url.as_ref().filter(|_| !self.awaits_output);
        status_url.or(self.result_url.as_ref()).filter(|_| !self.has_ended())
    }

    pub fn warn(&mut self, warning: &Diagnostic, secrets: &Redactor) {
        self.warnings.push(secrets.write_redacted(warning));
    }
}
