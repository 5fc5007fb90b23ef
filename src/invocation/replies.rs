//! Updates an execution from each reply of the provider.

use super::{
    execution::Execution,
    output::{self, Output},
    progress, storage,
};
use crate::{
    address::template,
    diagnostics::wording::{printable, quote},
    error::{Code, Reason, SkillError},
    http::{Event, Host, Purpose, Reply, Session, error_reply, headers},
    json::Json,
    model::{ExecutionStatus, ResponseEnvelope, Skill},
};

/// Applies the reply to the call itself.
pub fn apply_first(
    session: &Session<impl Host>,
    execution: &mut Execution,
    skill: &Skill,
    reply: &Reply,
) -> Result<(), SkillError> {
    execution.first_wait_ms = reply.retry_after_ms;
    let endpoint = &skill.endpoint;
    let is_polled = endpoint.status_url.is_some() || endpoint.result_url.is_some();
    let envelope = reply.envelope();
    let Some(envelope @ ResponseEnvelope { execution_id: Some(id), .. }) = &envelope else {
        // Only a skill that has nothing to poll may answer with its bare output.
        if is_polled || reply.status == 202 {
            return Err(without_execution(reply, not_an_envelope(reply, "a \"status\" and an \"execution_id\"")));
        }
        apply_bare_output(session, execution, reply).map_err(|error| without_execution(reply, error))?;
        emit_status(session, execution);
        return Ok(());
    };

    execution.id = id.to_string();
    execution.status_url = endpoint.status_url.as_deref().and_then(|url| template::fill(url, id));
    execution.result_url = endpoint.result_url.as_deref().and_then(|url| template::fill(url, id));
    apply_envelope(session, execution, reply, envelope).map_err(|error| without_execution(reply, error))?;
    execution.awaits_output = completed_without_output(execution) && endpoint.result_url.is_some();
    note_cancel_offer(session, execution, reply);
    if !execution.has_ended() && execution.next_url().is_none() {
        let problem = if is_polled {
            format!("has the execution id {}, which cannot be part of a URL", quote(id))
        } else {
            "says that the work goes on, but the descriptor has no status_url or result_url to follow it at".into()
        };
        return Err(storage::attach(invalid_response(reply, &problem), execution, &session.secrets));
    }
    emit_status(session, execution);
    emit_progress(session, execution, reply);
    Ok(())
}

/// Applies a reply from the execution's `next_url`, or to a request to cancel it.
pub fn apply_later(session: &Session<impl Host>, execution: &mut Execution, reply: &Reply) -> Result<(), SkillError> {
    let earlier_status = execution.state.status;
    let was_cancellable = execution.cancel_url().is_some();
    let was_stale = std::mem::take(&mut execution.is_stale);
    if reply.purpose == Purpose::Cancellation || (execution.status_url.is_some() && !execution.awaits_output) {
        apply_status_reply(session, execution, reply)?;
    } else {
        apply_result_reply(session, execution, reply)?;
    }
    note_cancel_offer(session, execution, reply);
    // A listener can cancel only with an execution that holds the offer.
    let became_cancellable = !was_cancellable && execution.cancel_url().is_some();
    if execution.state.status != earlier_status || was_stale || became_cancellable {
        emit_status(session, execution);
    }
    emit_progress(session, execution, reply);
    Ok(())
}

/// Keeps the latest usable offer, which is a `Link` whose relation is `cancel`.
fn note_cancel_offer(session: &Session<impl Host>, execution: &mut Execution, reply: &Reply) {
    let link = reply.link.as_deref().and_then(|header| headers::link(header, "cancel"));
    let Some(url) = link.and_then(|link| reply.url.join(link)) else { return };
    // The offer gets stored, and an execution holds no credentials.
    let has_secret = session.certain_secrets.redact(url.as_str()) != url.as_str();
    // A server that a redirect led to must not choose what is posted to the provider in the caller's name.
    if execution.may_be_cancelled_at(&url) && !has_secret && !reply.left_its_origin {
        execution.cancel_offer = Some(url);
    }
}

fn apply_status_reply(
    session: &Session<impl Host>,
    execution: &mut Execution,
    reply: &Reply,
) -> Result<(), SkillError> {
    match reply.envelope() {
        Some(envelope) => apply_envelope(session, execution, reply, &envelope)?,
        None if reply.status == 202 => {}
        None => return Err(not_an_envelope(reply, "a \"status\"")),
    }
    execution.awaits_output = completed_without_output(execution) && execution.result_url.is_some();
    Ok(())
}

