//! The options of an import, which the shell has checked.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ImportOptions {
    pub id_prefix: Option<String>,
    pub base_url: Option<String>,
    /// Where a document came from that may name only its own origin as a server.
    pub document_url: Option<String>,
    /// The name of a security scheme, and its secret.
    pub secrets: Vec<(String, String)>,
    /// The headers that go with every call.
    pub headers: Vec<(String, String)>,
    /// Whether a function gives headers for each call, whose names cannot be known yet.
    pub has_header_function: bool,
    /// For each operation, whether `include` picked it.
    pub included: Option<Vec<bool>>,
}
