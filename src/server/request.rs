//! Reads the parts of a request, and names what is wrong with them.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{
    error_response::ErrorResponse,
    host::{BodyError, IncomingRequest},
};
use crate::{
    address::{Url, form},
    diagnostics::wording::{alternatives, printable, quote},
    error::{Code, Reason, SkillError},
    http::headers,
    limits,
    model::{CapabilityType, Method},
};

pub fn url_of(request: &impl IncomingRequest) -> Result<Url, ErrorResponse> {
    // A brace in the host could put {execution_id} into the origin of the URLs that we publish.
    let url = Url::parse(&request.url()).filter(|url| url.is_http() && !url.host().contains('{'));
    url.ok_or_else(|| ErrorResponse::new(400, "The request's Host header is not a host."))
}

pub fn decode_segment(segment: &str) -> Result<Cow<'_, str>, ErrorResponse> {
    percent_decode_str(segment).decode_utf8().map_err(|_| ErrorResponse::new(400, "The path's escapes are not UTF-8."))
}

/// `method` is the request's, which may be any word.
pub fn require_method(allowed: Method, method: &str) -> Result<(), ErrorResponse> {
    if method == allowed.name() {
        return Ok(());
    }
    let also_allowed = if allowed == Method::Get { "HEAD, OPTIONS" } else { "OPTIONS" };
    let error = ErrorResponse::new(405, format!("This address takes {}, not {}.", allowed.name(), printable(method)));
    Err(error.with_header("allow", format!("{}, {also_allowed}", allowed.name())))
}

/// Reads `?type=`. An empty value, as a form sends it, filters nothing.
pub fn type_filter(url: &Url) -> Result<Option<CapabilityType>, ErrorResponse> {
    let mut values = form::values(url.query(), "type").filter(|value| !value.is_empty());
    let Some(first) = values.next() else { return Ok(None) };
    if values.any(|other| other != first) {
        return Err(ErrorResponse::new(400, "The query names several types. Ask for one at a time."));
    }
    CapabilityType::parse(&first).map(Some).ok_or_else(|| {
        ErrorResponse::new(
            400,
            format!("The type must be {}, not {}.", alternatives(CapabilityType::NAMES), quote(&first)),
        )
    })
}

/// Reads the bytes of a body that is meant to be JSON.
pub async fn json_body(request: &impl IncomingRequest, max_bytes: usize) -> Result<Vec<u8>, ErrorResponse> {
    // Any site can make a browser post a form, with its cookies and with no preflight. It cannot label that as JSON.
    let is_labelled_json =
        || request.header("content-type").is_some_and(|value| headers::is_json(&headers::media_type(&value)));
    if request.header("origin").is_some() && !is_labelled_json() {
        return Err(ErrorResponse::new(415, "A request from a page must have Content-Type: application/json."));
    }
    if request.header("content-encoding").is_some_and(|coding| !coding.eq_ignore_ascii_case("identity")) {
        return Err(ErrorResponse::new(415, "The body must not be compressed. Send it without Content-Encoding."));
    }
    if request.is_body_used() {
        return Err(body_already_read());
    }
    let too_large =
        || ErrorResponse::new(413, format!("The request is larger than {}.", limits::size_in_words(max_bytes)));
    let stated_length = request.header("content-length").and_then(|length| length.parse::<u64>().ok());
    if stated_length > Some(max_bytes as u64) {
        return Err(too_large());
    }
    // If the request came over the wire, the HTTP server has enforced its stated length. Reading such a body in one
    // piece is safe, and several times faster.
    let has_known_length =
        stated_length.is_some() && request.header("host").is_some() && request.header("transfer-encoding").is_none();
    let body = request.body(max_bytes, has_known_length).await.map_err(|error| match error {
        BodyError::TooLarge => too_large(),
        BodyError::OutOfMemory => ErrorResponse::unavailable(SkillError::out_of_memory("a request's body")),
        // Node's adapters find out only now that middleware has read the request that they wrap.
        BodyError::Unreadable if request.is_body_used() => body_already_read(),
        BodyError::Unreadable => ErrorResponse::new(400, "The request's body broke off before its end."),
    })?;
    // Others give an empty body instead.
    if body.is_empty() && (stated_length > Some(0) || request.header("transfer-encoding").is_some()) {
        return Err(body_already_read());
    }
    Ok(body)
}

fn body_already_read() -> ErrorResponse {
    let message = "The request's body was read before the handler got it. \
                   Put the handler before any body parser, or let other code read request.clone().";
    ErrorResponse::misconfigured(SkillError::new(Code::Validation, Reason::Unsupported, message.into()))
}
