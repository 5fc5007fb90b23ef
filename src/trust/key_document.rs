//! A provider's list of public keys.

use std::collections::BTreeMap;

use super::{binding, proof::WellFormedProof, verdict::VerificationFailure};
use crate::{
    address::Url,
    diagnostics::{Report, wording::quote},
    error::{Reason, SkillError},
    json::Fields,
    model::TrustReason,
    validation::{self, Source, date},
};

pub const KEY_DOCUMENT_PATH: &str = "/.well-known/fayid";

pub struct KeyDocument {
    fay_id: String,
    origin: Option<Url>,
    keys: Vec<PublicKey>,
    /// Each key's position, by its id. Every descriptor of a registry may look for its key in a long list.
    positions: BTreeMap<String, usize>,
}

struct PublicKey {
    /// The key's bytes in base64url.
    x: String,
    is_revoked: bool,
    /// In milliseconds since 1970. A day that does not exist counts as past.
    expires_at: f64,
}

impl KeyDocument {
    pub fn read(source: Source) -> Result<Self, SkillError> {
        let root = source.read().map_err(|why| why.into_error("It"))?;
        let mut report = Report::with_limits(1, 0);
        validation::check_key_document(root, &mut report);
        if report.has_errors() {
            return Err(SkillError::invalid(Reason::InvalidDocument, "It is not valid", report.finish(None).errors));
        }

        let fields = Fields::new(root);
        let mut keys = Vec::new();
        let mut positions = BTreeMap::new();
        for key in fields.get("keys").items().map(Fields::new) {
            positions.entry(key.text("kid").unwrap_or_default()).or_insert(keys.len());
            keys.push(PublicKey {
                x: key.text("x").unwrap_or_default(),
                is_revoked: key.flag("revoked"),
                expires_at: key.text("expires_at").map_or(f64::MAX, |time| date::epoch_ms(&time).unwrap_or(f64::MIN)),
            });
        }
        Ok(Self {
            fay_id: fields.text("fay_id").unwrap_or_default(),
            origin: fields.parsed("origin", Url::parse),
            keys,
            positions,
        })
    }

    /// Returns the key that the proof names, in base64url, if it is this provider's and is still in force.
    pub fn key_for(&self, proof: &WellFormedProof, home: &Url, now: f64) -> Result<&str, VerificationFailure> {
        if self.fay_id != proof.fay_id {
            let message = format!("The keys are those of {}, not {}.", quote(&self.fay_id), quote(&proof.fay_id));
            return Err(VerificationFailure::new(TrustReason::FayidSubjectMismatch, message));
        }
        binding::require_origin(home, "The key document's origin", self.origin.as_ref())?;
        let (reason, problem) = match self.positions.get(&*proof.kid).and_then(|position| self.keys.get(*position)) {
            None => (TrustReason::KeyNotFound, "is not among the provider's keys"),
            Some(key) if key.is_revoked => (TrustReason::KeyRevoked, "has been revoked"),
            Some(key) if now >= key.expires_at => (TrustReason::KeyExpired, "has expired"),
            Some(key) => return Ok(&key.x),
        };
        Err(VerificationFailure::new(reason, format!("The key {} {problem}.", quote(&proof.kid))))
    }
}
