//! One attempt at a request: the request itself, its redirects, and the body of its reply.

use super::{
    events::Event,
    failed_attempt::FailedAttempt,
    host::{Host, ResponseStream},
    redirect,
    reply::Reply,
    request::Request,
    session::Session,
};
use crate::{address::NamedBy, diagnostics::REDACTED, error::SkillError, limits};

/// Call `start`, and then `send` until it returns a reply. The caller adds credentials before each `send`, because a
/// redirect changes which ones may go along.
pub struct Exchange<'a, H> {
    session: &'a Session<'a, H>,
    original: &'a Request,
    /// The request to send next, without credentials.
    current: Request,
    max_bytes: usize,
    redirects: usize,
    left_its_origin: bool,
    was_sent: bool,
}

impl<'a, H: Host> Exchange<'a, H> {
    pub fn new(session: &'a Session<'a, H>, request: &'a Request, max_bytes: usize) -> Self {
        let current = request.clone();
        Self { session, original: request, current, max_bytes, redirects: 0, left_its_origin: false, was_sent: false }
    }

    /// Fails if the URL may not be fetched.
    pub async fn start(&self) -> Result<(), SkillError> {
        self.session.permit(&self.original.url, NamedBy::Caller).await
    }

    pub fn next_request(&self) -> &Request {
        &self.current
    }

    /// Whether any redirect so far has led to another origin.
    pub fn left_its_origin(&self) -> bool {
        self.left_its_origin
    }

    /// `authorized` is `next_request` with its credentials. Returns the reply, whatever its status, or `None` after a
    /// redirect.
    pub async fn send(&mut self, authorized: &Request, has_secrets: bool) -> Result<Option<Reply>, FailedAttempt> {
        let has_signed_url = authorized.url != self.current.url;
        if has_signed_url {
            self.session.permit(&authorized.url, NamedBy::Caller).await?;
        }
        // Deno's and Bun's errors hold the whole URL, and a signed URL holds a secret.
        let without_secret_cause = |mut failed: FailedAttempt| {
            failed.error.cause.take_if(|_| has_signed_url);
            failed
        };

        let shown_url = self.session.secrets.redact(self.current.url.as_str()).into_owned();
        self.emit_request(&shown_url, authorized);
        self.was_sent = true;
        let response = self.session.host.send(authorized).await;
        let response =
            response.map_err(|failure| without_secret_cause(FailedAttempt::network(&self.current, failure)))?;
        self.session.emit(&Event::Response { method: self.current.method, url: &shown_url, status: response.status() });

        if let Some(next) = redirect::next(&self.current, &response, has_secrets)? {
            self.move_to(next).await?;
            self.redirects += 1;
            return if self.redirects > limits::REDIRECTS {
                Err(redirect::too_many(self.original).into())
            } else {
                Ok(None)
            };
        }
        if let Some(url) = response.redirected_to().and_then(|url| self.current.url.join(&url)) {
            self.move_to(Request { url, ..self.current.clone() }).await?;
        }
        let reply =
            Reply::read(self.session, &self.current, response, self.max_bytes).await.map_err(without_secret_cause)?;
        Ok(Some(Reply { left_its_origin: self.left_its_origin, ..reply }))
    }

    /// The error for a deadline that passed during this exchange.
    pub fn deadline_error(&self) -> SkillError {
        let Request { method, url, purpose, .. } = self.original;
        let advice = if self.was_sent {
            "Raise timeoutMs if the server needs longer."
        } else {
            "That request had not been sent yet. Raise timeoutMs."
        };
        let mut error = self.session.deadline_error(&format!("{} {url}", method.name()), advice).at(url);
        if self.was_sent {
            purpose.mark_outcome_unknown(&mut error);
        }
        error
    }

    /// A server chose the new URL, so it may be local only if that server is local too, or if `allowLocal` is set.
    async fn move_to(&mut self, mut next: Request) -> Result<(), SkillError> {
        self.session.permit(&next.url, NamedBy::Server(&self.current.url)).await?;
        self.left_its_origin |= !next.url.has_origin_of(&self.current.url);
        // The caller's `headers` are for one origin, and a platform that follows redirects would take them anywhere.
        if self.left_its_origin || next.follows_redirects {
            next.headers.retain(|(name, _)| !self.session.options.has_header(name));
        }
        self.current = next;
        Ok(())
    }

    /// The event hides every header that the credentials have set.
    fn emit_request(&self, url: &str, authorized: &Request) {
        let is_public = |name, value| self.current.header(name) == Some(value) && name != "authorization";
        let headers = authorized.headers.iter().map(|(name, value)| (&**name, &**value));
        let headers = headers.map(|(name, value)| (name, if is_public(name, value) { value } else { REDACTED }));
        self.session.emit(&Event::Request { method: self.current.method, url, headers: headers.collect() });
    }
}
