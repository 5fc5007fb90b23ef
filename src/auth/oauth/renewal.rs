//! Provides an access token that is good to send. It requests a new one only if no other call is doing so.

use super::{
    endpoint::{self, Issuer},
    lease::{Lease, LeaseWatcher, POLL_MS},
    token_cache::{TokenRefusal, TokenSlot, TokenState},
};
use crate::{
    auth::{credentials::ChosenCredential, secrets, send::send},
    error::{Reason, SkillError},
    http::{FailedAttempt, Host, RetrySafety, Session},
    options::{OAuthClient, Tokens},
};

/// A token is renewed early by a tenth of its lifetime, up to this much, so that it does not expire on the way.
const EARLIEST_RENEWAL_MS: f64 = 30_000.0;
/// How long a call waits for another call's client-credentials request before it makes its own.
const LONGEST_WAIT_MS: f64 = 5000.0;

pub struct Renewal<'a, H> {
    session: &'a Session<'a, H>,
    chosen: ChosenCredential<'a>,
    client: &'a OAuthClient,
    issuer: &'a Issuer,
    slot: TokenSlot<'a, H>,
}

impl<'a, H: Host> Renewal<'a, H> {
    pub fn new(
        session: &'a Session<'a, H>,
        chosen: ChosenCredential<'a>,
        client: &'a OAuthClient,
        issuer: &'a Issuer,
    ) -> Self {
        Self { session, chosen, client, issuer, slot: TokenSlot::find(session.host, client, issuer) }
    }

    /// `rejected` is a token that has just got a 401. If another call has replaced it since, the replacement is used.
    pub async fn token(&self, rejected: Option<&str>) -> Result<String, FailedAttempt> {
        let Self { session, client, slot, .. } = self;
        let TokenState { tokens, renews_at, .. } = slot.read();
        let is_due = renews_at.is_some_and(|time| time <= session.host.epoch_ms());
        if tokens.access_token.is_some() && (is_due || tokens.access_token.as_deref() == rejected) {
            slot.update(&mut |state| state.tokens.access_token = None);
        }
        // A server may revoke a refresh token that is sent twice, and all that came from it. So that wait has no limit.
        let longest_wait_ms = if tokens.refresh_token.is_some() {
            f64::INFINITY
        } else {
            LONGEST_WAIT_MS.min(session.remaining_ms() / 2.0)
        };
        let stops_waiting_at = session.elapsed_ms() + longest_wait_ms;

        let mut watcher = LeaseWatcher::default();
        loop {
            let mut state = slot.read();
            secrets::hide_tokens(session, &state.tokens);
            // A token that was requested for another audience must not go to this one.
            if state.parameters != slot.parameters {
                state.tokens.access_token = None;
            }
            if let Some(token) = state.tokens.access_token.as_ref().filter(|_| state.is_saved || !client.has_on_tokens)
            {
                return Ok(token.clone());
            }
            if let Some(refusal) = state.refusal.clone().filter(|_| watcher.has_waited()) {
                return Err(self.error_from(refusal).into());
            }
            if !watcher.is_held_by_a_live_call(&state) || session.elapsed_ms() >= stops_waiting_at {
                let lease = Lease::take(slot);
                return lease.hold_during(self.renew_and_save(&lease, state.tokens)).await.map_err(|mut failed| {
                    failed.error.lacks_credentials = true;
                    failed
                });
            }
            if session.remaining_ms() <= 0.0 {
                return Err(self.deadline_error("another call's token").into());
            }
            session.host.sleep(POLL_MS.min(session.remaining_ms())).await;
        }
    }

