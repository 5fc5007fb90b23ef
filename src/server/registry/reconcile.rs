//! Brings one provider's rows into line with the entries that it lists. Only what has changed is written.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{
    host::RegistryHost,
    links,
    rows::{self, EntryRow, OriginClaim},
    words,
};
use crate::{
    address::Url,
    diagnostics::Diagnostic,
    error::SkillError,
    json::{self, Json, JsonString, OwnedJson},
    limits,
    model::Entry,
    server::{host::Change, store},
    validation::formats::is_semantic_version,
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

/// An entry that a provider lists, but that another provider has with as strong a claim.
pub struct LostClaim {
    entry_key: String,
    claim: OriginClaim,
}

#[derive(Default)]
pub struct Reconciled {
    /// How many entries the provider has afterwards.
    pub listed: usize,
    pub lost_claims: Vec<LostClaim>,
}

pub async fn reconcile(
    host: &impl RegistryHost,
    location: &IndexLocation<'_>,
    entries: &[Entry<'_>],
    rejected: &mut Rejections,
) -> Result<Reconciled, SkillError> {
    let provider = rows::provider_name(location.url);
    let linked_names = names_listed_by(host, &provider).await?;
    // An entry that the provider had before, and no longer lists, maps to `None`.
    let mut wanted: BTreeMap<_, _> = linked_names.iter().map(|name| (name.clone(), None)).collect();
    wanted.extend(entries.iter().filter_map(|entry| Some((rows::entry_name(entry)?, Some(entry)))));

    let mut reconciled = Reconciled::default();
    for batch in Vec::from_iter(wanted).chunks(ENTRIES_PER_WRITE) {
        let keys: Vec<_> = batch.iter().map(|(name, _)| rows::entry_key(name)).collect();
        let mut changes = Vec::new();
        for ((name, entry), value) in batch.iter().zip(store::get(host, &keys).await?) {
            let old = value.as_deref().and_then(EntryRow::read);
            let entry_json = entry.map(json::write);
            let new = entry.zip(entry_json.as_ref()).and_then(|(entry, json)| {
                let row = new_row(host, location, &provider, entry, json.as_json());
                let row = row.map_err(|why| rejected.add(entry, &why)).ok()?;
                // Anyone can list a descriptor that is on another's origin, and must not displace its owner by doing so.
                if old.as_ref().is_some_and(|old| old.provider != provider && old.claim >= row.claim) {
                    rejected.add(entry, &repeated_id());
                    reconciled.lost_claims.push(LostClaim { entry_key: rows::entry_key(name), claim: row.claim });
                    return None;
                }
                Some(row)
            });
            reconciled.listed += usize::from(new.is_some());
            changes.extend(plan_changes(host, name, &provider, linked_names.contains(name), old, new));
        }
        links::write_and_recheck(host, &changes).await?;
    }
    Ok(reconciled)
}

/// Deletes every entry of the provider that has this name.
pub async fn delist(host: &impl RegistryHost, provider: &str) -> Result<(), SkillError> {
    for names in Vec::from_iter(names_listed_by(host, provider).await?).chunks(ENTRIES_PER_WRITE) {
        let keys: Vec<_> = names.iter().map(|name| rows::entry_key(name)).collect();
        let mut changes = Vec::new();
        for (name, value) in names.iter().zip(store::get(host, &keys).await?) {
            changes.extend(plan_changes(host, name, provider, true, value.as_deref().and_then(EntryRow::read), None));
        }
        links::write_and_recheck(host, &changes).await?;
    }
    Ok(())
}

/// Whether one of these entries has since been given up, or has gone to a weaker claim.
pub async fn would_win_any(host: &impl RegistryHost, lost_claims: &[LostClaim]) -> Result<bool, SkillError> {
    for batch in lost_claims.chunks(ENTRIES_PER_WRITE) {
        let keys: Vec<_> = batch.iter().map(|lost| lost.entry_key.clone()).collect();
        for (lost, value) in batch.iter().zip(store::get(host, &keys).await?) {
            if value.as_deref().and_then(EntryRow::read).is_none_or(|holder| holder.claim < lost.claim) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

async fn names_listed_by(host: &impl RegistryHost, provider: &str) -> Result<BTreeSet<String>, SkillError> {
    let prefix = rows::provider_link_prefix(provider);
    let mut keys = Vec::<String>::new();
    loop {
        let links = store::list(host, &prefix, keys.last().map_or("", |key| key), LINKS_PER_READ).await?;
        let is_last = links.len() < LINKS_PER_READ;
        keys.extend(links.into_iter().map(|(key, _)| key));
        if is_last {
            return Ok(keys.iter().map(|key| rows::entry_name_in(key).into()).collect());
        }
    }
}

/// Returns the row for an entry, or the reason why it cannot be listed.
fn new_row<'a>(
    host: &impl RegistryHost,
    location: &IndexLocation,
    provider: &str,
    entry: &Entry,
    entry_json: Json<'a>,
) -> Result<EntryRow<'a>, Box<Diagnostic>> {
    if entry_json.text().len() > limits::LISTED_ENTRY_BYTES {
        let message = format!("The entry is larger than {} bytes.", limits::LISTED_ENTRY_BYTES);
        return Err(Diagnostic::new("too-large", message).hint("Shorten its description.").into());
    }
    // A consumer tolerates this fault, but the registry publishes the entry again, and its pages must be valid.
    if !is_semantic_version(&entry.version.value()) {
        let why = Diagnostic::new("invalid-version", "The entry's version must be a SemVer 2.0.0 version.");
        return Err(why.at("/version").hint("Write three numbers, as in \"1.0.0\".").into());
    }
    let text = [entry.name, entry.id, entry.description].map(JsonString::value).join(" ");
    let words = words::of(host, &text, limits::SEARCHED_WORDS_PER_ENTRY);
    Ok(EntryRow::new(provider, claim_to(entry, location), words, entry.capability_type, entry_json))
}

fn repeated_id() -> Diagnostic {
    let message = "Another provider lists a skill with this id on that descriptor's origin.";
    Diagnostic::new("repeated-id", message).at("/id").hint("Give the skill an id of its own.")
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

/// Returns the writes that turn the row `old` into `new`. `is_linked` says whether the provider has a link to it.
///
/// They are in an order that can break off anywhere: an entry never lacks a link by which a search, or its provider's
/// next crawl, must find it. Links that are left over do no harm, and the sweep deletes them.
fn plan_changes(
    host: &impl RegistryHost,
    name: &str,
    provider: &str,
    is_linked: bool,
    old: Option<EntryRow>,
    new: Option<EntryRow>,
) -> Vec<Change> {
    // A provider that drops an entry must not delete another provider's row of that name.
    let old = old.filter(|old| new.is_some() || old.provider == provider);
    if old.is_none() && new.is_none() {
        return Vec::from_iter(is_linked.then(|| (rows::provider_link_prefix(provider) + name, None)));
    }
    let [old_value, new_value] = [&old, &new].map(|row| row.as_ref().map(|row| json::write(row).into_text()));
    if is_linked && new_value == old_value {
        return Vec::new();
    }
    let [old_links, new_links] =
        [&old, &new].map(|row| row.as_ref().map(|row| row.links(host, name)).unwrap_or_default());
    // The links that it already had are written too, because a crawl at the same time may have deleted them.
    let added = new_links.iter().map(|link| (link.clone(), Some(String::new())));
    let deleted = old_links.into_iter().filter(|link| !new_links.contains(link)).map(|link| (link, None));
    added.chain([(rows::entry_key(name), new_value)]).chain(deleted).collect()
}
