//! An attempt that failed, with the facts that decide whether to make another.

use super::{
    events::Event,
    host::{Host, NetworkFailure},
    request::Request,
    session::Session,
};
use crate::{
    diagnostics::wording::printable,
    error::{Code, Reason, SkillError},
    model::RetryHint,
};

pub const MAY_HAVE_RUN: &str = "The skill may have run: check with the provider before you call it again.";

pub struct FailedAttempt {
    pub error: SkillError,
    pub safety: RetrySafety,
    /// The wait that the `Retry-After` header asked for.
    pub retry_after_ms: Option<f64>,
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
        Self { error, safety: RetrySafety::Pointless, retry_after_ms: None, hint: RetryHint::default() }
    }
}

impl FailedAttempt {
    pub(super) fn network(request: &Request, failure: NetworkFailure) -> Self {
        let may_have_run = request.starts_work && !failure.never_connected;
        let advice = if may_have_run { MAY_HAVE_RUN } else { "Check the address, and that the server is up." };
        let cors = if failure.may_be_cors {
            " In a browser, a likely cause is CORS: the server must send Access-Control-Allow-Origin, \
             and answer OPTIONS for a call or a request with credentials."
        } else {
            ""
        };
        let Request { method, url, .. } = request;
        let message =
            format!("{} {url} failed on the network ({}). {advice}{cors}", method.name(), printable(&failure.detail));
        let reason = if may_have_run { Reason::OutcomeUnknown } else { Reason::Network };
        let error = SkillError::new(Code::EndpointUnreachable, reason, message).at(url).caused_by(failure.cause);
        let safety = if failure.never_connected { RetrySafety::NotStarted } else { RetrySafety::MayHaveRun };
        Self { safety, ..error.into() }
    }

    /// The longest wait that the server asked for, in a header or in its error.
    pub fn requested_wait_ms(&self) -> Option<f64> {
        [self.retry_after_ms, self.hint.suggested_delay_ms].into_iter().flatten().reduce(f64::max)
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