    /// If `tokens` has an access token, an earlier call got it and failed to save it, so it only needs saving.
    async fn renew_and_save(&self, lease: &Lease<'_, H>, mut tokens: Tokens) -> Result<String, FailedAttempt> {
        let Self { session, slot, .. } = self;
        if tokens.access_token.is_none() {
            let outcome = self.request_tokens(tokens.refresh_token).await;
            tokens = outcome.inspect_err(|failed| self.share_refusal(lease, &failed.error))?;
        }
        if self.client.has_on_tokens {
            let saved = session.until_deadline(session.host.save_tokens(self.chosen.index, &tokens)).await;
            saved.ok_or_else(|| self.deadline_error("onTokens to save a token"))?.map_err(|cause| {
                let message = "The new tokens were not used, as credentials.oauth2.onTokens failed; see the cause.";
                endpoint::token_refused(message.into()).caused_by(Some(cause))
            })?;
            slot.update(&mut |state| state.is_saved |= state.tokens.access_token == tokens.access_token);
        }
        Ok(tokens.access_token.unwrap_or_default())
    }

    /// Makes one attempt. Any retry is up to the request that needs the token.
    async fn request_tokens(&self, refresh_token: Option<String>) -> Result<Tokens, FailedAttempt> {
        let Self { session, client, issuer, slot, .. } = self;
        let grant: &[_] = match &refresh_token {
            Some(token) => &[("grant_type", "refresh_token"), ("refresh_token", token)],
            // Client credentials would make the call act as the app, and no longer as the user.
            None if client.tokens.grant.is_some() => {
                let message = "The user's token has expired or was refused, and there is no refresh token. \
                               Ask the user to authorize again.";
                return Err(endpoint::token_refused(message.into()).into());
            }
            None if issuer.scopes.is_empty() => &[("grant_type", "client_credentials")],
            None => &[("grant_type", "client_credentials"), ("scope", &issuer.scopes)],
        };
        let plan = endpoint::plan(session, client, self.chosen.credential.origins.as_deref(), &issuer.url, grant)?;
        let requested_at = session.host.epoch_ms();
        let reply = send(session, &plan).await.and_then(|reply| plan.accept(reply));
        let reply = reply.map_err(|failed| match failed.safety {
            // The refresh token may have been spent.
            RetrySafety::MayHaveRun if refresh_token.is_some() => {
                FailedAttempt { safety: RetrySafety::Pointless, ..failed }
            }
            // It is the token request that may have run, and not the skill.
            RetrySafety::MayHaveRun => FailedAttempt { safety: RetrySafety::NotStarted, ..failed },
            _ => failed,
        })?;

        let mut tokens = endpoint::read(session, &reply, requested_at)?;
        // Client credentials need no refresh token, and a server that does not rotate them sends none back.
        tokens.refresh_token = refresh_token.map(|old| tokens.refresh_token.take().unwrap_or(old));
        tokens.grant = client.tokens.grant;
        let renews_at = tokens.expires_at.map(|time| time - EARLIEST_RENEWAL_MS.min((time - requested_at) / 10.0));
        slot.update(&mut |state| {
            state.tokens = tokens.clone();
            state.renews_at = renews_at;
            state.parameters = slot.parameters.clone();
            state.is_saved = false;
        });
        slot.add_alias(&tokens);
        Ok(tokens)
    }

    /// The calls that are waiting get the same error, so that each does not ask again in turn.
    fn share_refusal(&self, lease: &Lease<'_, H>, error: &SkillError) {
        if error.reason == Reason::TokenRefused {
            let error = error.clone().redacted(&self.session.secrets);
            let refusal =
                TokenRefusal { message: error.message.clone(), status: error.status, details: error.details.clone() };
            lease.update_if_held(&mut |state| state.refusal = Some(refusal.clone()));
        }
    }

    fn error_from(&self, refusal: TokenRefusal) -> SkillError {
        let mut error = endpoint::token_refused(refusal.message);
        error.status = refusal.status;
        error.details = refusal.details;
        error.at(&self.issuer.url)
    }

    fn deadline_error(&self, waiting_for: &str) -> SkillError {
        let url = &self.issuer.url;
        self.session.deadline_error(&format!("{waiting_for} from {url}"), "Raise timeoutMs if it needs longer.").at(url)
    }
}
