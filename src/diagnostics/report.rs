//! Collects the problems of one document.

use super::{
    diagnostic::{Diagnostic, Validation},
    wording,
};
use crate::{
    json::{Locator, Path},
    limits,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Gathers problems in any order, and keeps the earliest in the text, up to a limit.
///
/// A problem is worded only if it will be kept, so a flood of them costs little, as long as each
/// pass over a document reports in document order.
pub struct Report<'a> {
    errors: Earliest<'a>,
    warnings: Earliest<'a>,
    /// While this is set, every error is recorded as a warning.
    pub forgives: bool,
    /// If this is set, problems are only marked here, in the order in which they are found, and without a limit.
    pub marks: Option<Vec<Mark>>,
}

/// Just enough of a problem to tell it from the others.
pub struct Mark {
    /// The address in memory of the text that it is about.
    pub address: usize,
    /// The last name in its path. All the members that an object lacks have one address.
    pub name: String,
}

/// A finished report.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub truncated: bool,
}

/// The problems that stand earliest in the text, each with the slice of text that it is about.
struct Earliest<'a> {
    kept: Vec<(&'a str, Diagnostic)>,
    limit: usize,
    overflowed: bool,
}

impl Earliest<'_> {
    fn rank(&self, span: &str) -> usize {
        self.kept.partition_point(|(other, _)| other.as_ptr() <= span.as_ptr())
    }
}

impl<'a> Report<'a> {
    pub fn new() -> Self {
        Self::with_limits(limits::DIAGNOSTICS, limits::DIAGNOSTICS)
    }

    pub fn of_marks() -> Self {
        Self { marks: Some(Vec::new()), ..Self::new() }
    }

    pub fn with_limits(errors: usize, warnings: usize) -> Self {
        let earliest = |limit| Earliest { kept: Vec::new(), limit, overflowed: false };
        Self { errors: earliest(errors), warnings: earliest(warnings), forgives: false, marks: None }
    }

    /// Records a problem with the text of `span`. `describe` is given the path to use in its message.
    pub fn add(&mut self, severity: Severity, span: &'a str, path: &Path, describe: &dyn Fn(&str) -> Diagnostic) {
        if let Some(marks) = &mut self.marks {
            let name = if let Path::Member(_, name) = path { name } else { "" };
            return marks.push(Mark { address: span.as_ptr().addr(), name: name.into() });
        }
        let list = match severity {
            Severity::Error if !self.forgives => &mut self.errors,
            _ => &mut self.warnings,
        };
        let rank = list.rank(span);
        if rank < list.limit {
            let path = path.to_pointer();
            list.kept.insert(rank, (span, describe(&wording::subject(&path)).at(path)));
            let mut bytes = 0;
            if let Some(fitting) = list.kept.iter().position(|(_, kept)| {
                bytes += kept.path.len();
                bytes > limits::PATH_BYTES
            }) {
                list.limit = list.limit.min(fitting + 1);
            }
        }
        list.overflowed |= rank >= list.limit || list.kept.len() > list.limit;
        list.kept.truncate(list.limit);
    }

    pub fn error(&mut self, span: &'a str, path: &Path, describe: &dyn Fn(&str) -> Diagnostic) {
        self.add(Severity::Error, span, path, describe);
    }

    pub fn warning(&mut self, span: &'a str, path: &Path, describe: &dyn Fn(&str) -> Diagnostic) {
        self.add(Severity::Warning, span, path, describe);
    }

    /// Whether nothing found from `span` onwards can change the report.
    pub fn is_settled_from(&self, span: &str) -> bool {
        self.errors.overflowed && self.errors.rank(span) >= self.errors.limit
    }

    /// Records that there are more problems than were added.
    pub fn mark_truncated(&mut self) {
        self.warnings.overflowed = true;
    }

    pub fn is_empty(&self) -> bool {
        self.errors.kept.is_empty() && self.warnings.kept.is_empty()
    }

    /// Whether the first error starts where `span` does.
    pub fn has_error_at(&self, span: &str) -> bool {
        self.errors.kept.first().is_some_and(|(first, _)| first.as_ptr() == span.as_ptr())
    }

    pub fn has_errors(&self) -> bool {
        self.errors.overflowed || !self.errors.kept.is_empty()
    }

    /// Whether anything was added, even if there was no room to keep it.
    pub fn has_any_problem(&self) -> bool {
        !self.is_empty() || self.errors.overflowed || self.warnings.overflowed
    }

    /// Errors take their share of the limit first. Without a locator there are no locations.
    pub fn finish(self, mut locator: Option<&mut Locator>) -> Findings {
        let (errors, mut warnings) = (self.errors, self.warnings);
        let room = limits::DIAGNOSTICS.saturating_sub(errors.kept.len());
        let truncated = errors.overflowed || warnings.overflowed || warnings.kept.len() > room;
        warnings.kept.truncate(room);

        // Both lists are walked together, so that the locator only ever moves forwards.
        let mut findings = Findings { truncated, ..Findings::default() };
        let mut errors = errors.kept.into_iter().peekable();
        let mut warnings = warnings.kept.into_iter().peekable();
        loop {
            let next_error = errors.peek().map(|(span, _)| span.as_ptr());
            let warning = warnings.next_if(|(span, _)| next_error.is_none_or(|at| span.as_ptr() < at));
            let list = if warning.is_some() { &mut findings.warnings } else { &mut findings.errors };
            let Some((span, mut diagnostic)) = warning.or_else(|| errors.next()) else {
                return findings;
            };
            diagnostic.location = locator.as_mut().and_then(|locator| locator.locate(span));
            list.push(diagnostic);
        }
    }
}

impl Findings {
    pub fn into_validation(self, edition: Option<&'static str>) -> Validation {
        let Self { errors, warnings, truncated } = self;
        Validation { valid: errors.is_empty(), edition, errors, warnings, truncated }
    }
}
