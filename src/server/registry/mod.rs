//! A registry, which lists the public skills of many providers, by type and by text.
//!
//! `rows` lays out what it stores. `crawl` reads providers, `reconcile` updates their rows, and `search` and `ranking`
//! read those. Writers take no locks, since a lock cannot stop a write that is already on its way. Instead
//! `sweep` repairs the rows.

mod crawl;
mod host;
mod links;
mod ranking;
mod reconcile;
mod refresh;
mod removal;
mod rows;
mod search;
mod sweep;
mod term_links;
mod turns;
mod words;

use serde::Deserialize;

use super::{
    cors::Cors,
    error_response::ErrorResponse,
    host::IncomingRequest,
    request::{self, require_method},
    response::Response,
    serve::serve,
};
use crate::{
    address::{NamedBy, Policy, Url, form, target},
    error::{Code, Reason, SkillError},
    http::parse_address,
    json::{self, Fields},
    model::Method,
    validation::Source,
};
pub use crawl::{Crawl, CrawlError, add};
pub use host::{DiscoveredIndex, RegistryHost};
pub use refresh::refresh;

/// The limit for the body of `POST /providers`.
const BODY_BYTES: usize = 4096;

/// The options of `createRegistry`, after the shell has checked them.
#[derive(Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RegistryOptions {
    /// `None` allows any origin.
    pub cors_origins: Option<Vec<String>>,
    /// Whether the operator gave `authorize`, which turns on changes over HTTP.
    pub authorizes: bool,
    pub allow_http: bool,
    pub allow_local: bool,
}

pub struct Registry {
    cors: Cors,
    takes_changes: bool,
    policy: Policy,
}

/// The address of a provider's index.
pub fn index_url(domain: &str) -> Result<Url, SkillError> {
    parse_address(domain).map(target::document_url)
}

/// Returns whether the provider was known.
pub async fn remove(host: &impl RegistryHost, url: &Url) -> Result<bool, SkillError> {
    let was_known = removal::remove(host, &rows::provider_name(url)).await?;
    sweep::sweep(host).await;
    Ok(was_known)
}

impl Registry {
    pub fn new(options: RegistryOptions) -> Self {
        Self {
            cors: Cors::new(options.cors_origins),
            takes_changes: options.authorizes,
            policy: Policy { allow_http: options.allow_http, allow_local: options.allow_local },
        }
    }

    pub async fn handle(&self, host: &(impl RegistryHost + IncomingRequest)) {
        serve(host, &self.cors, async |method| self.route(host, method).await).await;
    }

    async fn route(
        &self,
        host: &(impl RegistryHost + IncomingRequest),
        method: &str,
    ) -> Result<Response, ErrorResponse> {
        let url = request::url_of(host)?;
        match (url.path(), url.path().strip_prefix("/providers/")) {
            ("/skills", _) => {
                require_method(Method::Get, method)?;
                match form::values(url.query(), "search").next() {
                    Some(text) => ranking::page(host, &url, &text).await,
                    None => search::page(host, &url).await,
                }
            }
            ("/providers", _) if self.takes_changes => {
                require_method(Method::Post, method)?;
                authorize(host).await?;
                self.add_provider(host).await
            }
            (_, Some(domain)) if self.takes_changes => {
                require_method(Method::Delete, method)?;
                authorize(host).await?;
                let url = index_url(&request::decode_segment(domain)?).map_err(bad_request)?;
                let was_known = remove(host, &url).await.map_err(ErrorResponse::unavailable)?;
                was_known
                    .then(|| Response::empty(204))
                    .ok_or_else(|| ErrorResponse::new(404, "That provider is not listed."))
            }
            _ => Err(ErrorResponse::new(404, "Nothing is served here. The skills are listed at /skills.")),
        }
    }

    async fn add_provider(&self, host: &(impl RegistryHost + IncomingRequest)) -> Result<Response, ErrorResponse> {
        let body = request::json_body(host, BODY_BYTES).await?;
        let body = Source::Bytes(&body).read().map_err(|why| bad_request(why.into_error("The request")))?;
        let domain = Fields::new(body).text("domain");
        let domain = domain.ok_or_else(|| ErrorResponse::new(400, r#"Send { "domain": "example.com" }."#))?;
        let url = index_url(&domain).map_err(bad_request)?;
        // Only the operator's own code may name a local address.
        let allowed = self.policy.check(&url, NamedBy::Stranger);
        allowed.map_err(|why| ErrorResponse::from_error(403, &SkillError::blocked(&url, why)))?;
        match add(host, &url).await {
            Ok(crawl) => Ok(Response::uncached(200, json::write(&crawl).into_text())),
            Err(CrawlError::Provider(cause)) => Err(ErrorResponse::new(422, host.message_of(&cause))),
            Err(CrawlError::Keys(error)) => Err(ErrorResponse::from_error(422, &error)),
            Err(CrawlError::Store(error)) => Err(ErrorResponse::unavailable(error)),
        }
    }
}

fn bad_request(error: SkillError) -> ErrorResponse {
    ErrorResponse::from_error(400, &error)
}

async fn authorize(host: &impl RegistryHost) -> Result<(), ErrorResponse> {
    let is_allowed = host.authorize().await.map_err(|cause| {
        let error =
            SkillError::new(Code::PermissionDenied, Reason::Provider, "authorize failed; see the cause.".into());
        ErrorResponse::unavailable(error.caused_by(Some(cause)))
    })?;
    is_allowed.then_some(()).ok_or_else(|| ErrorResponse::new(403, "This request may not change the registry."))
}
