//! Redirects are followed here and not by `fetch`, because `fetch` would take an API key along to any origin.

use super::{host::ResponseStream, request::Request};
use crate::{
    error::{Code, Reason, SkillError},
    limits,
    model::Method,
};

/// The request that a redirect leads to, or `None` if the response is not a redirect.
pub fn next(
    request: &Request,
    response: &impl ResponseStream,
    has_secrets: bool,
) -> Result<Option<Request>, SkillError> {
    let is_get = request.method == Method::Get;
    if response.is_hidden_redirect() {
        if is_get && !has_secrets {
            return Ok(Some(Request { follows_redirects: true, ..request.clone() }));
        }
        let problem = "and a browser hides where to, so only a GET without credentials can follow";
        return Err(refused(request, problem, true));
    }

    let status = response.status();
    if !matches!(status, 301..=303 | 307 | 308) {
        return Ok(None);
    }
    let keeps_method = matches!(status, 307 | 308);
    let problem = match response.header("location").and_then(|location| request.url.join(&location)) {
        Some(url) if is_get || (keeps_method && url.has_origin_of(&request.url)) => {
            return Ok(Some(Request { url, ..request.clone() }));
        }
        Some(url) => format!("to {url}, but a call follows only a 307 or 308 within its origin"),
        None => "without a usable Location header".into(),
    };
    // Servers answer a POST that they have handled with 302 or 303.
    let mut error = refused(request, &problem, !keeps_method);
    error.status = Some(status);
    Err(error)
}

pub fn too_many(request: &Request) -> SkillError {
    refused(request, &format!("more than {} times", limits::REDIRECTS), false)
}

fn refused(request: &Request, problem: &str, may_have_run: bool) -> SkillError {
    let (method, url) = (request.method.name(), &request.url);
    let message = format!("{method} {url} was redirected {problem}. Use the final URL, or ask the provider for it.");
    let mut error = SkillError::new(Code::EndpointUnreachable, Reason::Redirected, message).at(url);
    if may_have_run {
        request.purpose.mark_outcome_unknown(&mut error);
    }
    error
}
