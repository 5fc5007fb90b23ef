//! Decides whether a failed request is made again, and when.

use super::{
    failed_attempt::{FailedAttempt, RetrySafety},
    host::Host,
    request::{Purpose, Request},
    session::Session,
};
use crate::{
    error::{Reason, SkillError},
    model::RetryPolicy,
};

/// Jitter adds up to this share of a delay.
const JITTER: f64 = 0.25;

/// The attempts at one request.
pub struct Retries<'a, H> {
    session: &'a Session<'a, H>,
    request: &'a Request,
    max_attempts: f64,
    backoff_ms: f64,
    /// The number of the attempt that is under way.
    attempt: u32,
    earlier_may_have_run: bool,
}

impl<'a, H: Host> Retries<'a, H> {
    /// The caller's `retry` option overrides `policy`.
    pub fn new(session: &'a Session<'a, H>, request: &'a Request, policy: RetryPolicy) -> Self {
        Self {
            session,
            request,
            max_attempts: session.options.max_attempts.unwrap_or(policy.max_attempts),
            backoff_ms: session.options.backoff_ms.unwrap_or(policy.backoff_ms),
            attempt: 1,
            earlier_may_have_run: false,
        }
    }

    /// Waits until the next attempt is due. If there will be none, it returns the error to end the call with.
    pub async fn wait_or_give_up(&mut self, failed: FailedAttempt) -> Result<(), SkillError> {
        self.max_attempts = self.max_attempts.min(failed.hint.max_attempts.unwrap_or(self.max_attempts));
        self.attempt = self.attempt.saturating_add(1);
        let least_wait_ms = self.backoff_ms.max(failed.requested_wait_ms().unwrap_or(0.0));
        let remaining_ms = self.session.remaining_ms();
        // After an attempt that may have started the work, a conflict is most likely with that very attempt.
        let is_key_in_use = self.earlier_may_have_run && failed.error.status == Some(409);
        let safety = if is_key_in_use { RetrySafety::MayHaveRun } else { failed.safety };
        if !self.is_safe(safety) || f64::from(self.attempt) > self.max_attempts || least_wait_ms >= remaining_ms {
            return Err(self.final_error(failed.error));
        }

        let jittered_ms = least_wait_ms.max(self.backoff_ms * (1.0 + JITTER * self.session.host.random())).ceil();
        // Jitter alone must not cost the last attempt.
        let delay_ms = if jittered_ms < remaining_ms { jittered_ms } else { least_wait_ms };
        self.earlier_may_have_run |= failed.error.may_have_run;
        failed.emit_retry(self.session, self.attempt, delay_ms);
        self.session.host.sleep(delay_ms).await;
        self.backoff_ms *= 2.0;
        Ok(())
    }

    fn is_safe(&self, safety: RetrySafety) -> bool {
        match safety {
            RetrySafety::Pointless => false,
            RetrySafety::NotStarted => true,
            RetrySafety::MayHaveRun => self.request.is_repeatable(),
        }
    }

    /// The last attempt's error must not hide that an earlier attempt may have run the skill.
    fn final_error(&self, mut error: SkillError) -> SkillError {
        if self.earlier_may_have_run && !error.may_have_run {
            error.message += " An earlier attempt may have arrived.";
            self.request.purpose.mark_outcome_unknown(&mut error);
            if error.reason == Reason::Network && self.request.purpose == Purpose::Call {
                error.reason = Reason::OutcomeUnknown;
            }
        }
        error
    }
}
