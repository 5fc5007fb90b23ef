//! The `credentials` option. This is only its data: `auth` decides what is done with it.

use serde::{Deserialize, Serialize};

use crate::named_enum::named_enum;

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Credential {
    pub api_key: Option<String>,
    pub api_key_header: Option<String>,
    /// Whether the caller gave `token`. It may be a function, so the host is asked for its value each time.
    pub has_token: bool,
    pub oauth2: Option<OAuthClient>,
    /// Each header's name and value.
    pub headers: Vec<(String, String)>,
    pub has_sign: bool,
    /// Whether the caller passed `{}`, which means that its own `fetch` authenticates.
    pub is_delegated: bool,
    pub origins: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OAuthClient {
    pub client_id: String,
    /// `None` for a public client.
    pub client_secret: Option<String>,
    /// Whether to use `client_secret_post` rather than `client_secret_basic`.
    pub posts_secret: bool,
    /// The names of the scopes, joined with spaces.
    pub scopes: Option<String>,
    pub token_url: Option<String>,
    pub authorization_url: Option<String>,
    /// The authorization server's identifier, which a callback's `iss` must equal.
    pub issuer: Option<String>,
    /// Further parameters for the authorization server, such as `audience`. A name may come more than once.
    pub parameters: Vec<(String, String)>,
    pub tokens: Tokens,
    pub has_on_tokens: bool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub access_token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub refresh_token: Option<String>,
    /// In milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | undefined"))]
    pub expires_at: Option<f64>,
    /// It is set for a user's tokens, which the app's own must never replace.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Grant | undefined"))]
    pub grant: Option<Grant>,
}

named_enum! {
    #[derive(Deserialize)]
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Grant {
        AuthorizationCode = "authorization_code",
    }
}

impl OAuthClient {
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str)> {
        self.parameters.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn can_renew(&self) -> bool {
        self.client_secret.is_some() || self.tokens.refresh_token.is_some()
    }

    pub fn can_give_a_token(&self) -> bool {
        self.can_renew() || self.tokens.access_token.is_some()
    }
}
