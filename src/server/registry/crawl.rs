//! Reads one provider's index, and lists its entries.

use serde::Serialize;

use super::{
    host::{DiscoveredIndex, RegistryHost},
    reconcile::{IndexLocation, LostClaim, Reconciled, Rejections, delist, reconcile},
    removal::is_known,
    rows,
};
use crate::{
    address::Url,
    diagnostics::Diagnostic,
    error::{Cause, SkillError},
    json::{self, Json},
    limits,
    model::{Entry, Trust, TrustReason},
    server::store,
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
    #[serde(skip)]
    pub(super) lost_claims: Vec<LostClaim>,
}

/// The parts of a discovery that a registry uses.
struct Discovered<'a> {
    entries: Vec<Entry<'a>>,
    rejected: Rejections,
    trust: Option<Trust>,
    served_from: Option<Url>,
}

pub async fn add(host: &impl RegistryHost, url: &Url) -> Result<Crawl, CrawlError> {
    let index = host.discover(url).await.map_err(CrawlError::Provider)?;
    let discovered = Discovered::read(&index, url)?;
    let provider_row = (rows::provider_key(&rows::provider_name(url)), Some(rows::write_provider(url)));
    store::write(host, &[provider_row]).await.map_err(CrawlError::Store)?;
    update_entries(host, url, discovered).await.map_err(CrawlError::Store)
}

/// Reads a provider that was added before.
pub async fn update(host: &impl RegistryHost, url: &Url) -> Result<Crawl, CrawlError> {
    let index = host.discover(url).await.map_err(CrawlError::Provider)?;
    let mut discovered = Discovered::read(&index, url)?;
    // It may have been removed while its index was on the way.
    if !is_known(host, &rows::provider_name(url)).await.map_err(CrawlError::Store)? {
        discovered.entries.clear();
    }
    update_entries(host, url, discovered).await.map_err(CrawlError::Store)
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

async fn update_entries(host: &impl RegistryHost, url: &Url, discovered: Discovered<'_>) -> Result<Crawl, SkillError> {
    let Discovered { mut entries, mut rejected, trust, served_from } = discovered;
    if let Some(Trust { reason: Some(reason), message: Some(message), .. }) = trust {
        let why = Diagnostic::new("unverified", message).expected("verified").actual(reason.name());
        entries.drain(..).for_each(|entry| rejected.add(&entry, &why));
    }
    let location = IndexLocation { url, served_from };
    let mut reconciled = reconcile(host, &location, &entries, &mut rejected).await?;
    // A removal that ran while these rows were being written has not seen them.
    let provider = rows::provider_name(url);
    if !is_known(host, &provider).await? {
        delist(host, &provider).await?;
        reconciled = Reconciled::default();
    }
    Ok(Crawl { url: url.as_str().into(), listed: reconciled.listed, rejected, lost_claims: reconciled.lost_claims })
}
