//! Publishes skills, and runs them. One request runs down this page.
//!
//! ```text
//! preflight ─► who is calling ─► route ─┬─► the index, or a descriptor ─► its proof
//!                                       ├─► a call ─► beforeRun ─► inputs ─► run ─► its end, inline or in the store
//!                                       └─► an execution: its status, its file, or its cancelling
//! ```

mod access;
mod admission;
mod call;
mod catalog;
mod executions;
mod file;
mod host;
mod inputs;
mod negotiation;
mod operator;
mod options;
mod own_check;
mod progress;
mod record;
mod replies;
mod results;
mod route;
mod run;
mod setup;
mod signer;
mod storage;

use super::{
    caching,
    error_response::ErrorResponse,
    request::{self, require_method},
    response::Response,
    serve::serve,
};
use crate::{
    address::target::WELL_KNOWN_PATH,
    model::{Access, Method},
};
use call::BackgroundWork;
pub use file::FileOutput;
pub use host::{ExecutionEnd, HeldOutcome, InputIssue, Job, Principal, ProviderHost, Refusal, RunOutcome};
pub use operator::{Snapshot, end_from_outside, get, report_progress};
pub use options::ProviderOptions;
pub use progress::ProgressReport;
use route::Route;
pub use setup::Provider;

/// Responds to the host's request, and then follows any work that it has accepted to its end.
pub async fn handle(provider: &Provider, host: &impl ProviderHost) {
    let mut background = None;
    let respond = async |method: &str| {
        let outcome = route(provider, host, method, &mut background).await;
        let response = outcome.unwrap_or_else(|error| error.into_response(host));
        Ok(if provider.signer.is_some() { response.with_header("ssp-version", "ssp/1.0") } else { response })
    };
    serve(host, &provider.cors, respond).await;
    match background {
        Some(BackgroundWork::StoreResult(record)) => results::store_result(provider, host, record).await,
        Some(BackgroundWork::ReleaseClaim(record)) => storage::release(host, &record).await,
        None => {}
    }
}

async fn route(
    provider: &Provider,
    host: &impl ProviderHost,
    method: &str,
    background: &mut Option<BackgroundWork>,
) -> Result<Response, ErrorResponse> {
    let url = request::url_of(host)?;
    let route = provider.route_of(url.path());
    if let Some(signer) = &provider.signer {
        if route == Route::Keys {
            require_method(Method::Get, method)?;
            return Ok(caching::public(host, signer.key_document(host).await?, caching::FRESH_SECONDS));
        }
        negotiation::check(host)?;
    }
    // Credentials are checked before a malformed id is reported, so that bad ones get a 401 on every path.
    let skill_id = route.skill_segment().map(request::decode_segment).transpose();
    let skill = skill_id.as_ref().ok().and_then(|id| provider.catalog.find(id.as_deref()?));
    let principal = access::authenticate(provider, host, skill).await?;
    let principal = principal.as_ref();
    skill_id?;

    let base_url = || provider.base_url.as_ref().map_or_else(|| url.origin(), |base| base.as_str().into());
    match route {
        Route::Index => {
            require_method(Method::Get, method)?;
            let wanted = request::type_filter(&url)?;
            let index = provider.catalog.write_index(&base_url(), |skill| {
                wanted.is_none_or(|wanted| skill.capability_type == wanted) && access::may_see(principal, skill)
            });
            // If caching depended on whether there are private skills, it would give their existence away.
            publish(provider, host, index, provider.authenticates).await
        }
        Route::Descriptor(_) => {
            let skill = access::require_visible(principal, skill)?;
            require_method(Method::Get, method)?;
            let descriptor = skill.text.descriptor(&base_url(), provider.has_store);
            publish(provider, host, descriptor, skill.access == Access::Private).await
        }
        Route::Call(_) => {
            let skill = access::require_visible(principal, skill)?;
            require_method(Method::Post, method)?;
            access::require_callable(principal, skill)?;
            if provider.has_before_run {
                admission::require(host, skill).await?;
            }
            call::handle(provider, host, skill, principal, &base_url(), background).await
        }
        Route::Status(id) | Route::Result(id) => {
            require_method(Method::Get, method)?;
            let stored = executions::find_for_caller(provider, host, id, principal).await?;
            let progress = stored.progress();
            let record = executions::poll(host, stored).await?;
            Ok(match route {
                Route::Result(_) => replies::result(host, record, progress.as_ref(), &base_url()),
                _ => replies::status(host, &record, progress.as_ref(), &base_url()),
            })
        }
        Route::Cancel(id) => {
            require_method(Method::Post, method)?;
            let stored = executions::find_for_caller(provider, host, id, principal).await?;
            Ok(replies::status(host, &executions::cancel(host, stored).await?, None, &base_url()))
        }
        Route::Keys | Route::Unknown => {
            Err(ErrorResponse::new(404, format!("Nothing is served here. The skills are listed at {WELL_KNOWN_PATH}.")))
        }
    }
}

/// Signs a document if the provider signs, and says how caches may keep it.
async fn publish(
    provider: &Provider,
    host: &impl ProviderHost,
    document: String,
    depends_on_caller: bool,
) -> Result<Response, ErrorResponse> {
    let (document, fresh_seconds) = match &provider.signer {
        Some(signer) => (signer.sign(host, document).await?, signer.cacheable_seconds().min(caching::FRESH_SECONDS)),
        None => (document, caching::FRESH_SECONDS),
    };
    Ok(if depends_on_caller {
        caching::private(host, document).with_header("vary", &provider.catalog.vary)
    } else {
        caching::public(host, document, fresh_seconds)
    })
}
