//! Sends a request with an OAuth 2 access token.
//!
//! ```text
//! renewal ─► a token from the cache, or from the endpoint ─► send ─► a first 401 ─┐
//!    ▲                                                                            │
//!    └────────────────────────────────────────────────────────────────────────────┘
//! ```

pub mod endpoint;
mod lease;
mod renewal;
mod token_cache;

use super::{credentials::ChosenCredential, plan::RequestPlan, send};
use crate::{
    address::{NamedBy, Url},
    http::{FailedAttempt, Host, Reply, Session, Withheld},
    model::{AuthChallenge, ErrorBody},
    options::OAuthClient,
};
use endpoint::Issuer;
use renewal::Renewal;

/// After a 401 it renews the token and sends the request once more. That is safe for any method, because a 401 says
/// that the server did nothing.
pub async fn send(
    session: &Session<'_, impl Host>,
    plan: &RequestPlan<'_>,
    chosen: ChosenCredential<'_>,
    client: &OAuthClient,
) -> Result<Reply, FailedAttempt> {
    let scopes = client.scopes.as_deref().or(chosen.requirement.scopes.as_deref());
    let token_url = client.token_url.as_deref().or(chosen.requirement.token_url.as_deref()).and_then(Url::parse);
    let mut issuer = token_url.map(|url| Issuer { url, scopes: scopes.unwrap_or_default().into() });
    let mut rejected_token = None::<String>;
    let mut may_renew = client.can_renew();
    loop {
        let token = match issuer.as_ref().filter(|_| client.can_renew()) {
            Some(issuer) => Some(Renewal::new(session, chosen, client, issuer).token(rejected_token.as_deref()).await?),
            None => client.tokens.access_token.clone(),
        };
        let chosen = ChosenCredential { oauth_client: None, access_token: token.as_deref(), ..chosen };
        let credential = if chosen.adds_anything() { Ok(chosen) } else { Err(Withheld::NoTokenUrl) };
        let reply = send::send(session, &RequestPlan { request: plan.request.clone(), credential, ..*plan }).await?;
        let is_about_the_token =
            reply.status == 401 && reply.withheld != Some(Withheld::Redirected) && !(plan.is_protocol_reply)(&reply);
        if !is_about_the_token || !may_renew {
            return Ok(reply);
        }
        if issuer.is_none() {
            let Some(named) = issuer_named_in(&reply, scopes) else { return Ok(reply) };
            session.check_policy(&named.url, NamedBy::Server(&reply.url))?;
            issuer = Some(named);
        }
        rejected_token = token;
        may_renew = false;
    }
}

/// Before there is a descriptor, only a 401 can say where tokens come from. The caller's `scopes` override its own.
fn issuer_named_in(reply: &Reply, scopes: Option<&str>) -> Option<Issuer> {
    let challenge = AuthChallenge::read(ErrorBody::read(reply.json().ok()?).error?.details?);
    let scopes = scopes.map(String::from).or(challenge.scopes).unwrap_or_default();
    Some(Issuer { url: Url::parse(&challenge.token_url?)?, scopes })
}
