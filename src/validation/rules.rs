//! The rules that the schemas cannot state. They run on an object as soon as the schema check has read it.
//!
//! If a rule comes to read a member that `isolated_edits` lists, take that member off the list.

use super::{
    context::Context, date, format_messages, formats::Format, object_members::ObjectMembers,
    schema_messages::ADD_CUSTOM, shape::Definition,
};
use crate::{
    diagnostics::{
        Diagnostic, Report, Severity, suggest_unquoting,
        wording::{excerpt, quote},
    },
    json::{Kind, Path, Stop},
    model::{Access, AuthType, Edition, ValueType},
    schema::{Types, classify::classify_with, wrong_type},
};

#[inline(never)]
pub fn check<'a>(
    definition: Definition,
    context: &mut Context<'_, 'a>,
    members: &ObjectMembers<'a>,
    path: &Path,
) -> Result<(), Stop> {
    match definition {
        Definition::SkillDescriptor => {
            check_id_is_qualified(members, path, context.report);
            check_access_has_auth(context, members, path);
            check_proof_is_present(context, members, path);
        }
        Definition::SkillIndex => check_proof_is_present(context, members, path),
        Definition::SkillIndexEntry => {
            check_id_is_qualified(members, path, context.report);
            check_id_is_unique(context, members, path)?;
        }
        Definition::Parameter => {
            check_name_is_unique(context, members, path)?;
            check_default(context, members, path);
            check_embedded_schema(context, members, path);
        }
        Definition::Output => check_embedded_schema(context, members, path),
        Definition::Auth => check_custom_is_present(context, members, path),
        Definition::Proof => check_proof_dates(context, members, path),
    }
    Ok(())
}

fn check_id_is_qualified<'a>(owner: &ObjectMembers<'a>, path: &Path, report: &mut Report<'a>) {
    let Some(value) = owner.get("id") else { return };
    let id = value.as_str().unwrap_or_default();
    if !id.is_empty() && !has_two_labels(id.as_bytes()) {
        report.warning(value.text(), &path.member("id"), &|subject| {
            Diagnostic::new(
                "unqualified-id",
                format!("{subject} is {}, which another provider may use too.", quote(&id)),
            )
            .expected("at least two labels with a dot between them")
            .actual(excerpt(&id))
            .hint("Start with your domain in reverse, as in \"com.example.translate-v1\".")
        });
    }
}

fn has_two_labels(mut id: &[u8]) -> bool {
    while let [b'.', rest @ ..] | [rest @ .., b'.'] = id {
        id = rest;
    }
    id.contains(&b'.')
}

fn check_access_has_auth<'a>(context: &mut Context<'_, 'a>, descriptor: &ObjectMembers<'a>, path: &Path) {
    let access = descriptor.get("access").and_then(|access| Access::parse(&access.as_str()?));
    if matches!(access, Some(Access::Restricted | Access::Private))
        && let Some(auth_type) = context.member_of(descriptor.get("auth"), "type")
        && auth_type.is_str(AuthType::None.name())
    {
        context.report.warning(auth_type.text(), &path.member("auth").member("type"), &|subject| {
            Diagnostic::new(
                "access-without-auth",
                format!("{subject} is \"none\", but the skill is not public, so callers cannot tell how to get in."),
            )
            .expected(vec!["api_key", "oauth2", "custom"])
            .actual("none")
            .hint("Name the kind of credential that the skill takes, or set \"access\" to \"public\".")
        });
    }
}

fn check_proof_is_present<'a>(context: &mut Context<'_, 'a>, document: &ObjectMembers<'a>, path: &Path) {
    if context.mode.expects_a_proof && document.get("proof").is_none() {
        context.report.warning(document.object.opening(), &path.member("proof"), &|subject| {
            Diagnostic::new("missing-proof", format!("{subject} is missing, so clients will not trust this document."))
                .expected("object")
                .actual("missing")
                .hint("Sign it, or write \"1.0.0\" in /protocol/version if you meant the unsigned edition.")
        });
    }
}

