//! An attempt that failed, with the facts that decide whether to make another.

use super::{
    events::Event,
    host::{Host, NetworkFailure},
    request::{Purpose, Request},
    session::Session,
};
use crate::{
    diagnostics::wording::printable,
    error::{Code, Reason, SkillError},
    model::RetryHint,
};

pub struct FailedAttempt {
    pub error: SkillError,
    pub safety: RetrySafety,
    /// What the server's error said about trying again.
    pub hint: RetryHint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RetrySafety {
    /// Another attempt would end the same way.
    Pointless,
    /// The work did not start, so another attempt is safe.
    NotStarted,
    /// Another attempt may succeed, but the work may have run already.
    MayHaveRun,
}

impl From<SkillError> for FailedAttempt {
    fn from(error: SkillError) -> Self {
        Self { error, safety: RetrySafety::Pointless, hint: RetryHint::default() }
    }
}

impl FailedAttempt {
    pub(super) fn network(request: &Request, failure: NetworkFailure) -> Self {
        let Request { method, url, purpose, .. } = request;
        let is_outcome_unknown = *purpose == Purpose::Call && !failure.never_connected;
        let mut message = format!("{} {url} failed on the network ({}).", method.name(), printable(&failure.detail));
        if !is_outcome_unknown && !failure.is_permanent {
            message += " Check the address, and that the server is up.";
        }
        let reason = if is_outcome_unknown { Reason::OutcomeUnknown } else { Reason::Network };
        let mut error = SkillError::new(Code::EndpointUnreachable, reason, message).at(url).caused_by(failure.cause);
        if !failure.never_connected {
            purpose.mark_outcome_unknown(&mut error);
        }
        if let Some(advice) = &failure.advice {
            error.message.extend([" ", advice]);
        }
        let safety = match failure.never_connected {
            _ if failure.is_permanent => RetrySafety::Pointless,
            true => RetrySafety::NotStarted,
            false => RetrySafety::MayHaveRun,
        };
        Self { safety, ..error.into() }
    }

    /// The longest wait that the server asked for, in a header or in its error.
    pub fn requested_wait_ms(&self) -> Option<f64> {
        [self.error.retry_after_ms, self.hint.suggested_delay_ms].into_iter().flatten().reduce(f64::max)
    }

    /// `attempt` is the number of the attempt that follows the delay.
    pub fn emit_retry(&self, session: &Session<impl Host>, attempt: u32, delay_ms: f64) {
        session.emit(&Event::Retry {
            attempt,
            delay_ms: delay_ms.trunc(),
            code: self.error.code,
            reason: self.error.reason,
            message: &session.secrets.redact(&self.error.message),
        });
    }
}
