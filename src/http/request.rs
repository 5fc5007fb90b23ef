//! A request, as it is handed to the host.

use std::rc::Rc;

use crate::{address::Url, error::SkillError, model::Method};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    /// Names are in lower case, and each comes once.
    pub headers: Vec<(String, String)>,
    pub body: Option<Rc<[u8]>>,
    pub bypasses_caches: bool,
    pub purpose: Purpose,
    /// It is set only to repeat an anonymous GET whose redirect a browser has hidden.
    pub follows_redirects: bool,
}

/// Whether a request runs a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Sending it again could do the work twice.
    Call,
    /// The call of a skill whose method is GET.
    RepeatableCall,
    /// A POST that asks to end an execution. Sending it again changes nothing.
    Cancellation,
    /// A request for a document, a token or a status.
    Other,
}

impl Purpose {
    /// For the error of a request that the server may have acted on. If that was a call, the skill may have run.
    pub fn mark_outcome_unknown(self, error: &mut SkillError) {
        if self == Self::Call && !error.may_have_run {
            error.message += " The skill may have run: check with the provider before you call it again.";
        }
        error.may_have_run |= matches!(self, Self::Call | Self::RepeatableCall);
    }
}

impl Request {
    /// As long as no other header is added, this needs no CORS preflight.
    pub fn get(url: Url) -> Self {
        Self {
            method: Method::Get,
            url,
            headers: vec![("accept".into(), "application/json".into())],
            body: None,
            bypasses_caches: false,
            purpose: Purpose::Other,
            follows_redirects: false,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }

    pub fn has_idempotency_key(&self) -> bool {
        self.header("idempotency-key").is_some()
    }

    /// Whether the request may be sent again although the server may have acted on it.
    pub fn is_repeatable(&self) -> bool {
        self.method == Method::Get || self.purpose == Purpose::Cancellation || self.has_idempotency_key()
    }

    pub fn set_header(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        self.headers.retain(|(other, _)| *other != name);
        self.headers.push((name, value.into()));
    }
}
