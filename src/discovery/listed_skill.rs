//! A usable skill in a discovery: its entry, and its descriptor if we have that.

use serde::{Serialize, Serializer};

use crate::{
    address::Url,
    json::OwnedJson,
    model::{Entry, Summary, Trust, TrustStatus},
    trust::Unchecked,
    validation::tolerance,
};

pub struct ListedSkill<'a> {
    pub entry: Entry<'a>,
    pub descriptor: Option<OwnedJson>,
    /// The URL that the descriptor was requested from. It is `None` if the descriptor was embedded in a registry's reply.
    pub served_from: Option<Url>,
    /// The verdict on the descriptor.
    pub trust: Option<Trust>,
}

impl<'a> ListedSkill<'a> {
    pub fn new(entry: Entry<'a>, descriptor: Option<OwnedJson>) -> Self {
        Self { entry, descriptor, served_from: None, trust: None }
    }

    /// Returns `None` if there is no descriptor, or if it has a verdict already.
    pub fn unchecked(&mut self) -> Option<Unchecked<'_>> {
        let descriptor = self.descriptor.as_ref().filter(|_| self.trust.is_none())?.as_json();
        Some(Unchecked { descriptor, served_from: self.served_from.as_ref(), trust: &mut self.trust })
    }

    /// A registry could have changed an entry's words. So a skill that is shown as verified gets its descriptor's words.
    fn verified_entry(&self) -> Option<Entry<'_>> {
        self.trust.as_ref().filter(|trust| trust.status == TrustStatus::Verified)?;
        Entry::new(&Summary::read(self.descriptor.as_ref()?.as_json()), self.entry.descriptor_url.clone())
    }
}

impl Serialize for ListedSkill<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct SkillEntry<'a> {
            #[serde(flatten)]
            entry: &'a Entry<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            descriptor: &'a Option<OwnedJson>,
            #[serde(skip_serializing_if = "Option::is_none")]
            trust: &'a Option<Trust>,
        }

        let verified_entry = self.verified_entry();
        let entry = verified_entry.as_ref().unwrap_or(&self.entry);
        let descriptor = self.descriptor.as_ref().map(|descriptor| tolerance::tidy_descriptor(descriptor.as_json()));
        SkillEntry { entry, descriptor: &descriptor, trust: &self.trust }.serialize(serializer)
    }
}
