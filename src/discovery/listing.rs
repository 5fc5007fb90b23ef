//! Sorts what a server listed into usable skills and rejected ones.

use std::{borrow::Cow, collections::BTreeMap};

use serde::Serialize;

use super::{listed_skill::ListedSkill, page::Page};
use crate::{
    address::Url,
    diagnostics::{Diagnostic, Redactor, Report},
    error::{Reason, SkillError},
    http::Reply,
    json::{Json, Locator, OwnedJson, Path},
    limits,
    model::{Entry, Summary},
    options::Options,
    schema::Budget,
    validation,
};

/// No valid entry has fewer bytes than this, because the names of its required members alone take more.
const SHORTER_THAN_ANY_ENTRY: usize = 64;

#[derive(Serialize)]
pub struct Rejection {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// The diagnostics, with any secrets hidden.
    errors: OwnedJson,
}

pub struct Listing<'a> {
    options: &'a Options,
    secrets: &'a Redactor,
    pub skills: Vec<ListedSkill<'a>>,
    pub rejected: Vec<Rejection>,
    pub warnings: Vec<Diagnostic>,
    /// This also counts the rejections for which `rejected` had no room.
    rejected_count: usize,
    /// The errors of the first rejections, which `strict` fails with.
    first_errors: Vec<Diagnostic>,
}

impl<'a> Listing<'a> {
    pub fn new(options: &'a Options, secrets: &'a Redactor) -> Self {
        Self {
            options,
            secrets,
            skills: Vec::new(),
            rejected: Vec::new(),
            warnings: Vec::new(),
            rejected_count: 0,
            first_errors: Vec::new(),
        }
    }

    /// It takes all pages at once, because items that share an id are all rejected, whichever pages they are on.
    pub fn add_pages(&mut self, pages: &[Page<'a>]) {
        let mut key_counts = BTreeMap::new();
        let mut has_repeats = false;
        for page in pages {
            for key in page.items.items().filter_map(|item| page.unique_key(item, &Summary::read(item))) {
                let count = key_counts.entry(key).or_insert(0_usize);
                *count += 1;
                has_repeats |= *count > 1;
            }
        }
        let budget = Budget::for_one_call();
        for page in pages {
            self.add_page(page, has_repeats.then_some(&key_counts), &budget);
        }
    }

    /// `key_counts` is `None` if no key is repeated. That spares making each key again, which parses a registry's URLs.
    fn add_page(&mut self, page: &Page<'a>, key_counts: Option<&BTreeMap<String, usize>>, budget: &Budget) {
        let list_path = Path::Written(page.pointer);
        let mut locator = page.reply.source().locator();
        for (position, item) in page.items.items().enumerate() {
            let summary = Summary::read(item);
            if self.is_of_another_type(&summary) {
                continue;
            }
            // Once `rejected` is full, a flood of tiny items is only counted, and not validated.
            if item.text().len() < SHORTER_THAN_ANY_ENTRY && self.rejected.len() == limits::REJECTED_ENTRIES {
                self.rejected_count += 1;
                continue;
            }
            let path = list_path.item(position);
            let mut report = self.new_report();
            let skill = page.check_item(item, &summary, &path, self.options.policy(), budget, &mut report);
            if let (Some(id), Some(key_counts)) = (summary.id, key_counts)
                && page.unique_key(item, &summary).and_then(|key| key_counts.get(&key)) > Some(&1)
            {
                report.error(id.span(), &path.member("id"), &|subject| validation::repeated_id(subject, &id.value()));
            }
            check_access(page.reply, &summary, &path, &mut report);
            self.accept_or_reject(&summary, skill, report, locator.as_mut());
        }
    }

    /// Lists a descriptor that was fetched from `url`, and has passed validation.
    pub fn add_descriptor(&mut self, reply: &'a Reply, descriptor: Json<'a>, url: &Url) {
        let summary = Summary::read(descriptor);
        if !self.is_of_another_type(&summary) {
            let mut report = self.new_report();
            check_access(reply, &summary, &Path::Root, &mut report);
            let entry = Entry::new(&summary, url.as_str().to_owned().into());
            let skill = entry.map(|entry| ListedSkill::new(entry, Some(descriptor.to_owned_json())));
            self.accept_or_reject(&summary, skill, report, reply.source().locator().as_mut());
        }
    }

    /// An item whose type is missing or unknown is not filtered out, so that it gets reported.
    fn is_of_another_type(&self, item: &Summary) -> bool {
        self.options.capability_type.is_some_and(|wanted| item.capability_type().is_some_and(|actual| actual != wanted))
    }

    /// The report words only as many problems as the listing still has room for.
    fn new_report(&self) -> Report<'a> {
        let errors = if self.rejected.len() < limits::REJECTED_ENTRIES { limits::ERRORS_PER_REJECTED_ENTRY } else { 0 };
        Report::with_limits(errors, (limits::DIAGNOSTICS + 1).saturating_sub(self.warnings.len()))
    }

