//! Chooses which of the caller's credentials, if any, a request may carry.

use crate::{
    address::Url,
    error::{Code, Reason, SkillError},
    http::Withheld,
    model::AuthType,
    options::{Credential, OAuthClient, Options},
};

pub const DEFAULT_KEY_HEADER: &str = "X-API-Key";

/// How a server wants a request to be authenticated.
pub struct AuthRequirement {
    /// The descriptor's `auth.type`, or `None` before there is a descriptor.
    pub auth_type: Option<AuthType>,
    pub key_header: Option<String>,
    pub token_url: Option<String>,
    pub scopes: Option<String>,
}

impl AuthRequirement {
    /// For an index or a descriptor, which is requested before any descriptor has said how to authenticate.
    pub const UNKNOWN: &Self = &Self { auth_type: None, key_header: None, token_url: None, scopes: None };

    /// The name of the header that carries the server's API key, if the option `headers` has it.
    pub fn key_header_among_headers<'a>(&'a self, options: &'a Options) -> Option<&'a str> {
        let callers_names = options.credentials.iter().map(|credential| credential.api_key_header.as_deref());
        let mut names = callers_names.chain([None]).map(|callers_name| self.key_header(callers_name));
        names.find(|name| self.accepts(&[AuthType::ApiKey]) && options.has_header(name))
    }

    fn key_header<'a>(&'a self, callers_name: Option<&'a str>) -> &'a str {
        self.key_header.as_deref().or(callers_name).unwrap_or(DEFAULT_KEY_HEADER)
    }

    /// Whether the server asks for one of these types. If it has not said yet, any type may be tried.
    fn accepts(&self, auth_types: &[AuthType]) -> bool {
        self.auth_type.is_none_or(|auth_type| auth_types.contains(&auth_type))
    }
}

/// One credential, and the parts of it that go with a request. Its `headers` and `sign` always do.
#[derive(Clone, Copy)]
pub struct ChosenCredential<'a> {
    /// Its position in the caller's list, by which the host finds its functions.
    pub index: usize,
    pub credential: &'a Credential,
    pub requirement: &'a AuthRequirement,
    pub api_key: Option<ApiKey<'a>>,
    /// Whether to send the caller's own `token`.
    pub sends_token: bool,
    /// The OAuth client to get a token with. `oauth::send` replaces it with `access_token`.
    pub oauth_client: Option<&'a OAuthClient>,
    pub access_token: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct ApiKey<'a> {
    pub header: &'a str,
    pub value: &'a str,
}

/// The credential for a request, or the reason why it gets none.
pub type CredentialChoice<'a> = Result<ChosenCredential<'a>, Withheld>;

impl ChosenCredential<'_> {
    /// It is false for `{}`, with which the caller says that its own `fetch` authenticates.
    pub fn adds_anything(&self) -> bool {
        let has_token = self.sends_token || self.oauth_client.is_some() || self.access_token.is_some();
        self.api_key.is_some() || has_token || self.credential.has_sign || !self.credential.headers.is_empty()
    }
}

/// Takes the first credential that may go to the URL's origin. One that lists no `origins` may go to `default_origins`.
pub fn choose<'a>(
    credentials: &'a [Credential],
    default_origins: &[String],
    url: &Url,
    requirement: &'a AuthRequirement,
) -> CredentialChoice<'a> {
    let origin = url.origin();
    let covers = |credential: &Credential| credential.origins.as_deref().unwrap_or(default_origins).contains(&origin);
    let Some((index, credential)) = credentials.iter().enumerate().find(|(_, credential)| covers(credential)) else {
        return Err(if credentials.is_empty() { Withheld::NoneGiven } else { Withheld::OtherOrigin });
    };

    let header = requirement.key_header(credential.api_key_header.as_deref());
    let api_key = credential.api_key.as_deref().filter(|_| requirement.accepts(&[AuthType::ApiKey]));
    let sends_token = credential.has_token && requirement.accepts(&[AuthType::OAuth2, AuthType::Custom]);
    let usable_client = credential.oauth2.as_ref().filter(|client| client.can_give_a_token());
    let chosen = ChosenCredential {
        index,
        credential,
        requirement,
        api_key: api_key.map(|value| ApiKey { header, value }),
        sends_token,
        oauth_client: usable_client.filter(|_| !sends_token && requirement.accepts(&[AuthType::OAuth2])),
        access_token: None,
    };

    if chosen.adds_anything() || credential.is_delegated {
        Ok(chosen)
    } else if credential.api_key.is_some() || credential.has_token || usable_client.is_some() {
        Err(Withheld::WrongKind)
    } else {
        Err(Withheld::NoneGiven)
    }
}

/// The error for a request that needs credentials and would get none. `subject` names what is at `url`.
pub fn missing_credentials(why: Withheld, subject: &str, url: &Url, requirement: &AuthRequirement) -> SkillError {
    let (code, reason) = match why {
        Withheld::OtherOrigin => (Code::PermissionDenied, Reason::BlockedUrl),
        _ => (Code::AuthRequired, Reason::MissingCredentials),
    };
    let advice = match requirement.auth_type {
        _ if why == Withheld::OtherOrigin => "",
        None => " Pass credentials: { apiKey }, { token } or { oauth2 }.",
        Some(AuthType::ApiKey) => " Pass credentials: { apiKey }.",
        Some(AuthType::OAuth2) => " Pass credentials: { token }, or { oauth2 } with a clientSecret or tokens.",
        Some(AuthType::Custom) => {
            " Pass credentials: { headers }, { token } or { sign }, as its auth.custom describes."
        }
        Some(AuthType::None) => " Its descriptor names no kind, so pass credentials: { headers } or { sign }.",
    };
    let mut error = SkillError::new(code, reason, format!("{subject} needs credentials. {}{advice}", why.explain(url)));
    error.lacks_credentials = true;
    error.at(url)
}
