//! Why a schema was not applied. That is a warning to a caller, and an error to the schema's author.

use super::budget::BudgetExceeded;
use crate::diagnostics::{Diagnostic, wording::printable};

pub enum Skipped {
    Malformed(Box<Diagnostic>),
    Uncompilable {
        pointer: String,
        problem: String,
        hint: String,
    },
    TooCostly,
    /// The engine did not load. This holds the platform's message.
    NoEngine(String),
}

impl From<BudgetExceeded> for Skipped {
    fn from(_: BudgetExceeded) -> Self {
        Self::TooCostly
    }
}

impl Skipped {
    /// Where in the schema the trouble lies.
    pub fn pointer(&self) -> &str {
        match self {
            Self::Malformed(problem) => &problem.path,
            Self::Uncompilable { pointer, .. } => pointer,
            Self::TooCostly | Self::NoEngine(_) => "",
        }
    }

    /// `subject` names the value that went unchecked.
    pub fn warning(&self, subject: &str) -> Diagnostic {
        let place = if self.pointer().is_empty() { "It".into() } else { printable(self.pointer()) };
        let Diagnostic { message, hint, .. } = self.error(&place);
        let message = format!("{subject} was not checked against its schema. {message}");
        Diagnostic { hint, ..Diagnostic::new("schema-skipped", message) }
    }

    /// `subject` names the place that `pointer` gives.
    pub fn error(&self, subject: &str) -> Diagnostic {
        match self {
            Self::Malformed(problem) => {
                Diagnostic { hint: problem.hint.clone(), ..Diagnostic::new(problem.code, &problem.message) }
            }
            Self::Uncompilable { problem, hint, .. } => {
                Diagnostic::new("invalid-schema", format!("{subject} cannot be compiled: {}.", printable(problem)))
                    .hint(hint)
            }
            Self::TooCostly => Diagnostic::new(
                "costly-schema",
                format!("{subject} needs more work than one call may spend on schemas."),
            )
            .hint("Look for references that multiply or run very deep, or patterns that backtrack."),
            Self::NoEngine(detail) => Diagnostic::new(
                "schema-skipped",
                format!("{subject} needs the JSON Schema engine, which did not load ({}).", printable(detail)),
            )
            .hint("Add import \"skill-sharing/engine\" to your program, which loads it up front."),
        }
    }
}
