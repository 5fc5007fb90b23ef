//! The tokens that a client's calls share. They lie in the host's cache as plain text, because calls share nothing else.

use serde::Serialize;

use super::endpoint::Issuer;
use crate::{
    address::form,
    http::{CacheKind, Host},
    json::{self, Fields, Json, OwnedJson},
    options::{Grant, OAuthClient, Tokens},
};

#[derive(Default, Serialize)]
pub struct TokenState {
    pub tokens: Tokens,
    /// When the access token should be renewed, in milliseconds since 1970.
    pub renews_at: Option<f64>,
    /// The client's `parameters` that the access token was requested with, as a form.
    pub parameters: String,
    /// Whether the caller has these tokens: either it gave them, or its `onTokens` has finished.
    pub is_saved: bool,
    /// The number of the latest lease.
    pub lease: u32,
    /// A counter that the holder of that lease keeps raising. It is `None` while nobody holds the lease.
    pub heartbeat: Option<u32>,
    /// How the server refused that lease's request, for the calls that waited for it.
    pub refusal: Option<TokenRefusal>,
}

#[derive(Clone, Serialize)]
pub struct TokenRefusal {
    pub message: String,
    pub status: Option<u16>,
    pub details: Option<OwnedJson>,
}

/// The place in the cache that holds one credential's `TokenState`.
pub struct TokenSlot<'a, H> {
    pub host: &'a H,
    client: &'a OAuthClient,
    issuer: &'a Issuer,
    /// The client's `parameters`, as a form.
    pub parameters: String,
    key: String,
}

impl<'a, H: Host> TokenSlot<'a, H> {
    pub fn find(host: &'a H, client: &'a OAuthClient, issuer: &'a Issuer) -> Self {
        let parameters = form::write(&client.parameters().collect::<Vec<_>>());
        let key = cache_key(client, issuer, &parameters, &client.tokens);
        // `add_alias` may have left another key here. A key is a JSON array, whereas a state is an object.
        let aliased_key = host.cache_get(CacheKind::Tokens, &key).filter(|text| text.starts_with('['));
        Self { host, client, issuer, parameters, key: aliased_key.unwrap_or(key) }
    }

    /// Makes a later call find this slot when its caller has stored these tokens and passes them in.
    pub fn add_alias(&self, tokens: &Tokens) {
        let key = cache_key(self.client, self.issuer, &self.parameters, tokens);
        if key != self.key {
            self.host.cache_set(CacheKind::Tokens, &key, &self.key);
        }
    }

    /// If the cache has nothing, the state is that of the tokens that the caller gave.
    pub fn read(&self) -> TokenState {
        let cached = self.host.cache_get(CacheKind::Tokens, &self.key).and_then(|text| TokenState::read(&text));
        cached.unwrap_or_else(|| {
            let (tokens, parameters) = (self.client.tokens.clone(), self.parameters.clone());
            TokenState { renews_at: tokens.expires_at, tokens, parameters, is_saved: true, ..TokenState::default() }
        })
    }

    /// No other call can run between the read and the write, because nothing is awaited.
    pub fn update(&self, change: &mut dyn FnMut(&mut TokenState)) {
        let mut state = self.read();
        change(&mut state);
        self.host.cache_set(CacheKind::Tokens, &self.key, json::write(&state).text());
    }
}

/// A refresh token can be spent only once. So if there is one, calls with other scopes or parameters share its slot.
fn cache_key(client: &OAuthClient, issuer: &Issuer, parameters: &str, tokens: &Tokens) -> String {
    let has_refresh_token = tokens.refresh_token.is_some();
    let parts = [
        Some(issuer.url.as_str()),
        Some(&client.client_id),
        client.client_secret.as_deref(),
        tokens.refresh_token.as_deref(),
        tokens.access_token.as_deref().filter(|_| !has_refresh_token),
        Some(&*issuer.scopes).filter(|_| !has_refresh_token),
        Some(parameters).filter(|_| !has_refresh_token),
        tokens.grant.map(Grant::name).filter(|_| !has_refresh_token),
    ];
    json::write(&parts.map(Option::unwrap_or_default)[..]).into_text()
}

impl TokenState {
    fn read(text: &str) -> Option<Self> {
        let fields = Fields::new(json::parse(text).ok()?);
        let tokens = Fields::new(fields.present("tokens")?);
        Some(Self {
            tokens: Tokens {
                access_token: tokens.text("accessToken"),
                refresh_token: tokens.text("refreshToken"),
                expires_at: tokens.number("expiresAt"),
                grant: tokens.parsed("grant", Grant::parse),
            },
            renews_at: fields.number("renews_at"),
            parameters: fields.text("parameters").unwrap_or_default(),
            is_saved: fields.flag("is_saved"),
            lease: fields.number("lease").unwrap_or_default() as u32,
            heartbeat: fields.number("heartbeat").map(|count| count as u32),
            refusal: fields.present("refusal").map(Fields::new).map(|refusal| TokenRefusal {
                message: refusal.text("message").unwrap_or_default(),
                status: refusal.number("status").map(|status| status as u16),
                details: refusal.present("details").map(Json::to_owned_json),
            }),
        })
    }
}
