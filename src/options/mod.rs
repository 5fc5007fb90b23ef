//! The caller's options, after the shell has checked them. The caller's functions stay with the host.

mod credentials;

use serde::Deserialize;

use crate::{
    address::Policy,
    limits,
    model::{Caller, CapabilityType, InvocationContext},
};
pub use credentials::{Credential, Grant, OAuthClient, Tokens};

#[derive(Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub credentials: Vec<Credential>,
    pub timeout_ms: Option<f64>,
    pub max_bytes: Option<f64>,
    pub allow_http: bool,
    pub allow_local: bool,
    /// Whether the caller gave `onEvent`.
    pub has_listener: bool,
    /// Whether the call was made through `createClient`, whose calls share a cache.
    pub caches_descriptors: bool,

    // These are for discovery.
    pub capability_type: Option<CapabilityType>,
    /// The sentence by which a registry is to rank its skills, and how many it is to list.
    pub search: Option<String>,
    pub limit: Option<f64>,
    pub descriptors: bool,
    pub strict: bool,

    // These are for calls.
    pub caller: Option<Caller>,
    pub context: Option<InvocationContext>,
    /// They are not secrets, and go only to the origin of the skill's endpoint.
    pub headers: Vec<(String, String)>,
    pub mandate_ref: Option<String>,
    /// Whether `trust` is `"signed"`.
    pub requires_signed: bool,
    /// Whether the caller gave `confirmUnverified`.
    pub can_confirm: bool,
    pub idempotency_key: Option<String>,
    pub max_attempts: Option<f64>,
    pub backoff_ms: Option<f64>,
    pub poll_interval_ms: Option<f64>,
    pub skips_schemas: bool,
}

impl Options {
    pub fn policy(&self) -> Policy {
        Policy { allow_http: self.allow_http, allow_local: self.allow_local }
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    }

    /// The limit for a fetched descriptor, a key document or a token reply.
    pub fn small_document_bytes(&self) -> usize {
        self.max_bytes.map_or(limits::SMALL_DOCUMENT_BYTES, |bytes| bytes as usize)
    }

    /// The limit for any other request or reply.
    pub fn document_bytes(&self) -> usize {
        self.max_bytes.map_or(limits::DOCUMENT_BYTES, |bytes| bytes as usize)
    }

    /// The limit for what the caller passes in. A low `maxBytes` is meant for strangers, so it does not apply.
    pub fn argument_bytes(&self) -> usize {
        self.document_bytes().max(limits::DOCUMENT_BYTES)
    }

    /// The limit for all that one discovery reads. It also serves for a stored execution, as escapes swell its output.
    pub fn total_bytes(&self) -> usize {
        self.argument_bytes().saturating_mul(limits::DOCUMENTS_IN_TOTAL)
    }
}
