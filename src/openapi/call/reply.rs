//! What an API's reply means for the call. No secret is left in anything that this returns.

use std::borrow::Cow;

use base64ct::{Base64, Encoding};
use serde::Serialize;

use crate::{
    address::Url,
    diagnostics::wording::printable,
    json::{self, Json},
    limits::NESTING,
    openapi::{
        limits,
        media::{BYTES, Format},
        plan::CallPlan,
        secrets::Secrets,
        text::shortened,
    },
};

pub struct Reply<'r> {
    pub status: u16,
    /// Empty if it has none.
    pub content_type: &'r str,
    pub location: Option<&'r str>,
    pub body: &'r [u8],
}

pub enum Outcome<'r> {
    /// The output, as JSON text.
    Json(Cow<'r, str>),
    Text(Cow<'r, str>),
    File {
        content_type: String,
        bytes: Cow<'r, [u8]>,
    },
    /// The API has turned the call down, and the caller may know why. `details` is JSON text.
    Refusal {
        message: String,
        details: String,
    },
    /// The API has failed. Only the operator is told how.
    Fault(String),
}

#[derive(Serialize)]
struct Details<'d> {
    status: u16,
    body: Json<'d>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<Cow<'d, str>>,
}

#[derive(Serialize)]
struct EncodedFile<'f> {
    #[serde(rename = "contentType")]
    content_type: &'f str,
    base64: String,
}

/// Returns the method and the URL of the next request, if this redirect is to be followed.
///
/// One to another origin never is, since an input may have chosen it. Nor is one that would send a write again.
pub fn redirect_for<'m>(method: &'m str, url: &Url, status: u16, location: &str) -> Option<(&'m str, Url)> {
    let next_method = match (status, method) {
        (301..=303 | 307 | 308, "GET" | "HEAD") => method,
        (303, _) => "GET",
        _ => return None,
    };
    url.join(location).filter(|next| next.has_origin_of(url) && !next.has_userinfo()).map(|next| (next_method, next))
}

pub fn read_reply<'r>(plan: &CallPlan, reply: &Reply<'r>, secrets: &Secrets) -> Outcome<'r> {
    match reply.status {
        200..300 => output(plan, reply, secrets),
        300..500 => refusal(reply, secrets),
        // A browser gives no more than this of a redirect.
        0 => Outcome::Fault("was redirected, and the browser does not say where".into()),
        status => Outcome::Fault(format!("got the status {status}: {}", printable(&text_of(reply, secrets)))),
    }
}

fn output<'r>(plan: &CallPlan, reply: &Reply<'r>, secrets: &Secrets) -> Outcome<'r> {
    if reply.body.is_empty() {
        return Outcome::Json("null".into());
    }
    let format = Format::of(reply.content_type);
    let is_json = format == Format::Json || (reply.content_type.is_empty() && !plan.may_return_file);
    if is_json && let Some(value) = json_of(reply) {
        return Outcome::Json(secrets.hide_in_json(value));
    }
    let is_text = matches!(format, Format::Json | Format::Form | Format::Text);
    let text = json::decode(reply.body).ok();
    if let Some(text) = text.filter(|text| is_text || !(plan.may_return_file || text.contains('\0'))) {
        return Outcome::Text(secrets.hide(text.strip_prefix('\u{feff}').unwrap_or(text)));
    }

    let bytes = if is_text || text.is_some() { secrets.hide_in_bytes(reply.body) } else { secrets.mask(reply.body) };
    let content_type =
        if reply.content_type.is_empty() { BYTES.into() } else { secrets.hide(reply.content_type).into_owned() };
    if plan.may_return_file {
        return Outcome::File { content_type, bytes };
    }
    // The skill has promised JSON, and the result must not be lost.
    Outcome::Json(
        json::write(&EncodedFile { content_type: &content_type, base64: Base64::encode_string(&bytes) })
            .into_text()
            .into(),
    )
}

fn refusal<'r>(reply: &Reply, secrets: &Secrets) -> Outcome<'r> {
    // The details are parsed on their way out, so JSON that would not survive that is given as text.
    let is_kept =
        |value: &Json| reply.body.len() <= limits::ERROR_BODY_BYTES && json::rounded_integers(*value).next().is_none();
    let body = match json_of(reply).filter(is_kept) {
        Some(value) => secrets.hide_in_json(value),
        None if reply.body.is_empty() => "null".into(),
        None => json::write(&*shortened(&text_of(reply, secrets), limits::ERROR_BODY_BYTES)).into_text().into(),
    };
    let status = reply.status;
    let location = reply.location.filter(|_| status < 400).map(|location| secrets.hide(location));
    let message = match location {
        Some(_) => format!("The API answered with a redirect (status {status}), which was not followed."),
        None => format!("The API refused the call with the status {status}."),
    };
    let details = Details { status, body: Json::between(&body, 0, body.len()), location };
    Outcome::Refusal { message, details: json::write(&details).into_text() }
}

/// The envelope and the error put a few levels around it.
fn json_of<'r>(reply: &Reply<'r>) -> Option<Json<'r>> {
    json::parse_to_depth(json::decode(reply.body).ok()?, NESTING - 4).ok()
}

/// Secrets are hidden before anything is cut, so that no cut leaves a part of one.
fn text_of(reply: &Reply, secrets: &Secrets) -> String {
    String::from_utf8_lossy(&secrets.hide_in_bytes(reply.body)).into_owned()
}
