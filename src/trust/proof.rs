//! The checks of a proof that need no key.

use std::borrow::Cow;

use super::{jws, verdict::VerificationFailure};
use crate::{
    diagnostics::wording::{printable, quote},
    json::Json,
    model::{Proof, ProviderInfo, TrustReason},
    validation::{Source, date, formats},
};

/// A provider signs with its own current time, which a slow clock here would take for the future.
const CLOCK_SKEW_MS: f64 = 60_000.0;

/// A proof whose key id belongs to the document's provider, and whose times exist and are in order.
pub struct WellFormedProof<'a> {
    pub fay_id: Cow<'a, str>,
    pub kid: Cow<'a, str>,
    proof: Proof<'a>,
    issued_at_ms: f64,
    expires_at_ms: f64,
}

impl<'a> WellFormedProof<'a> {
    pub fn new(proof: Option<Proof<'a>>, provider: &ProviderInfo<'a>) -> Result<Self, VerificationFailure> {
        let fail = VerificationFailure::new;
        let proof = proof
            .ok_or_else(|| fail(TrustReason::MissingProof, "The document is of edition 1.0, but has no proof."))?;
        let fay_id =
            provider.fay_id.ok_or_else(|| fail(TrustReason::MissingProviderFayId, "The provider has no fay_id."))?;
        let fay_id = fay_id.as_str().filter(|id| formats::is_fay_id(id));
        let fay_id =
            fay_id.ok_or_else(|| fail(TrustReason::InvalidProviderFayId, "The provider's fay_id is malformed."))?;

        let kid = proof.kid.clone().unwrap_or_default();
        if kid.split_once('#').is_none_or(|(owner, _)| owner != fay_id) {
            let message = format!("The key {} is not one of {}.", quote(&kid), quote(&fay_id));
            return Err(VerificationFailure::new(TrustReason::KidProviderMismatch, message));
        }
        match (date::epoch_ms(&proof.issued_at), date::epoch_ms(&proof.expires_at)) {
            (Some(issued_at_ms), Some(expires_at_ms)) if issued_at_ms < expires_at_ms => {
                Ok(Self { fay_id, kid, proof, issued_at_ms, expires_at_ms })
            }
            _ => Err(fail(TrustReason::InvalidTimestamps, "The proof's times do not exist, or are out of order.")),
        }
    }

    /// Checks the JWS's header. Returns the header and the signature, in base64url as they were received.
    pub fn split_jws(&self) -> Result<(&str, &str), VerificationFailure> {
        let is_one_part = |part: &str| !part.is_empty() && !part.contains('.');
        let parts =
            self.proof.jws.split_once("..").filter(|(header, signature)| is_one_part(header) && is_one_part(signature));
        let (header, signature) = parts.ok_or_else(|| {
            VerificationFailure::new(TrustReason::MalformedJws, "The proof's jws is not a detached JWS.")
        })?;
        match self.header_problem(&jws::decode(header).unwrap_or_default()) {
            Some(problem) => Err(VerificationFailure::new(TrustReason::InvalidJwsHeader, problem)),
            None => Ok((header, signature)),
        }
    }

    fn header_problem(&self, header: &[u8]) -> Option<&'static str> {
        let header = Source::Bytes(header).read().unwrap_or(Json::NULL);
        let [alg, kid, crit, issued_at, expires_at] = header.pick(["alg", "kid", "crit", "issued_at", "expires_at"]);
        let equals = |member: Option<Json>, expected| member.is_some_and(|value| value.is_str(expected));
        // Only our own signer repeats the times in the header, so they may be absent.
        let differs = |member: Option<Json>, expected| member.is_some_and(|value| !value.is_str(expected));
        if self.proof.alg != jws::ALGORITHM || !equals(alg, jws::ALGORITHM) || !equals(kid, &self.kid) {
            Some("The signature's header does not name EdDSA and the proof's key.")
        } else if crit.is_some() {
            Some("The signature's header requires an extension that the protocol does not have.")
        } else if differs(issued_at, &self.proof.issued_at) || differs(expires_at, &self.proof.expires_at) {
            Some("The proof's times were changed after signing.")
        } else {
            None
        }
    }

    pub fn check_dates(&self, now: f64) -> Result<(), VerificationFailure> {
        if now + CLOCK_SKEW_MS < self.issued_at_ms {
            let message = format!("The proof holds only from {}. Check this clock.", printable(&self.proof.issued_at));
            Err(VerificationFailure::new(TrustReason::ProofNotYetValid, message))
        } else if now >= self.expires_at_ms {
            let message = format!("The proof expired at {}.", printable(&self.proof.expires_at));
            Err(VerificationFailure::new(TrustReason::ProofExpired, message))
        } else {
            Ok(())
        }
    }
}

/// When a document says that its proof expires, in milliseconds since 1970.
pub fn expires_at(document: Json) -> Option<f64> {
    date::epoch_ms(&Proof::of(document)?.expires_at)
}
