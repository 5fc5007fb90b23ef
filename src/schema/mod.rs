//! The JSON Schemas that are embedded in a descriptor.
//!
//! "Plain" keywords are the common ones that the core checks by itself. The rest need the engine.
//!
//! ```text
//! classify ─► only plain keywords ─► plain ─────────────┐
//!    ├──────► any other keyword ───► the engine ────────┴─► violations, worded in one place
//!    └──────► a malformed keyword ─► skipped
//! ```

mod budget;
pub mod canonical;
mod checker;
pub mod classify;
mod engine_answer;
mod engine_host;
mod input_schema;
pub mod keywords;
mod nesting;
mod plain;
mod skipped;
mod types;
mod violation;

pub use budget::Budget;
pub use checker::Checker;
pub use engine_host::{EngineRun, SchemaCheckRequest, SchemaEngine};
pub use input_schema::input_schema;
pub use skipped::Skipped;
pub use types::Types;
pub use violation::{Subject, wrong_type};
