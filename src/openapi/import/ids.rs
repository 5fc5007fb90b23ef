//! Gives each operation an id that is unique, and that does not depend on the order of the document.

use std::collections::BTreeSet;

use super::operations::Operation;

/// The signed edition allows 256 characters. The rest is room for a suffix.
const LONGEST: usize = 236;
const LONGEST_PREFIX: usize = 128;

/// `api.example.com` gives `com.example.api`.
pub fn prefix_for(host: Option<String>) -> String {
    let labels: Vec<_> = host.iter().flat_map(|host| host.rsplit('.')).filter(|label| !label.is_empty()).collect();
    let prefix = plain(&labels.join("."));
    if prefix.is_empty() { "local.api".into() } else { prefix.chars().take(LONGEST_PREFIX).collect() }
}

pub fn assign(prefix: &str, operations: &[Operation]) -> Vec<String> {
    let mut claims: Vec<_> =
        operations.iter().enumerate().map(|(place, it)| (wanted_id(prefix, it), it, place)).collect();
    // Of those that want one id, it goes to the one that has it word for word, and else to the first by path.
    let is_altered = |id: &str, operation: &Operation| id.get(prefix.len() + 1..) != operation.operation_id.as_deref();
    claims.sort_by_cached_key(|(id, it, _)| (is_altered(id, it), it.path.clone(), it.method.clone()));
    let wanted: BTreeSet<_> = claims.iter().map(|(id, ..)| id).collect();
    let mut taken = BTreeSet::new();
    let mut ids = vec![String::new(); operations.len()];
    for (id, operation, place) in &claims {
        let mut unique = id.clone();
        let mut salt = 0;
        while (salt > 0 && wanted.contains(&unique)) || !taken.insert(unique.clone()) {
            // The place is used only for paths that were made to collide, and it ends the search at once.
            let hash = fnv1a(&format!("{} {}", operation.method, operation.path));
            unique = if salt == 0 { format!("{id}-{hash:08x}") } else { format!("{id}-{place}-{salt}") };
            salt += 1;
        }
        if let Some(slot) = ids.get_mut(*place) {
            *slot = unique;
        }
    }
    ids
}

fn wanted_id(prefix: &str, operation: &Operation) -> String {
    let own =
        operation.operation_id.as_deref().map(plain).filter(|id| id.contains(|it: char| it.is_ascii_alphanumeric()));
    let name = own.unwrap_or_else(|| plain(&format!("{} {}", operation.method.to_ascii_lowercase(), operation.path)));
    format!("{prefix}.{name}").chars().take(LONGEST).collect()
}

/// Each run of characters that a URL would have to escape becomes one hyphen.
fn plain(text: &str) -> String {
    let is_other = |character: char| !character.is_ascii_alphanumeric() && !matches!(character, '.' | '_' | '-');
    text.split(is_other).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Rust's own hasher may change between versions, and an id must not.
fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
