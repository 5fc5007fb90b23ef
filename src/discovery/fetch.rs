//! Requests for documents, which are made before any descriptor has said how to authenticate.

use crate::{
    address::Url,
    auth::{self, AuthRequirement, CredentialChoice, RequestPlan},
    error::SkillError,
    http::{Host, Reply, Request, Session, Withheld, headers},
    model::{AuthChallenge, RetryPolicy},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstRequest {
    /// Credentials are sent only if the server turns the anonymous request away.
    Anonymous,
    WithCredentials,
}

/// Fetches an index, or a page of a registry. `typed_url` is the address that the caller gave.
pub async fn list(session: &Session<'_, impl Host>, url: &Url, typed_url: &Url) -> Result<Reply, SkillError> {
    let max_bytes = session.options.document_bytes();
    document(session, &Request::get(url.clone()), &[typed_url.origin()], FirstRequest::WithCredentials, max_bytes).await
}

/// Fetches a document. It asks a second time if the first reply shows that other credentials could succeed.
pub async fn document(
    session: &Session<'_, impl Host>,
    request: &Request,
    default_origins: &[String],
    first_request: FirstRequest,
    max_bytes: usize,
) -> Result<Reply, SkillError> {
    let fetch_with = async |credential: CredentialChoice<'_>| {
        auth::fetch(session, &RequestPlan::new(request.clone(), credential, max_bytes), RetryPolicy::DEFAULT).await
    };
    let credentials = &session.options.credentials;
    let credential = auth::choose(credentials, default_origins, &request.url, AuthRequirement::UNKNOWN);
    let holds_back = first_request == FirstRequest::Anonymous && credential.is_ok_and(|chosen| chosen.adds_anything());
    let error = match fetch_with(if holds_back { Err(Withheld::NoneGiven) } else { credential }).await {
        Ok(reply) => return Ok(reply),
        Err(error) => error,
    };

    let key_header = key_header_named_in(&error);
    let used_header = credential.ok().and_then(|chosen| chosen.api_key).map(|api_key| api_key.header);
    let used_wrong_header =
        key_header.as_ref().zip(used_header).is_some_and(|(named, used)| !named.eq_ignore_ascii_case(used));
    if used_wrong_header || (holds_back && matches!(error.status, Some(401 | 403 | 404))) {
        let requirement = AuthRequirement { auth_type: None, key_header, token_url: None, scopes: None };
        return fetch_with(auth::choose(credentials, default_origins, &request.url, &requirement)).await;
    }
    Err(error)
}

/// A 401 may say which header the API key belongs in.
fn key_header_named_in(error: &SkillError) -> Option<String> {
    let details = error.details.as_ref().filter(|_| error.status == Some(401))?;
    AuthChallenge::read(details.as_json()).header.filter(|name| headers::can_carry_a_key(name)).map(String::from)
}
