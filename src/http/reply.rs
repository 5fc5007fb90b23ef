//! A response whose whole body has been read.

use super::{
    failed_attempt::{FailedAttempt, RetrySafety},
    headers,
    host::{Host, NetworkFailure, ResponseStream},
    request::{Purpose, Request},
    session::Session,
    withheld::Withheld,
};
use crate::{
    address::Url,
    diagnostics::{Diagnostic, wording},
    error::{Code, Reason, SkillError},
    json::Json,
    limits, memory,
    model::{Method, ResponseEnvelope},
    validation::Source,
};

/// A body is copied in pieces of this size, so that no single one can use up the memory.
const CHUNK_BYTES: usize = 64 * 1024;

pub struct Reply {
    pub method: Method,
    pub purpose: Purpose,
    pub has_idempotency_key: bool,
    /// The URL that answered, after any redirects.
    pub url: Url,
    /// Whether any redirect led to another origin.
    pub left_its_origin: bool,
    pub status: u16,
    /// In lower case and without parameters. It is empty if the server named none.
    pub media_type: String,
    /// Whether `Content-Disposition` marks the body as a file.
    pub is_attachment: bool,
    pub retry_after_ms: Option<f64>,
    /// How long a cache may keep the reply.
    pub fresh_for_ms: f64,
    pub link: Option<String>,
    /// The value of `Skill-Progress`.
    pub progress: Option<String>,
    /// Whether `Skill-Search` confirms that a registry has ranked its list.
    pub is_ranked: bool,
    /// The value of `Access-Control-Allow-Origin`.
    pub allowed_origin: Option<String>,
    pub body: Vec<u8>,
    /// Why the request had no credentials, or `None` if it had some.
    pub withheld: Option<Withheld>,
}

enum BodyError {
    TooLarge,
    OutOfMemory,
    Broken(NetworkFailure),
}

impl Reply {
    pub(super) fn empty(request: &Request, status: u16) -> Self {
        Self {
            method: request.method,
            purpose: request.purpose,
            has_idempotency_key: request.has_idempotency_key(),
            url: request.url.clone(),
            left_its_origin: false,
            status,
            media_type: String::new(),
            is_attachment: false,
            retry_after_ms: None,
            fresh_for_ms: 0.0,
            link: None,
            progress: None,
            is_ranked: false,
            allowed_origin: None,
            body: Vec::new(),
            withheld: None,
        }
    }

    pub(super) async fn read(
        session: &Session<'_, impl Host>,
        request: &Request,
        response: impl ResponseStream,
        max_bytes: usize,
    ) -> Result<Self, FailedAttempt> {
        let retry_after = response.header("retry-after");
        let header = |name| response.header(name).unwrap_or_default();
        let mut reply = Self {
            media_type: headers::media_type(&header("content-type")),
            retry_after_ms: retry_after.and_then(|value| headers::retry_after_ms(&value, session.host.epoch_ms())),
            is_attachment: headers::media_type(&header("content-disposition")) == "attachment",
            link: response.header("link"),
            progress: response.header("skill-progress"),
            is_ranked: header("skill-search") == "ranked",
            allowed_origin: response.header("access-control-allow-origin"),
            ..Self::empty(request, response.status())
        };
        if session.options.caches_descriptors {
            reply.fresh_for_ms = headers::fresh_for_ms(&header("cache-control"), &header("age"));
        }
        let body = read_body(session, response, max_bytes);
        if !reply.is_success() {
            // An error's status says enough by itself, so a slow body must not use up the time for a retry.
            let body = session.within(limits::ERROR_BODY_MS.min(session.remaining_ms() / 2.0), body).await;
            return Ok(Self { body: body.and_then(Result::ok).unwrap_or_default(), ..reply });
        }
        match body.await {
            Ok(body) => Ok(Self { body, ..reply }),
            Err(BodyError::TooLarge) => Err(reply.too_large(max_bytes).into()),
            Err(BodyError::OutOfMemory) => {
                let mut error = reply.annotate(SkillError::out_of_memory(&format!("the reply from {}", reply.url)));
                reply.purpose.mark_outcome_unknown(&mut error);
                // Other calls will have given their memory back by the next attempt.
                Err(FailedAttempt { safety: RetrySafety::MayHaveRun, ..error.into() })
            }
            Err(BodyError::Broken(failure)) => {
                let failure = NetworkFailure { never_connected: false, ..failure };
                let failed = FailedAttempt::network(request, failure);
                Err(FailedAttempt { error: reply.annotate(failed.error), ..failed })
            }
        }
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// How a message names this reply.
    pub fn subject(&self) -> String {
        format!("The reply from {}", self.url)
    }

    pub fn source(&self) -> Source<'_> {
        Source::Bytes(&self.body)
    }

