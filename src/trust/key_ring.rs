//! The key documents of one call. Each is fetched at most once, and without credentials.

use std::{cell::RefCell, rc::Rc};

use super::{
    key_document::{KEY_DOCUMENT_PATH, KeyDocument},
    verdict::VerificationFailure,
};
use crate::{
    address::Url,
    auth::{self, RequestPlan},
    error::{Code, Reason, SkillError},
    http::{Host, Request, Session, Withheld, cache},
    limits,
    model::{RetryPolicy, TrustReason},
    validation::Source,
};

/// Documents that arrived in time are still verified for this long after the deadline.
const GRACE_MS: f64 = 250.0;

type Keys = Result<Rc<KeyDocument>, VerificationFailure>;

/// Two tasks must not ask a ring for the same origin's keys at the same time, or both would fetch them.
pub struct KeyRing<'a, H> {
    pub(super) session: &'a Session<'a, H>,
    /// How long one provider may take to send its keys. The call's deadline applies too.
    pub timeout_ms: f64,
    given_keys: Option<Keys>,
    given_time: Option<f64>,
    providers: RefCell<Vec<ProviderKeys>>,
}

#[derive(Clone)]
struct ProviderKeys {
    home: Url,
    /// `None` while they are being fetched.
    keys: Option<Keys>,
    is_from_cache: bool,
}

impl<'a, H: Host> KeyRing<'a, H> {
    pub fn new(session: &'a Session<'a, H>) -> Self {
        Self { session, timeout_ms: f64::INFINITY, given_keys: None, given_time: None, providers: RefCell::default() }
    }

    /// With the caller's own key document, nothing is fetched.
    pub(super) fn with_keys(self, keys: Option<Source>) -> Self {
        Self { given_keys: keys.map(|source| into_keys(KeyDocument::read(source))), ..self }
    }

    /// Judges proofs and keys at this time, instead of the present.
    pub(super) fn with_time(self, epoch_ms: Option<f64>) -> Self {
        Self { given_time: epoch_ms, ..self }
    }

    pub(super) fn now(&self) -> f64 {
        self.given_time.unwrap_or_else(|| self.session.host.epoch_ms())
    }

    /// Returns a provider's keys, which may come from the client's cache.
    pub(super) async fn keys_of(&self, home: &Url) -> Keys {
        self.look_up(home, true).await
    }

    /// Fetches a provider's keys if those that we have came from the client's cache, and otherwise returns the same ones.
    pub(super) async fn uncached_keys_of(&self, home: &Url) -> Keys {
        self.look_up(home, false).await
    }

    async fn look_up(&self, home: &Url, accepts_cached: bool) -> Keys {
        if let Some(keys) = &self.given_keys {
            return keys.clone();
        }
        if self.session.remaining_ms() < -GRACE_MS {
            return into_keys(Err(self.session.deadline_error("the proofs to be checked", "Raise timeoutMs.")));
        }
        let ProviderKeys { keys: known, is_from_cache, .. } = self.find_or_add(home)?;
        if let Some(keys) = known.clone().filter(|_| accepts_cached || !is_from_cache) {
            return keys;
        }

        let url = &home.on_origin(KEY_DOCUMENT_PATH);
        let uses_cache = known.is_none() && self.session.options.caches_descriptors;
        let cached = if uses_cache { cache::get(self.session, url).await.transpose() } else { None };
        let is_from_cache = matches!(cached, Some(Ok(_)));
        let document = match cached {
            Some(reply) => reply.and_then(|reply| KeyDocument::read(reply.source())),
            None => self.fetch(url).await,
        };
        // An outage does not take away cached keys that are still fresh.
        let keys = into_keys(document).or_else(|failure| known.unwrap_or(Err(failure)));
        if let Some(provider) =
            self.providers.borrow_mut().iter_mut().find(|provider| provider.home.has_origin_of(home))
        {
            provider.keys = Some(keys.clone());
            provider.is_from_cache = is_from_cache;
        }
        keys
    }

    fn find_or_add(&self, home: &Url) -> Result<ProviderKeys, VerificationFailure> {
        let mut providers = self.providers.borrow_mut();
        if let Some(provider) = providers.iter().find(|provider| provider.home.has_origin_of(home)) {
            return Ok(provider.clone());
        }
        if providers.len() == limits::KEY_DOCUMENTS {
            let message = format!("One discovery reads the keys of {} providers at most.", limits::KEY_DOCUMENTS);
            return Err(VerificationFailure::new(TrustReason::MissingFayidDocument, message));
        }
        let provider = ProviderKeys { home: home.clone(), keys: None, is_from_cache: false };
        providers.push(provider.clone());
        Ok(provider)
    }

    async fn fetch(&self, url: &Url) -> Result<KeyDocument, SkillError> {
        let session = self.session;
        // A revocation must not wait in a browser's cache.
        let request = Request { bypasses_caches: true, ..Request::get(url.clone()) };
        let plan = RequestPlan::new(request, Err(Withheld::MustBePublic), session.options.small_document_bytes());
        let unusable =
            |reason, problem| SkillError::new(Code::EndpointUnreachable, reason, format!("{url} {problem}."));
        let reply = session.within(self.timeout_ms, auth::fetch(session, &plan, RetryPolicy::DEFAULT)).await;
        let reply = reply.ok_or_else(|| unusable(Reason::Network, "is too slow to answer"))??;
        if reply.left_its_origin {
            return Err(unusable(Reason::Redirected, "redirects to another origin, which cannot speak for this one"));
        }
        let keys = KeyDocument::read(reply.source())?;
        if session.options.caches_descriptors {
            cache::set(session, url, &reply, limits::KEY_FRESHNESS_MS);
        }
        Ok(keys)
    }
}

fn into_keys(document: Result<KeyDocument, SkillError>) -> Keys {
    document.map(Rc::new).map_err(|error| VerificationFailure {
        reason: TrustReason::MissingFayidDocument,
        message: format!("The provider's key document cannot be used. {}", error.message.trim_end()),
        key_error: Some(error),
    })
}
