//! What a caller is told about a document's proof.

use serde::Serialize;

use crate::{
    diagnostics::Redactor,
    json::{Fields, Json},
    named_enum::named_enum,
};

#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Trust {
    pub status: TrustStatus,
    /// Why it is unverified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<TrustReason>,
    /// The key that the proof names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kid: Option<String>,
    /// The reason in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

named_enum! {
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum TrustStatus {
        Verified = "verified",
        Unverified = "unverified",
        /// The document is of edition 1.0.0, which has no proofs.
        Unsigned = "unsigned",
    }
}

named_enum! {
    /// These are the reasons of the protocol's reference implementation.
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum TrustReason {
        MissingProof = "MISSING_PROOF",
        MissingProviderFayId = "MISSING_PROVIDER_FAY_ID",
        InvalidProviderFayId = "INVALID_PROVIDER_FAY_ID",
        KidProviderMismatch = "KID_PROVIDER_MISMATCH",
        InvalidTimestamps = "INVALID_TIMESTAMPS",
        OriginMismatch = "ORIGIN_MISMATCH",
        MissingFayidDocument = "MISSING_FAYID_DOCUMENT",
        FayidSubjectMismatch = "FAYID_SUBJECT_MISMATCH",
        KeyNotFound = "KEY_NOT_FOUND",
        KeyRevoked = "KEY_REVOKED",
        KeyExpired = "KEY_EXPIRED",
        MalformedJws = "MALFORMED_JWS",
        InvalidJwsHeader = "INVALID_JWS_HEADER",
        InvalidJwsSignature = "INVALID_JWS_SIGNATURE",
        ProofNotYetValid = "PROOF_NOT_YET_VALID",
        ProofExpired = "PROOF_EXPIRED",
    }
}

impl Trust {
    /// Reads one that a discovery gave out. If its status is not one of ours, it counts as unverified.
    pub fn read(trust: Json) -> Self {
        let fields = Fields::new(trust);
        Self {
            status: fields.parsed("status", TrustStatus::parse).unwrap_or(TrustStatus::Unverified),
            reason: fields.parsed("reason", TrustReason::parse),
            kid: fields.text("kid"),
            message: fields.text("message"),
        }
    }

    pub fn redacted(self, secrets: &Redactor) -> Self {
        let redact = |text: String| secrets.redact(&text).into_owned();
        Self { kid: self.kid.map(redact), message: self.message.map(redact), ..self }
    }
}
