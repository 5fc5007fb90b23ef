//! The options of `createProvider`, after the shell has checked them. The operator's functions stay with the host.

use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ProviderOptions {
    /// The documents' `provider` member, as JSON text. It has not been validated.
    pub provider: String,
    pub skills: Vec<SkillOptions>,
    pub signing: Option<SigningOptions>,
    pub base_url: Option<String>,
    pub max_bytes: Option<f64>,
    pub retention_ms: Option<f64>,
    /// `None` allows any origin.
    pub cors_origins: Option<Vec<String>>,
    pub has_store: bool,
    /// Whether the operator gave `authenticate`.
    pub authenticates: bool,
    pub has_before_run: bool,
    pub has_on_event: bool,
    /// It is false for `skill-sharing/provider-light`.
    pub has_engine: bool,
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SkillOptions {
    /// The members that the operator wrote for the descriptor, as JSON text. They have not been validated.
    pub definition: String,
    pub scopes: Vec<String>,
    pub is_deferred: bool,
    pub is_inline: bool,
    /// Whether a schema library checks its inputs, in place of the descriptor.
    pub has_own_check: bool,
    /// Whether its output passes through a schema library.
    pub checks_output: bool,
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SigningOptions {
    pub lifetime_ms: Option<f64>,
    /// The key that signs comes first, and then the `otherKeys`.
    pub keys: Vec<KeyInfo>,
}

/// What the key document says of a key, apart from its bytes. The host has those.
#[derive(Deserialize, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct KeyInfo {
    pub kid: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "boolean | undefined"))]
    pub revoked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | undefined"))]
    pub expires_at: Option<String>,
}
