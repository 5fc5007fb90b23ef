//! The array of skills in one reply, and the checks of a single item in it.

use super::listed_skill::ListedSkill;
use crate::{
    address::{Policy, Url, template},
    diagnostics::{Diagnostic, Report, wording::excerpt},
    error::{Reason, SkillError},
    http::Reply,
    json::{Json, Kind, Path},
    model::{Addresses, Edition, Entry, Index, ProviderInfo, Summary},
    schema::Budget,
    validation::{self, Audience, ValidationMode, addresses, looks_like_descriptor, version},
};

const DESCRIPTORS_POINTER: &str = "/descriptors";

/// The items of an index are entries. Those of a registry may also be whole descriptors.
pub struct Page<'a> {
    pub reply: &'a Reply,
    pub items: Json<'a>,
    /// Where `items` lies in the reply.
    pub pointer: &'static str,
    /// The URL of a registry's list, under which each of its descriptors has an address.
    registry_url: Option<&'a Url>,
    /// How its entries are validated. A descriptor has a version of its own.
    mode: ValidationMode,
}

impl<'a> Page<'a> {
    /// Fails if the index is not valid, apart from its entries.
    pub fn of_index(reply: &'a Reply, root: Json<'a>, warnings: &mut Vec<Diagnostic>) -> Result<Self, SkillError> {
        let mut report = Report::new();
        let mode = validation::check_index_envelope(root, &mut report);
        validation::check_repeated_members(root, &mut report);
        let findings = report.finish(reply.source().locator().as_mut());
        let Some(index) = Index::read(root).filter(|_| findings.errors.is_empty()) else {
            let subject = format!("The index at {}", reply.url);
            return Err(reply.annotate(version::invalid_document(&subject, root, findings.errors)));
        };
        warnings.extend(findings.warnings);
        Ok(Self { reply, items: index.skills, pointer: "/skills", registry_url: None, mode })
    }

    /// The protocol leaves a registry's reply open, and it comes in three shapes.
    pub fn of_registry(reply: &'a Reply, root: Json<'a>, registry_url: &'a Url) -> Result<Self, SkillError> {
        let subject = format!("The registry's answer at {}", reply.url);
        version::refuse_another_major(&subject, reply.source(), root).map_err(|error| reply.annotate(error))?;
        // Its entries may come from providers of either edition, so the more tolerant one applies.
        let mode = Audience::Consumer.mode(Edition::Unsigned);
        for pointer in ["", "/skills", DESCRIPTORS_POINTER] {
            if let Some(items) = root.at(pointer).filter(|items| items.kind() == Kind::Array) {
                return Ok(Self { reply, items, pointer, registry_url: Some(registry_url), mode });
            }
        }
        let diagnostic = Diagnostic::new("wrong-document", "It holds no list of skills.")
            .expected("an array, or an object with a \"skills\" or \"descriptors\" array")
            .actual(root.kind().name())
            .hint("Give the registry's base URL; \"/skills\" is added to it.");
        Err(reply.annotate(SkillError::invalid(
            Reason::InvalidDocument,
            &format!("{subject} is not valid"),
            vec![diagnostic],
        )))
    }

    /// The text that no two items may share. It is the id, and in a registry also the origin of the skill's provider.
    pub fn unique_key(&self, item: Json, summary: &Summary) -> Option<String> {
        let id = summary.id().filter(|id| !id.is_empty())?;
        let urls = if self.registry_of_descriptor(item).is_some() {
            // Anyone can claim a provider's URL, so the endpoint counts too. Otherwise a stranger could displace a skill.
            let endpoint = Addresses::of(item).endpoint_url.and_then(|url| Url::parse(&url.value()));
            [ProviderInfo::of(item).url(), endpoint]
        } else {
            [self.registry_url.and_then(|_| summary.descriptor_url()), None]
        };
        let [first, second] = urls.map(|url| url.as_ref().map(Url::origin).unwrap_or_default());
        Some([&first, " ", &second, " ", &id].concat())
    }

    /// Reports the item's problems, and returns it as a skill if it has no errors.
    pub fn check_item(
        &self,
        item: Json<'a>,
        summary: &Summary<'a>,
        path: &Path,
        policy: Policy,
        budget: &Budget,
        report: &mut Report<'a>,
    ) -> Option<ListedSkill<'a>> {
        let Some(registry_url) = self.registry_of_descriptor(item) else {
            validation::check_entry(item, path, self.mode, report);
            if report.has_errors() {
                return None;
            }
            addresses::check_entry(policy, &self.reply.url, summary, path, report)?;
            return Some(ListedSkill::new(Entry::new(summary, summary.descriptor_url?.value())?, None));
        };

        validation::check_descriptor(item, path, budget, report);
        addresses::check_descriptor(policy, &self.reply.url, &Addresses::of(item), path, report);
        let id = summary.id.filter(|_| !report.has_errors())?;
        let Some(url) = template::fill(registry_url.as_str(), &id.value()) else {
            report.error(id.span(), &path.member("id"), &|subject| {
                Diagnostic::new("invalid-url", format!("{subject} cannot be part of the descriptor's URL."))
                    .expected("an id other than \".\" and \"..\"")
                    .actual(excerpt(&id.value()))
                    .hint("Give the skill an id such as \"com.example.translate-v1\".")
            });
            return None;
        };
        Some(ListedSkill::new(Entry::new(summary, url.as_str().to_owned().into())?, Some(item.to_owned_json())))
    }

    /// Returns the registry's URL if this is a registry's page and the item is a whole descriptor.
    fn registry_of_descriptor(&self, item: Json) -> Option<&'a Url> {
        self.registry_url.filter(|_| self.pointer == DESCRIPTORS_POINTER || looks_like_descriptor(item))
    }
}
