//! A response whose whole body has been read.

use super::{
    failed_attempt::{FailedAttempt, MAY_HAVE_RUN},
    headers,
    host::{Host, NetworkFailure, ResponseStream},
    request::Request,
    session::Session,
    withheld::Withheld,
};
use crate::{
    address::Url,
    diagnostics::{Diagnostic, wording},
    error::{Code, Reason, SkillError},
    json::Json,
    limits,
    model::{Method, ResponseEnvelope},
    validation::Source,
};

pub struct Reply {
    pub method: Method,
    /// Whether the request was a call that may have run a skill.
    pub starts_work: bool,
    /// The URL that answered, after any redirects.
    pub url: Url,
    /// Whether any redirect led to another origin.
    pub left_its_origin: bool,
    pub status: u16,
    /// In lower case and without parameters. It is empty if the server named none.
    pub media_type: String,
    pub retry_after_ms: Option<f64>,
    /// How long a cache may keep the reply.
    pub fresh_for_ms: f64,
    pub link: Option<String>,
    /// The value of `Access-Control-Allow-Origin`.
    pub allowed_origin: Option<String>,
    pub body: Vec<u8>,
    /// Why the request had no credentials, or `None` if it had some.
    pub withheld: Option<Withheld>,
}

enum BodyError {
    TooLarge,
    Broken(NetworkFailure),
}

impl Reply {
    pub(super) fn empty(request: &Request, status: u16) -> Self {
        Self {
            method: request.method,
            starts_work: request.starts_work,
            url: request.url.clone(),
            left_its_origin: false,
            status,
            media_type: String::new(),
            retry_after_ms: None,
            fresh_for_ms: 0.0,
            link: None,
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
            link: response.header("link"),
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
            Err(BodyError::Broken(failure)) => {
                let failure = NetworkFailure { never_connected: false, may_be_cors: false, ..failure };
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
        ResponseEnvelope::read(self.json().ok()?)
    }

    /// Adds this reply's URL and status to an error about it.
    pub fn annotate(&self, mut error: SkillError) -> SkillError {
        error.status = Some(self.status);
        error.at(&self.url)
    }

    pub fn too_large(&self, max_bytes: usize) -> SkillError {
        let limit = limits::size_in_words(max_bytes);
        let mut message = format!("{} is larger than {limit}. Raise maxBytes if you expect that.", self.subject());
        if self.starts_work {
            message.extend([" ", MAY_HAVE_RUN]);
        }
        self.annotate(SkillError::new(Code::Validation, Reason::TooLarge, message))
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
        let room = max_bytes - body.len();
        let Some(chunk) = response.chunk(room.saturating_add(1)).await.map_err(BodyError::Broken)? else {
            return Ok(body);
        };
        if chunk.len() > room || body.try_reserve(chunk.len()).is_err() {
            return Err(BodyError::TooLarge);
        }
        body.extend(chunk);
        // A stream that is always ready would keep the deadline's timer from firing.
        if session.remaining_ms() < 0.0 {
            session.host.sleep(0.0).await;
        }
    }
}
