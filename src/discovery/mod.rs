//! Finds skills: at a provider's well-known address, at any URL, or in a registry.
//!
//! ```text
//! fetch ─► pages ─► listing: usable or rejected ─► prefetch descriptors, if asked ─► verify proofs
//! ```

pub mod descriptor;
pub mod fetch;
mod listed_skill;
mod listing;
mod page;
mod prefetch;
mod registry;
mod unknown_skill;

use serde::Serialize;

use crate::{
    address::{Url, form, target},
    error::SkillError,
    http::{Host, Reply, Session, error_reply, parse_address},
    json::{self, Json, OwnedJson},
    limits,
    model::{ProviderInfo, Trust},
    options::Options,
    trust::{self, KeyRing},
    validation::{looks_like_descriptor, tolerance},
};
use listed_skill::ListedSkill;
use listing::{Listing, Rejection};
use page::Page;
pub use unknown_skill::unknown_skill;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// A domain, or the URL of an index or a descriptor.
    Address(&'a str),
    Registry(&'a str),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum DiscoverySource {
    Index,
    Descriptor,
    Registry,
}

#[derive(Serialize)]
struct Discovery<'a> {
    source: DiscoverySource,
    url: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    provider: Option<OwnedJson>,
    skills: &'a [ListedSkill<'a>],
    rejected: &'a [Rejection],
    warnings: OwnedJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    trust: Option<Trust>,
}

/// Returns the `Discovery` as JSON text, because it borrows from the replies, which may be megabytes long.
pub async fn discover(session: &Session<'_, impl Host>, target: Target<'_>) -> Result<OwnedJson, SkillError> {
    let url = match target {
        Target::Address(typed) => target::document_url(parse_address(typed)?),
        Target::Registry(typed) => parse_address(typed)?.with_segment("skills"),
    };
    let filtered_url = with_query(session.options, &url);
    let mut listing = Listing::new(session.options, &session.secrets);
    let replies = match target {
        Target::Address(_) => vec![fetch::list(session, &filtered_url, &url).await?],
        Target::Registry(_) => registry::fetch_pages(session, &filtered_url, &mut listing.warnings).await?,
    };

    // A registry's pages are no signed document, so only an address has a `document`.
    let (source, document) = match (target, &*replies) {
        (Target::Address(_), [reply]) => {
            let document = error_reply::json_unless_error(reply)?;
            (list_document(session, reply, document, &url, &mut listing)?, Some(document))
        }
        _ => {
            list_registry(&replies, &url, &mut listing)?;
            (DiscoverySource::Registry, None)
        }
    };
    listing.fail_if_strict(&url)?;

    let mut ring = KeyRing::new(session);
    let mut trust = None;
    if let Some(document) = document {
        trust = Some(trust::verify(&ring, document, Some(&url)).await.to_trust().redacted(&session.secrets));
    }
    if let (DiscoverySource::Descriptor, [skill]) = (source, &mut *listing.skills) {
        skill.trust = trust.clone();
    }
    if session.options.descriptors {
        let bytes_read = replies.iter().map(|reply| reply.body.len()).sum();
        prefetch::add_descriptors(session, &mut listing, &url, bytes_read).await;
        listing.fail_if_strict(&url)?;
    }
    // A few providers that stall must not use up the time of the rest.
    ring.timeout_ms = (session.remaining_ms() / 3.0).clamp(1.0, limits::KEY_TIMEOUT_MS);
    trust::verify_all(&ring, listing.skills.iter_mut().filter_map(ListedSkill::unchecked)).await;

    let warnings = listing.write_warnings();
    Ok(json::write(&Discovery {
        source,
        url: filtered_url.as_str(),
        provider: document.and_then(|document| ProviderInfo::of(document).json).map(tolerance::tidy_provider),
        skills: &listing.skills,
        rejected: &listing.rejected,
        warnings,
        trust,
    }))
}

fn with_query(options: &Options, url: &Url) -> Url {
    let mut parameters = Vec::new();
    let mut add = |name: &str, value: &str| parameters.push((name.into(), form::encode(value)));
    if let Some(capability_type) = options.capability_type {
        add("type", capability_type.name());
    }
    if let Some(search) = &options.search {
        add("search", search);
    }
    if let Some(limit) = options.limit {
        add("limit", &(limit as usize).to_string());
    }
    if parameters.is_empty() { url.clone() } else { url.with_parameters(&parameters) }
}

/// Lists the skills of an index, or the one skill of a descriptor, and returns which of the two the document was.
fn list_document<'a>(
    session: &Session<impl Host>,
    reply: &'a Reply,
    document: Json<'a>,
    url: &Url,
    listing: &mut Listing<'a>,
) -> Result<DiscoverySource, SkillError> {
    listing.warnings.extend(reply.content_type_warning());
    if url.path() == target::WELL_KNOWN_PATH || !looks_like_descriptor(document) {
        let page = Page::of_index(reply, document, &mut listing.warnings)?;
        listing.add_pages(&[page]);
        Ok(DiscoverySource::Index)
    } else {
        listing.warnings.extend(descriptor::accept_fetched(session, reply, document)?);
        listing.add_descriptor(reply, document, url);
        Ok(DiscoverySource::Descriptor)
    }
}

fn list_registry<'a>(replies: &'a [Reply], url: &'a Url, listing: &mut Listing<'a>) -> Result<(), SkillError> {
    let mut pages = Vec::new();
    for reply in replies {
        let root = error_reply::json_unless_error(reply)?;
        listing.warnings.extend(reply.content_type_warning());
        pages.push(Page::of_registry(reply, root, url)?);
    }
    listing.add_pages(&pages);
    Ok(())
}
