//! Who may see a skill, and who may call it.
//!
//! | `access`     | Seen by                         | Called by                       |
//! | ------------ | ------------------------------- | ------------------------------- |
//! | `public`     | anyone                          | anyone                          |
//! | `restricted` | anyone                          | a principal with all its scopes |
//! | `private`    | a principal with all its scopes | the same                        |

use serde::Serialize;

use super::{
    catalog::PublishedSkill,
    host::{Principal, ProviderHost},
    setup::Provider,
};
use crate::{
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    model::{Access, AuthType},
    server::error_response::ErrorResponse,
};

/// The `details` of a 401, which tell a client how to authenticate.
#[derive(Serialize)]
struct AuthDetails<'a> {
    required_auth_type: AuthType,
    #[serde(skip_serializing_if = "Option::is_none")]
    authorization_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token_url: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    header: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scopes: Option<Vec<&'a str>>,
}

#[derive(Serialize)]
struct ScopeDetails<'a> {
    missing_scopes: Vec<&'a String>,
    required_scopes: &'a [String],
}

/// Finds out who is calling. `target` is the skill that the path names, if any.
///
/// Credentials that prove nothing are refused on every route, even a public one, so that clients renew their tokens.
pub async fn authenticate(
    provider: &Provider,
    host: &impl ProviderHost,
    target: Option<&PublishedSkill>,
) -> Result<Option<Principal>, ErrorResponse> {
    let principal = if provider.authenticates { host.authenticate().await } else { Ok(None) };
    let principal = principal.map_err(|cause| {
        let message = "authenticate failed; see the cause. For credentials that are not valid, it must give null.";
        ErrorResponse::unavailable(
            SkillError::new(Code::AuthRequired, Reason::Provider, message.into()).caused_by(Some(cause)),
        )
    })?;
    let catalog = &provider.catalog;
    if principal.is_some() || !catalog.credential_headers.iter().any(|name| host.header(name).is_some()) {
        return Ok(principal);
    }
    if !provider.authenticates {
        return Err(unauthorized("This provider takes no credentials. Send the request without them.", None, false));
    }
    let example = target.filter(|skill| skill.has_visible_auth()).or(catalog.first_with_visible_auth());
    Err(unauthorized("The credentials were not accepted. They may be wrong, or have expired.", example, true))
}

pub fn may_see(principal: Option<&Principal>, skill: &PublishedSkill) -> bool {
    skill.access != Access::Private
        || principal.is_some_and(|principal| missing_scopes(principal, skill).next().is_none())
}

/// A skill that the caller may not see gets the same 404 as a skill that does not exist.
pub fn require_visible<'a>(
    principal: Option<&Principal>,
    skill: Option<&'a PublishedSkill>,
) -> Result<&'a PublishedSkill, ErrorResponse> {
    skill.filter(|skill| may_see(principal, skill)).ok_or_else(|| ErrorResponse::new(404, "There is no such skill."))
}

pub fn require_callable(principal: Option<&Principal>, skill: &PublishedSkill) -> Result<(), ErrorResponse> {
    if skill.access == Access::Public {
        return Ok(());
    }
    let needs = |what| format!("The skill {} needs {what}.", quote(&skill.id));
    let principal = principal.ok_or_else(|| unauthorized(&needs("credentials"), Some(skill), false))?;
    let missing_scopes: Vec<_> = missing_scopes(principal, skill).collect();
    if missing_scopes.is_empty() {
        return Ok(());
    }
    let details = ScopeDetails { missing_scopes, required_scopes: &skill.scopes };
    Err(ErrorResponse::new(403, needs("scopes that these credentials lack")).with_details(&details))
}

fn missing_scopes<'a>(principal: &'a Principal, skill: &'a PublishedSkill) -> impl Iterator<Item = &'a String> {
    skill.scopes.iter().filter(|scope| !principal.scopes.contains(scope))
}

/// A 401 that says how to authenticate, in the way that `example` asks for.
pub fn unauthorized(message: &str, example: Option<&PublishedSkill>, had_credentials: bool) -> ErrorResponse {
    let challenge = match example.and_then(PublishedSkill::key_header) {
        Some(header) => format!("ApiKey realm=\"skills\", header=\"{header}\""),
        None if had_credentials => "Bearer realm=\"skills\", error=\"invalid_token\"".into(),
        None => "Bearer realm=\"skills\"".into(),
    };
    let error = ErrorResponse::new(401, message).with_header("www-authenticate", challenge);
    let Some(skill @ PublishedSkill { auth, .. }) = example else { return error };
    error.with_details(&AuthDetails {
        required_auth_type: auth.auth_type,
        authorization_url: auth.authorization_url.as_deref(),
        token_url: auth.token_url.as_deref(),
        instructions: auth.instructions.as_deref(),
        header: skill.key_header(),
        scopes: auth.scopes.as_deref().map(|scopes| scopes.split_whitespace().collect()),
    })
}
