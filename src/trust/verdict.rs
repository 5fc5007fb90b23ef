//! What verification found.

use crate::{
    diagnostics::wording::excerpt,
    error::{Reason, SkillError},
    model::{Trust, TrustReason, TrustStatus},
};

pub enum Verdict {
    /// `payload` is the document as it was signed, which is what a call must act on.
    Verified {
        kid: String,
        payload: String,
    },
    Unverified {
        kid: Option<String>,
        failure: VerificationFailure,
    },
    /// The document is of edition 1.0.0.
    Unsigned,
}

#[derive(Clone)]
pub struct VerificationFailure {
    pub reason: TrustReason,
    pub message: String,
    /// Why the key document could not be read, if that is the reason.
    pub key_error: Option<SkillError>,
}

impl VerificationFailure {
    pub fn new(reason: TrustReason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), key_error: None }
    }
}

impl Verdict {
    pub fn failure(&self) -> Option<&VerificationFailure> {
        if let Self::Unverified { failure, .. } = self { Some(failure) } else { None }
    }

    /// If the deadline passed while the keys were fetched, that says nothing of the document, so it becomes an error.
    pub fn unless_timed_out(self) -> Result<Self, SkillError> {
        match self.failure().and_then(|failure| failure.key_error.as_ref()) {
            Some(error) if error.reason == Reason::Deadline => Err(error.clone()),
            _ => Ok(self),
        }
    }

    /// The verdict as the caller sees it.
    pub fn to_trust(&self) -> Trust {
        let (status, kid) = match self {
            Self::Verified { kid, .. } => (TrustStatus::Verified, Some(kid.clone())),
            Self::Unverified { kid, .. } => (TrustStatus::Unverified, kid.as_deref().map(excerpt)),
            Self::Unsigned => (TrustStatus::Unsigned, None),
        };
        Trust {
            status,
            reason: self.failure().map(|failure| failure.reason),
            kid,
            message: self.failure().map(|failure| failure.message.clone()),
        }
    }
}
