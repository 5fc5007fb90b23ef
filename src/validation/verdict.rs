//! The ways to validate a whole document, or one part of it.

use super::{
    fixes,
    isolated_edits::IsolatedEdits,
    kind::DocumentKind,
    mode::{Audience, ValidationMode},
    repeated_members::check_repeated_members,
    schema_check::SchemaCheck,
    shape::Shape,
    source::{Source, Unreadable},
    tables, version,
};
use crate::{
    diagnostics::{Diagnostic, Findings, Mark, Report, Validation, wording::a_type},
    error::SkillError,
    json::{self, Json, Path, Scanner},
    limits,
    model::{DeclaredVersion, Edition},
    schema::Budget,
};

pub fn validate(source: Source, kind: DocumentKind, audience: Audience) -> Validation {
    read_and_validate(source, kind, audience).map_or_else(Unreadable::into_validation, |(_, verdict)| verdict)
}

/// Like `validate`, for a document that has been read from `source` already.
pub fn validate_json<'a>(source: Source<'a>, root: Json<'a>, kind: DocumentKind, audience: Audience) -> Validation {
    match fast_pass(source, root.text(), kind, audience) {
        Some((_, verdict)) => verdict,
        None => thorough_pass(source, root, kind, audience),
    }
}

/// Returns the descriptor if a call would accept it, and otherwise the verdict that says why not.
pub fn usable_descriptor(source: Source<'_>) -> Result<Json<'_>, Validation> {
    let outcome = read_and_validate(source, DocumentKind::Descriptor, Audience::Consumer);
    let (root, verdict) = outcome.map_err(Unreadable::into_validation)?;
    if verdict.valid { Ok(root) } else { Err(verdict) }
}

/// Checks a descriptor that is about to be used, and returns its warnings. `subject` names it in the error.
pub fn accept_descriptor<'a>(
    source: Source<'a>,
    root: Json<'a>,
    audience: Audience,
    subject: &str,
) -> Result<Vec<Diagnostic>, SkillError> {
    let Validation { valid, errors, warnings, .. } = validate_json(source, root, DocumentKind::Descriptor, audience);
    if valid { Ok(warnings) } else { Err(version::invalid_document(subject, root, errors)) }
}

fn read_and_validate(
    source: Source<'_>,
    kind: DocumentKind,
    audience: Audience,
) -> Result<(Json<'_>, Validation), Unreadable> {
    match fast_pass(source, source.text_within(limits::DOCUMENT_BYTES)?, kind, audience) {
        Some(outcome) => Ok(outcome),
        None => source.read().map(|root| (root, thorough_pass(source, root, kind, audience))),
    }
}

/// Returns `None` if the text is not JSON, may repeat a name, or is a document of the other kind.
pub fn fast_pass<'a>(
    source: Source<'a>,
    text: &'a str,
    kind: DocumentKind,
    audience: Audience,
) -> Option<(Json<'a>, Validation)> {
    let mut report = Report::new();
    let (root, mode) = check_quickly(text, kind, &Budget::for_one_call(), audience, &mut report)?;
    // A document of the other kind always lacks a member at its root, so a valid one is spared this test.
    let is_other_kind = report.has_error_at(root.text()) && kind.mismatch(root).is_some();
    let isolated = IsolatedEdits { root: shape_of(kind, mode), mode };
    (!is_other_kind).then(|| (root, finish(source, report, kind, audience, mode, Some(isolated))))
}

fn check_quickly<'a>(
    text: &'a str,
    kind: DocumentKind,
    budget: &Budget,
    audience: Audience,
    report: &mut Report<'a>,
) -> Option<(Json<'a>, ValidationMode)> {
    let mut scanner = Scanner::new(text, limits::NESTING).stopping_at_repeats();
    let unscanned = scanner.rest();
    let declared = unscanned.first("protocol").and_then(|protocol| DeclaredVersion::read(protocol.first("version")?));
    let mode = version::check(unscanned, declared, &Path::Root, audience, report);
    let check = SchemaCheck::new(scanner, mode, report).with_schema_budget(budget);
    Some((check.run(shape_of(kind, mode), &Path::Root)?, mode))
}

