//! Checks an index in each form that it is served in: whole, by type, and to a caller with credentials.

use std::collections::BTreeSet;

use super::{
    descriptors,
    probe::{Probe, unreachable},
    report::{AuditReport, Problems},
    review::review,
};
use crate::{
    address::Url,
    diagnostics::{Diagnostic, Report, Severity, wording::quote},
    http::{Host, Reply},
    json::Path,
    model::{CapabilityType, Edition, Index, ProviderInfo, Summary, Trust},
    trust::KEY_DOCUMENT_PATH,
    validation::DocumentKind,
};

/// `reply` is the answer to an anonymous request for the whole index.
pub async fn check(probe: &Probe<'_, impl Host>, reply: &Reply, report: &mut AuditReport) {
    let problems = &mut report.problems;
    let Some((index, trust)) = check_document(probe, &probe.index_url, reply, problems).await else { return };
    report.trust = trust;
    check_nothing_is_private(reply, index, problems);
    check_key_document_headers(probe, index, problems).await;
    let is_sound = problems.errors.is_empty();
    for capability_type in CapabilityType::ALL {
        check_type_filter(probe, index, *capability_type, is_sound, problems).await;
    }
    report.descriptors = descriptors::check(probe, reply, index, |_| true, problems).await;

    match probe.fetch_with_credentials(&probe.index_url, probe.session.options.document_bytes()).await {
        None => {}
        Some(Err(error)) => {
            let hint = "Check the credentials, or audit without them.";
            problems.add(Severity::Error, &probe.index_url, unreachable(&error, hint));
        }
        Some(Ok(reply)) => {
            let Some((fuller, _)) = check_document(probe, &probe.index_url, &reply, problems).await else { return };
            let public_ids = ids(index.entries());
            let is_new = |entry: &Summary| entry.id().is_some_and(|id| !public_ids.contains(&*id));
            report.descriptors += descriptors::check(probe, &reply, fuller, is_new, problems).await;
        }
    }
}

/// Returns the index and the verdict on its proof, if it has a list of skills. `url` is where it was requested from.
async fn check_document<'a>(
    probe: &Probe<'_, impl Host>,
    url: &Url,
    reply: &'a Reply,
    problems: &mut Problems,
) -> Option<(Index<'a>, Option<Trust>)> {
    let review = review(probe.session.host, reply.source(), Some(DocumentKind::Index)).await;
    problems.add_validation(&reply.url, review.validation);
    let document = review.document?;
    probe.check_headers(reply, problems);
    Some((Index::read(document)?, probe.check_proof(url, document, problems).await))
}

fn ids<'a>(entries: impl Iterator<Item = Summary<'a>>) -> BTreeSet<String> {
    entries.filter_map(|entry| Some(entry.id()?.into())).collect()
}

fn check_nothing_is_private(reply: &Reply, index: Index, problems: &mut Problems) {
    let mut report = Report::new();
    for (position, entry) in index.entries().enumerate() {
        descriptors::check_not_private(&entry, &Path::Written("/skills").item(position), &mut report);
    }
    problems.add_report(reply, report);
}

/// Verification has already checked the key document's content. A web page must also be allowed to read it.
async fn check_key_document_headers(probe: &Probe<'_, impl Host>, index: Index<'_>, problems: &mut Problems) {
    let is_at_home = ProviderInfo::of(index.json).url().is_some_and(|home| home.has_origin_of(&probe.index_url));
    if is_at_home && Edition::of(index.json) == Edition::Signed {
        let url = probe.index_url.on_origin(KEY_DOCUMENT_PATH);
        let reply = probe.fetch_anonymously(&url, probe.session.options.small_document_bytes()).await;
        if let Some(reply) = reply.ok().filter(|reply| reply.json().is_ok()) {
            probe.check_headers(&reply, problems);
        }
    }
}

/// If the whole index is not sound, a filtered list would only repeat its errors, so those are left out.
async fn check_type_filter(
    probe: &Probe<'_, impl Host>,
    whole: Index<'_>,
    wanted: CapabilityType,
    whole_is_sound: bool,
    problems: &mut Problems,
) {
    let type_name = wanted.name();
    let url = &probe.index_url.with_parameters(&[("type".into(), type_name.into())]);
    let reply = match probe.fetch_anonymously(url, probe.session.options.document_bytes()).await {
        Ok(reply) => reply,
        Err(error) => {
            let hint = "Answer ?type= with the index, narrowed to that type, even if no skill is left.";
            return problems.add(Severity::Error, url, unreachable(&error, hint));
        }
    };
    let mut own_problems = Problems::default();
    let filtered = check_document(probe, url, &reply, &mut own_problems).await;
    if whole_is_sound || filtered.is_none() {
        problems.merge(own_problems.without_warnings());
    }
    let Some((filtered, _)) = filtered else { return };

    let has_type = |entry: &Summary| entry.capability_type() == Some(wanted);
    let listed_ids = ids(filtered.entries());
    let mut report_difference = |id: Option<&String>, problem, hint| {
        let Some(id) = id else { return };
        let message = format!("The type filter for \"{type_name}\" {problem} {}, unlike the whole index.", quote(id));
        problems.add(Severity::Error, url, Diagnostic::new("type-filter", message).at("/skills").hint(hint));
    };
    report_difference(
        ids(whole.entries().filter(has_type)).difference(&listed_ids).next(),
        "leaves out",
        "List every skill of the type.",
    );
    report_difference(
        listed_ids.difference(&ids(whole.entries())).next(),
        "shows a stranger",
        "Filter the list that the caller may see, so that no private skill gets in.",
    );
    if !filtered.entries().all(|entry| has_type(&entry)) {
        let message = format!("The type filter is ignored: the list for \"{type_name}\" has skills of other types.");
        let hint = "List only the skills of the type in ?type=. A static host cannot, and leaves that to clients.";
        problems.add(Severity::Warning, url, Diagnostic::new("type-filter-ignored", message).at("/skills").hint(hint));
    }
}
