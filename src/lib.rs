//! The Skill Sharing Protocol: validation, discovery and invocation.
//!
//! This crate is the core of the `skill-sharing` npm package. It touches no network, clock or
//! source of randomness by itself: every effect of a client goes through one `Host` trait, which
//! JavaScript fills in wasm and a script with a virtual clock fills in tests. The servers have traits of their own.
//!
//! Rust programs can use the validator:
//!
//! ```
//! let verdict = skill_sharing::validate_descriptor(r#"{ "capability_type": "API" }"#);
//! let error = verdict.errors.iter().find(|error| error.path == "/capability_type").unwrap();
//! assert_eq!(error.hint.as_deref(), Some(r#"Did you mean "api"?"#));
//! ```

// Each wasm module uses only a part of the crate. Clippy's run for wasm has all of them, so it finds dead code.
#![cfg_attr(
    not(all(
        target_arch = "wasm32",
        feature = "audit",
        feature = "client",
        feature = "openapi",
        feature = "provider",
        feature = "registry",
        feature = "search"
    )),
    allow(dead_code, unused_imports)
)]

// The layers, from the top down. Each uses only those below it, which `tests/layers.rs` checks.
#[cfg(all(
    target_arch = "wasm32",
    any(feature = "audit", feature = "client", feature = "openapi", feature = "search", feature = "server")
))]
mod wasm;

#[cfg(any(feature = "openapi", all(test, not(target_arch = "wasm32"))))]
mod openapi;

#[cfg(any(feature = "server", all(test, not(target_arch = "wasm32"))))]
mod server;

#[cfg(any(feature = "engine", all(test, not(target_arch = "wasm32"))))]
mod engine;

#[cfg(any(feature = "audit", all(test, not(target_arch = "wasm32"))))]
mod audit;

#[cfg(any(feature = "search", feature = "server", all(test, not(target_arch = "wasm32"))))]
mod search;

mod invocation;

mod discovery;

mod trust;

mod auth;

mod http;

mod validation;

mod schema;

mod options;

mod model;

mod error;

mod address;

mod diagnostics;

mod json;

mod limits;

mod memory;

mod named_enum;

#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

/// What the targets in `fuzz/` reach. No other build has it.
#[cfg(fuzzing)]
pub mod parsers {
    pub use crate::{
        address::{target, template},
        http::headers::{fresh_for_ms, next_link, retry_after_ms},
        json::{Json, Kind, parse as parse_json},
        validation::date::is_iso_date,
    };
}

pub use diagnostics::{Diagnostic, Fix, Validation};
pub use json::Location;
pub use model::is_compatible;
use validation::{Audience, DocumentKind, Source};

/// Finds every problem in a descriptor, given as JSON text or UTF-8 bytes.
pub fn validate_descriptor(document: impl AsRef<[u8]>) -> Validation {
    validation::validate(Source::Bytes(document.as_ref()), DocumentKind::Descriptor, Audience::Author)
}

/// Finds every problem in an index, given as JSON text or UTF-8 bytes.
pub fn validate_index(document: impl AsRef<[u8]>) -> Validation {
    validation::validate(Source::Bytes(document.as_ref()), DocumentKind::Index, Audience::Author)
}
