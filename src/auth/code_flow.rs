//! OAuth 2's authorization-code flow (RFC 6749, section 4.1), with PKCE (RFC 7636), `state` and `iss` (RFC 9207).

use base64ct::{Base64UrlUnpadded, Encoding};
use serde::Serialize;

use super::{
    credentials::{AuthRequirement, missing_credentials},
    fetch::fetch,
    oauth::endpoint::{self, token_refused},
    pending::{self, PendingAuthorization},
    secrets,
};
use crate::{
    address::{NamedBy, Url, encode_component, form},
    diagnostics::wording::quote,
    error::{Cause, Code, Reason, SkillError},
    http::{Host, Session, Withheld, parse_address},
    model::{RetryPolicy, Skill},
    options::{Credential, Grant, OAuthClient, Tokens},
    validation::Source,
};

#[derive(Serialize)]
pub struct BegunAuthorization {
    /// The page to send the user to.
    url: String,
    pending: PendingAuthorization,
}

/// `skill` has passed the trust gate. `given` holds the function's own arguments, which override the credentials.
pub async fn begin(
    session: &Session<'_, impl Host>,
    skill: &Skill,
    given: &OAuthClient,
    redirect_uri: &str,
) -> Result<BegunAuthorization, SkillError> {
    let client = client_for_skill(session, skill, given)?;
    let first_url = |candidates: [&Option<String>; 3]| {
        let url = parse_address(candidates.into_iter().flatten().next().ok_or_else(|| no_oauth(skill))?)?;
        session.check_policy(&url, NamedBy::Caller).map(|()| url)
    };
    let page = first_url([&given.authorization_url, &client.authorization_url, &skill.auth.authorization_url])?;
    let token_url = first_url([&given.token_url, &client.token_url, &skill.auth.token_url])?;
    // The user must not consent to a code that we would then refuse to send.
    client_by_id(session, &client.client_id, &token_url)?;

    let random_text =
        || session.host.random_bytes().map(|bytes| Base64UrlUnpadded::encode_string(&bytes)).map_err(no_web_crypto);
    let pending = PendingAuthorization {
        format: pending::FORMAT,
        state: random_text()?,
        code_verifier: random_text()?,
        client_id: client.client_id.clone(),
        redirect_uri: redirect_uri.into(),
        token_url: token_url.as_str().into(),
        issuer: given.issuer.as_ref().or(client.issuer.as_ref()).cloned(),
    };
    let challenge = session.host.sha256(pending.code_verifier.as_bytes()).await.map_err(no_web_crypto)?;
    let scopes = given.scopes.as_deref().or(client.scopes.as_deref()).or(skill.auth.scopes.as_deref());
    let parameters = [
        ("response_type", "code"),
        ("client_id", &client.client_id),
        ("redirect_uri", redirect_uri),
        ("scope", scopes.unwrap_or_default()),
        ("state", &pending.state),
        ("code_challenge", &Base64UrlUnpadded::encode_string(&challenge)),
        ("code_challenge_method", "S256"),
    ];
    let further = if given.parameters.is_empty() { client } else { given }.parameters();
    let parameters = parameters.into_iter().filter(|(_, value)| !value.is_empty()).chain(further);
    let parameters: Vec<_> =
        parameters.map(|(name, value)| (encode_component(name), encode_component(value))).collect();
    Ok(BegunAuthorization { url: page.with_parameters(&parameters).as_str().into(), pending })
}

/// `given` holds the function's own arguments, which override the credentials.
pub async fn finish(
    session: &Session<'_, impl Host>,
    stored: Source<'_>,
    callback: &str,
    given: &OAuthClient,
) -> Result<Tokens, SkillError> {
    let pending = PendingAuthorization::read(stored)?;
    secrets::hide_client(session, given);
    secrets::hide(session, &pending.code_verifier);
    let url = parse_address(&pending.token_url)?;
    let registered = client_by_id(session, &pending.client_id, &url)?.unwrap_or(given);
    let issuer = given.issuer.as_ref().or(pending.issuer.as_ref()).or(registered.issuer.as_ref());
    let code = code_in(callback, &pending, issuer)?;
    secrets::hide(session, &code);

    let with_secret = if given.client_secret.is_none() { registered } else { given };
    let client = OAuthClient {
        client_id: pending.client_id.clone(),
        client_secret: with_secret.client_secret.clone(),
        posts_secret: with_secret.posts_secret,
        parameters: if given.parameters.is_empty() { registered } else { given }.parameters.clone(),
        ..OAuthClient::default()
    };
    let grant = [
        ("grant_type", "authorization_code"),
        ("code", &code),
        ("redirect_uri", &pending.redirect_uri),
        ("code_verifier", &pending.code_verifier),
    ];
    let plan = endpoint::plan(session, &client, None, &url, &grant)?;
    let requested_at = session.host.epoch_ms();
    let reply = fetch(session, &plan, RetryPolicy::DEFAULT).await?;
    Ok(Tokens { grant: Some(Grant::AuthorizationCode), ..endpoint::read(session, &reply, requested_at)? })
}

