//! Decides which values are secret, so that none appears in an error, an event or a stored execution.

use crate::{
    address::{encode_component, form},
    diagnostics::Redactor,
    error::SkillError,
    http::{Host, Session},
    options::{OAuthClient, Options, Tokens},
};

/// A header or parameter whose name contains one of these words certainly carries a secret.
const SECRET_WORDS: [&str; 9] = ["auth", "cookie", "cred", "key", "pass", "secret", "session", "sig", "token"];

/// Runs a flow in a new session that knows the caller's secrets, and takes them out of the flow's error.
pub async fn in_session<'a, H: Host, T>(
    host: &'a H,
    options: &'a Options,
    flow: impl AsyncFnOnce(&Session<'a, H>) -> Result<T, SkillError>,
) -> Result<T, SkillError> {
    let session = Session::new(host, options);
    for credential in &options.credentials {
        credential.api_key.iter().for_each(|key| hide(&session, key));
        credential.headers.iter().for_each(|(name, value)| hide_named(&session, name, value));
        credential.oauth2.iter().for_each(|client| hide_client(&session, client));
    }
    flow(&session).await.map_err(|error| error.redacted(&session.secrets))
}

/// Hides a value that is certainly secret.
pub fn hide(session: &Session<impl Host>, value: &str) {
    add_spellings(&session.secrets, value);
    add_spellings(&session.certain_secrets, value);
}

/// Hides the value of a header or a query parameter. Its name decides whether it is certainly secret.
pub fn hide_named(session: &Session<impl Host>, name: &str, value: &str) {
    let name = name.to_ascii_lowercase();
    if SECRET_WORDS.iter().any(|word| name.contains(word)) {
        hide(session, value);
    } else {
        add_spellings(&session.secrets, value);
    }
}

pub fn hide_client(session: &Session<impl Host>, client: &OAuthClient) {
    client.client_secret.iter().for_each(|secret| hide(session, secret));
    hide_tokens(session, &client.tokens);
}

pub fn hide_tokens(session: &Session<impl Host>, tokens: &Tokens) {
    tokens.access_token.iter().chain(&tokens.refresh_token).for_each(|token| hide(session, token));
}

/// A server may echo only a part of a value, such as the token after `Bearer` or one cookie, and it may URL-encode it.
fn add_spellings(redactor: &Redactor, value: &str) {
    let after_scheme = value.split_once(' ').map(|(_, rest)| rest);
    let cookie_values = value.split(';').filter_map(|pair| Some(pair.split_once('=')?.1));
    for part in cookie_values.chain(after_scheme).chain([value]).map(str::trim) {
        if part.len() >= Redactor::SHORTEST_SECRET {
            redactor.add(encode_component(part));
            redactor.add(form::encode(part));
            redactor.add(part.into());
        }
    }
}
