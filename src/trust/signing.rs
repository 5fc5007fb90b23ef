//! Writes a proof. The private key stays with the host, which is given only the bytes to sign.

use serde::Serialize;

use super::{canonical, jws, verify::read_document};
use crate::{
    diagnostics::Diagnostic,
    error::{Cause, Code, Reason, SkillError},
    http::{Host, Session},
    json::{self, Json, OwnedJson},
    model::{DeclaredVersion, Edition},
    validation::Source,
};

pub const DEFAULT_LIFETIME_MS: f64 = 60.0 * 60.0 * 1000.0;

/// A proof that is being made. Without `jws`, it is also the header of its own signature.
///
/// The protocol leaves the times unsigned. Repeating them in the header signs them, and other verifiers ignore them.
#[derive(Serialize)]
pub struct NewProof<'a> {
    alg: &'static str,
    kid: &'a str,
    issued_at: &'a str,
    expires_at: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    jws: Option<String>,
}

/// `signDocument`. Any proof that the document has is replaced.
pub async fn sign_document(
    session: &Session<'_, impl Host>,
    source: Source<'_>,
    kid: &str,
    lifetime_ms: Option<f64>,
) -> Result<OwnedJson, SkillError> {
    let host = session.host;
    let document = read_document(source, session.options.argument_bytes())?;
    if DeclaredVersion::of(document).is_some_and(|declared| declared.version.edition == Edition::Unsigned) {
        let diagnostic = Diagnostic::new("invalid-protocol-version", "Edition 1.0.0 has no place for a proof.")
            .at("/protocol/version")
            .hint("Write \"1.0\", and give the provider a url and a fay_id.");
        return Err(cannot_sign(diagnostic));
    }
    let now = host.epoch_ms();
    let issued_at = host.timestamp(now);
    let expires_at = host.timestamp(now + lifetime_ms.unwrap_or(DEFAULT_LIFETIME_MS));
    let proof =
        NewProof::new(kid, &issued_at, &expires_at).sign(document, async |input| host.sign_proof(input).await).await?;

    let names = document.names();
    let others = document.members_in(&names).filter(|(name, ..)| *name != "proof");
    let members = others.map(|(name, _, value)| (name.into(), value)).chain([("proof".into(), proof.as_json())]);
    Ok(json::write_object(&members.collect::<Vec<_>>()))
}

impl<'a> NewProof<'a> {
    pub fn new(kid: &'a str, issued_at: &'a str, expires_at: &'a str) -> Self {
        Self { alg: jws::ALGORITHM, kid, issued_at, expires_at, jws: None }
    }

    /// Returns the value for the document's `proof` member.
    pub async fn sign(
        mut self,
        document: Json<'_>,
        sign: impl AsyncFnOnce(&[u8]) -> Result<Vec<u8>, Cause>,
    ) -> Result<OwnedJson, SkillError> {
        let payload = payload_of(document)?;
        let header = jws::encode(json::write(&self).text().as_bytes());
        let signature = sign(jws::signing_input(&header, &payload).as_bytes()).await.map_err(unusable_key)?;
        self.jws = Some(format!("{header}..{}", jws::encode(&signature)));
        Ok(json::write(&self))
    }
}

/// The text to sign. It fails for a document that has no canonical form.
pub fn payload_of(document: Json) -> Result<String, SkillError> {
    canonical::payload(document).ok_or_else(|| {
        let diagnostic = Diagnostic::new("not-json", "It holds half a surrogate pair, or a number that is too large.");
        cannot_sign(diagnostic.hint("RFC 8785 has no form for either."))
    })
}

pub fn unusable_key(cause: Cause) -> SkillError {
    let message = "The signing key cannot be used; see the cause.";
    SkillError::new(Code::Validation, Reason::Unsupported, message.into()).caused_by(Some(cause))
}

fn cannot_sign(why: Diagnostic) -> SkillError {
    SkillError::invalid(Reason::InvalidDocument, "The document cannot be signed", vec![why])
}
