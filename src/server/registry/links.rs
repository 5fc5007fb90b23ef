//! Keeps the links in step with the entries, although a store has no transactions and writers overlap.

use std::collections::BTreeSet;

use super::{
    host::RegistryHost,
    rows::{self, EntryRow},
    term_links::TERM_LINKS,
};
use crate::{
    error::SkillError,
    server::{host::Change, store},
};

/// Writes the changes, and then restores any link that they deleted but that another writer's entry has come to need.
pub async fn write_and_recheck(host: &impl RegistryHost, changes: &[Change]) -> Result<(), SkillError> {
    store::write(host, changes).await?;
    let deleted = changes.iter().filter(|(_, value)| value.is_none()).map(|(key, _)| key.as_str());
    add_missing(host, &entries_behind(host, deleted).await?).await
}

/// Writes whichever links these entries lack. Each is given as its key and its value.
pub async fn add_missing(host: &impl RegistryHost, entries: &[(String, String)]) -> Result<(), SkillError> {
    let links_of = |(key, value): &(String, String)| Some(EntryRow::read(value)?.links(host, rows::entry_name_in(key)));
    let links: Vec<_> = entries.iter().filter_map(links_of).flatten().collect();
    let values = store::get(host, &links).await?;
    let missing = links.into_iter().zip(values).filter(|(_, value)| value.is_none());
    store::write(host, &Vec::from_iter(missing.map(|(link, _)| (link, Some(String::new()))))).await
}

/// Deletes those of the links that no entry needs. They all start with `prefix`.
pub async fn delete_stray(
    host: &impl RegistryHost,
    prefix: &str,
    links: &[(String, String)],
) -> Result<(), SkillError> {
    let mut stray: BTreeSet<_> = links.iter().map(|(link, _)| link.as_str()).collect();
    for (key, value) in entries_behind(host, stray.iter().copied()).await? {
        let name = rows::entry_name_in(&key);
        match EntryRow::read(&value) {
            Some(row) => {
                let needed = if prefix == TERM_LINKS { row.term_links(host, name) } else { row.plain_links(name) };
                needed.iter().for_each(|link| _ = stray.remove(link.as_str()));
            }
            // A later release may have written the entry, and knows its links.
            None => stray.retain(|link| rows::entry_name_in(link) != name),
        }
    }
    write_and_recheck(host, &Vec::from_iter(stray.into_iter().map(|link| (link.into(), None)))).await
}

/// Returns the key and the value of each entry that one of these links leads to.
async fn entries_behind(
    host: &impl RegistryHost,
    links: impl Iterator<Item = &str>,
) -> Result<Vec<(String, String)>, SkillError> {
    let names: BTreeSet<_> = links.map(rows::entry_name_in).collect();
    let keys: Vec<_> = names.into_iter().map(rows::entry_key).collect();
    let values = store::get(host, &keys).await?;
    Ok(keys.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect())
}
