//! Follows an execution. Every poll is a GET, so polling cannot run the skill a second time.

use super::{
    execution::Execution,
    output_check, replies,
    response::{self, InvocationResponse},
    storage,
};
use crate::{
    address::Url,
    auth::{self, RequestPlan},
    diagnostics::wording::quote,
    error::{Reason, SkillError},
    http::{FailedAttempt, Host, RetrySafety, Session},
    model::ExecutionStatus,
};

const SHORTEST_WAIT_MS: f64 = 25.0;
const LONGEST_WAIT_MS: f64 = 30_000.0;
/// The last poll is sent up to this long before the deadline, so that its reply has time to come back.
const LAST_POLL_MARGIN_MS: f64 = 1000.0;

/// Polls until the execution ends. An error carries the execution, so that the caller can resume it.
pub async fn wait(
    session: &Session<'_, impl Host>,
    mut execution: Execution,
) -> Result<InvocationResponse, SkillError> {
    match poll_until_ended(session, &mut execution).await {
        Ok(()) => {
            output_check::warn_of_schema_violations(session, &mut execution).await;
            response::result_of(execution, &session.secrets)
        }
        Err(error) => Err(storage::attach(error, &execution, &session.secrets)),
    }
}

/// Asks once for the execution's status, and then for its output if it has completed.
pub async fn poll_once(
    session: &Session<'_, impl Host>,
    mut execution: Execution,
) -> Result<InvocationResponse, SkillError> {
    while let Some(url) = execution.next_url() {
        let was_awaiting_output = execution.awaits_output;
        let reply = auth::fetch(session, &plan(session, &execution, url), execution.retry).await;
        let outcome = reply.and_then(|reply| replies::apply_later(session, &mut execution, &reply));
        outcome.map_err(|error| storage::attach(error, &execution, &session.secrets))?;
        let has_just_completed = execution.awaits_output && !was_awaiting_output;
        if !has_just_completed {
            break;
        }
    }
    if execution.awaits_output {
        // "completed" with no output would tell the caller that there is none.
        execution.state.status = ExecutionStatus::Running;
    }
    Ok(response::status_of(execution, &session.secrets))
}

async fn poll_until_ended(session: &Session<'_, impl Host>, execution: &mut Execution) -> Result<(), SkillError> {
    let mut schedule = PollSchedule::default();
    let polls_at_once = execution.is_stale || execution.awaits_output;
    let mut wait_ms = (!polls_at_once).then(|| schedule.next_wait_ms(session, execution.first_wait_ms));
    let mut last_failure = None::<FailedAttempt>;
    let mut failures_in_a_row = 0_u32;
    while let Some(url) = execution.next_url() {
        if let Some(wait_ms) = wait_ms {
            let remaining_ms = session.remaining_ms();
            if let Some(failed) = last_failure.as_ref().filter(|_| wait_ms < remaining_ms) {
                failed.emit_retry(session, failures_in_a_row.saturating_add(1), wait_ms);
            }
            session.host.sleep(wait_ms.min(remaining_ms)).await;
            if wait_ms >= remaining_ms {
                return Err(deadline_error(session, execution, last_failure));
            }
        }
        match auth::attempt(session, &plan(session, execution, url)).await {
            Ok(reply) => {
                last_failure = None;
                failures_in_a_row = 0;
                let was_awaiting_output = execution.awaits_output;
                replies::apply_later(session, execution, &reply)?;
                // When the work has just completed, the result URL is read without a wait.
                let has_just_completed = execution.awaits_output && !was_awaiting_output;
                wait_ms = (!has_just_completed).then(|| schedule.next_wait_ms(session, reply.retry_after_ms));
            }
            Err(failed) if failed.error.reason == Reason::Deadline => {
                return Err(deadline_error(session, execution, last_failure));
            }
            Err(failed) if failed.safety == RetrySafety::Pointless => return Err(failed.error),
            Err(failed) => {
                wait_ms = Some(schedule.next_wait_ms(session, failed.requested_wait_ms()));
                last_failure = Some(failed);
                failures_in_a_row = failures_in_a_row.saturating_add(1);
            }
        }
    }
    Ok(())
}

pub fn plan<'a>(session: &Session<'a, impl Host>, execution: &'a Execution, url: &Url) -> RequestPlan<'a> {
    RequestPlan {
        request: execution.request_to(session.options, url.clone()),
        credential: execution.credential_for(session.options, url),
        max_bytes: session.options.document_bytes(),
        // A gateway's `{ "status": "failed", "message": … }` is about the poll, and not about the work.
        is_protocol_reply: |reply| reply.envelope().is_some_and(|envelope| !envelope.may_be_other_json()),
    }
}

#[derive(Default)]
struct PollSchedule {
    has_planned_last_poll: bool,
}

impl PollSchedule {
    /// It is the longer of the server's `requested_ms` and the caller's interval. With neither, it is a quarter of the
    /// time so far.
    fn next_wait_ms(&mut self, session: &Session<impl Host>, requested_ms: Option<f64>) -> f64 {
        let interval_ms = session.options.poll_interval_ms;
        if let Some(chosen_ms) = requested_ms.map(|ms| ms.max(SHORTEST_WAIT_MS)).or(interval_ms) {
            return chosen_ms.max(interval_ms.unwrap_or_default());
        }
        let usual_ms = (session.elapsed_ms() / 4.0).clamp(SHORTEST_WAIT_MS, LONGEST_WAIT_MS);
        let remaining_ms = session.remaining_ms();
        // If the usual wait would pass the deadline, one more poll is made just before it. Otherwise a job that ends
        // in the last fifth of its time could be missed.
        let last_poll_ms = remaining_ms - (remaining_ms / 4.0).min(LAST_POLL_MARGIN_MS);
        if usual_ms >= remaining_ms && !self.has_planned_last_poll && last_poll_ms >= SHORTEST_WAIT_MS {
            self.has_planned_last_poll = true;
            return last_poll_ms;
        }
        usual_ms
    }
}

fn deadline_error(
    session: &Session<impl Host>,
    execution: &Execution,
    last_failure: Option<FailedAttempt>,
) -> SkillError {
    let advice = "The work may go on: pass this error's execution to waitFor, with a longer timeoutMs if need be.";
    let mut error = session.deadline_error(&format!("the skill {}", quote(&execution.skill_id)), advice);
    if let Some(FailedAttempt { error: last, .. }) = last_failure {
        error.message.extend([" The last poll failed: ", &last.message]);
        error.cause = last.cause.clone();
    }
    error
}