fn code_in(callback: &str, pending: &PendingAuthorization, issuer: Option<&String>) -> Result<String, SkillError> {
    let url = Url::parse(callback).or_else(|| Url::parse(&pending.redirect_uri)?.join(callback));
    let single_value = |name| {
        let mut values = form::values(url.as_ref()?.query(), name);
        values.next().filter(|value| !value.is_empty() && values.next().is_none())
    };
    // Anyone can send a browser to the callback, so nothing else in it is believed unless the state matches.
    if single_value("state").as_ref() != Some(&pending.state) {
        let advice = "Pass the whole callback URL, and the pending of the same attempt.";
        return Err(token_refused(format!("The callback's state is not that of this authorization. {advice}")));
    }
    // Otherwise one server could send the user to another's login page, and be given that server's code.
    if let Some(issuer) = issuer.filter(|issuer| single_value("iss").as_ref() != Some(issuer)) {
        let advice = "Another server may have answered. Leave issuer out only if this one sends no iss.";
        return Err(token_refused(format!("The callback's iss is not {}. {advice}", quote(issuer))));
    }
    if let Some(error) = single_value("error") {
        let description = single_value("error_description");
        return Err(endpoint::oauth_error("The authorization server", &error, description.as_deref()));
    }
    single_value("code").ok_or_else(|| token_refused("The callback has no single code. Pass its URL unchanged.".into()))
}

/// Returns the first OAuth client among the credentials that may serve this skill, or else the one that was given.
fn client_for_skill<'a>(
    session: &Session<'a, impl Host>,
    skill: &Skill,
    given: &'a OAuthClient,
) -> Result<&'a OAuthClient, SkillError> {
    let url = parse_address(&skill.endpoint.url)?;
    let has_client_id = !given.client_id.is_empty();
    let from_credentials = clients(session).find(|(credential, client)| {
        (!has_client_id || client.client_id == given.client_id)
            && credential.origins.as_ref().is_none_or(|origins| origins.contains(&url.origin()))
    });
    from_credentials.map(|(_, client)| client).or(has_client_id.then_some(given)).ok_or_else(|| {
        let subject = format!("The skill {}", quote(&skill.id));
        missing_credentials(Withheld::OtherOrigin, &subject, &url, AuthRequirement::UNKNOWN)
    })
}

/// Returns the OAuth client of this id among the credentials, if there is one. It fails if every such client's
/// `origins` rule out the token URL.
fn client_by_id<'a>(
    session: &Session<'a, impl Host>,
    client_id: &str,
    token_url: &Url,
) -> Result<Option<&'a OAuthClient>, SkillError> {
    let mut outcome = Ok(None);
    for (credential, client) in clients(session).filter(|(_, client)| client.client_id == client_id) {
        match endpoint::check_origin(credential.origins.as_deref(), token_url) {
            Ok(()) => return Ok(Some(client)),
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

fn clients<'a>(session: &Session<'a, impl Host>) -> impl Iterator<Item = (&'a Credential, &'a OAuthClient)> {
    session.options.credentials.iter().filter_map(|credential| Some((credential, credential.oauth2.as_ref()?)))
}

fn no_oauth(skill: &Skill) -> SkillError {
    let message = format!(
        "The skill {} has no auth.oauth2. If it takes OAuth tokens all the same, pass authorizationUrl and tokenUrl.",
        quote(&skill.id)
    );
    SkillError::new(Code::Validation, Reason::Unsupported, message)
}

fn no_web_crypto(cause: Cause) -> SkillError {
    let message = "PKCE needs WebCrypto, which a browser gives only to pages on https or localhost.";
    SkillError::new(Code::Validation, Reason::Unsupported, message.into()).caused_by(Some(cause))
}
