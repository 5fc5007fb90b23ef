//! Turns a document's schemas, of any version, into JSON Schema 2020-12 that stands alone and fits a size.
//!
//! ```text
//! a node ─► reading, once for each ─► Schema ─► fitting, which tries forms of writing ─► JSON text
//! ```
//!
//! The API has the last word on a call. So wherever a schema is unclear, broken or too large, the result accepts more.

mod cost;
mod fitting;
mod keywords;
mod model;
mod platform;
mod reading;
mod types;
mod writing;

pub use fitting::{Room, SchemaWriter};
pub use model::{Schema, SchemaId};
pub use platform::Platform;
pub use reading::Schemas;
pub use types::Types;
pub use writing::{Direction, Written};
