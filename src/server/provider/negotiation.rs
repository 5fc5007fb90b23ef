//! `SSP-Supported-Versions`, with which a client of the signed edition may say which versions it speaks.

use serde::Serialize;

use crate::{
    diagnostics::wording::{excerpt, quote},
    error::Code,
    model::{Edition, ProtocolVersion, is_compatible},
    server::{error_response::ErrorResponse, host::IncomingRequest},
};

#[derive(Serialize)]
struct VersionDetails {
    provider_version: Edition,
    client_supported_versions: String,
}

/// The header passes if every item in it is well formed, and at least one has our major version.
pub fn check(request: &impl IncomingRequest) -> Result<(), ErrorResponse> {
    let Some(header) = request.header("ssp-supported-versions") else { return Ok(()) };
    let items = header.split(',').map(str::trim).filter(|item| !item.is_empty());
    let mut versions = items.map(|item| item.strip_prefix("ssp/").unwrap_or(item));
    let is_well_formed = |item| ProtocolVersion::parse(item).is_some_and(|version| version.edition == Edition::Signed);
    let problem = match versions.clone().find(|item| !is_well_formed(item)) {
        Some(item) => format!("holds {}, which is not written as ssp/1.0 is", quote(item)),
        None if versions.any(is_compatible) => return Ok(()),
        None => "names no version of major 1, the only one spoken here".into(),
    };
    let details = VersionDetails { provider_version: Edition::Signed, client_supported_versions: excerpt(&header) };
    let error = ErrorResponse::new(422, format!("SSP-Supported-Versions {problem}."));
    Err(error.with_code(Code::VersionIncompatible).with_details(&details))
}
