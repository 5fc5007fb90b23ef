//! Makes a skill of each operation of a document.
//!
//! A mistake in an operation is a `String`: the reason to skip it. Only `ImportError` ends the whole import.

mod body;
mod descriptor;
mod ids;
mod inputs;
mod operations;
mod options;
mod output;
mod parameters;
mod path;
mod security;
mod servers;
mod skill;

use serde::Serialize;

pub use operations::OperationSummary;
pub use options::ImportOptions;
pub use skill::ImportedSkill;

use super::{
    limits,
    schema::{Platform, SchemaWriter, Schemas},
    secrets::Secrets,
    source::{Document, References},
};
use crate::error::SkillError;
use descriptor::Budget;
use operations::Operation;
use security::Security;
use servers::Servers;
use skill::Converter;

/// The bytes that writing schemas may try, for each byte that the skills may take.
const ATTEMPTS_PER_BYTE: usize = 8;

pub enum ImportError {
    Document(SkillError),
    /// The message of a `TypeError`.
    Option(String),
}

impl From<SkillError> for ImportError {
    fn from(error: SkillError) -> Self {
        Self::Document(error)
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Import {
    pub provider_name: String,
    pub skills: Vec<ImportedSkill>,
    pub skipped: Vec<SkippedOperation>,
    /// Each secret as it is given and as it is sent, for hiding it in replies.
    pub secret_values: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SkippedOperation {
    pub method: String,
    pub path: String,
    pub reason: String,
}

pub fn security_scheme_names(document: &Document) -> Vec<String> {
    security::declared_schemes(&document.root().object()).into_iter().map(|(name, _)| name.into()).collect()
}

/// Lists the operations in the order that `ImportOptions::included` refers to.
pub fn list_operations(document: &Document) -> Result<Vec<OperationSummary>, SkillError> {
    let (operations, _) = operations::list(&References::new(document.root()), document.root())?;
    let summaries = operations.iter().map(Operation::summary).collect();
    document.check_work().map(|()| summaries)
}

/// `is_regexp` tells whether JavaScript takes a pattern with the given flags.
pub fn import(
    document: &Document,
    options: &ImportOptions,
    is_regexp: fn(&str, &str) -> bool,
) -> Result<Import, ImportError> {
    let root = &document.root().object();
    let references = &References::new(root.node);
    let (operations, unreadable_paths) = operations::list(references, root.node)?;
    let security = &Security::new(root, &operations, references, options).map_err(ImportError::Option)?;
    let secret_values = security.secret_values();
    let secrets = &Secrets::new(secret_values.iter().map(String::as_str), &options.headers);
    let platform = Platform { is_regexp, secrets };
    let servers = &Servers::new(root, document.is_swagger, options);

    // Ids are given before `include` is applied, so that it changes none.
    let ids =
        ids::assign(&options.id_prefix.clone().unwrap_or_else(|| ids::prefix_for(servers.named_host())), &operations);
    let is_included = |place| options.included.as_ref().is_none_or(|included| included.get(place) == Some(&true));
    let chosen: Vec<_> =
        operations.iter().zip(&ids).enumerate().filter(|(place, _)| is_included(*place)).map(|(_, it)| it).collect();
    if let Some((first, _)) = chosen.first()
        && chosen.iter().all(|(operation, _)| servers.of(operation, &operation.node.object()).is_err())
        && let Err(problem) = servers.of(first, &first.node.object())
    {
        document.check_work()?;
        return Err(ImportError::Option(secrets.hide(&problem).into()));
    }

    let schemas = &Schemas::new(references, platform);
    let converter = Converter::new(root, document.is_swagger, references, schemas, security, servers);
    let (skills, mut skipped) = convert_all(document, &converter, &chosen)?;
    skipped.extend(unreadable_paths.into_iter().map(|(path, reason)| SkippedOperation {
        method: "*".into(),
        path,
        reason,
    }));
    for SkippedOperation { path, reason, .. } in &mut skipped {
        (*path, *reason) = (platform.prose(path, limits::URL_BYTES), secrets.hide(reason).into());
    }
    let title = root.get("info").object().text("title").map(|title| platform.prose(&title, limits::NAME_BYTES));
    document.check_work()?;
    Ok(Import { provider_name: title.unwrap_or_else(|| "API".into()), skills, skipped, secret_values })
}

/// Where every operation reaches most of a document, the skills together could take gigabytes. Then it starts again
/// with less room for each.
fn convert_all<'a>(
    document: &Document,
    converter: &Converter<'_, 'a>,
    operations: &[(&Operation<'a>, &String)],
) -> Result<(Vec<ImportedSkill>, Vec<SkippedOperation>), SkillError> {
    let max_bytes = limits::FREE_SKILLS_BYTES + document.root().json.text().len();
    let mut budget = Some(Budget::full(operations.len()));
    'attempts: while let Some(current) = budget {
        let writer = SchemaWriter::new(converter.schemas);
        let (mut skills, mut skipped) = (Vec::new(), Vec::new());
        let mut bytes = 0;
        for (operation, id) in operations {
            match converter.convert(operation, id, &writer, current) {
                Ok(skill) => {
                    bytes += skill.members.len() + skill.plan.len();
                    skills.push(skill);
                }
                Err(reason) => {
                    let Operation { method, path, .. } = operation;
                    skipped.push(SkippedOperation { method: method.clone(), path: path.to_string(), reason });
                }
            }
            document.check_work()?;
            if bytes > max_bytes || writer.work.get() / ATTEMPTS_PER_BYTE > max_bytes {
                budget = current.smaller();
                continue 'attempts;
            }
        }
        return Ok((skills, skipped));
    }
    Err(Document::references_multiply())
}
