//! What we tell an author or a caller about a document, and what we must not tell.

mod diagnostic;
mod redactor;
mod report;
mod rounded_integers;
mod spelling;
mod type_mismatch;
pub mod wording;

pub use diagnostic::{Diagnostic, Fix, Suggestion, Validation};
pub use redactor::{Author, REDACTED, Redactor};
pub use report::{Findings, Mark, Report, Severity};
pub use rounded_integers::describe_rounded_integers;
pub use type_mismatch::{LEAVE_IT_OUT, suggest_unquoting, type_mismatch};
