//! Fetches a provider's documents as a stranger's web page would, and checks how they are served.

use super::report::Problems;
use crate::{
    address::Url,
    auth::{self, AuthRequirement, RequestPlan},
    diagnostics::{
        Diagnostic, Severity,
        wording::{excerpt, quote},
    },
    discovery::fetch::{self, FirstRequest},
    error::{Code, Reason, SkillError},
    http::{Host, Reply, Request, Session, Withheld},
    json::Json,
    model::{RetryPolicy, Trust, TrustReason},
    trust::{self, KeyRing},
};

/// Some servers send CORS headers only to a request that has an origin, so we give this one.
const PAGE_ORIGIN: &str = "https://skill-sharing.invalid";

const SERVE_KEYS: &str =
    "Serve a valid key document, with the key that signs, at /.well-known/fayid on the origin of provider.url.";

pub struct Probe<'a, H> {
    pub session: &'a Session<'a, H>,
    pub ring: KeyRing<'a, H>,
    pub index_url: Url,
    pub requires_cors: bool,
    /// Each request has a timeout of its own, so that one slow document does not fail the rest.
    pub request_timeout_ms: f64,
}

impl<H: Host> Probe<'_, H> {
    pub async fn fetch_anonymously(&self, url: &Url, max_bytes: usize) -> Result<Reply, SkillError> {
        let plan = RequestPlan::new(request(url), Err(Withheld::NotAsked), max_bytes);
        self.with_timeout(url, auth::fetch(self.session, &plan, RetryPolicy::DEFAULT)).await?
    }

    /// Returns `None` if the caller has no credentials for this URL.
    pub async fn fetch_with_credentials(&self, url: &Url, max_bytes: usize) -> Option<Result<Reply, SkillError>> {
        let default_origins = &[self.index_url.origin()];
        auth::choose(&self.session.options.credentials, default_origins, url, AuthRequirement::UNKNOWN).ok()?;
        let request = &request(url);
        let reply = fetch::document(self.session, request, default_origins, FirstRequest::WithCredentials, max_bytes);
        Some(self.with_timeout(url, reply).await.and_then(|reply| reply))
    }

    async fn with_timeout<T>(&self, url: &Url, work: impl Future<Output = T>) -> Result<T, SkillError> {
        self.session.within(self.request_timeout_ms, work).await.ok_or_else(|| {
            let message = format!("{url} did not answer within {} ms.", self.request_timeout_ms as u64);
            SkillError::new(Code::InvocationTimeout, Reason::Deadline, message)
        })
    }

    /// Checks the content type and CORS of a reply whose body is JSON.
    pub fn check_headers(&self, reply: &Reply, problems: &mut Problems) {
        if let Some(warning) = reply.content_type_warning() {
            problems.add(Severity::Warning, &reply.url, warning);
        }
        let problem = match reply.allowed_origin.as_deref() {
            _ if !self.requires_cors => return,
            Some("*" | PAGE_ORIGIN) => return,
            Some(other) => format!("Access-Control-Allow-Origin is {}", quote(other)),
            None => "There is no Access-Control-Allow-Origin header".into(),
        };
        let diagnostic =
            Diagnostic::new("cors", format!("{problem}, so CORS keeps other sites' pages from reading this."))
                .expected("*")
                .actual(reply.allowed_origin.as_deref().map_or("missing".into(), excerpt))
                .hint("Send Access-Control-Allow-Origin: * with every document, once.");
        problems.add(Severity::Error, &reply.url, diagnostic);
    }

    /// Returns the verdict, or `None` if the keys took too long. `url` is where the document was requested from.
    pub async fn check_proof(&self, url: &Url, document: Json<'_>, problems: &mut Problems) -> Option<Trust> {
        let trust = match self.with_timeout(url, trust::verify(&self.ring, document, Some(url))).await {
            Ok(verdict) => verdict.to_trust(),
            Err(error) => {
                let message = format!("The keys for this document did not come. {}", error.message);
                problems.add(Severity::Error, url, Diagnostic::new("unverified", message).hint(SERVE_KEYS));
                return None;
            }
        };
        if let Trust { reason: Some(reason), message: Some(problem), .. } = &trust {
            let diagnostic =
                Diagnostic::new("unverified", format!("The proof does not hold ({}). {problem}", reason.name()))
                    .at("/proof")
                    .expected("verified")
                    .actual(reason.name())
                    .hint(remedy(*reason));
            problems.add(Severity::Error, url, diagnostic);
        }
        Some(trust)
    }
}

fn remedy(reason: TrustReason) -> &'static str {
    use TrustReason::*;
    match reason {
        MissingProof => "Sign the document, or write \"1.0.0\" in /protocol/version.",
        MissingProviderFayId | InvalidProviderFayId | KidProviderMismatch | FayidSubjectMismatch => {
            "Use one fay_id in provider.fay_id, in the key document, and before the \"#\" of the kid."
        }
        OriginMismatch => "Put provider.url, the documents, their URLs and the key document's origin on one origin.",
        MissingFayidDocument | KeyNotFound => SERVE_KEYS,
        KeyRevoked | KeyExpired => "Sign it again, with a key that is current.",
        InvalidTimestamps | ProofNotYetValid | ProofExpired => "Check the server's clock, and sign it again.",
        MalformedJws | InvalidJwsHeader | InvalidJwsSignature => {
            "Sign it again after its last change, with the key that the kid names."
        }
    }
}

fn request(url: &Url) -> Request {
    let mut request = Request { bypasses_caches: true, ..Request::get(url.clone()) };
    request.set_header("origin", PAGE_ORIGIN);
    request
}

/// The diagnostic for a document that could not be fetched.
pub fn unreachable(error: &SkillError, hint: &str) -> Diagnostic {
    // An HTTP error's message has advice for a caller. Here the reader is the provider, so only the status is kept.
    let status =
        error.status.filter(|_| error.reason == Reason::Http).map(|status| format!("The answer is HTTP {status}."));
    Diagnostic::new("unreachable", status.as_deref().unwrap_or(error.message.trim_end())).hint(hint)
}
