//! Finds everything that can be said of one document by itself.

use serde::Serialize;

use crate::{
    address::target,
    diagnostics::Validation,
    discovery::fetch,
    error::SkillError,
    http::{Host, Session, parse_address},
    json::Json,
    limits,
    validation::{self, Audience, DocumentKind, Source},
};

#[derive(Serialize)]
pub struct Review<'a> {
    /// `None` if the text is not JSON.
    kind: Option<DocumentKind>,
    pub validation: Validation,
    /// The document, so that further checks need not parse it again.
    #[serde(skip)]
    pub document: Option<Json<'a>>,
}

/// Validates the document as the `expected` kind, or else as what it looks like, and compiles a descriptor's schemas.
pub async fn review<'a>(host: &impl Host, source: Source<'a>, expected: Option<DocumentKind>) -> Review<'a> {
    let document = match source.read() {
        Ok(document) => document,
        Err(unreadable) => return Review { kind: None, validation: unreadable.into_validation(), document: None },
    };
    let kind = expected.unwrap_or_else(|| DocumentKind::guess(document));
    let mut validation = validation::validate_json(source, document, kind, Audience::Author);
    // An author's rules are the stricter ones, so a second pass is needed only if those have failed.
    let is_usable = || validation.valid || validation::validate_json(source, document, kind, Audience::Consumer).valid;
    if kind == DocumentKind::Descriptor && is_usable() {
        merge(&mut validation, validation::check_embedded_schemas(host, source, document).await);
    }
    Review { kind: Some(kind), validation, document: Some(document) }
}

fn merge(validation: &mut Validation, schemas: Validation) {
    // What the validator only warned of becomes an error when the schema is compiled, so the warning is dropped.
    validation.warnings.retain(|warning| !schemas.errors.iter().any(|error| error.path == warning.path));
    for (list, more) in [(&mut validation.errors, schemas.errors), (&mut validation.warnings, schemas.warnings)] {
        list.extend(more);
        list.sort_by_key(|diagnostic| diagnostic.location.map(|location| location.offset));
        validation.truncated |= list.len() > limits::DIAGNOSTICS;
        list.truncate(limits::DIAGNOSTICS);
    }
    validation.valid &= schemas.valid;
    validation.truncated |= schemas.truncated;
}

/// Returns the document at a URL as it is served, valid or not. Any secret that it echoes is hidden.
pub async fn download(session: &Session<'_, impl Host>, typed: &str) -> Result<Vec<u8>, SkillError> {
    let url = target::document_url(parse_address(typed)?);
    Ok(session.secrets.redact_bytes(&fetch::list(session, &url, &url).await?.body))
}
