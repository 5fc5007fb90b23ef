//! What a valid document is, and what is wrong with one that is not.
//!
//! ```text
//! source ─► verdict ─► version ─► schema_check ─► the tables of the edition
//!              │                       └────────► rules, which a schema cannot state
//!              └─► fixes, which has the document checked again with each suggested edit
//! ```
//!
//! The validator works on JSON text, so that each problem has a line and a column. Everything after it uses `model`.

pub mod addresses;
mod context;
pub mod date;
mod embedded;
mod fixes;
mod format_messages;
pub mod formats;
mod inputs;
mod isolated_edits;
mod kind;
mod mode;
mod object_members;
mod repeated_members;
mod request;
mod rules;
mod schema_check;
mod schema_messages;
mod shape;
mod source;
mod syntax_hints;
pub mod tables;
pub mod tolerance;
pub mod url_rules;
pub mod verdict;
pub mod version;

pub use embedded::{check_embedded_schemas, check_schemas};
pub use inputs::{InputValues, Inputs, UnwritableInput};
pub use kind::{DocumentKind, looks_like_descriptor};
pub use mode::{Audience, ValidationMode};
pub use repeated_members::check_repeated_members;
pub use request::request_errors;
pub use rules::repeated_id;
pub use source::{Source, Unreadable};
pub use verdict::{
    accept_descriptor, check_descriptor, check_entry, check_index_envelope, check_key_document, usable_descriptor,
    validate, validate_json,
};
