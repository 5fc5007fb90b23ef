//! The parts of a JSON Web Signature (RFC 7515) that signing and verifying share.

use base64ct::{Base64UrlUnpadded, Encoding};

/// The only algorithm that the protocol allows.
pub const ALGORITHM: &str = "EdDSA";

pub fn encode(bytes: &[u8]) -> String {
    Base64UrlUnpadded::encode_string(bytes)
}

/// It refuses padding and spare bits, so that a signature has only one spelling.
pub fn decode(base64url: &str) -> Option<Vec<u8>> {
    Base64UrlUnpadded::decode_vec(base64url).ok()
}

/// The text that a signature is made over. `header` is in base64url already.
pub fn signing_input(header: &str, payload: &str) -> String {
    [header, ".", &encode(payload.as_bytes())].concat()
}
