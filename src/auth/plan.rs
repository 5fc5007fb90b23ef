//! A request that a flow wants made.

use super::credentials::CredentialChoice;
use crate::http::{FailedAttempt, Reply, Request, error_reply};

pub struct RequestPlan<'a> {
    /// The request without its credentials.
    pub request: Request,
    pub credential: CredentialChoice<'a>,
    /// The limit for the reply's body.
    pub max_bytes: usize,
    /// Whether a reply with an error status is an answer that the flow can read, such as a failed execution.
    pub is_protocol_reply: fn(&Reply) -> bool,
}

impl<'a> RequestPlan<'a> {
    /// A plan for which every error status is a failure.
    pub fn new(request: Request, credential: CredentialChoice<'a>, max_bytes: usize) -> Self {
        Self { request, credential, max_bytes, is_protocol_reply: |_| false }
    }

    /// Passes on a reply that the flow can read, and turns any other into a failure.
    pub(super) fn accept(&self, reply: Reply) -> Result<Reply, FailedAttempt> {
        if reply.is_success() || (self.is_protocol_reply)(&reply) { Ok(reply) } else { Err(error_reply::read(&reply)) }
    }
}
