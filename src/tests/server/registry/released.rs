//! Makes a registry act on the store as the release without ranked search does, which may still be running beside it.
//!
//! That release neither reads nor writes `has_term_links`, and knows of no term links.

use crate::server::Change;

const MARK: &str = r#""has_term_links":true,"#;

/// Turns a row into the one that the release would have written.
pub fn as_released(row: &str) -> String {
    row.replace(MARK, "")
}

/// The release sees no difference between a row with the mark and one without, so it rewrites neither.
pub fn as_read(row: &str) -> String {
    as_released(row).replace(r#""entry":{"#, &format!(r#"{MARK}"entry":{{"#))
}

pub fn as_written(changes: &[Change]) -> Vec<Change> {
    let known = changes.iter().filter(|(key, _)| !key.starts_with("term/"));
    known.map(|(key, value)| (key.clone(), value.as_deref().map(as_released))).collect()
}
