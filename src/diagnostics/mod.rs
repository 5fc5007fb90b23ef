//! What we tell an author or a caller about a document, and what we must not tell.

mod diagnostic;
mod redactor;
mod report;
mod type_mismatch;
pub mod wording;

pub use diagnostic::{Diagnostic, Validation};
pub use redactor::{REDACTED, Redactor};
pub use report::{Findings, Report, Severity};
pub use type_mismatch::type_mismatch;
