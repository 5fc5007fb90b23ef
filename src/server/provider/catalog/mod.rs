//! The skills that a provider publishes. They are checked once, when the provider is created.

mod definition;
mod skill;
mod text;

use std::collections::{BTreeMap, BTreeSet};

use super::options::ProviderOptions;
use crate::{
    diagnostics::wording::quote,
    error::{Code, Reason, SkillError},
    json::{self, Json, OwnedJson},
    limits,
    model::Edition,
    trust::signing,
    validation::{self, Audience, DocumentKind, Source},
};
pub use skill::{PublishedSkill, SAMPLE_BASE_URL};
use text::IndexText;

/// About what a proof adds to a document.
const PROOF_BYTES: usize = 500;

pub struct Catalog {
    pub edition: Edition,
    skills: Vec<PublishedSkill>,
    positions_by_id: BTreeMap<String, usize>,
    index: IndexText,
    /// A request that has any of these headers counts as having credentials.
    pub credential_headers: BTreeSet<String>,
    /// The value for `Vary`: those credential headers that strangers may know of.
    pub vary: String,
}

impl Catalog {
    /// `definitions` are those of `options.skills`, parsed. A provider that signs has a `fay_id`.
    pub fn new(
        options: &ProviderOptions,
        provider: Json,
        definitions: &[Json],
        fay_id: Option<&str>,
    ) -> Result<Self, SkillError> {
        let edition = if fay_id.is_some() { Edition::Signed } else { Edition::Unsigned };
        let provider = with_member(provider, "fay_id", fay_id);
        let provider = provider.as_json();
        let index = match edition {
            Edition::Signed => IndexText::new(edition, provider),
            // An index of edition 1.0.0 has no place for the contact.
            Edition::Unsigned => IndexText::new(edition, without_member(provider, "contact").as_json()),
        };
        let verdict = validation::validate(Source::Value(&index.write("", [])), DocumentKind::Index, Audience::Author);
        if !verdict.valid {
            return Err(SkillError::invalid(Reason::InvalidDocument, "The provider is not valid", verdict.errors));
        }
        if edition == Edition::Signed {
            // A document that cannot be signed should fail now, and not at the first request.
            definitions.iter().chain([&provider]).try_for_each(|json| signing::payload_of(*json).map(drop))?;
        }

        let mut skills = Vec::new();
        let mut positions_by_id = BTreeMap::new();
        for (position, (skill_options, definition)) in options.skills.iter().zip(definitions).enumerate() {
            let skill = PublishedSkill::new(
                position,
                skill_options,
                definition::complete(*definition, provider, edition),
                options,
            )?;
            if positions_by_id.insert(skill.id.clone(), position).is_some() {
                return Err(skill.unusable("is there twice. Give each skill its own id"));
            }
            skills.push(skill);
        }
        let credential_headers = credential_headers(skills.iter());
        let vary =
            Vec::from_iter(self::credential_headers(skills.iter().filter(|skill| skill.has_visible_auth()))).join(", ");
        Ok(Self { edition, skills, positions_by_id, index, credential_headers, vary })
    }

    /// Returns an error for each document that is larger than clients read by default.
    pub fn oversized_documents(&self, base_url: &str, is_polled: bool) -> Vec<SkillError> {
        let proof_bytes = if self.edition == Edition::Signed { PROOF_BYTES } else { 0 };
        let too_large = |subject: &str, limit: usize| {
            let message = format!(
                "{subject} is larger than {}, so clients refuse it unless they raise maxBytes. Make it smaller.",
                limits::size_in_words(limit)
            );
            SkillError::new(Code::Validation, Reason::TooLarge, message)
        };
        let descriptors = self
            .skills
            .iter()
            .filter(|skill| {
                skill.text.descriptor_bytes(base_url, is_polled) + proof_bytes > limits::SMALL_DOCUMENT_BYTES
            })
            .map(|skill| too_large(&format!("The descriptor of {}", quote(&skill.id)), limits::SMALL_DOCUMENT_BYTES));
        let is_index_too_large = self.write_index(base_url, |_| true).len() + proof_bytes > limits::DOCUMENT_BYTES;
        descriptors.chain(is_index_too_large.then(|| too_large("The index", limits::DOCUMENT_BYTES))).collect()
    }

    /// Returns an error for each skill that asks for credentials, and was probably not meant to be public.
    pub fn unguarded_skills(&self) -> impl Iterator<Item = SkillError> {
        self.skills.iter().filter(|skill| skill.takes_credentials() && !skill.has_own_access).map(|skill| {
            skill.unusable(
                "has auth but no access, so anyone can call it without credentials. \
                 Set access to \"restricted\", or to \"public\" if that is what you mean",
            )
        })
    }

    pub fn find(&self, id: &str) -> Option<&PublishedSkill> {
        self.skills.get(*self.positions_by_id.get(id)?)
    }

    pub fn first_with_visible_auth(&self) -> Option<&PublishedSkill> {
        self.skills.iter().find(|skill| skill.has_visible_auth())
    }

    pub fn write_index(&self, base_url: &str, is_listed: impl Fn(&PublishedSkill) -> bool) -> String {
        self.index.write(base_url, self.skills.iter().filter(|skill| is_listed(skill)).map(|skill| &skill.text))
    }
}

fn credential_headers<'a>(skills: impl Iterator<Item = &'a PublishedSkill>) -> BTreeSet<String> {
    skills.filter_map(PublishedSkill::key_header).chain(["Authorization"]).map(str::to_ascii_lowercase).collect()
}

fn without_member(object: Json, name: &str) -> OwnedJson {
    let members = object.members().filter_map(|(key, value)| Some((key.as_str()?, value)));
    json::write_object(&members.filter(|(other, _)| other != name).collect::<Vec<_>>())
}

/// Sets a member if there is a `value`, and otherwise leaves the object as it is.
fn with_member(object: Json, name: &str, value: Option<&str>) -> OwnedJson {
    let value = value.map(json::write);
    let members = object.members().filter_map(|(key, value)| Some((key.as_str()?, value)));
    let others = members.filter(|(other, _)| value.is_none() || other != name);
    json::write_object(&others.chain(value.as_ref().map(|value| (name.into(), value.as_json()))).collect::<Vec<_>>())
}
