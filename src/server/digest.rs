//! Names for rows, and for values that must not be stored as they are.

use base64ct::{Base64UrlUnpadded, Encoding};
use sha2::{Digest, Sha256};

/// Hashes any texts into 22 characters that are safe in a URL. Stored rows depend on it, so it must never change.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    Base64UrlUnpadded::encode_string(hasher.finalize().get(..16).unwrap_or_default())
}
