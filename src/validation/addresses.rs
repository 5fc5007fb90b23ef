//! Checks the URLs in a stranger's document against the caller's policy.
//!
//! They are refused as soon as the document is read. Later, the caller could pass one back in, and it would then
//! count as an address that the caller had chosen.

use crate::{
    address::{Forbidden, NamedBy, Policy, Url, template},
    diagnostics::{Diagnostic, Report, wording::excerpt},
    json::Path,
    model::{Addresses, Summary},
};

/// Reports the entry's `descriptor_url` if it may not be fetched, and otherwise returns it.
pub fn check_entry<'a>(
    policy: Policy,
    served_by: &Url,
    entry: &Summary<'a>,
    path: &Path,
    report: &mut Report<'a>,
) -> Option<Url> {
    let (text, url) = entry.descriptor_url.zip(entry.descriptor_url())?;
    let Err(why) = policy.check(&url, NamedBy::Server(served_by)) else { return Some(url) };
    report.error(text.span(), &path.member("descriptor_url"), &|subject| blocked(subject, &url, why));
    None
}

/// Reports each local address that the server may not name, and returns the first of them.
pub fn check_descriptor<'a>(
    policy: Policy,
    served_by: &Url,
    addresses: &Addresses<'a>,
    path: &Path,
    report: &mut Report<'a>,
) -> Option<Url> {
    let mut first = None;
    for (pointer, text) in addresses.all() {
        if let Some(url) = Url::parse(&text.value()).or_else(|| template::sample(&text.value()))
            && !policy.may_name(&url, NamedBy::Server(served_by))
        {
            let pointer = format!("{path}{pointer}");
            report.error(text.span(), &Path::Written(&pointer), &|subject| blocked(subject, &url, Forbidden::Local));
            first.get_or_insert(url);
        }
    }
    first
}

fn blocked(subject: &str, url: &Url, why: Forbidden) -> Diagnostic {
    Diagnostic::new("blocked-url", format!("{subject} will not be fetched: {}.", why.problem()))
        .expected("a public https URL")
        .actual(excerpt(&url.without_userinfo()))
        .hint(why.remedy())
}
