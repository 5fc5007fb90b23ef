//! What an audit has found.

use serde::Serialize;

use crate::{
    address::Url,
    diagnostics::{Diagnostic, Report, Severity, Validation},
    http::Reply,
    limits,
    model::Trust,
};

/// These problems come from a server's set-up, so they would be the same for each of its documents.
const ONCE_PER_ORIGIN: [&str; 3] = ["cors", "content-type", "type-filter-ignored"];

#[derive(Default, Serialize)]
pub struct AuditReport {
    pub url: String,
    pub valid: bool,
    /// How many descriptors were read.
    pub descriptors: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trust: Option<Trust>,
    #[serde(flatten)]
    pub problems: Problems,
}

/// Problems in any number of documents, without repeats.
#[derive(Default, Serialize)]
pub struct Problems {
    pub errors: Vec<Problem>,
    warnings: Vec<Problem>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

/// A diagnostic, with the URL of its document.
#[derive(Serialize)]
pub struct Problem {
    url: String,
    #[serde(skip)]
    origin: String,
    #[serde(flatten)]
    diagnostic: Diagnostic,
}

impl Problems {
    pub fn add(&mut self, severity: Severity, url: &Url, mut diagnostic: Diagnostic) {
        // The report is redacted, which would spoil a fix that repeats a secret. Nor has its reader the text to edit.
        diagnostic.fix = None;
        self.insert(severity, Problem { url: url.without_userinfo(), origin: url.origin(), diagnostic });
    }

    pub fn add_validation(&mut self, url: &Url, validation: Validation) {
        validation.errors.into_iter().for_each(|error| self.add(Severity::Error, url, error));
        validation.warnings.into_iter().for_each(|warning| self.add(Severity::Warning, url, warning));
        self.truncated |= validation.truncated;
    }

    /// `report` is about the document in `reply`.
    pub fn add_report(&mut self, reply: &Reply, report: Report) {
        self.add_validation(&reply.url, report.finish(reply.source().locator().as_mut()).into_validation(None));
    }

    pub fn without_warnings(self) -> Self {
        Self { errors: self.errors, ..Self::default() }
    }

    pub fn merge(&mut self, other: Self) {
        other.errors.into_iter().for_each(|error| self.insert(Severity::Error, error));
        other.warnings.into_iter().for_each(|warning| self.insert(Severity::Warning, warning));
        self.truncated |= other.truncated;
    }

    fn insert(&mut self, severity: Severity, problem: Problem) {
        let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        if list.iter().any(|earlier| problem.repeats(earlier)) {
            return;
        }
        if list.len() == limits::DIAGNOSTICS {
            self.truncated = true;
        } else {
            list.push(problem);
        }
    }
}

impl Problem {
    fn repeats(&self, earlier: &Self) -> bool {
        let (new, old) = (&self.diagnostic, &earlier.diagnostic);
        let is_same_set_up = ONCE_PER_ORIGIN.contains(&new.code) && self.origin == earlier.origin;
        let is_same_place = self.url == earlier.url && new.path == old.path && new.message == old.message;
        new.code == old.code && (is_same_set_up || is_same_place)
    }
}
