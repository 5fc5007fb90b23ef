//! Everything that a call needs from outside: time, the network and the caller's own functions.

use super::{events::Event, request::Request};
use crate::{
    address::Url,
    error::Cause,
    json::Json,
    model::{Entry, Trust},
    options::Tokens,
    schema::SchemaEngine,
};

pub trait Host: SchemaEngine {
    type Response: ResponseStream;

    /// Milliseconds on a clock that never goes back.
    fn now(&self) -> f64;
    /// Milliseconds since 1970.
    fn epoch_ms(&self) -> f64;
    /// Writes a time in ISO 8601.
    fn timestamp(&self, epoch_ms: f64) -> String;
    /// A number from 0 up to 1.
    fn random(&self) -> f64;
    /// 32 bytes that nobody can guess.
    fn random_bytes(&self) -> Result<Vec<u8>, Cause>;
    async fn sha256(&self, bytes: &[u8]) -> Result<Vec<u8>, Cause>;
    /// Checks an Ed25519 signature with a key in base64url. It fails only if the platform cannot check one.
    async fn verify(&self, key: &str, signature: &[u8], message: &[u8]) -> Result<bool, Cause>;
    /// It accepts any length of time, even infinity. Dropping the future clears its timer.
    async fn sleep(&self, ms: f64);
    /// Dropping the future, or the response, ends the request.
    async fn send(&self, request: &Request) -> Result<Self::Response, NetworkFailure>;

    /// The calls of one client share plain text through these two methods. The cache may forget it at any time.
    fn cache_get(&self, kind: CacheKind, key: &str) -> Option<String>;
    fn cache_set(&self, kind: CacheKind, key: &str, text: &str);

    /// Calls the caller's `onEvent`.
    fn emit(&self, event: &Event);
    /// Asks the caller's `allowUrl`.
    async fn allows_url(&self, url: &Url) -> Result<bool, Cause>;
    /// Asks the caller's `descriptors` function.
    fn wants_descriptor(&self, entry: &Entry) -> bool;
    /// Asks the caller's `confirmUnverified`. Without one, the answer is no.
    async fn confirm_unverified(&self, trust: &Trust, descriptor: Json) -> Result<bool, Cause>;
    /// Signs with the key that `signDocument` was given.
    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause>;
    /// Gets the `token` of the credential at this index.
    async fn token(&self, credential: usize) -> Result<String, Cause>;
    /// Calls the `oauth2.onTokens` of the credential at this index.
    async fn save_tokens(&self, credential: usize, tokens: &Tokens) -> Result<(), Cause>;
    /// Calls the `sign` of the credential at this index.
    async fn sign_request(&self, credential: usize, request: &Request) -> Result<Request, Cause>;
}

/// A response whose body is yet to be read.
pub trait ResponseStream {
    fn status(&self) -> u16;
    fn header(&self, name: &str) -> Option<String>;
    /// A browser says that there was a redirect, but hides its status and its target.
    fn is_hidden_redirect(&self) -> bool;
    /// Where the platform ended up, if it followed redirects by itself.
    fn redirected_to(&self) -> Option<String>;
    /// The next piece of the body, of up to `most` bytes, or `None` at its end.
    async fn chunk(&mut self, most: usize) -> Result<Option<Vec<u8>>, NetworkFailure>;
}

/// Each cache has a size limit of its own, so that strangers' descriptors cannot push out a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum CacheKind {
    Tokens,
    /// This one holds key documents too.
    Descriptors,
}

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NetworkFailure {
    /// The platform's own message.
    pub detail: String,
    /// Whether it is certain that no byte of the request left. Browsers and Workers never say.
    pub never_connected: bool,
    /// Whether the platform itself refused the request, and will refuse every later one of this call.
    pub is_permanent: bool,
    /// What to do about a rule or a limit of this platform.
    pub advice: Option<String>,
    #[serde(skip)]
    pub cause: Option<Cause>,
}
