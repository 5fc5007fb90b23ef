//! The one error that calls end with. `docs/errors.md` lists its codes and reasons.

use std::{
    any::Any,
    fmt::Write,
    ops::{Deref, DerefMut},
    rc::Rc,
};

use serde::Serialize;

use crate::{
    address::{Forbidden, Url},
    diagnostics::{Author, Diagnostic, Redactor},
    json::{self, OwnedJson},
    named_enum::named_enum,
};

named_enum! {
    /// The protocol's error codes, and `ExecutionFailed`, which is ours.
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Code {
        Validation = "VALIDATION_ERROR",
        AuthRequired = "AUTH_REQUIRED",
        PermissionDenied = "PERMISSION_DENIED",
        SkillNotFound = "SKILL_NOT_FOUND",
        InvocationTimeout = "INVOCATION_TIMEOUT",
        EndpointUnreachable = "ENDPOINT_UNREACHABLE",
        VersionIncompatible = "VERSION_INCOMPATIBLE",
        ExecutionFailed = "EXECUTION_FAILED",
    }
}

named_enum! {
    /// What exactly went wrong, as one code covers several causes.
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Reason {
        InvalidDocument = "invalid-document",
        InvalidInputs = "invalid-inputs",
        NotJson = "not-json",
        HtmlPage = "html-page",
        TooLarge = "too-large",
        TooDeep = "too-deep",
        OutOfMemory = "out-of-memory",
        InvalidResponse = "invalid-response",
        Unsupported = "unsupported",
        Http = "http",
        MissingCredentials = "missing-credentials",
        TokenRefused = "token-refused",
        BlockedUrl = "blocked-url",
        Untrusted = "untrusted",
        Deadline = "deadline",
        Provider = "provider",
        Cancelled = "cancelled",
        NotListed = "not-listed",
        Network = "network",
        OutcomeUnknown = "outcome-unknown",
        Redirected = "redirected",
        Document = "document",
    }
}

/// The host's own error, which is carried through untouched.
pub type Cause = Rc<dyn Any>;

/// The fields are boxed, because the error travels in nearly every `Result`.
#[derive(Clone, Debug)]
pub struct SkillError(Box<ErrorFields>);

/// What is serialised is what the caller sees. The members that may hold any JSON are serialised as its text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ErrorFields {
    pub code: Code,
    pub reason: Reason,
    pub message: String,
    /// It is false only if this call certainly did not start the skill.
    #[serde(rename = "mayHaveRun")]
    pub may_have_run: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The wait that the reply's `Retry-After` header asked for.
    #[serde(rename = "retryAfterMs", skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<f64>,
    #[serde(serialize_with = "json::as_text")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub details: Option<OwnedJson>,
    #[serde(serialize_with = "json::as_text")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub retry: Option<OwnedJson>,
    #[serde(serialize_with = "json::as_text")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub execution: Option<OwnedJson>,
    /// Whether the caller has misused an option in a way that only a descriptor shows. The shell throws a `TypeError`.
    #[serde(rename = "isMisuse")]
    pub is_misuse: bool,
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// The diagnostics that `details` was written from. Discovery lists them under `rejected`.
    /// Copies of an error share them, because the code that clones a diagnostic adds a kilobyte to the gzipped core.
    #[serde(skip)]
    pub diagnostics: Rc<Vec<Diagnostic>>,
    /// Whether the trouble lies in getting credentials, and not in the document that they were for.
    #[serde(skip)]
    pub lacks_credentials: bool,
}

impl Deref for SkillError {
    type Target = ErrorFields;

    fn deref(&self) -> &ErrorFields {
        &self.0
    }
}

impl DerefMut for SkillError {
    fn deref_mut(&mut self) -> &mut ErrorFields {
        &mut self.0
    }
}

impl SkillError {
    pub fn new(code: Code, reason: Reason, message: String) -> Self {
        Self(Box::new(ErrorFields {
            code,
            reason,
            message,
            may_have_run: false,
            status: None,
            url: None,
            retry_after_ms: None,
            details: None,
            retry: None,
            execution: None,
            is_misuse: false,
            cause: None,
            diagnostics: Rc::default(),
            lacks_credentials: false,
        }))
    }

    /// A `VALIDATION_ERROR` whose message gives the first problem, and whose details list them all.
    pub fn invalid(reason: Reason, summary: &str, diagnostics: Vec<Diagnostic>) -> Self {
        let mut message = String::from(summary);
        if let Some(first) = diagnostics.first() {
            if let Some(location) = first.location {
                let _ = write!(message, " (line {}, column {})", location.line, location.column);
            }
            let _ = write!(message, ": {} {}", first.message, first.hint.as_deref().unwrap_or_default());
        }
        if diagnostics.len() > 1 {
            let _ = write!(message, " See details for {} more.", diagnostics.len() - 1);
        }
        Self::new(Code::Validation, reason, message).with_diagnostics(diagnostics)
    }

    pub fn blocked(url: &Url, why: Forbidden) -> Self {
        let message = format!("Refused to fetch {url}: {}. {}", why.problem(), why.remedy());
        Self::new(Code::PermissionDenied, Reason::BlockedUrl, message).at(url)
    }

    pub fn out_of_memory(subject: &str) -> Self {
        let message = format!("Memory ran out for {subject}. Make fewer large calls at once.");
        Self::new(Code::Validation, Reason::OutOfMemory, message)
    }

    pub fn with_diagnostics(mut self, diagnostics: Vec<Diagnostic>) -> Self {
        self.details = Some(json::write(&*diagnostics));
        self.diagnostics = Rc::new(diagnostics);
        self
    }

    pub fn with_details(mut self, details: &(impl Serialize + ?Sized)) -> Self {
        self.details = Some(json::write(details));
        self
    }

    pub fn at(mut self, url: &Url) -> Self {
        self.url = Some(url.without_userinfo());
        self
    }

    /// For an error about an execution, whose work the provider has accepted.
    pub fn after_acceptance(mut self) -> Self {
        self.may_have_run = true;
        self
    }

    pub fn caused_by(mut self, cause: Option<Cause>) -> Self {
        self.cause = cause;
        self
    }

    /// `execution` is left alone, because it was redacted when it was written.
    pub fn redacted(mut self, secrets: &Redactor) -> Self {
        let fields = &mut *self.0;
        for text in [Some(&mut fields.message), fields.url.as_mut()].into_iter().flatten() {
            *text = secrets.redact(text).into_owned();
        }
        let are_details_ours =
            !fields.diagnostics.is_empty() || matches!(fields.reason, Reason::Untrusted | Reason::TokenRefused);
        let details_author = if are_details_ours { Author::Us } else { Author::Server };
        for (json, author) in [(&mut fields.details, details_author), (&mut fields.retry, Author::Server)] {
            *json = json.as_ref().map(|json| secrets.redact_json(json.as_json(), author));
        }
        self
    }
}
