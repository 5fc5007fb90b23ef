//! Turns the operations of an OpenAPI document into skills, and forwards their calls.
//!
//! ```text
//! JSON or YAML ─► source ─► import, with schema ─┬─► the members of a descriptor
//!                                                └─► CallPlan ─► call ─► a request, and what its reply means
//! ```
//!
//! A plan holds all that a call needs, so nothing of the document is kept. Nothing here sends a request:
//! `src/js/openapi` does.

pub mod call;
pub mod import;
mod limits;
mod media;
mod plan;
mod schema;
mod secrets;
mod source;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod text;

pub use limits::DOCUMENT_BYTES;
pub use plan::CallPlan;
pub use secrets::Secrets;
pub use source::Document;
