//! Removes providers. A removal is recorded before it is carried out, so that a later call can finish it.

use super::{
    host::RegistryHost,
    reconcile,
    rows::{self, REMOVALS},
};
use crate::{
    error::SkillError,
    limits,
    server::{host::Change, retry, store},
};

/// `provider` is a name, here and below.
pub async fn is_known(host: &impl RegistryHost, provider: &str) -> Result<bool, SkillError> {
    Ok(store::get_one(host, &rows::provider_key(provider)).await?.is_some())
}

/// Returns whether the provider was known.
pub async fn remove(host: &impl RegistryHost, provider: &str) -> Result<bool, SkillError> {
    // Until the removal is recorded nobody else can finish it, so these two steps are repeated if they fail.
    let was_known = retry::quickly(host, async || is_known(host, provider).await).await?;
    let changes = [pending(provider), (rows::provider_key(provider), None)];
    retry::quickly(host, async || store::write(host, &changes).await).await?;
    finish(host, provider).await?;
    Ok(was_known)
}

/// The change that records that a provider's entries have yet to be deleted.
pub fn pending(provider: &str) -> Change {
    (rows::removal_key(provider), Some(String::new()))
}

pub async fn finish_pending(host: &impl RegistryHost) -> Result<(), SkillError> {
    for (key, _) in store::list(host, REMOVALS, "", limits::PROVIDERS_PER_REFRESH).await? {
        finish(host, key.strip_prefix(REMOVALS).unwrap_or_default()).await?;
    }
    Ok(())
}

async fn finish(host: &impl RegistryHost, provider: &str) -> Result<(), SkillError> {
    // A provider that has been added again keeps its entries.
    if !is_known(host, provider).await? {
        reconcile::delist(host, provider).await?;
    }
    store::write(host, &[(rows::removal_key(provider), None)]).await
}
