//! Checks the descriptors that an index leads to, and compares each with its entry.

use futures_util::FutureExt;

use super::{
    probe::{Probe, unreachable},
    report::Problems,
    review::review,
};
use crate::{
    address::Url,
    diagnostics::{
        Diagnostic, Report, Severity,
        wording::{excerpt, quote},
    },
    http::{Host, Reply, few_at_a_time},
    json::Path,
    limits,
    model::{Addresses, Index, Summary},
    validation::{DocumentKind, addresses},
};

/// The problems are merged after each batch of descriptors, which keeps them in order and bounds their number.
const BATCH: usize = 60;

/// Returns how many of the selected descriptors were fetched and were JSON. `index` is the document in `index_reply`.
pub async fn check(
    probe: &Probe<'_, impl Host>,
    index_reply: &Reply,
    index: Index<'_>,
    is_selected: impl Fn(&Summary) -> bool,
    problems: &mut Problems,
) -> usize {
    let policy = probe.session.options.policy();
    let mut report = Report::new();
    let mut to_fetch = Vec::new();
    for (position, entry) in index.entries().enumerate().filter(|(_, entry)| is_selected(entry)) {
        let url = addresses::check_entry(
            policy,
            &index_reply.url,
            &entry,
            &Path::Written("/skills").item(position),
            &mut report,
        );
        to_fetch.extend(url.map(|url| (entry, url)));
    }
    problems.add_report(index_reply, report);

    let mut read_count = 0;
    for batch in to_fetch.chunks(BATCH) {
        if problems.errors.len() == limits::DIAGNOSTICS {
            problems.truncated = true;
            break;
        }
        let mut outcomes: Vec<_> = batch.iter().map(|_| (Problems::default(), false)).collect();
        let mut jobs = batch.iter().zip(&mut outcomes).map(|((entry, url), (own_problems, was_read))| {
            async move { *was_read = check_one(probe, entry, url, own_problems).await }.boxed_local()
        });
        few_at_a_time(&mut jobs).await;
        for (own_problems, was_read) in outcomes {
            problems.merge(own_problems);
            read_count += usize::from(was_read);
        }
    }
    read_count
}

/// Returns whether the descriptor was fetched and was JSON.
async fn check_one(probe: &Probe<'_, impl Host>, entry: &Summary<'_>, url: &Url, problems: &mut Problems) -> bool {
    let Some(reply) = fetch(probe, entry, url, problems).await else { return false };
    let review = review(probe.session.host, reply.source(), Some(DocumentKind::Descriptor)).await;
    problems.add_validation(&reply.url, review.validation);
    let Some(document) = review.document else { return false };
    probe.check_headers(&reply, problems);
    probe.check_proof(url, document, problems).await;

    let descriptor = Summary::read(document);
    let mut report = Report::new();
    addresses::check_descriptor(
        probe.session.options.policy(),
        &reply.url,
        &Addresses::of(document),
        &Path::Root,
        &mut report,
    );
    if reply.withheld.is_some() {
        check_not_private(&descriptor, &Path::Root, &mut report);
    }
    compare(&descriptor, entry, &mut report);
    problems.add_report(&reply, report);
    true
}

/// It asks anonymously first, which also tests whether a private descriptor is hidden.
async fn fetch(probe: &Probe<'_, impl Host>, entry: &Summary<'_>, url: &Url, problems: &mut Problems) -> Option<Reply> {
    let max_bytes = probe.session.options.small_document_bytes();
    let mut outcome = probe.fetch_anonymously(url, max_bytes).await;
    let needs_credentials = |status| matches!(status, Some(401 | 403)) || (entry.is_private() && status == Some(404));
    if outcome.as_ref().is_err_and(|error| needs_credentials(error.status)) {
        let Some(with_credentials) = probe.fetch_with_credentials(url, max_bytes).await else {
            let message = "This descriptor needs credentials, so it was not checked.";
            let hint = "Audit with credentials for its origin, or let anyone read a descriptor that is not private.";
            problems.add(Severity::Warning, url, Diagnostic::new("descriptor-unavailable", message).hint(hint));
            return None;
        };
        outcome = with_credentials;
    }
    let hint = "Serve the descriptor there, or correct or remove its entry in the index.";
    outcome.map_err(|error| problems.add(Severity::Error, url, unreachable(&error, hint))).ok()
}

fn compare<'a>(descriptor: &Summary<'a>, entry: &Summary, report: &mut Report<'a>) {
    // Clients choose a skill by the first four members, and only display the other two.
    let members = [
        ("id", descriptor.id, entry.id, Severity::Error),
        ("version", descriptor.version, entry.version, Severity::Error),
        ("capability_type", descriptor.capability_type, entry.capability_type, Severity::Error),
        ("access", descriptor.access, entry.access, Severity::Error),
        ("name", descriptor.name, entry.name, Severity::Warning),
        ("description", descriptor.description, entry.description, Severity::Warning),
    ];
    for (name, own, listed, severity) in members {
        let Some((own, listed)) = own.zip(listed).filter(|(own, listed)| own.value() != listed.value()) else {
            continue;
        };
        report.add(severity, own.span(), &Path::Root.member(name), &|subject| {
            let (own, listed) = (own.value(), listed.value());
            Diagnostic::new(
                "entry-mismatch",
                format!("{subject} is {}, but the index says {}.", quote(&own), quote(&listed)),
            )
            .expected(excerpt(&listed))
            .actual(excerpt(&own))
            .hint("Make the entry and its descriptor agree, or correct the entry's descriptor_url.")
        });
    }
}

/// `shown` is an entry or a descriptor that was given to a request without credentials.
pub fn check_not_private<'a>(shown: &Summary<'a>, path: &Path, report: &mut Report<'a>) {
    if let Some(access) = shown.access.filter(|_| shown.is_private()) {
        report.error(access.span(), &path.member("access"), &|_| {
            let id = quote(&shown.id().unwrap_or_default());
            Diagnostic::new(
                "private-entry",
                format!("The private skill {id} is shown to a request without credentials."),
            )
            .hint("Leave it out of a stranger's index, and refuse strangers its descriptor.")
        });
    }
}