fn check_id_is_unique<'a>(context: &mut Context<'_, 'a>, entry: &ObjectMembers<'a>, path: &Path) -> Result<(), Stop> {
    if let Some(id) = entry.get("id")
        && context.is_repeat(id)?
    {
        let describe = |subject: &str| repeated_id(subject, &id.as_str().unwrap_or_default());
        context.report.error(id.text(), &path.member("id"), &describe);
    }
    Ok(())
}

pub fn repeated_id(subject: &str, id: &str) -> Diagnostic {
    Diagnostic::new("repeated-id", format!("{subject} is {}, which another entry has too.", quote(id)))
        .expected("an id that no other entry has")
        .actual(excerpt(id))
        .hint("Give each skill its own id, or remove the extra entry.")
}

fn check_name_is_unique<'a>(
    context: &mut Context<'_, 'a>,
    parameter: &ObjectMembers<'a>,
    path: &Path,
) -> Result<(), Stop> {
    if let Some(value) = parameter.get("name")
        && context.is_repeat(value)?
    {
        context.report.error(value.text(), &path.member("name"), &|subject| {
            let name = value.as_str().unwrap_or_default();
            Diagnostic::new(
                "repeated-name",
                format!("{subject} repeats the name {} of an earlier parameter.", quote(&name)),
            )
            .expected("a name that no other parameter has")
            .actual(excerpt(&name))
            .hint("Rename or remove one of them.")
        });
    }
    Ok(())
}

fn check_default<'a>(context: &mut Context<'_, 'a>, parameter: &ObjectMembers<'a>, path: &Path) {
    if let Some(default) = parameter.get("default").filter(|default| default.kind() != Kind::Null)
        && let Some(value_type) = parameter.get("type").and_then(|name| ValueType::parse(&name.as_str()?))
        && !value_type.matches(default)
        && let Some(budget) = context.schema_budget
        && let types = Types::of_parameter(value_type, parameter.get("schema"), budget)
        && !types.allows(default)
    {
        let describe = |subject: &str| suggest_unquoting(wrong_type("wrong-default", subject, types, default), default);
        context.report.warning(default.text(), &path.member("default"), &describe);
    }
}

/// `owner` is a parameter or the output.
fn check_embedded_schema<'a>(context: &mut Context<'_, 'a>, owner: &ObjectMembers<'a>, path: &Path) {
    if let Some(schema) = owner.get("schema").filter(|schema| schema.kind() == Kind::Object)
        && let Some(budget) = context.schema_budget
    {
        let may_repeat = !context.is_fast_pass();
        // Running out of budget is not reported here. `checkSchemas` reports it.
        let _ = classify_with(schema, may_repeat, &path.member("schema"), budget, Severity::Warning, context.report);
    }
}

/// The signed edition needs no rule for this, because its schema requires `custom`.
fn check_custom_is_present<'a>(context: &mut Context<'_, 'a>, auth: &ObjectMembers<'a>, path: &Path) {
    if context.mode.edition == Edition::Unsigned
        && auth.get("type").is_some_and(|auth_type| auth_type.is_str(AuthType::Custom.name()))
        && auth.get("custom").is_none()
    {
        context.report.warning(auth.object.opening(), &path.member("custom"), &|subject| {
            Diagnostic::new(
                "missing-custom-auth",
                format!("{subject} is missing, so callers cannot tell what to send."),
            )
            .expected("object")
            .actual("missing")
            .hint(ADD_CUSTOM)
        });
    }
}

/// Only an author is told here of a day that does not exist. For a consumer, verification fails with that reason.
fn check_proof_dates<'a>(context: &mut Context<'_, 'a>, proof: &ObjectMembers<'a>, path: &Path) {
    for name in ["issued_at", "expires_at"] {
        if let Some(value) = proof.get(name).filter(|_| context.mode.is_for_an_author)
            && value.as_str().is_some_and(|time| !date::is_iso_date(&time) && date::is_utc_time(&time))
        {
            let describe = |subject: &str| format_messages::describe(subject, Format::UtcTime, value);
            context.report.error(value.text(), &path.member(name), &describe);
        }
    }
}
