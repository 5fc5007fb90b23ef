//! Repairs what overlapping, broken or late writes have left behind.
//!
//! A crawl finds a provider's entries by their links, and touches only those that have changed. So it cannot see an
//! entry that has lost a link, a link that has lost its entry, or an entry whose provider is gone. The sweep looks at
//! every row in turn, and so it can.

use std::collections::BTreeSet;

use super::{
    host::RegistryHost,
    links, removal,
    rows::{self, ENTRIES, EntryRow},
    turns,
};
use crate::{error::SkillError, server::store};

const ENTRIES_PER_SWEEP: usize = 500;
/// For each kind of link.
const LINKS_PER_SWEEP: usize = 1000;

/// A step that fails is reported, and holds up neither the other steps nor the caller's own work.
pub async fn sweep(host: &impl RegistryHost) {
    let report = |outcome: Result<(), SkillError>| outcome.unwrap_or_else(|error| host.report(error));
    report(check_entries(host).await);
    report(removal::finish_pending(host).await);
    report(check_links(host).await);
}

async fn check_entries(host: &impl RegistryHost) -> Result<(), SkillError> {
    let entries = turns::next_page(host, ENTRIES, &rows::sweep_cursor_key(ENTRIES), ENTRIES_PER_SWEEP).await?;
    links::add_missing(host, &entries).await?;

    let providers: BTreeSet<_> =
        entries.iter().filter_map(|(_, value)| Some(EntryRow::read(value)?.provider)).collect();
    let values = store::get(host, &Vec::from_iter(providers.iter().map(|name| rows::provider_key(name)))).await?;
    let gone = providers.iter().zip(values).filter(|(_, value)| value.is_none());
    store::write(host, &Vec::from_iter(gone.map(|(provider, _)| removal::pending(provider)))).await
}

async fn check_links(host: &impl RegistryHost) -> Result<(), SkillError> {
    for prefix in rows::LINKS {
        let page = turns::next_page(host, prefix, &rows::sweep_cursor_key(prefix), LINKS_PER_SWEEP).await?;
        // The entries that they lead to are read together, and each may be large.
        for links in page.chunks(ENTRIES_PER_SWEEP) {
            links::delete_stray(host, prefix, links).await?;
        }
    }
    Ok(())
}
