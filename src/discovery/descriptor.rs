//! Gets a skill's valid descriptor, from whatever the caller named the skill by.

use super::fetch::{self, FirstRequest};
use crate::{
    address::{Forbidden, Url},
    auth::{self, AuthRequirement},
    diagnostics::{
        Diagnostic, Report,
        wording::{excerpt, quote},
    },
    error::{Reason, SkillError},
    http::{Host, Reply, Request, Session, cache, error_reply, parse_address},
    json::{Json, Kind, OwnedJson, Path},
    model::{Access, Addresses, Descriptor, Summary, Trust, TrustReason},
    trust::{
        self,
        gate::{self, RefreshRequest},
    },
    validation::{self, Audience, Source, addresses, tolerance},
};

/// What the caller passed as the skill.
#[derive(Clone, Copy)]
pub enum SkillRef<'a> {
    Url(&'a str),
    /// A descriptor, or an entry from a discovery.
    Document(Source<'a>),
}

/// A descriptor that is yet to be fetched, and what is already known of it.
pub struct DescriptorRef<'a> {
    pub url: &'a Url,
    /// The id that it must have.
    pub id: Option<&'a str>,
    pub is_private: bool,
    pub bypasses_caches: bool,
    pub default_origins: Vec<String>,
}

/// An entry that a discovery gave out, and that the caller has passed back in.
struct GivenEntry<'a> {
    summary: Summary<'a>,
    descriptor: Option<Json<'a>>,
    trust: Option<Trust>,
}

impl<'a> GivenEntry<'a> {
    /// Returns `None` if the object is not an entry, and so should be a descriptor.
    fn read(given: Json<'a>) -> Option<Self> {
        let [None, Some(_), descriptor, trust] = given.pick(["endpoint", "descriptor_url", "descriptor", "trust"])
        else {
            return None;
        };
        Some(Self {
            summary: Summary::read(given),
            descriptor: descriptor.filter(|descriptor| descriptor.kind() != Kind::Null),
            trust: trust.map(Trust::read),
        })
    }
}

/// Returns the descriptor in the form that callers are given.
pub async fn get(session: &Session<'_, impl Host>, skill: SkillRef<'_>) -> Result<OwnedJson, SkillError> {
    Ok(tolerance::tidy_descriptor(resolve(session, skill).await?.json.as_json()))
}

/// Fetches the descriptor if need be, and validates it. It does not verify it: `admit` does.
pub async fn resolve(session: &Session<'_, impl Host>, skill: SkillRef<'_>) -> Result<Descriptor, SkillError> {
    let source = match skill {
        SkillRef::Document(source) => source,
        SkillRef::Url(typed) => {
            let url = &parse_address(typed)?;
            let default_origins = vec![url.origin()];
            return fetch(
                session,
                DescriptorRef { url, id: None, is_private: false, bypasses_caches: false, default_origins },
            )
            .await;
        }
    };
    let given = source.read_within(session.options.argument_bytes()).map_err(|why| why.into_error("The skill"))?;
    if given.kind() != Kind::Object {
        let diagnostic = Diagnostic::new("wrong-type", "It is not a descriptor, an entry or a URL.")
            .expected("object")
            .actual(given.kind().name())
            .hint("If it came from discover, check that any skills were found, and look in rejected.");
        return Err(SkillError::invalid(Reason::InvalidDocument, "The skill is not valid", vec![diagnostic]));
    }
    match GivenEntry::read(given) {
        Some(entry) => resolve_entry(session, source, entry).await,
        None => accept_given(source, given),
    }
}

/// Passes a descriptor through the trust gate.
pub async fn admit(session: &Session<'_, impl Host>, descriptor: Descriptor) -> Result<Descriptor, SkillError> {
    let refresh = async |RefreshRequest { url, skill, default_origins }: RefreshRequest<'_>| {
        let is_private = skill.access == Access::Private;
        fetch(session, DescriptorRef { url, id: Some(&skill.id), is_private, bypasses_caches: true, default_origins })
            .await
    };
    gate::admit(session, descriptor, refresh).await
}

async fn resolve_entry<'a>(
    session: &Session<'_, impl Host>,
    source: Source<'a>,
    GivenEntry { summary, descriptor, trust }: GivenEntry<'a>,
) -> Result<Descriptor, SkillError> {
    let url = parse_address(&summary.descriptor_url.map(|url| url.value()).unwrap_or_default())?;
    let default_origins = vec![url.origin()];
    let Some(embedded) = descriptor else {
        let id = summary.id();
        let is_private = summary.is_private();
        return fetch(
            session,
            DescriptorRef { url: &url, id: id.as_deref(), is_private, bypasses_caches: false, default_origins },
        )
        .await;
    };
    // A registry serves other providers' descriptors, so the gate does not usually check the origin of an entry's URL.
    // If discovery reported an origin mismatch, the gate is given the URL, so that it reports the mismatch too.
    let has_wrong_origin = trust.is_some_and(|trust| trust.reason == Some(TrustReason::OriginMismatch));
    let served_from = has_wrong_origin.then(|| url.clone());
    Ok(Descriptor { default_origins, served_from, refresh_url: Some(url), ..accept_given(source, embedded)? })
}

