//! Reads the next providers again. Their indexes are fetched together, but their rows are written one after another,
//! because two of them may list the same entry.

use super::{
    crawl::{self, Crawl, CrawlError},
    host::RegistryHost,
    reconcile,
    rows::{self, PROVIDERS, REFRESHED},
    sweep::sweep,
    turns,
};
use crate::{address::Url, error::SkillError, limits};

/// An index may be 8 MiB, and a Worker has 128 MB.
const INDEXES_AT_ONCE: usize = 3;

/// `on_crawl` hears of each provider in turn. If it hears of one twice, the later crawl is the one that counts.
pub async fn refresh(
    host: &impl RegistryHost,
    mut on_crawl: impl FnMut(&Url, Result<Crawl, CrawlError>),
) -> Result<(), SkillError> {
    let urls = next_batch(host).await?;
    // The sweep goes first, so that the crawls find the entries whose links it restores.
    sweep(host).await;

    let mut to_prefetch = urls.iter();
    to_prefetch.by_ref().take(INDEXES_AT_ONCE).for_each(|url| host.prefetch(url));
    let mut outranked = Vec::new();
    for url in &urls {
        let mut outcome = crawl::update(host, url).await;
        if let Ok(crawl) = &mut outcome {
            outranked.push((url, std::mem::take(&mut crawl.lost_claims)));
        }
        on_crawl(url, outcome);
        if let Some(next) = to_prefetch.next() {
            host.prefetch(next);
        }
    }

    // A provider may have been refused an entry that a later one in this batch then gave up.
    for (url, lost_claims) in outranked {
        match reconcile::would_win_any(host, &lost_claims).await {
            Ok(true) => on_crawl(url, crawl::update(host, url).await),
            Ok(false) => {}
            Err(error) => host.report(error),
        }
    }
    Ok(())
}

async fn next_batch(host: &impl RegistryHost) -> Result<Vec<Url>, SkillError> {
    let batch = turns::next_page(host, PROVIDERS, REFRESHED, limits::PROVIDERS_PER_REFRESH).await?;
    Ok(batch.iter().filter_map(|(_, value)| Url::parse(&rows::read_provider(value)?)).collect())
}
