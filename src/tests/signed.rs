//! Documents of the signed edition, and their keys.

use base64ct::{Base64UrlUnpadded, Encoding};
use ed25519_dalek::SigningKey;
use serde_json::{Value, json};

use super::{
    documents::{descriptor, patched},
    scenario::{Scenario, Step, reply, value},
};
use crate::{trust::signing::sign_document, validation::Source};

pub const KEYS: &str = "GET https://a.example/.well-known/fayid";
pub const HOUR_MS: f64 = 3_600_000.0;

/// Converts a document to edition 1.0, without adding a proof.
pub fn unproved(document: Value) -> Value {
    let provider = json!({ "url": "https://a.example", "fay_id": "org_a" });
    patched(document, json!({ "protocol": { "version": "1.0" }, "provider": provider }))
}

pub fn sign_with(key: u8, document: &Value, issued_after_ms: f64, lifetime_ms: f64) -> Value {
    let (mut signer, text) = (Scenario::default(), document.to_string());
    signer.key_seed = key;
    signer.wait(issued_after_ms);
    let kid = format!("org_a#{key}");
    signer
        .run(async |session| {
            Ok(value(&Some(sign_document(session, Source::Value(&text), &kid, Some(lifetime_ms)).await?)))
        })
        .unwrap()
}

/// Signs with key 1. The proof is valid for the first hour on the clock.
pub fn sign(document: &Value) -> Value {
    sign_with(1, document, 0.0, HOUR_MS)
}

pub fn signed(patch: Value) -> Value {
    sign(&patched(unproved(descriptor(json!({}))), patch))
}

pub fn key(number: u8, patch: Value) -> Value {
    let x = Base64UrlUnpadded::encode_string(SigningKey::from_bytes(&[number; 32]).verifying_key().as_bytes());
    patched(json!({ "kid": format!("org_a#{number}"), "kty": "OKP", "crv": "Ed25519", "x": x }), patch)
}

pub fn key_document(origin: &str, keys: &[Value]) -> Step {
    reply(200, json!({ "fay_id": "org_a", "origin": origin, "keys": keys, "updated_at": "2026-01-01T00:00:00Z" }))
}

pub fn keys(numbers: &[u8]) -> Step {
    key_document("https://a.example", &Vec::from_iter(numbers.iter().map(|number| key(*number, json!({})))))
}
