//! The `descriptors` option, which fetches the descriptors of listed skills, a few at a time.

use std::{cell::Cell, mem, rc::Rc};

use futures_util::FutureExt;

use super::{
    descriptor::{self, DescriptorRef},
    listed_skill::ListedSkill,
    listing::Listing,
};
use crate::{
    address::Url,
    diagnostics::{Diagnostic, wording::quote},
    error::{Reason, SkillError},
    http::{Host, Session, few_at_a_time, parse_address},
    json::{self, OwnedJson},
    limits,
    model::{Access, Descriptor, Entry},
};

enum Prefetched {
    Valid {
        json: OwnedJson,
        warnings: Vec<Diagnostic>,
        served_from: Option<Url>,
    },
    /// It could not be fetched now, so its skill stays listed. This holds the reason.
    Unavailable(String),
    /// It can never be used, so its skill is rejected.
    Invalid(Vec<Diagnostic>),
}

/// `typed_url` is the address that the caller gave, and `bytes_read` is the size of the replies so far.
pub async fn add_descriptors(
    session: &Session<'_, impl Host>,
    listing: &mut Listing<'_>,
    typed_url: &Url,
    bytes_read: usize,
) {
    let bytes_read = Cell::new(bytes_read);
    let mut slots: Vec<_> = mem::take(&mut listing.skills).into_iter().map(|skill| (skill, None)).collect();
    let wanted =
        slots.iter_mut().filter(|(skill, _)| skill.descriptor.is_none() && session.host.wants_descriptor(&skill.entry));
    let fill = async |(skill, outcome): &mut (ListedSkill, _)| {
        *outcome = Some(fetch(session, &skill.entry, typed_url, &bytes_read).await);
    };
    few_at_a_time(&mut wanted.map(|slot| fill(slot).boxed_local())).await;

    for (mut skill, outcome) in slots {
        match outcome {
            None => {}
            Some(Prefetched::Valid { json, warnings, served_from }) => {
                skill.descriptor = Some(json);
                skill.served_from = served_from;
                listing.warnings.extend(warnings.into_iter().map(|warning| about(&skill.entry, warning)));
            }
            Some(Prefetched::Unavailable(why)) => {
                let hint = "The skill stays listed; getDescriptor and invoke will try again.";
                listing.warnings.push(about(&skill.entry, Diagnostic::new("descriptor-unavailable", why).hint(hint)));
            }
            Some(Prefetched::Invalid(errors)) => {
                listing.reject(Some(skill.entry.id.value()), errors);
                continue;
            }
        }
        listing.skills.push(skill);
    }
}

async fn fetch(
    session: &Session<'_, impl Host>,
    entry: &Entry<'_>,
    typed_url: &Url,
    bytes_read: &Cell<usize>,
) -> Prefetched {
    let total_bytes = session.options.total_bytes();
    if bytes_read.get() >= total_bytes {
        return Prefetched::Unavailable(format!("One discovery reads at most {}.", limits::size_in_words(total_bytes)));
    }
    let fetched = async {
        let wanted = DescriptorRef {
            url: &parse_address(&entry.descriptor_url)?,
            id: Some(&entry.id.value()),
            is_private: entry.access == Access::Private,
            bypasses_caches: false,
            default_origins: vec![typed_url.origin()],
        };
        descriptor::fetch(session, wanted).await
    };
    let outcome = match fetched.await {
        Ok(Descriptor { json, warnings, served_from, .. }) => Prefetched::Valid { json, warnings, served_from },
        Err(error) => Prefetched::from_error(error),
    };
    bytes_read.set(bytes_read.get().saturating_add(outcome.size()));
    outcome
}

impl Prefetched {
    fn from_error(mut error: SkillError) -> Self {
        let invalid = |code, hint| Self::Invalid(vec![Diagnostic::new(code, &error.message).hint(hint)]);
        match error.reason {
            _ if !error.diagnostics.is_empty() => {
                Self::Invalid(Rc::into_inner(mem::take(&mut error.diagnostics)).unwrap_or_default())
            }
            _ if error.lacks_credentials => Self::Unavailable(mem::take(&mut error.message)),
            Reason::TooLarge => invalid("too-large", "The provider must shorten the descriptor."),
            Reason::BlockedUrl => invalid("blocked-url", "The provider must list another URL."),
            _ => Self::Unavailable(mem::take(&mut error.message)),
        }
    }

    /// How many bytes it counts for, against the limit of one discovery.
    fn size(&self) -> usize {
        let size_of = |diagnostics: &[Diagnostic]| json::write(diagnostics).text().len();
        match self {
            Self::Valid { json, warnings, .. } => json.text().len() + size_of(warnings),
            Self::Unavailable(_) => 0,
            Self::Invalid(errors) => size_of(errors),
        }
    }
}

/// A warning's path and location are those of the descriptor, so its message says which descriptor that is.
fn about(entry: &Entry, mut warning: Diagnostic) -> Diagnostic {
    warning.message = format!("The descriptor of {}: {}", quote(&entry.id.value()), warning.message);
    warning
}
