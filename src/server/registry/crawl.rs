//! Adds, refreshes and removes providers.

use serde::Serialize;

use super::{
    host::{DiscoveredIndex, RegistryHost},
    reconcile::{IndexLocation, Rejections, reconcile},
    rows::{self, PROVIDERS, REFRESHED},
};
use crate::{
    address::Url,
    diagnostics::Diagnostic,
    error::{Cause, SkillError},
    json::{self, Json},
    limits,
    model::{Entry, Trust, TrustReason},
    server::error_response::store_failure,
    trust::gate,
};

pub enum CrawlError {
    /// The provider's index could not be read, so its entries stay as they were.
    Provider(Cause),
    /// The provider's keys could not be read, so its entries stay as they were.
    Keys(SkillError),
    Store(SkillError),
}

/// What came of reading one provider.
#[derive(Serialize)]
pub struct Crawl {
    url: String,
    /// How many entries the provider now has in the registry.
    listed: usize,
    rejected: Rejections,
}

/// The parts of a discovery that a registry uses.
struct Discovered<'a> {
    entries: Vec<Entry<'a>>,
    rejected: Rejections,
    trust: Option<Trust>,
    served_from: Option<Url>,
}

impl From<Cause> for CrawlError {
    fn from(cause: Cause) -> Self {
        Self::Store(store_failure(cause))
    }
}

pub async fn add(host: &impl RegistryHost, url: &Url) -> Result<Crawl, CrawlError> {
    let index = host.discover(url).await.map_err(CrawlError::Provider)?;
    let discovered = Discovered::read(&index, url)?;
    host.write(&[(rows::provider_key(url), Some(rows::write_provider(url)))]).await?;
    Ok(update_entries(host, url, discovered).await?)
}

pub async fn refresh(host: &impl RegistryHost, url: &Url) -> Result<Crawl, CrawlError> {
    let index = host.discover(url).await.map_err(CrawlError::Provider)?;
    Ok(update_entries(host, url, Discovered::read(&index, url)?).await?)
}

/// Returns whether the provider was known.
pub async fn remove(host: &impl RegistryHost, url: &Url) -> Result<bool, SkillError> {
    let removal = async {
        let was_known = is_known(host, url).await?;
        host.write(&[(rows::provider_key(url), None)]).await?;
        reconcile(host, &IndexLocation { url, served_from: None }, &[], &mut Rejections::default()).await?;
        Ok(was_known)
    };
    removal.await.map_err(store_failure)
}

/// Returns the URLs of the providers to refresh next. The cursor moves on first, so that no provider can hold up the rest.
pub async fn next_batch(host: &impl RegistryHost) -> Result<Vec<String>, SkillError> {
    let batch = async {
        let cursor = host.get_one(REFRESHED).await?.unwrap_or_default();
        let mut batch = host.list(PROVIDERS, &cursor, limits::PROVIDERS_PER_REFRESH).await?;
        if batch.len() < limits::PROVIDERS_PER_REFRESH {
            let from_the_start = host.list(PROVIDERS, "", limits::PROVIDERS_PER_REFRESH - batch.len()).await?;
            batch.extend(from_the_start.into_iter().filter(|(key, _)| *key <= cursor));
        }
        host.write(&[(REFRESHED.into(), batch.last().map(|(key, _)| key.clone()))]).await?;
        Ok(batch.iter().filter_map(|(_, value)| rows::read_provider(value)).collect())
    };
    batch.await.map_err(store_failure)
}

impl<'a> Discovered<'a> {
    /// It fails if the provider's keys could not be read. That may be a passing fault, so it must not delist anything.
    fn read(index: &'a DiscoveredIndex, url: &Url) -> Result<Self, CrawlError> {
        let discovery = json::parse_to_depth(&index.discovery, limits::WRAPPED_NESTING).unwrap_or(Json::NULL);
        let [skills, rejected, trust] = discovery.pick(["skills", "rejected", "trust"]);
        let trust = trust.map(Trust::read);
        if let Some(trust) = trust.as_ref().filter(|trust| trust.reason == Some(TrustReason::MissingFayidDocument)) {
            let message =
                format!("The index at {url} is not verified. {}", trust.message.as_deref().unwrap_or_default());
            return Err(CrawlError::Keys(gate::untrusted(message, trust).at(url)));
        }
        Ok(Self {
            entries: skills.into_iter().flat_map(Json::items).filter_map(Entry::read).collect(),
            rejected: Rejections(rejected.into_iter().flat_map(Json::items).map(Json::to_owned_json).collect()),
            trust,
            served_from: index.served_from.as_deref().and_then(Url::parse),
        })
    }
}

async fn update_entries(host: &impl RegistryHost, url: &Url, discovered: Discovered<'_>) -> Result<Crawl, Cause> {
    let Discovered { mut entries, mut rejected, trust, served_from } = discovered;
    if let Some(Trust { reason: Some(reason), message: Some(message), .. }) = trust {
        let why = Diagnostic::new("unverified", message).expected("verified").actual(reason.name());
        entries.drain(..).for_each(|entry| rejected.add(&entry, &why));
    }
    let location = IndexLocation { url, served_from };
    let mut listed = reconcile(host, &location, &entries, &mut rejected).await?;
    // The provider may have been removed in the meantime, and then nothing else would ever clear these rows.
    if !is_known(host, url).await? {
        listed = reconcile(host, &location, &[], &mut rejected).await?;
    }
    Ok(Crawl { url: url.as_str().into(), listed, rejected })
}

async fn is_known(host: &impl RegistryHost, url: &Url) -> Result<bool, Cause> {
    Ok(host.get_one(&rows::provider_key(url)).await?.is_some())
}