pub fn thorough_pass<'a>(source: Source<'a>, root: Json<'a>, kind: DocumentKind, audience: Audience) -> Validation {
    let mut report = Report::new();
    let mode = check(root, kind, Some(&Budget::for_one_call()), &Path::Root, audience, &mut report);
    check_repeated_members(root, &mut report);
    finish(source, report, kind, audience, mode, None)
}

fn finish(
    source: Source,
    report: Report,
    kind: DocumentKind,
    audience: Audience,
    mode: ValidationMode,
    isolated: Option<IsolatedEdits>,
) -> Validation {
    let edition = Some(mode.edition.name());
    if report.is_empty() {
        return Findings::default().into_validation(edition);
    }
    let mut locator = source.locator();
    let mut findings = report.finish(locator.as_mut());
    // Only an author can edit the document. A consumer is spared the work, and has no fix to hide a secret in.
    if let Some(locator) = &mut locator
        && mode.is_for_an_author
    {
        fixes::confirm(&mut findings, locator, isolated, &|text, budget| mark_problems(text, kind, budget, audience));
    }
    findings.into_validation(edition)
}

/// Finds every problem but the repeated members, which no fix adds, and words none of them.
fn mark_problems(text: &str, kind: DocumentKind, budget: &Budget, audience: Audience) -> Option<Vec<Mark>> {
    let mut report = Report::of_marks();
    if check_quickly(text, kind, budget, audience, &mut report).is_none() {
        report = Report::of_marks();
        check(json::parse(text).ok()?, kind, Some(budget), &Path::Root, audience, &mut report);
    }
    report.marks
}

/// Checks one of the descriptors in a registry's reply. They all share one `budget`.
pub fn check_descriptor<'a>(descriptor: Json<'a>, path: &Path, budget: &Budget, report: &mut Report<'a>) {
    check(descriptor, DocumentKind::Descriptor, Some(budget), path, Audience::Consumer, report);
}

/// Checks an index without its entries, and returns the mode in which to check those.
pub fn check_index_envelope<'a>(index: Json<'a>, report: &mut Report<'a>) -> ValidationMode {
    check(index, DocumentKind::Index, None, &Path::Root, Audience::Consumer, report)
}

pub fn check_entry<'a>(entry: Json<'a>, path: &Path, mode: ValidationMode, report: &mut Report<'a>) {
    let shape = tables::of(mode.edition).entry;
    if !SchemaCheck::is_flawless(entry.text(), shape, mode) {
        SchemaCheck::thorough(entry, mode, report).run(shape, path);
    }
}

pub fn check_key_document<'a>(document: Json<'a>, report: &mut Report<'a>) {
    SchemaCheck::thorough(document, Audience::Consumer.mode(Edition::Signed), report)
        .run(tables::KEY_DOCUMENT, &Path::Root);
}

/// Without a `budget` it checks only the envelope, and enters no list.
fn check<'a>(
    document: Json<'a>,
    kind: DocumentKind,
    budget: Option<&Budget>,
    path: &Path,
    audience: Audience,
    report: &mut Report<'a>,
) -> ValidationMode {
    // A document of the wrong kind gets one diagnostic, instead of one for each of its members.
    if let Some((actual, hint)) = kind.mismatch(document) {
        report.error(document.opening(), path, &|subject| {
            Diagnostic::new("wrong-document", format!("{subject} is {}, not {}.", a_type(actual), a_type(kind.name())))
                .expected(kind.name())
                .actual(actual)
                .hint(hint)
        });
        return audience.mode(Edition::of(document));
    }
    let mode = version::check(document, DeclaredVersion::of(document), path, audience, report);
    let check = SchemaCheck::thorough(document, mode, report);
    let check = if let Some(budget) = budget { check.with_schema_budget(budget) } else { check.without_lists() };
    check.run(shape_of(kind, mode), path);
    mode
}

fn shape_of(kind: DocumentKind, mode: ValidationMode) -> &'static Shape {
    match kind {
        DocumentKind::Descriptor => tables::of(mode.edition).descriptor,
        DocumentKind::Index => tables::of(mode.edition).index,
    }
}