fn accept_given<'a>(source: Source<'a>, descriptor: Json<'a>) -> Result<Descriptor, SkillError> {
    let warnings = validation::accept_descriptor(source, descriptor, Audience::Consumer, "The descriptor")?;
    Ok(Descriptor::new(descriptor.to_owned_json(), warnings))
}

/// Takes the descriptor from the client's cache, or else from the network.
pub(super) async fn fetch(
    session: &Session<'_, impl Host>,
    wanted: DescriptorRef<'_>,
) -> Result<Descriptor, SkillError> {
    let DescriptorRef { url, id, is_private, bypasses_caches, default_origins } = wanted;
    let credential = auth::choose(&session.options.credentials, &default_origins, url, AuthRequirement::UNKNOWN);
    if let (true, Err(why)) = (is_private, credential) {
        return Err(auth::missing_credentials(why, "A private skill's descriptor", url, AuthRequirement::UNKNOWN));
    }
    // If the caller's own `fetch` authenticates, no request is anonymous, so no reply may be shared.
    let is_delegated = credential.is_ok_and(|chosen| !chosen.adds_anything());
    let is_cacheable = session.options.caches_descriptors && !is_private && !is_delegated;

    let cached = if is_cacheable && !bypasses_caches { cache::get(session, url).await? } else { None };
    let refresh_url = cached.is_some().then(|| url.clone());
    let reply = match cached {
        Some(reply) => reply,
        None => {
            let request = Request { bypasses_caches, ..Request::get(url.clone()) };
            let first_request = if is_private { FirstRequest::WithCredentials } else { FirstRequest::Anonymous };
            fetch::document(session, &request, &default_origins, first_request, session.options.small_document_bytes())
                .await?
        }
    };

    let root = error_reply::json_unless_error(&reply)?;
    let mut warnings = accept_fetched(session, &reply, root)?;
    warnings.extend(reply.content_type_warning());
    let descriptor = Descriptor::new(root.to_owned_json(), warnings);
    if let Some(listed_id) = id.filter(|listed_id| *listed_id != descriptor.skill.id) {
        return Err(wrong_id(&reply, root, &descriptor.skill.id, listed_id));
    }
    if is_cacheable && descriptor.skill.access != Access::Private {
        let proof_lasts_ms = trust::expires_at(root).map_or(f64::MAX, |end| end - session.host.epoch_ms());
        cache::set(session, url, &reply, reply.fresh_for_ms.min(proof_lasts_ms));
    }
    Ok(Descriptor { default_origins, served_from: Some(url.clone()), refresh_url, ..descriptor })
}

/// Checks a descriptor that is the whole of a reply, and returns its warnings.
pub(super) fn accept_fetched(
    session: &Session<impl Host>,
    reply: &Reply,
    root: Json,
) -> Result<Vec<Diagnostic>, SkillError> {
    let max_bytes = session.options.small_document_bytes();
    if reply.body.len() > max_bytes {
        return Err(reply.too_large(max_bytes));
    }
    let subject = format!("The descriptor at {}", reply.url);
    let warnings = validation::accept_descriptor(reply.source(), root, Audience::Consumer, &subject);
    let warnings = warnings.map_err(|error| reply.annotate(error))?;

    let mut report = Report::new();
    match addresses::check_descriptor(
        session.options.policy(),
        &reply.url,
        &Addresses::of(root),
        &Path::Root,
        &mut report,
    ) {
        None => Ok(warnings),
        Some(local_url) => {
            let errors = report.finish(reply.source().locator().as_mut()).errors;
            Err(SkillError::blocked(&local_url, Forbidden::Local).with_diagnostics(errors))
        }
    }
}

fn wrong_id(reply: &Reply, descriptor: Json, id: &str, listed_id: &str) -> SkillError {
    let message = format!("/id is {}, but the skill is listed as {}.", quote(id), quote(listed_id));
    let mut diagnostic = Diagnostic::new("id-mismatch", message)
        .at("/id")
        .expected(excerpt(listed_id))
        .actual(excerpt(id))
        .hint("The provider must correct the entry's \"id\" or its \"descriptor_url\".");
    diagnostic.location = Summary::read(descriptor).id.and_then(|id| reply.source().locator()?.locate(id.span()));
    let summary = format!("The descriptor at {} is that of another skill", reply.url);
    reply.annotate(SkillError::invalid(Reason::InvalidDocument, &summary, vec![diagnostic]))
}
