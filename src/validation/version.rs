//! Checks a document's `protocol.version`, which decides whether and how the rest is read.

use super::{
    mode::{Audience, ValidationMode},
    source::Source,
};
use crate::{
    diagnostics::{
        Diagnostic, Report, Severity,
        wording::{excerpt, quote},
    },
    error::{Code, Reason, SkillError},
    json::{Json, Path},
    model::{Compatibility, DeclaredVersion, Edition},
};

/// Reports any problem with the declared version, and returns the mode for the rest of the document.
pub(super) fn check<'a>(
    document: Json<'a>,
    declared: Option<DeclaredVersion<'a>>,
    path: &Path,
    audience: Audience,
    report: &mut Report<'a>,
) -> ValidationMode {
    let Some(DeclaredVersion { text, version }) = declared else { return audience.mode(Edition::guess(document)) };
    let mut mode = audience.mode(version.edition);
    let wanted = mode.edition.name();
    let mut add = |severity, code, problem: &str, advice: &str| {
        report.add(severity, text.span(), &path.member("protocol").member("version"), &|subject| {
            Diagnostic::new(code, format!("{subject} is {}, {problem}.", quote(&text.value())))
                .expected(wanted)
                .actual(excerpt(&text.value()))
                .hint(format!("Write \"{wanted}\"{advice}."))
        });
    };
    match version.compatibility {
        Compatibility::Incompatible => add(
            Severity::Error,
            "incompatible-version",
            "but only major version 1 of the protocol is supported",
            " if the document follows that edition. The skill's own version goes in /version",
        ),
        _ if version.edition != mode.edition => {
            add(Severity::Error, "invalid-protocol-version", "which is not the edition that was asked for", "");
        }
        Compatibility::Current => {}
        Compatibility::LaterMinor => mode.unknown_members = Severity::Warning,
        Compatibility::Draft => add(
            Severity::Warning,
            "draft-protocol-version",
            "a draft from before the first release; it is read as 1.0.0",
            "",
        ),
    }
    mode.expects_a_proof =
        version.edition == Edition::Signed && mode.edition == Edition::Signed && version.is_compatible();
    mode
}

/// The error for a document that has `errors`. A version that we cannot read matters more than the other errors.
pub fn invalid_document(subject: &str, document: Json, errors: Vec<Diagnostic>) -> SkillError {
    let Some(declared) = incompatible_version(document) else {
        return SkillError::invalid(Reason::InvalidDocument, &format!("{subject} is not valid"), errors);
    };
    let message = format!(
        "{subject} follows protocol {}, but only major version 1 is supported. Ask the provider for a 1.0 or 1.0.0 document.",
        quote(&declared.text.value())
    );
    SkillError::new(Code::VersionIncompatible, Reason::Document, message).with_diagnostics(errors)
}

/// Checks only the version, for a document that is not validated as a whole.
pub fn refuse_another_major<'a>(subject: &str, source: Source<'a>, document: Json<'a>) -> Result<(), SkillError> {
    let Some(declared) = incompatible_version(document) else { return Ok(()) };
    let mut report = Report::new();
    check(document, Some(declared), &Path::Root, Audience::Consumer, &mut report);
    Err(invalid_document(subject, document, report.finish(source.locator().as_mut()).errors))
}

fn incompatible_version(document: Json<'_>) -> Option<DeclaredVersion<'_>> {
    DeclaredVersion::of(document).filter(|declared| !declared.version.is_compatible())
}
