//! Makes a planned request, with its credentials and its retries.

use super::{credentials::ChosenCredential, oauth, plan::RequestPlan, send::send};
use crate::{
    error::SkillError,
    http::{FailedAttempt, Host, Reply, Retries, Session},
    model::RetryPolicy,
};

/// Makes attempts until one succeeds, or until another would be unsafe, pointless or too late.
pub async fn fetch(
    session: &Session<'_, impl Host>,
    plan: &RequestPlan<'_>,
    policy: RetryPolicy,
) -> Result<Reply, SkillError> {
    let mut retries = Retries::new(session, &plan.request, policy);
    loop {
        match attempt(session, plan).await {
            Ok(reply) => return Ok(reply),
            Err(failed) => retries.wait_or_give_up(failed).await?,
        }
    }
}

/// Makes one attempt.
pub async fn attempt(session: &Session<'_, impl Host>, plan: &RequestPlan<'_>) -> Result<Reply, FailedAttempt> {
    let reply = match plan.credential {
        Ok(chosen @ ChosenCredential { oauth_client: Some(client), .. }) => {
            oauth::send(session, plan, chosen, client).await
        }
        _ => send(session, plan).await,
    };
    plan.accept(reply?)
}