/// A result URL may answer with an envelope, with `{ "output": … }`, or with the bare output.
fn apply_result_reply(
    session: &Session<impl Host>,
    execution: &mut Execution,
    reply: &Reply,
) -> Result<(), SkillError> {
    match reply.envelope().filter(|envelope| !is_output_with_a_status(execution, reply, envelope)) {
        // The status URL has already said that the work is done, so this reply is out of date and is ignored.
        Some(envelope) if execution.awaits_output && !envelope.status.is_final() => {}
        Some(envelope) => apply_envelope(session, execution, reply, &envelope)?,
        None if reply.status == 202 => {}
        None => {
            apply_bare_output(session, execution, reply)?;
            if let Some(Output::Json(json)) = &mut execution.state.output
                && let Some(inner) = wrapped_output(json.as_json())
            {
                *json = inner.to_owned_json();
            }
        }
    }
    Ok(())
}

/// Whether what looks like an envelope is really an output that has a `status` member of its own.
fn is_output_with_a_status(execution: &Execution, reply: &Reply, envelope: &ResponseEnvelope) -> bool {
    let has_completed = execution.awaits_output || envelope.status == ExecutionStatus::Completed;
    // A file may hold any text, such as a line of a log in JSON.
    let is_the_promised_file = execution.awaits_output
        && reply.media_type == execution.output_type
        && !headers::is_json(&reply.media_type)
        && envelope.output.is_none()
        && envelope.execution_id.as_deref() != Some(&execution.id);
    reply.is_success() && reply.status != 202 && has_completed && (envelope.may_be_other_json() || is_the_promised_file)
}

/// The value of `output`, if that is the object's only member.
fn wrapped_output(json: Json<'_>) -> Option<Json<'_>> {
    json.members().all(|(key, _)| key.is_str("output")).then(|| json.get("output"))?
}

fn apply_envelope(
    session: &Session<impl Host>,
    execution: &mut Execution,
    reply: &Reply,
    envelope: &ResponseEnvelope,
) -> Result<(), SkillError> {
    let ids =
        [("execution", &envelope.execution_id, &execution.id), ("skill", &envelope.skill_id, &execution.skill_id)];
    for (what, sent, expected) in ids {
        if let Some(sent) = sent.as_ref().filter(|sent| *sent != expected) {
            return Err(invalid_response(
                reply,
                &format!("is about the {what} {}, not {}", quote(sent), quote(expected)),
            ));
        }
    }
    execution.state.update(envelope, &session.timestamp(), &session.secrets);
    execution.awaits_output = false;
    Ok(())
}

fn apply_bare_output(session: &Session<impl Host>, execution: &mut Execution, reply: &Reply) -> Result<(), SkillError> {
    let declared_type = execution.output_type.clone();
    execution.state.output =
        output::read(reply, &declared_type, &mut |warning| execution.warn(&warning, &session.secrets))?;
    let media_type = output::media_type(reply, &declared_type);
    let is_a_file = execution.state.output.is_some() && !headers::is_json(media_type);
    execution.state.content_type = is_a_file.then(|| printable(&session.secrets.redact(media_type)));
    execution.state.status = ExecutionStatus::Completed;
    execution.awaits_output = false;
    Ok(())
}

fn completed_without_output(execution: &Execution) -> bool {
    execution.state.status == ExecutionStatus::Completed && execution.state.output.is_none()
}

fn emit_status(session: &Session<impl Host>, execution: &Execution) {
    // Writing the execution copies its output, so that is done only if someone listens.
    if session.options.has_listener {
        let stored = storage::write(execution, &session.secrets);
        session.emit(&Event::Status { status: execution.state.status, execution: stored.text() });
    }
}

fn emit_progress(session: &Session<impl Host>, execution: &mut Execution, reply: &Reply) {
    let header = reply.progress.as_deref().filter(|_| !execution.state.status.is_final());
    if let Some(progress) = header.and_then(|header| progress::read(header, &session.secrets))
        && execution.progress.as_ref() != Some(&progress)
    {
        session.emit(&Event::Progress(&progress));
        execution.progress = Some(progress);
    }
}

fn invalid_response(reply: &Reply, problem: &str) -> SkillError {
    let message = format!("{} {problem}. The provider must correct this.", reply.subject());
    let mut error = reply.annotate(SkillError::new(Code::Validation, Reason::InvalidResponse, message));
    // The reply goes into the details, so that any result in it is not lost.
    error.details = reply.json().ok().map(Json::to_owned_json);
    error
}

/// For a first reply that gave us no execution to resume. Its body is then all that the caller will get of the result.
fn without_execution(reply: &Reply, mut error: SkillError) -> SkillError {
    reply.purpose.mark_outcome_unknown(&mut error);
    match error.reason {
        Reason::NotJson | Reason::TooDeep => error.with_details(&*String::from_utf8_lossy(&reply.body)),
        _ => error,
    }
}

fn not_an_envelope(reply: &Reply, members: &str) -> SkillError {
    match error_reply::json_unless_error(reply) {
        Err(error) if !reply.body.is_empty() => error,
        _ => invalid_response(reply, &format!("is not the protocol's response, which has {members}")),
    }
}
