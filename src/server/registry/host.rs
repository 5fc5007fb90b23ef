//! What a registry needs from outside, besides what both servers need.

use serde::Deserialize;

use crate::{
    address::Url,
    error::Cause,
    server::host::{Platform, Store},
};

pub trait RegistryHost: Platform + Store {
    /// Calls the client's `discover`, without credentials. That is in another wasm module.
    async fn discover(&self, url: &Url) -> Result<DiscoveredIndex, Cause>;
    /// Starts a discovery, whose outcome the next `discover` of this URL returns.
    fn prefetch(&self, url: &Url);
    /// Asks the operator's `authorize`.
    async fn authorize(&self) -> Result<bool, Cause>;
    /// The message of an error that `discover` failed with.
    fn message_of(&self, cause: &Cause) -> String;
    /// Puts text into Unicode's form NFKD, which separates accents from their letters.
    fn decompose(&self, text: &str) -> String;
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DiscoveredIndex {
    /// What `discover` returned, as JSON text.
    pub discovery: String,
    /// The URL that answered, after any redirects.
    pub served_from: Option<String>,
}
