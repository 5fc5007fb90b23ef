//! Validates the body of a call. Both its sender and its receiver do.

use super::{
    formats,
    mode::{Audience, ValidationMode},
    schema_check::SchemaCheck,
    source::Source,
    tables,
};
use crate::{
    diagnostics::{
        Diagnostic, Report, Severity,
        wording::{excerpt, quote},
    },
    json::{Json, Path},
    limits,
    model::Edition,
};

/// An unknown member is no error, because a later minor version may have added it.
pub fn request_errors<'a>(source: Source<'a>, request: Json<'a>, edition: Edition) -> Vec<Diagnostic> {
    let mut report = Report::with_limits(limits::DIAGNOSTICS, 0);
    let mode = ValidationMode { unknown_members: Severity::Warning, ..Audience::Forwarder.mode(edition) };
    SchemaCheck::thorough(request, mode, &mut report).run(tables::of(edition).request, &Path::Root);
    if edition == Edition::Signed {
        check_caller_id_has_its_type(request, &mut report);
    }
    if report.has_errors() { report.finish(source.locator().as_mut()).errors } else { Vec::new() }
}

fn check_caller_id_has_its_type<'a>(request: Json<'a>, report: &mut Report<'a>) {
    if let Some([Some(value), Some(kind)]) = request.get("caller").map(|caller| caller.pick(["id", "type"]))
        && let Some(id) = value.as_str().filter(|id| formats::is_caller_id(id))
        && let Some(kind) = kind.as_str().filter(|kind| matches!(&**kind, "ifay" | "cofay") && !id.starts_with(&**kind))
    {
        report.error(value.text(), &Path::Written("/caller/id"), &|subject| {
            Diagnostic::new("invalid-format", format!("{subject} is {}, but the type is \"{kind}\".", quote(&id)))
                .expected(format!("an id that starts with \"{kind}_\""))
                .actual(excerpt(&id))
                .hint("Make the id start with the caller's type.")
        });
    }
}