    fn accept_or_reject(
        &mut self,
        item: &Summary,
        skill: Option<ListedSkill<'a>>,
        report: Report,
        locator: Option<&mut Locator>,
    ) {
        let skill = skill.filter(|_| !report.has_errors());
        let findings = report.finish(locator);
        match skill {
            Some(skill) => {
                self.skills.push(skill);
                self.warnings.extend(findings.warnings);
            }
            None => self.reject(item.id(), findings.errors),
        }
    }

    pub fn reject(&mut self, id: Option<Cow<str>>, mut errors: Vec<Diagnostic>) {
        self.rejected_count += 1;
        if self.rejected.len() < limits::REJECTED_ENTRIES {
            errors.truncate(limits::ERRORS_PER_REJECTED_ENTRY);
            self.rejected
                .push(Rejection { id: id.map(Cow::into_owned), errors: self.secrets.write_redacted(&*errors) });
            self.first_errors.extend(errors.into_iter().take(limits::DIAGNOSTICS - self.first_errors.len()));
        }
    }

    /// Fails if the caller has set `strict`, and anything has been rejected.
    pub fn fail_if_strict(&mut self, url: &Url) -> Result<(), SkillError> {
        if !self.options.strict || self.rejected_count == 0 {
            return Ok(());
        }
        let summary = format!("strict is set, and {} of the skills at {url} cannot be used", self.rejected_count);
        Err(SkillError::invalid(Reason::InvalidDocument, &summary, std::mem::take(&mut self.first_errors)).at(url))
    }

    /// Writes the warnings up to the limit, with secrets hidden. If anything was left out, the last warning says so.
    pub fn write_warnings(&mut self) -> OwnedJson {
        let unlisted = self.rejected_count - self.rejected.len();
        if unlisted > 0 || self.warnings.len() > limits::DIAGNOSTICS {
            let message = match unlisted {
                0 => "There are more warnings than are listed.".into(),
                _ => format!("{unlisted} more entries were rejected than are listed."),
            };
            self.warnings.truncate(limits::DIAGNOSTICS - 1);
            self.warnings.push(Diagnostic::new("more-problems", message).hint("Fix these to see the rest."));
        }
        self.secrets.write_redacted(&*self.warnings)
    }
}

/// A private skill must not be shown to a request that had no credentials.
fn check_access<'a>(reply: &Reply, item: &Summary<'a>, path: &Path, report: &mut Report<'a>) {
    if let Some(access) = item.access.filter(|_| item.is_private() && reply.withheld.is_some()) {
        report.error(access.span(), &path.member("access"), &|subject| {
            let message =
                format!("{subject} is \"private\", but the skill was shown to a request without credentials.");
            Diagnostic::new("private-entry", message).expected(vec!["public", "restricted"]).actual("private").hint(
                "The provider must hide it from strangers. If your own fetch authenticates, pass credentials: {}.",
            )
        });
    }
}
