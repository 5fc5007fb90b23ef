//! Checks for authors: of one document, and of a live provider. An audit only reads, and never calls a skill.
//!
//! ```text
//! the index ─► its keys ─► each type's list ─► each descriptor ─► with credentials, the private ones
//! ```

mod descriptors;
mod index;
mod probe;
mod report;
mod review;

use crate::{
    address::target,
    diagnostics::Severity,
    error::SkillError,
    http::{Host, Session, parse_address},
    json::OwnedJson,
    trust::KeyRing,
};
use probe::Probe;
use report::AuditReport;
pub use review::{download, review};

/// Returns the report as JSON, with any secrets hidden. It fails only if `domain` is not an address.
///
/// There is no deadline for the whole audit. Each request may take `request_timeout_ms`.
pub async fn audit(
    session: &Session<'_, impl Host>,
    domain: &str,
    requires_cors: bool,
    request_timeout_ms: f64,
) -> Result<OwnedJson, SkillError> {
    session.set_default_timeout(f64::MAX);
    let index_url = target::document_url(parse_address(domain)?);
    let mut report = AuditReport { url: index_url.without_userinfo(), ..AuditReport::default() };
    let probe = Probe { session, ring: KeyRing::new(session), index_url, requires_cors, request_timeout_ms };
    match probe.fetch_anonymously(&probe.index_url, session.options.document_bytes()).await {
        Ok(reply) => index::check(&probe, &reply, &mut report).await,
        Err(error) => {
            let hint = "Serve the index at this address, to anyone, with HTTP 200.";
            report.problems.add(Severity::Error, &probe.index_url, probe::unreachable(&error, hint));
        }
    }
    report.valid = report.problems.errors.is_empty();
    Ok(session.secrets.write_redacted(&report))
}
