//! A provider, and the checks that are made once, when it is created.

use super::{
    catalog::{Catalog, PublishedSkill, SAMPLE_BASE_URL},
    host::OutputRules,
    options::ProviderOptions,
    route::Route,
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
    pub(super) has_before_run: bool,
    pub(super) has_on_event: bool,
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
            has_before_run: options.has_before_run,
            has_on_event: options.has_on_event,
            max_bytes: options.max_bytes.map_or(limits::DOCUMENT_BYTES, |bytes| bytes as usize),
            retention_ms: options.retention_ms.unwrap_or(DEFAULT_RETENTION_MS),
        })
    }

    /// What the operator should hear of, though the provider can start.
    pub fn warnings(&self) -> Vec<SkillError> {
        let base_url = self.base_url.as_ref().map_or(SAMPLE_BASE_URL, Url::as_str);
        self.catalog.unguarded_skills().chain(self.catalog.oversized_documents(base_url, self.has_store)).collect()
    }

    /// Whether the path is one of ours. Middleware passes any other on.
    pub fn serves(&self, path: &str) -> bool {
        self.route_of(path) != Route::Unknown
    }

    pub(super) fn route_of<'a>(&self, path: &'a str) -> Route<'a> {
        match Route::of(path, self.base_url.as_ref().map_or("", Url::path)) {
            Route::Keys if self.signer.is_none() => Route::Unknown,
            route => route,
        }
    }

    /// A worker that only calls `complete` may have been given no skills, and then cannot tell what is allowed.
    pub(super) fn output_rules(&self, skill: Option<&PublishedSkill>) -> OutputRules {
        OutputRules {
            skill: skill.map(|skill| skill.position),
            max_file_bytes: skill.is_none_or(|skill| skill.text.may_give_file).then_some(self.max_bytes),
        }
    }
}

/// It allows much deeper nesting than a descriptor may have, so that the validator's error can name the skill.
fn read_json(text: &str) -> Result<Json<'_>, SkillError> {
    Source::Value(text).read_to_depth(usize::MAX, 10 * limits::NESTING).map_err(|why| why.into_error("A skill"))
}
