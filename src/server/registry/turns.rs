//! Goes round a range of rows a page at a time, so that the work of one refresh is bounded.

use super::host::RegistryHost;
use crate::{error::SkillError, server::store};

/// Returns the next `limit` rows with this prefix, going on from the start when it reaches the end.
///
/// The row `cursor_key` holds the last key that was returned. It moves on first, so that no row can hold up the rest.
pub async fn next_page(
    host: &impl RegistryHost,
    prefix: &str,
    cursor_key: &str,
    limit: usize,
) -> Result<Vec<(String, String)>, SkillError> {
    let cursor = store::get_one(host, cursor_key).await?;
    let mut page = store::list(host, prefix, cursor.as_deref().unwrap_or_default(), limit).await?;
    if let Some(cursor) = cursor.as_ref().filter(|_| page.len() < limit) {
        let from_the_start = store::list(host, prefix, "", limit - page.len()).await?;
        page.extend(from_the_start.into_iter().filter(|(key, _)| key <= cursor));
    }
    // A range that fits in one page needs no cursor.
    let next_cursor = page.last().filter(|_| page.len() == limit).map(|(key, _)| key.clone());
    if next_cursor != cursor {
        store::write(host, &[(cursor_key.into(), next_cursor)]).await?;
    }
    Ok(page)
}
