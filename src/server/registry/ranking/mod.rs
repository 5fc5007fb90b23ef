//! `GET /skills?search=`: the entries that best match a sentence. It reads a bounded number of rows, however many there are.
//!
//! ```text
//! sample the entries ─► read the best links of each term ─► fetch the most promising entries ─► rank those
//! ```
//!
//! The links only suggest entries. The ranker then reads the entries themselves, so a stale link cannot show one that
//! is gone or no longer matches. A registry that fits in the sample is ranked whole, and its links are not read.

mod candidates;
mod sample;
mod shortlist;

use super::{host::RegistryHost, rows};
use crate::{
    address::{Url, form},
    error::SkillError,
    limits::{ENTRIES_PER_PAGE, SEARCHED_CHARACTERS},
    model::CapabilityType,
    search::Query,
    server::{caching, error_response::ErrorResponse, host::IncomingRequest, request, response::Response, store},
};
use sample::Sample;
use shortlist::Shortlist;

const DEFAULT_LIMIT: usize = 10;
/// This many more entries than were asked for are fetched, because links give only a rough score.
const SPARE_CANDIDATES: usize = 100;

/// `text` is the value of `search`.
pub async fn page(
    host: &(impl RegistryHost + IncomingRequest),
    url: &Url,
    text: &str,
) -> Result<Response, ErrorResponse> {
    let parameter = |name| form::values(url.query(), name).find(|value| !value.is_empty());
    let refuse = |message: String| ErrorResponse::new(400, message);
    if text.chars().count() > SEARCHED_CHARACTERS {
        return Err(refuse(format!("The query's search is longer than {SEARCHED_CHARACTERS} characters.")));
    }
    if parameter("q").or_else(|| parameter("after")).is_some() {
        return Err(refuse(
            "The query's search cannot go with q or after. Use search for the best matches, or q for all.".into(),
        ));
    }
    let limit = parameter("limit").map_or(Some(DEFAULT_LIMIT), |limit| limit.parse().ok());
    let limit = limit
        .filter(|limit| (1..=ENTRIES_PER_PAGE).contains(limit))
        .ok_or_else(|| refuse(format!("The query's limit must be a whole number from 1 to {ENTRIES_PER_PAGE}.")))?;
    let capability_type = request::type_filter(url)?;

    let query = Query::new(text, &|text| host.decompose(text));
    let entries = best_entries(host, &query, capability_type, limit).await.map_err(ErrorResponse::unavailable)?;
    let body = format!(r#"{{"skills":[{}]}}"#, entries.join(","));
    // Another registry may ignore `search`, and a client could not tell from the body.
    Ok(caching::public(host, body, caching::FRESH_SECONDS).with_header("skill-search", "ranked"))
}

/// Returns the JSON text of each.
async fn best_entries(
    host: &impl RegistryHost,
    query: &Query,
    capability_type: Option<CapabilityType>,
    limit: usize,
) -> Result<Vec<String>, SkillError> {
    if query.terms.is_empty() {
        return Ok(Vec::new());
    }
    let mut shortlist = Shortlist::default();
    let mut sample = Sample::take(host, query, &mut shortlist).await?;
    if !sample.is_everything {
        let mut names = candidates::find(host, query, capability_type, &mut sample).await?;
        names.retain(|name| !shortlist.has(name));
        let keys: Vec<_> = names.iter().take(limit + SPARE_CANDIDATES).map(|name| rows::entry_key(name)).collect();
        for (key, value) in keys.iter().zip(store::get(host, &keys).await?) {
            shortlist.add(host, key, value.as_deref().unwrap_or_default());
        }
    }
    Ok(shortlist.best(query, &sample.statistics, capability_type, limit))
}
