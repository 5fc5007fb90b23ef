//! A request to a token endpoint, and its reply (RFC 6749, sections 2.3.1 and 5).

use base64ct::{Base64, Encoding};
use serde::Serialize;

use crate::{
    address::{Url, form},
    auth::{plan::RequestPlan, secrets},
    diagnostics::wording::{excerpt, quote},
    error::{Code, Reason, SkillError},
    http::{Host, Reply, Request, Session, Withheld, headers},
    json::{self, Fields, Json},
    model::Method,
    options::{OAuthClient, Tokens},
};

/// A longer lifetime, in seconds, would give a time that a date cannot hold.
const LONGEST_LIFETIME: f64 = 1e12;

/// Where tokens come from, and the scopes to ask for.
pub struct Issuer {
    pub url: Url,
    pub scopes: String,
}

/// The body of a token reply, whether it succeeded or not. An empty string counts as absent.
struct TokenResponse {
    access_token: Option<String>,
    refresh_token: Option<String>,
    token_type: Option<String>,
    /// In seconds.
    expires_in: Option<f64>,
    error: Option<String>,
    error_description: Option<String>,
}

#[derive(Serialize)]
struct OAuthErrorDetails {
    error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_description: Option<String>,
}

/// `origins` are those of the credential that holds the client. `grant` is the form, without the client's own fields.
pub fn plan(
    session: &Session<impl Host>,
    client: &OAuthClient,
    origins: Option<&[String]>,
    url: &Url,
    grant: &[(&str, &str)],
) -> Result<RequestPlan<'static>, SkillError> {
    check_origin(origins, url)?;
    let mut request = Request { method: Method::Post, ..Request::get(url.clone()) };
    let mut fields = grant.to_vec();
    fields.extend(client.parameters());
    let id = &*client.client_id;
    match client.client_secret.as_deref() {
        None => fields.push(("client_id", id)),
        Some(secret) if client.posts_secret => fields.extend([("client_id", id), ("client_secret", secret)]),
        Some(secret) => {
            let basic = format!(
                "Basic {}",
                Base64::encode_string(format!("{}:{}", form::encode(id), form::encode(secret)).as_bytes())
            );
            secrets::hide(session, &basic);
            request.set_header("authorization", &basic);
        }
    }
    request.set_header("content-type", "application/x-www-form-urlencoded");
    request.body = Some(form::write(&fields).as_bytes().into());
    Ok(RequestPlan {
        request,
        credential: Err(Withheld::NotAsked),
        max_bytes: session.options.small_document_bytes(),
        is_protocol_reply: |reply| matches!(reply.status, 400..500) && !matches!(reply.status, 408 | 429),
    })
}

/// A credential that lists its origins may send its client's secret and tokens only to those.
pub fn check_origin(origins: Option<&[String]>, url: &Url) -> Result<(), SkillError> {
    if origins.is_none_or(|origins| origins.contains(&url.origin())) {
        return Ok(());
    }
    let message = format!("A token from {url} needs your OAuth credentials. {}", Withheld::OtherOrigin.explain(url));
    Err(SkillError::new(Code::PermissionDenied, Reason::BlockedUrl, message).at(url))
}

/// The tokens that it returns always include an access token. Their lifetime counts from `requested_at`.
pub fn read(session: &Session<impl Host>, reply: &Reply, requested_at: f64) -> Result<Tokens, SkillError> {
    let response = TokenResponse::read(reply.json().unwrap_or(Json::NULL));
    // Some servers write 0 for a token that never expires.
    let lifetime = response.expires_in.filter(|seconds| *seconds > 0.0);
    let tokens = Tokens {
        access_token: response.access_token,
        refresh_token: response.refresh_token,
        expires_at: lifetime.map(|seconds| requested_at + (seconds.min(LONGEST_LIFETIME) * 1000.0).floor()),
        grant: None,
    };
    secrets::hide_tokens(session, &tokens);

    let subject = format!("The token endpoint {}", reply.url);
    let access_token = tokens.access_token.as_deref().filter(|_| reply.is_success());
    // Some servers refuse with HTTP 200.
    if let (None, Some(error)) = (access_token, &response.error) {
        return Err(reply.annotate(oauth_error(&subject, error, response.error_description.as_deref())));
    }
    let problem = match (access_token, response.token_type) {
        (None, _) => format!("answered HTTP {} with no access token in JSON. Check the token URL", reply.status),
        (Some(_), Some(kind)) if !kind.eq_ignore_ascii_case("bearer") => {
            format!("gave a token of the type {}. Register this client for Bearer tokens", quote(&kind))
        }
        (Some(token), _) if !headers::is_value(token) => "gave a token that no HTTP header can hold".into(),
        _ => return Ok(tokens),
    };
    Err(reply.annotate(token_refused(format!("{subject} {problem}."))))
}

impl TokenResponse {
    fn read(body: Json) -> Self {
        let fields = Fields::new(body);
        let text = |name| fields.text(name).filter(|text| !text.is_empty());
        // Some servers put the number in quotes.
        let quoted_lifetime = fields.parsed("expires_in", |seconds| json::parse(seconds).ok()?.as_number());
        Self {
            access_token: text("access_token"),
            refresh_token: text("refresh_token"),
            token_type: text("token_type"),
            expires_in: fields.number("expires_in").or(quoted_lifetime),
            error: text("error"),
            error_description: text("error_description"),
        }
    }
}

/// Words an error that an authorization server gave, in a token reply or in a callback.
pub fn oauth_error(subject: &str, error: &str, description: Option<&str>) -> SkillError {
    let advice = match error {
        "invalid_client" => "Check clientId, clientSecret and authMethod.",
        "invalid_grant" => "The code or refresh token has expired, or was used or revoked: authorize again.",
        "invalid_scope" => "Set scopes to those that this client may have.",
        "access_denied" => "The user or the server said no.",
        _ => "Check how this client is registered there.",
    };
    let explanation = description.map(|description| format!(" ({})", quote(description))).unwrap_or_default();
    token_refused(format!("{subject} refused with {}{explanation}. {advice}", quote(error)))
        .with_details(&OAuthErrorDetails { error: excerpt(error), error_description: description.map(excerpt) })
}

pub fn token_refused(message: String) -> SkillError {
    SkillError::new(Code::AuthRequired, Reason::TokenRefused, message)
}
