//! An execution as the JSON that callers store. `docs/invocation.md` describes the format, and
//! `tests/samples` keeps one of each version.

use base64ct::{Base64, Encoding};
use serde::Serialize;

use super::{execution::Execution, output::Output, state::ExecutionState};
use crate::{
    address::Url,
    auth::AuthRequirement,
    diagnostics::{Diagnostic, Redactor},
    error::{Reason, SkillError},
    http::headers,
    json::{self, Fields, Json, OwnedJson},
    limits,
    model::{AuthType, ExecutionStatus, ResponseEnvelope, RetryPolicy, Timestamps},
    validation::Source,
};

const FORMAT: u8 = 1;

/// A stored execution may be nested this many levels deeper than the reply that its output came in.
const EXTRA_NESTING: usize = 2;

#[derive(Serialize)]
struct ExecutionFormat1<'a> {
    format: u8,
    execution_id: &'a str,
    skill_id: &'a str,
    status: ExecutionStatus,
    timestamps: &'a Timestamps,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a OwnedJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_base64: Option<String>,
    /// It is set if `output` has an integer that JavaScript will round, so that its digits survive storage.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_type: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a OwnedJson>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    awaits_output: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cancel_url: Option<&'a str>,
    origins: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    auth_type: Option<AuthType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_header: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scopes: Option<&'a str>,
    output_type: &'a str,
    /// It is stored as text, because some databases refuse member names such as `$ref`.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<&'a str>,
    timeout_ms: f64,
    retry: RetryPolicy,
    warnings: &'a [OwnedJson],
}

/// An execution gets stored and logged. So if its output echoes a secret, that is hidden, and a warning says so.
pub fn write(execution: &Execution, secrets: &Redactor) -> OwnedJson {
    let output = execution.state.output.as_ref().map(|output| output.redacted(secrets));
    let mut warnings = execution.warnings.clone();
    if output.as_ref().map(Output::as_bytes) != execution.state.output.as_ref().map(Output::as_bytes) {
        let message = "The output repeated one of your credentials, which the stored execution shows as [redacted].";
        let hint = "Take the result from invoke to have it unchanged.";
        warnings.push(json::write(&Diagnostic::new("output-redacted", message).at("/output").hint(hint)));
    }
    let output_text = output.as_ref().and_then(Output::exact_text);
    let (output, output_base64) = match &output {
        Some(Output::Json(json)) => (Some(json), None),
        Some(Output::Bytes(bytes)) => (None, Some(Base64::encode_string(bytes))),
        None => (None, None),
    };
    let auth = execution.auth.as_ref().unwrap_or(AuthRequirement::UNKNOWN);
    json::write(&ExecutionFormat1 {
        format: FORMAT,
        execution_id: &execution.id,
        skill_id: &execution.skill_id,
        status: execution.state.status,
        timestamps: &execution.state.timestamps,
        output,
        output_base64,
        output_text,
        content_type: execution.state.content_type.as_deref(),
        error: execution.state.error.as_ref(),
        awaits_output: execution.awaits_output,
        status_url: execution.status_url.as_ref().map(Url::as_str),
        result_url: execution.result_url.as_ref().map(Url::as_str),
        cancel_url: execution.cancel_url().map(Url::as_str),
        origins: &execution.default_origins,
        auth_type: auth.auth_type,
        key_header: auth.key_header.as_deref(),
        token_url: auth.token_url.as_deref(),
        scopes: auth.scopes.as_deref(),
        output_type: &execution.output_type,
        output_schema: execution.output_schema.as_deref(),
        timeout_ms: execution.timeout_ms,
        retry: execution.retry,
        warnings: &warnings,
    })
}

/// Puts the stored execution on an error, so that the caller can resume it.
pub fn attach(mut error: SkillError, execution: &Execution, secrets: &Redactor) -> SkillError {
    error.execution = Some(write(execution, secrets));
    error.after_acceptance()
}

pub fn read(source: Source, max_bytes: usize) -> Result<Execution, SkillError> {
    let stored = source.read_to_depth(max_bytes, limits::NESTING + EXTRA_NESTING);
    let stored = stored.map_err(|unreadable| unreadable.into_error("The execution"))?;
    let refuse = |reason, message, hint| {
        let diagnostic = Diagnostic::new("invalid-execution", message).hint(hint);
        SkillError::invalid(reason, "The execution cannot be resumed", vec![diagnostic])
    };
    let hint = "Pass what submit gave, or an error's or event's execution, whole and unchanged.";
    let fields = Fields::new(stored);
    match fields.number("format") {
        Some(format) if format > f64::from(FORMAT) => {
            Err(refuse(Reason::Unsupported, "A later release wrote it.", "Upgrade skill-sharing in this program."))
        }
        Some(format) if format == f64::from(FORMAT) => read_format_1(stored, &fields)
            .ok_or_else(|| refuse(Reason::InvalidDocument, "A part that is needed is missing or damaged.", hint)),
        _ => Err(refuse(Reason::InvalidDocument, "It has no \"format\", so it is not an execution.", hint)),
    }
}

fn read_format_1(stored: Json, fields: &Fields) -> Option<Execution> {
    // A URL may be absent, but one that is there must be sound.
    let optional_url = |name| fields.present(name).map_or(Some(None), |_| fields.parsed(name, Url::parse).map(Some));

    // The format has the members of the protocol's response object, among its own.
    let mut state = ExecutionState::accepted_at("");
    state.update(&ResponseEnvelope::read(stored)?, "", &Redactor::default());
    let output_type = fields.text("output_type")?;
    state.content_type = fields.text("content_type");
    if let Some(base64) = fields.present("output_base64") {
        // Release 0.1.0 did not store the type of its bytes, so the descriptor's is the best that is known.
        state.content_type = state.content_type.or((!headers::is_json(&output_type)).then(|| output_type.clone()));
        state.output = Some(Output::Bytes(Base64::decode_vec(&base64.as_str()?).ok()?));
    }
    if let Some(text) = fields.text("output_text") {
        state.output = Some(Output::Json(json::parse(&text).ok()?.to_owned_json()));
    }
    let origins = fields.present("origins")?.items().map(|origin| Some(origin.as_str()?.into_owned()));
    let execution = Execution {
        id: fields.text("execution_id")?,
        skill_id: fields.text("skill_id")?,
        status_url: optional_url("status_url")?,
        result_url: optional_url("result_url")?,
        // A damaged offer counts as none, because it must not cost the caller the result.
        cancel_offer: fields.parsed("cancel_url", Url::parse),
        default_origins: origins.collect::<Option<_>>()?,
        auth: fields.text("auth_type").map(|auth_type| AuthRequirement {
            // A type that we do not know gets no key and no token.
            auth_type: Some(AuthType::parse(&auth_type).unwrap_or(AuthType::None)),
            key_header: fields.text("key_header"),
            token_url: fields.text("token_url"),
            scopes: fields.text("scopes"),
        }),
        output_type,
        output_schema: fields.text("output_schema"),
        timeout_ms: fields.number("timeout_ms")?,
        retry: RetryPolicy::read(&fields.object("retry")),
        warnings: fields.get("warnings").items().map(Json::to_owned_json).collect(),
        awaits_output: state.status == ExecutionStatus::Completed && fields.flag("awaits_output"),
        state,
        progress: None,
        is_stale: true,
        first_wait_ms: None,
    };
    (execution.has_ended() || execution.next_url().is_some()).then_some(execution)
}
