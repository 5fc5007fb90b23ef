//! A provider, and the checks that are made once, when it is created.

use super::{
    catalog::{Catalog, SAMPLE_BASE_URL},
    options::ProviderOptions,
    signer::Signer,
};
use crate::{
    address::Url, error::SkillError, json::Json, limits, model::ProviderInfo, server::cors::Cors, validation::Source,
};

const DEFAULT_RETENTION_MS: f64 = 24.0 * 60.0 * 60.0 * 1000.0;

pub struct Provider {
    pub(super) catalog: Catalog,
    pub(super) signer: Option<Signer>,
    pub(super) cors: Cors,
    /// What every published URL starts with. If it is `None`, the request's origin is used.
    pub(super) base_url: Option<Url>,
    pub(super) has_store: bool,
    pub(super) authenticates: bool,
    /// The limit for a request, and for a result.
    pub max_bytes: usize,
    pub(super) retention_ms: f64,
}

impl Provider {
    pub fn new(mut options: ProviderOptions) -> Result<Self, SkillError> {
        let signing = options.signing.take();
        let info = read_json(&options.provider)?;
        let definitions =
            options.skills.iter().map(|skill| read_json(&skill.definition)).collect::<Result<Vec<_>, _>>()?;
        let base_url = options.base_url.as_deref().and_then(Url::parse);
        let signer =
            signing.map(|signing| Signer::new(signing, &ProviderInfo::read(info), base_url.as_ref())).transpose()?;
        Ok(Self {
            catalog: Catalog::new(&options, info, &definitions, signer.as_ref().map(|signer| &*signer.fay_id))?,
            cors: Cors::new(options.cors_origins),
            // The Host header must not choose what is signed.
            base_url: base_url.or(signer.as_ref().map(|signer| signer.home.on_origin("/"))),
            signer,
            has_store: options.has_store,
            authenticates: options.authenticates,
            max_bytes: options.max_bytes.map_or(limits::DOCUMENT_BYTES, |bytes| bytes as usize),
            retention_ms: options.retention_ms.unwrap_or(DEFAULT_RETENTION_MS),
        })
    }

    /// What the operator should hear of, though the provider can start.
    pub fn warnings(&self) -> Vec<SkillError> {
        self.catalog.oversized_documents(self.base_url.as_ref().map_or(SAMPLE_BASE_URL, Url::as_str), self.has_store)
    }
}

/// It allows much deeper nesting than a descriptor may have, so that the validator's error can name the skill.
fn read_json(text: &str) -> Result<Json<'_>, SkillError> {
    Source::Value(text).read_to_depth(usize::MAX, 10 * limits::NESTING).map_err(|why| why.into_error("A skill"))
}
