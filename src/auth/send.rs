//! Sends a request once, and keeps its credentials from following a redirect to another origin.

use super::{authorize::authorize, credentials::CredentialChoice, plan::RequestPlan};
use crate::http::{Exchange, FailedAttempt, Host, Reply, Session, Withheld};

/// Returns the reply, whatever its status.
pub async fn send(session: &Session<'_, impl Host>, plan: &RequestPlan<'_>) -> Result<Reply, FailedAttempt> {
    let mut exchange = Exchange::new(session, &plan.request, plan.max_bytes);
    let outcome =
        session.within(session.remaining_ms(), follow_redirects(session, &mut exchange, plan.credential)).await;
    outcome.unwrap_or_else(|| Err(exchange.deadline_error().into()))
}

async fn follow_redirects<H: Host>(
    session: &Session<'_, H>,
    exchange: &mut Exchange<'_, H>,
    mut credential: CredentialChoice<'_>,
) -> Result<Reply, FailedAttempt> {
    exchange.start().await?;
    loop {
        let authorized = authorize(session, exchange.next_request(), credential.ok()).await?;
        let has_secrets = credential.is_ok_and(|chosen| chosen.adds_anything());
        let reply = exchange.send(&authorized, has_secrets).await?;
        if credential.is_ok() && exchange.left_its_origin() {
            credential = Err(Withheld::Redirected);
        }
        if let Some(reply) = reply {
            return Ok(Reply { withheld: credential.err(), ..reply });
        }
    }
}
