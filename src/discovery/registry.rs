//! Fetches all the pages of a registry's list.

use super::fetch;
use crate::{
    address::Url,
    diagnostics::{Diagnostic, wording::printable},
    error::SkillError,
    http::{Host, Reply, Session, headers},
    limits,
};

/// Follows the `Link` headers. If it has to stop early, it adds a warning that says why.
pub async fn fetch_pages(
    session: &Session<'_, impl Host>,
    first: &Url,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Reply>, SkillError> {
    let mut url = first.clone();
    let mut visited = Vec::new();
    let mut replies = Vec::new();
    let mut bytes_read = 0;
    loop {
        let reply = fetch::list(session, &url, first).await?;
        if session.options.search.is_some() && replies.is_empty() && !reply.is_ranked {
            let warning = Diagnostic::new("search-ignored", "The registry did not confirm that it ranked its skills.");
            warnings.push(warning.hint("Discover without search, and pass the result to findSkills."));
        }
        let next = reply.link.as_deref().and_then(headers::next_link).and_then(|link| reply.url.join(link));
        let is_elsewhere = next.as_ref().is_some_and(|next| !next.has_origin_of(&reply.url));
        bytes_read += reply.body.len();
        visited.extend([url, reply.url.clone()]);
        replies.push(reply);

        let Some(next) = next else { return Ok(replies) };
        let why = if is_elsewhere {
            "it is on another origin".into()
        } else if visited.contains(&next) {
            "it has been read already".into()
        } else if replies.len() == limits::REGISTRY_PAGES {
            format!("the limit is {} pages", limits::REGISTRY_PAGES)
        } else if bytes_read >= session.options.total_bytes() {
            format!("the limit is {} in all", limits::size_in_words(session.options.total_bytes()))
        } else {
            url = next;
            continue;
        };
        let next = next.without_userinfo();
        let message = format!("The registry's next page, {}, was not fetched: {why}.", printable(&next));
        let hint = "The list may be incomplete. Narrow it with the type option, or read that page yourself.";
        warnings.insert(0, Diagnostic::new("more-pages", message).actual(next).hint(hint));
        return Ok(replies);
    }
}
