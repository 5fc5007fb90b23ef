//! Verifies the many descriptors of one discovery.

use std::collections::BTreeMap;

use futures_util::FutureExt;

use super::{key_ring::KeyRing, verify::verify};
use crate::{
    address::Url,
    http::{Host, few_at_a_time},
    json::Json,
    model::{ProviderInfo, Trust},
};

/// A descriptor to verify, and the place for its verdict.
pub struct Unchecked<'a> {
    pub descriptor: Json<'a>,
    pub served_from: Option<&'a Url>,
    pub trust: &'a mut Option<Trust>,
}

/// Several providers are handled at once. One provider's descriptors go in turn, so that its keys are fetched once.
pub async fn verify_all<'a>(ring: &KeyRing<'_, impl Host>, descriptors: impl Iterator<Item = Unchecked<'a>>) {
    let mut groups = Vec::<Vec<_>>::new();
    let mut positions_by_origin = BTreeMap::new();
    for unchecked in descriptors {
        let origin = ProviderInfo::of(unchecked.descriptor).url().as_ref().map(Url::origin).unwrap_or_default();
        let position = *positions_by_origin.entry(origin).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(group) => group.push(unchecked),
            None => groups.push(vec![unchecked]),
        }
    }
    let verify_group = async |group: Vec<Unchecked<'_>>| {
        for Unchecked { descriptor, served_from, trust } in group {
            *trust = Some(verify(ring, descriptor, served_from).await.to_trust().redacted(&ring.session.secrets));
        }
    };
    few_at_a_time(&mut groups.into_iter().map(|group| verify_group(group).boxed_local())).await;
}
