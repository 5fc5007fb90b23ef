//! The trust gate. Nothing is sent to a skill whose descriptor does not pass it.

use super::{key_ring::KeyRing, verdict::Verdict, verify::verify};
use crate::{
    address::Url,
    diagnostics::wording::quote,
    error::{Cause, Code, Reason, SkillError},
    http::{Host, Session},
    json::OwnedJson,
    model::{Descriptor, ProviderInfo, Skill, Trust, TrustReason, TrustStatus},
    options::Options,
};

/// What to fetch when the gate wants a newer copy of a descriptor.
pub struct RefreshRequest<'a> {
    pub url: &'a Url,
    pub skill: &'a Skill,
    pub default_origins: Vec<String>,
}

#[derive(PartialEq, Eq)]
enum Decision {
    Allow,
    AskTheCaller,
    Refuse,
}

/// The caller may accept a missing or expired proof, but nothing that hints at forgery.
fn decide(trust: &Trust, options: &Options) -> Decision {
    match (trust.status, trust.reason) {
        (TrustStatus::Verified, _) => Decision::Allow,
        (TrustStatus::Unsigned, _) if !options.requires_signed => Decision::Allow,
        (_, Some(TrustReason::MissingProof | TrustReason::ProofExpired)) => Decision::AskTheCaller,
        _ => Decision::Refuse,
    }
}

/// Whether a correctly signed descriptor can fail for this reason only because our copy of it is out of date.
fn may_be_stale(reason: TrustReason) -> bool {
    matches!(
        reason,
        TrustReason::ProofExpired | TrustReason::KeyExpired | TrustReason::KeyRevoked | TrustReason::KeyNotFound
    )
}

/// Returns the descriptor to act on. For a verified descriptor, that is exactly the text that was signed.
///
/// `refresh` fetches a newer copy, for a descriptor that fails after it was cached or embedded in an entry.
pub async fn admit(
    session: &Session<'_, impl Host>,
    mut descriptor: Descriptor,
    refresh: impl AsyncFnOnce(RefreshRequest) -> Result<Descriptor, SkillError>,
) -> Result<Descriptor, SkillError> {
    let ring = KeyRing::new(session);
    let mut verdict = verify(&ring, descriptor.json.as_json(), descriptor.served_from.as_ref()).await;
    let has_aged = verdict.failure().is_some_and(|failure| may_be_stale(failure.reason));
    let mut refresh_advice = None;
    // After any failure a cached copy is fetched again, because the provider may have mended the fault since.
    if has_aged || (descriptor.served_from.is_some() && verdict.failure().is_some()) {
        match newer_copy(&ring, &descriptor, refresh).await {
            Ok(Some(newer)) => (descriptor, verdict) = newer,
            Ok(None) => {}
            Err(error) if error.reason == Reason::Deadline => return Err(error),
            Err(error) => {
                refresh_advice = Some(format!("Fetch the descriptor again; that failed here. {}", error.message))
            }
        }
    }

    let verdict = verdict.unless_timed_out()?;
    let trust = verdict.to_trust();
    let advice = refresh_advice.as_deref().unwrap_or_else(|| advice_on(trust.reason, &descriptor));
    let problem = match &trust.message {
        Some(message) => format!("{message} {advice}"),
        None => "It is of edition 1.0.0, which has no proofs, and trust is \"signed\".".into(),
    };
    match decide(&trust, session.options) {
        Decision::Allow => Ok(as_signed(descriptor, verdict)),
        Decision::AskTheCaller => {
            let answer =
                session.until_deadline(session.host.confirm_unverified(&trust, descriptor.json.as_json())).await;
            let answer = answer
                .ok_or_else(|| session.deadline_error("confirmUnverified", "Nothing was sent. Raise timeoutMs."))?;
            if let Ok(true) = answer {
                return Ok(descriptor);
            }
            let problem = format!("{} confirmUnverified can allow the call.", problem.trim_end());
            Err(refusal(&descriptor.skill, &trust, &problem, answer.err()))
        }
        Decision::Refuse => {
            let cause = verdict.failure().and_then(|failure| failure.key_error.as_ref()?.cause.clone());
            Err(refusal(&descriptor.skill, &trust, &problem, cause))
        }
    }
}

/// Fails for a skill that is not worth offering to a model, because the gate would refuse to call it.
///
/// An expired proof passes, because the gate will fetch a newer one. A missing proof passes if the caller gave
/// `confirmUnverified`. Any other failed proof is refused here, to keep a forged description out of the model's prompt.
pub fn screen(trust: &Trust, options: &Options) -> Result<(), SkillError> {
    let may_pass = match decide(trust, options) {
        Decision::Allow => true,
        Decision::AskTheCaller => options.can_confirm || trust.reason.is_some_and(may_be_stale),
        Decision::Refuse => false,
    };
    if may_pass {
        return Ok(());
    }
    let problem = trust.message.as_deref().unwrap_or("It is of edition 1.0.0, which has no proofs.");
    Err(untrusted(format!("The skill is not verified. {problem}"), trust))
}

pub fn untrusted(message: String, trust: &Trust) -> SkillError {
    SkillError::new(Code::PermissionDenied, Reason::Untrusted, message).with_details(trust)
}

fn refusal(skill: &Skill, trust: &Trust, problem: &str, cause: Option<Cause>) -> SkillError {
    let message =
        format!("The skill {} is not verified, so nothing was sent to it. {}", quote(&skill.id), problem.trim_end());
    untrusted(message, trust).caused_by(cause)
}

fn advice_on(reason: Option<TrustReason>, descriptor: &Descriptor) -> &'static str {
    let is_fetched = descriptor.served_from.is_some();
    match reason {
        Some(TrustReason::OriginMismatch) if is_fetched => "For a registry's skill, pass its whole entry, not its URL.",
        Some(reason) if may_be_stale(reason) && !is_fetched && descriptor.refresh_url.is_none() => {
            "Fetch the descriptor again, or pass its URL."
        }
        Some(reason) if may_be_stale(reason) => "Its provider must sign it again.",
        _ => "",
    }
}

/// Reads a verified descriptor again from the text that its signature covers, so that nothing else can affect the call.
fn as_signed(descriptor: Descriptor, verdict: Verdict) -> Descriptor {
    let Verdict::Verified { payload, .. } = verdict else { return descriptor };
    let json = OwnedJson::from_text(payload);
    Descriptor { skill: Skill::read(json.as_json()), json, ..descriptor }
}

/// Returns a newer descriptor of the same skill and provider, if we know where one is, and it has a proof too.
async fn newer_copy(
    ring: &KeyRing<'_, impl Host>,
    old: &Descriptor,
    refresh: impl AsyncFnOnce(RefreshRequest) -> Result<Descriptor, SkillError>,
) -> Result<Option<(Descriptor, Verdict)>, SkillError> {
    let (Some(url), Some(home)) = (&old.refresh_url, ProviderInfo::of(old.json.as_json()).url()) else {
        return Ok(None);
    };
    // The URL may be a registry's, which the skill's credentials were not meant for.
    let default_origins = Vec::from_iter(url.has_origin_of(&home).then(|| home.origin()));
    let new = refresh(RefreshRequest { url, skill: &old.skill, default_origins }).await?;
    let verdict = verify(ring, new.json.as_json(), Some(old.served_from.as_ref().unwrap_or(&home))).await;
    let has_proof = match &verdict {
        Verdict::Verified { .. } => true,
        Verdict::Unverified { failure, .. } => failure.reason != TrustReason::MissingProof,
        Verdict::Unsigned => false,
    };
    Ok(has_proof.then_some((new, verdict)))
}
