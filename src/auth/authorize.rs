//! Puts a credential on a request.

use super::{
    credentials::{ApiKey, ChosenCredential},
    secrets,
};
use crate::{
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    http::{Host, Request, Session, headers},
};

/// Returns a copy of `plain` that carries the credential.
pub async fn authorize(
    session: &Session<'_, impl Host>,
    plain: &Request,
    chosen: Option<ChosenCredential<'_>>,
) -> Result<Request, SkillError> {
    let mut request = plain.clone();
    let Some(chosen) = chosen else { return Ok(request) };

    // A cache must not answer one caller with what it kept for another.
    request.bypasses_caches = true;
    for (name, value) in &chosen.credential.headers {
        request.set_header(name, value);
    }
    if let Some(api_key) = chosen.api_key {
        add_api_key(&mut request, api_key)?;
    }
    if chosen.sends_token {
        let token = callers_token(session, plain, chosen.index).await?;
        request.set_header("authorization", &format!("Bearer {token}"));
    }
    if let Some(token) = chosen.access_token {
        request.set_header("authorization", &format!("Bearer {token}"));
    }
    if chosen.credential.has_sign { sign(session, plain, &request, chosen.index).await } else { Ok(request) }
}

fn add_api_key(request: &mut Request, ApiKey { header, value }: ApiKey) -> Result<(), SkillError> {
    if !headers::can_carry_a_key(header) {
        let message = format!(
            "The API key cannot go in the header {}, which HTTP needs for itself. The provider must name another.",
            quote(header)
        );
        return Err(SkillError::new(Code::Validation, Reason::Unsupported, message).at(&request.url));
    }
    request.set_header(header, value);
    Ok(())
}

async fn callers_token(
    session: &Session<'_, impl Host>,
    request: &Request,
    credential: usize,
) -> Result<String, SkillError> {
    let token = session.host.token(credential).await;
    let token =
        token.map_err(|cause| not_sent(request, "credentials.token failed; see the cause").caused_by(Some(cause)))?;
    let mut token = token.trim();
    // `trim_start_matches` would add a substring search to the wasm.
    while let Some(bare) = token.strip_prefix("Bearer ") {
        token = bare;
    }
    secrets::hide(session, token);
    if !headers::is_value(token) {
        return Err(not_sent(request, "credentials.token must give a string of printable ASCII that is not empty"));
    }
    Ok(token.into())
}

/// Calls the caller's `sign` on `unsigned`, which is `plain` with the other credentials.
async fn sign(
    session: &Session<'_, impl Host>,
    plain: &Request,
    unsigned: &Request,
    credential: usize,
) -> Result<Request, SkillError> {
    let signed = session.host.sign_request(credential, unsigned).await;
    let mut signed =
        signed.map_err(|cause| not_sent(plain, "credentials.sign failed; see the cause").caused_by(Some(cause)))?;
    let lost_its_body = signed.body.as_ref().is_some_and(|body| body.is_empty());
    if !signed.url.has_origin_of(&unsigned.url) || signed.method != unsigned.method || lost_its_body {
        return Err(not_sent(plain, "credentials.sign must keep the request's origin, method and body"));
    }
    // A signer may build its request afresh, but a retry is safe only with the caller's idempotency key.
    for (name, value) in &plain.headers {
        if signed.header(name).is_none() || name == "idempotency-key" {
            signed.set_header(name, value);
        }
    }

    // Whatever the signer has added to the headers or the query is treated as a secret.
    for (name, value) in signed.headers.iter().filter(|(name, value)| unsigned.header(name) != Some(value)) {
        secrets::hide_named(session, name, value);
    }
    for pair in signed.url.query().split('&').filter(|pair| !unsigned.url.query().contains(pair)) {
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        secrets::hide_named(session, name, value);
    }
    Ok(signed)
}

fn not_sent(request: &Request, problem: &str) -> SkillError {
    let message = format!("Nothing was sent to {}: {problem}.", request.url);
    SkillError::new(Code::AuthRequired, Reason::TokenRefused, message).at(&request.url)
}
