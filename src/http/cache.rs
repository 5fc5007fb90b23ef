//! A client's cache of descriptors and key documents. It holds only what any stranger could have read.
//!
//! An entry is four lines of text: the time at which it goes stale, the URL that answered, the media type and the body.

use super::{
    host::{CacheKind, Host},
    reply::Reply,
    request::Request,
    session::Session,
    withheld::Withheld,
};
use crate::{
    address::{NamedBy, Url},
    error::SkillError,
};

/// Returns the reply to an earlier anonymous GET, if it is still fresh. This call's rules on URLs still apply to it.
pub async fn get(session: &Session<'_, impl Host>, url: &Url) -> Result<Option<Reply>, SkillError> {
    let entry = session.host.cache_get(CacheKind::Descriptors, url.as_str());
    let Some(reply) = entry.and_then(|entry| read_if_fresh(&entry, session.host.epoch_ms())) else { return Ok(None) };
    let permitted = session.until_deadline(async {
        session.permit(url, NamedBy::Caller).await?;
        if reply.url == *url { Ok(()) } else { session.permit(&reply.url, NamedBy::Server(url)).await }
    });
    permitted.await.ok_or_else(|| session.deadline_error("allowUrl", "Raise timeoutMs."))??;
    Ok(Some(reply))
}

/// `reply` came from `url`, and holds a valid document that is not private. It is kept only if it was read anonymously.
pub fn set(session: &Session<impl Host>, url: &Url, reply: &Reply, fresh_for_ms: f64) {
    // After a redirect the last request was anonymous, but it may have taken credentials to learn its address.
    let was_anonymous = reply.withheld.is_some_and(|withheld| withheld != Withheld::Redirected);
    if was_anonymous && fresh_for_ms > 0.0 {
        let stale_at = (session.host.epoch_ms() + fresh_for_ms) as u64;
        let body = String::from_utf8_lossy(&reply.body);
        let entry = format!("{stale_at}\n{}\n{}\n{body}", reply.url.as_str(), reply.media_type);
        session.host.cache_set(CacheKind::Descriptors, url.as_str(), &entry);
    }
}

fn read_if_fresh(entry: &str, now: f64) -> Option<Reply> {
    let mut lines = entry.splitn(4, '\n');
    lines.next()?.parse::<u64>().ok().filter(|stale_at| now < *stale_at as f64)?;
    let request = Request::get(Url::parse(lines.next()?)?);
    Some(Reply { media_type: lines.next()?.into(), body: lines.next()?.into(), ..Reply::empty(&request, 200) })
}
