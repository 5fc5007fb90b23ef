//! Verifies a document's proof.
//!
//! ```text
//! proof ─► origins ─► key document ─► key ─► header ─► signature ─► dates
//! ```
//!
//! The dates are checked last, so that an altered document cannot pass for one that has only expired.

use std::rc::Rc;

use super::{
    binding, canonical, jws,
    key_document::KeyDocument,
    key_ring::KeyRing,
    proof::WellFormedProof,
    verdict::{Verdict, VerificationFailure},
};
use crate::{
    address::Url,
    diagnostics::Diagnostic,
    error::{Reason, SkillError},
    http::{Host, Session},
    json::{Json, Kind},
    model::{Edition, Proof, ProviderInfo, Trust, TrustReason},
    validation::{Source, version},
};

/// `verifyDocument`. It judges the proof alone, and not whether the document is valid.
pub async fn verify_document(
    session: &Session<'_, impl Host>,
    document: Source<'_>,
    keys: Option<Source<'_>>,
    served_from: Option<&Url>,
    now: Option<f64>,
) -> Result<Trust, SkillError> {
    let root = read_document(document, session.options.argument_bytes())?;
    let ring = KeyRing::new(session).with_keys(keys).with_time(now);
    Ok(verify(&ring, root, served_from).await.unless_timed_out()?.to_trust())
}

/// `served_from` is the URL that the document was requested from. If it is given, it must be the provider's.
pub async fn verify(ring: &KeyRing<'_, impl Host>, document: Json<'_>, served_from: Option<&Url>) -> Verdict {
    if Edition::of(document) == Edition::Unsigned {
        return Verdict::Unsigned;
    }
    let proof = Proof::of(document);
    let kid = proof.as_ref().and_then(|proof| proof.kid.as_deref()).map(String::from);
    match check(ring, document, proof, served_from).await {
        Ok(payload) => Verdict::Verified { kid: kid.unwrap_or_default(), payload },
        Err(failure) => Verdict::Unverified { kid, failure },
    }
}

/// Returns the text that was signed.
async fn check(
    ring: &KeyRing<'_, impl Host>,
    document: Json<'_>,
    proof: Option<Proof<'_>>,
    served_from: Option<&Url>,
) -> Result<String, VerificationFailure> {
    let provider = ProviderInfo::of(document);
    let proof = WellFormedProof::new(proof, &provider)?;
    // The origins are checked before any request, so that a stray document cannot send us anywhere.
    let home = binding::check(document, &provider, served_from)?;
    let mut keys = ring.keys_of(&home).await?;
    let payload = loop {
        let failure = match check_signature(ring, document, &proof, &keys, &home).await {
            Ok(payload) => break payload,
            Err(failure) => failure,
        };
        // The provider may have changed its keys since they were cached.
        let newer = ring.uncached_keys_of(&home).await?;
        if Rc::ptr_eq(&newer, &keys) {
            return Err(failure);
        }
        keys = newer;
    };
    proof.check_dates(ring.now()).map(|()| payload)
}

async fn check_signature(
    ring: &KeyRing<'_, impl Host>,
    document: Json<'_>,
    proof: &WellFormedProof<'_>,
    keys: &KeyDocument,
    home: &Url,
) -> Result<String, VerificationFailure> {
    let key = keys.key_for(proof, home, ring.now())?;
    let (header, signature) = proof.split_jws()?;
    let invalid = |message| VerificationFailure::new(TrustReason::InvalidJwsSignature, message);
    let altered = || invalid("The document was changed after signing, or the proof is forged.");
    let payload = canonical::payload(document).ok_or_else(altered)?;
    // For a signature of another length workerd throws, whereas the other runtimes say that it does not hold.
    let signature = jws::decode(signature).filter(|bytes| bytes.len() == 64).ok_or_else(altered)?;
    match ring.session.host.verify(key, &signature, jws::signing_input(header, &payload).as_bytes()).await {
        Ok(true) => Ok(payload),
        Ok(false) => Err(altered()),
        Err(_) => Err(invalid(
            "It cannot be checked here: WebCrypto has no Ed25519, or this page is not on https or localhost.",
        )),
    }
}

/// Reads a document that the caller wants verified or signed. It need not be valid.
pub fn read_document(source: Source<'_>, max_bytes: usize) -> Result<Json<'_>, SkillError> {
    let subject = "The document";
    let root = source.read_within(max_bytes).map_err(|why| why.into_error(subject))?;
    if root.kind() != Kind::Object {
        let diagnostic = Diagnostic::new("wrong-type", "It is not a descriptor or an index.")
            .expected("object")
            .actual(root.kind().name());
        return Err(SkillError::invalid(Reason::InvalidDocument, "The document is not valid", vec![diagnostic]));
    }
    version::refuse_another_major(subject, source, root).map(|()| root)
}
