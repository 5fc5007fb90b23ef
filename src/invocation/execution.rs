//! One run of a skill: what is needed to follow it, and what is known of it so far.

use super::state::ExecutionState;
use crate::{
    address::Url,
    auth::{self, AuthRequirement, CredentialChoice},
    diagnostics::{Diagnostic, Redactor, wording::printable},
    error::{Code, Reason, SkillError},
    http::{Host, ReportedProgress, Request, Session, Withheld, headers},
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
    /// Where the provider has offered to cancel it. Read it through `cancel_url`, as it may have come from storage.
    pub cancel_offer: Option<Url>,
    /// The origins that a credential may go to if it lists no `origins` of its own. The first is the endpoint's.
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
    /// What the caller was last told. It is not stored.
    pub progress: Option<ReportedProgress>,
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
            cancel_offer: None,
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
            progress: None,
            awaits_output: false,
            is_stale: false,
            first_wait_ms: None,
        }
    }

    pub fn credential_for<'a>(&'a self, options: &'a Options, url: &Url) -> CredentialChoice<'a> {
        auth::choose(&options.credentials, &self.default_origins, url, self.auth.as_ref().ok_or(Withheld::NotAsked)?)
    }

    /// A GET that accepts this execution's output.
    pub fn request_to(&self, options: &Options, url: Url) -> Request {
        let mut request = Request { bypasses_caches: true, ..Request::get(url) };
        if self.default_origins.first() == Some(&request.url.origin()) {
            options.headers.iter().for_each(|(name, value)| request.set_header(name, value));
        }
        if !headers::is_json(&self.output_type) {
            request.set_header("accept", "application/json, */*;q=0.9");
        }
        request
    }

    /// A key in the option `headers` would show in events and errors, so that is the caller's mistake.
    pub fn refuse_key_in_headers(&self, options: &Options) -> Result<(), SkillError> {
        let Some(name) = self.auth.as_ref().and_then(|auth| auth.key_header_among_headers(options)) else {
            return Ok(());
        };
        let message = format!(
            "options.headers cannot have {}, which carries this skill's key. Use credentials.apiKey for it.",
            printable(name)
        );
        let mut error = SkillError::new(Code::Validation, Reason::InvalidInputs, message);
        error.is_misuse = true;
        Err(error)
    }

    /// Cancelling is a POST with the caller's credentials, so it may go only to the origin that is polled.
    pub fn may_be_cancelled_at(&self, url: &Url) -> bool {
        let polled_url = self.status_url.as_ref().or(self.result_url.as_ref());
        !self.state.status.is_final()
            && !url.has_userinfo()
            && polled_url.is_some_and(|polled| polled.has_origin_of(url))
    }

    pub fn cancel_url(&self) -> Option<&Url> {
        self.cancel_offer.as_ref().filter(|url| self.may_be_cancelled_at(url))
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
