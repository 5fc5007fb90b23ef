//! Brings one provider's rows into line with the entries that it lists. Only what has changed is written.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    host::RegistryHost,
    rows::{self, EntryRow, OriginClaim},
    words,
};
use crate::{
    address::Url,
    diagnostics::Diagnostic,
    error::Cause,
    json::{self, Json, JsonString, OwnedJson},
    limits,
    model::Entry,
    server::host::Change,
};

const ENTRIES_PER_WRITE: usize = 500;
const LINKS_PER_READ: usize = 1000;

/// Where an index was requested from, and where any redirects led.
pub struct IndexLocation<'a> {
    pub url: &'a Url,
    pub served_from: Option<Url>,
}

/// The entries that were not listed, in the form of a discovery's `rejected`.
#[derive(Default, Serialize)]
pub struct Rejections(pub Vec<OwnedJson>);

impl Rejections {
    pub fn add(&mut self, entry: &Entry, why: &Diagnostic) {
        #[derive(Serialize)]
        struct RejectedEntry<'a> {
            id: JsonString<'a>,
            errors: [&'a Diagnostic; 1],
        }

        if self.0.len() < limits::REJECTED_ENTRIES {
            self.0.push(json::write(&RejectedEntry { id: entry.id, errors: [why] }));
        }
    }
}

/// Returns how many entries the provider has afterwards.
pub async fn reconcile(
    host: &impl RegistryHost,
    location: &IndexLocation<'_>,
    entries: &[Entry<'_>],
    rejected: &mut Rejections,
) -> Result<usize, Cause> {
    let provider = rows::provider_name(location.url);
    // An entry that the provider had before, and no longer lists, maps to `None`.
    let mut wanted: BTreeMap<_, _> =
        entries.iter().filter_map(|entry| Some((rows::entry_name(entry)?, Some(entry)))).collect();
    for name in names_listed_by(host, &provider).await? {
        wanted.entry(name).or_default();
    }

    let mut listed_count = 0;
    for batch in Vec::from_iter(wanted).chunks(ENTRIES_PER_WRITE) {
        let keys: Vec<_> = batch.iter().map(|(name, _)| rows::entry_key(name)).collect();
        let mut changes = Vec::new();
        for ((name, entry), value) in batch.iter().zip(host.get(&keys).await?) {
            let old = value.as_deref().and_then(EntryRow::read);
            let entry_json = entry.map(json::write);
            let new = entry.zip(entry_json.as_ref()).and_then(|(entry, json)| {
                let row = new_row(host, location, &provider, entry, json.as_json(), old.as_ref());
                row.map_err(|why| rejected.add(entry, &why)).ok()
            });
            listed_count += usize::from(new.is_some());
            plan_changes(name, &provider, old, new, &mut changes);
        }
        if !changes.is_empty() {
            host.write(&changes).await?;
        }
    }
    Ok(listed_count)
}

async fn names_listed_by(host: &impl RegistryHost, provider: &str) -> Result<Vec<String>, Cause> {
    let prefix = rows::provider_link_prefix(provider);
    let mut keys = Vec::<String>::new();
    loop {
        let links = host.list(&prefix, keys.last().map_or("", |key| key), LINKS_PER_READ).await?;
        let is_last = links.len() < LINKS_PER_READ;
        keys.extend(links.into_iter().map(|(key, _)| key));
        if is_last {
            return Ok(keys.iter().map(|key| rows::entry_name_in(key).into()).collect());
        }
    }
}

/// Returns the row for an entry, or the reason why it cannot be listed. `old` is the row that now has its name.
fn new_row<'a>(
    host: &impl RegistryHost,
    location: &IndexLocation,
    provider: &str,
    entry: &Entry,
    entry_json: Json<'a>,
    old: Option<&EntryRow>,
) -> Result<EntryRow<'a>, Box<Diagnostic>> {
    if entry_json.text().len() > limits::LISTED_ENTRY_BYTES {
        let message = format!("The entry is larger than {} bytes.", limits::LISTED_ENTRY_BYTES);
        return Err(Diagnostic::new("too-large", message).hint("Shorten its description.").into());
    }
    let claim = claim_to(entry, location);
    // Anyone can list a descriptor that is on another's origin, and must not displace its owner by doing so.
    if old.is_some_and(|old| old.provider != provider && old.claim >= claim) {
        let message = "Another provider lists a skill with this id on that descriptor's origin.";
        return Err(Diagnostic::new("repeated-id", message).at("/id").hint("Give the skill an id of its own.").into());
    }
    let text = [entry.name, entry.id, entry.description].map(JsonString::value).join(" ");
    let words = words::of(host, &text, limits::SEARCHED_WORDS_PER_ENTRY);
    Ok(EntryRow::new(provider, claim, words, entry.capability_type, entry_json))
}

fn claim_to(entry: &Entry, location: &IndexLocation) -> OriginClaim {
    let descriptor_url = Url::parse(&entry.descriptor_url);
    let is_on = |origin: &Url| descriptor_url.as_ref().is_some_and(|url| url.has_origin_of(origin));
    if is_on(location.url) {
        OriginClaim::OwnOrigin
    } else if location.served_from.as_ref().is_some_and(is_on) {
        OriginClaim::AfterRedirect
    } else {
        OriginClaim::OtherOrigin
    }
}

/// Adds the writes that turn the row `old` into `new`.
///
/// They are in an order that can break off anywhere: an entry never lacks a link by which a search, or its provider's
/// next crawl, must find it.
fn plan_changes(name: &str, provider: &str, old: Option<EntryRow>, new: Option<EntryRow>, changes: &mut Vec<Change>) {
    let provider_link = rows::provider_link_prefix(provider) + name;
    // A provider that drops an entry must not delete another provider's row of that name.
    let old = old.filter(|old| new.is_some() || old.provider == provider);
    let [old_links, new_links] =
        [&old, &new].map(|row| row.as_ref().map(|row| row.search_links(name)).unwrap_or_default());
    let [old_value, new_value] = [&old, &new].map(|row| row.as_ref().map(|row| json::write(row).into_text()));
    if new_value != old_value {
        // The links that it already had are written too, because a crawl at the same time may have deleted them.
        let added = new_links.iter().chain(new.is_some().then_some(&provider_link));
        changes.extend(added.map(|link| (link.clone(), Some(String::new()))));
        changes.push((rows::entry_key(name), new_value));
        changes.extend(old_links.into_iter().filter(|link| !new_links.contains(link)).map(|link| (link, None)));
    }
    changes.extend(new.is_none().then_some((provider_link, None)));
}
