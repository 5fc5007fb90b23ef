//! Shortens the text of a document or a reply.

/// Cuts a text at a number of bytes, and marks the cut.
pub fn shortened(text: &str, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text.into();
    }
    let start = (0..=max_bytes.saturating_sub('…'.len_utf8())).rev().find_map(|end| text.get(..end));
    format!("{}…", start.unwrap_or_default().trim_end())
}
