//! What the requests of one call share: the options, the deadline and the secrets to hide.

use std::{cell::Cell, pin::pin};

use futures_util::future::{Either, select};

use super::{events::Event, host::Host};
use crate::{
    diagnostics::Redactor,
    error::{Code, Reason, SkillError},
    limits,
    options::Options,
    schema::{Budget, Checker},
};

/// Nothing in a session is shared with another call. `auth::in_session` makes one.
pub struct Session<'a, H> {
    pub host: &'a H,
    pub options: &'a Options,
    /// Every value that came from the credentials. These are hidden in errors and events.
    pub secrets: Redactor,
    /// The keys, tokens and other values that are known to be secret. `submit` hides only these in an output, because
    /// an output may rightly contain another header's value, such as a tenant's name.
    pub certain_secrets: Redactor,
    schema_budget: Budget,
    started_at: f64,
    default_timeout_ms: Cell<f64>,
}

impl<'a, H: Host> Session<'a, H> {
    pub fn new(host: &'a H, options: &'a Options) -> Self {
        Self {
            host,
            options,
            secrets: Redactor::default(),
            certain_secrets: Redactor::default(),
            schema_budget: Budget::for_one_call(),
            started_at: host.now(),
            default_timeout_ms: limits::DEFAULT_TIMEOUT_MS.into(),
        }
    }

    /// Returns `None` if the caller has turned embedded schemas off.
    pub fn schema_checker(&self) -> Option<Checker<'_, H>> {
        (!self.options.skips_schemas).then_some(Checker { host: self.host, budget: &self.schema_budget })
    }

    /// Sets the timeout that applies if the caller gave none. The time still counts from the start of the call.
    pub fn set_default_timeout(&self, timeout_ms: f64) {
        self.default_timeout_ms.set(timeout_ms);
    }

    fn timeout_ms(&self) -> f64 {
        self.options.timeout_ms.unwrap_or(self.default_timeout_ms.get())
    }

    /// The current time in ISO 8601.
    pub fn timestamp(&self) -> String {
        self.host.timestamp(self.host.epoch_ms())
    }

    pub fn elapsed_ms(&self) -> f64 {
        self.host.now() - self.started_at
    }

    pub fn remaining_ms(&self) -> f64 {
        self.timeout_ms() - self.elapsed_ms()
    }

    /// Runs `work` for up to `ms`, and returns `None` if the time runs out first.
    pub async fn within<T>(&self, ms: f64, work: impl Future<Output = T>) -> Option<T> {
        if ms <= 0.0 {
            return None;
        }
        // The work is polled first, so a reply that arrives with the deadline still counts.
        match select(pin!(work), pin!(self.host.sleep(ms))).await {
            Either::Left((outcome, _)) => Some(outcome),
            Either::Right(_) => None,
        }
    }

    /// Runs `work` until the call's deadline. Work that has nothing to wait for is done even after the deadline.
    pub async fn until_deadline<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.within(self.remaining_ms().max(1.0), work).await
    }

    /// `waiting_for` completes "while waiting for", and `advice` follows as a sentence.
    pub fn deadline_error(&self, waiting_for: &str, advice: &str) -> SkillError {
        let timeout_ms = self.timeout_ms() as u64;
        let message = format!("The deadline of {timeout_ms} ms passed while waiting for {waiting_for}. {advice}");
        SkillError::new(Code::InvocationTimeout, Reason::Deadline, message)
    }

    pub fn emit(&self, event: &Event) {
        if self.options.has_listener {
            self.host.emit(event);
        }
    }
}