    pub fn json(&self) -> Result<Json<'_>, SkillError> {
        let json = self.source().read_within(usize::MAX);
        json.map_err(|unreadable| self.annotate(unreadable.into_error(&self.subject())))
    }

    /// Returns `None` if the body is not the protocol's response object.
    pub fn envelope(&self) -> Option<ResponseEnvelope<'_>> {
        // A file may hold any text, even that of a response. Some servers mark all their JSON as an attachment.
        let is_a_file = self.is_attachment && !headers::is_json(&self.media_type);
        ResponseEnvelope::read(self.json().ok().filter(|_| !is_a_file)?)
    }

    /// Adds this reply's URL and status to an error about it.
    pub fn annotate(&self, mut error: SkillError) -> SkillError {
        error.status = Some(self.status);
        error.at(&self.url)
    }

    pub fn too_large(&self, max_bytes: usize) -> SkillError {
        let limit = limits::size_in_words(max_bytes);
        let message = format!("{} is larger than {limit}. Raise maxBytes if you expect that.", self.subject());
        let mut error = self.annotate(SkillError::new(Code::Validation, Reason::TooLarge, message));
        self.purpose.mark_outcome_unknown(&mut error);
        error
    }

    /// Call this for a reply whose body is JSON. It warns if the content type does not say so.
    pub fn content_type_warning(&self) -> Option<Diagnostic> {
        (!headers::is_json(&self.media_type)).then(|| self.unexpected_content_type("application/json"))
    }

    pub fn unexpected_content_type(&self, expected: &str) -> Diagnostic {
        let (actual, wanted) = (wording::quote(&self.media_type), wording::quote(expected));
        Diagnostic::new("content-type", format!("{} has the content type {actual}, not {wanted}.", self.subject()))
            .expected(wording::excerpt(expected))
            .actual(wording::excerpt(&self.media_type))
            .hint(format!("The server should send it with Content-Type: {}.", wording::printable(expected)))
    }
}

async fn read_body(
    session: &Session<'_, impl Host>,
    mut response: impl ResponseStream,
    max_bytes: usize,
) -> Result<Vec<u8>, BodyError> {
    let declared = response.header("content-length").and_then(|length| length.parse::<u64>().ok());
    if declared.is_some_and(|length| length > max_bytes as u64) {
        return Err(BodyError::TooLarge);
    }
    let mut body = Vec::new();
    loop {
        let Some(chunk) = response.chunk(CHUNK_BYTES).await.map_err(BodyError::Broken)? else {
            return if memory::has_room_to_process(body.len()) { Ok(body) } else { Err(BodyError::OutOfMemory) };
        };
        let length = body.len() + chunk.len();
        if length > max_bytes {
            return Err(BodyError::TooLarge);
        }
        // The body doubles as it grows, which needs a larger block than any that the check has tried.
        if length > body.capacity() && !(memory::has_room_to_process(length) && body.try_reserve(chunk.len()).is_ok()) {
            return Err(BodyError::OutOfMemory);
        }
        body.extend(chunk);
        // A stream that is always ready would keep the deadline's timer from firing.
        if session.remaining_ms() < 0.0 {
            session.host.sleep(0.0).await;
        }
    }
}
