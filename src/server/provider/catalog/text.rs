//! The text of descriptors and of the index.
//!
//! Only their URLs differ from one request to the next. So everything else is written once, as JSON whose last
//! object, array or string is left open, and each request appends its URLs.

use super::definition::DraftDescriptor;
use crate::{
    address::{encode_component, template::PLACEHOLDER},
    json::{self, Json},
    model::{Edition, Summary},
};

pub struct SkillText {
    /// Ends inside the descriptor's endpoint.
    open_descriptor: String,
    open_entry: String,
    /// The descriptor's path, below the base URL.
    path: String,
}

pub struct IndexText {
    /// Ends inside the array of skills.
    open_index: String,
}

impl SkillText {
    pub fn new(draft: &DraftDescriptor, summary: &Summary) -> Self {
        let entry = json::write_owned_object(&[
            ("id", json::write(&summary.id)),
            ("name", json::write(&summary.name)),
            ("capability_type", json::write(&summary.capability_type)),
            ("description", json::write(&summary.description)),
            ("access", json::write(&summary.access)),
            ("version", json::write(&summary.version)),
        ]);
        Self {
            open_descriptor: format!(
                r#"{},"endpoint":{}"#,
                left_open(draft.members.text()),
                left_open(draft.endpoint.text())
            ),
            open_entry: left_open(entry.text()).into(),
            path: format!("/skills/{}", encode_component(&summary.id().unwrap_or_default())),
        }
    }

    /// A skill `is_polled` if its provider has a store.
    pub fn descriptor(&self, base_url: &str, is_polled: bool) -> String {
        let Self { open_descriptor, path, .. } = self;
        let base = open_url(base_url);
        let mut text = format!(r#"{open_descriptor},"url":{base}{path}/invoke""#);
        if is_polled {
            let url = format!(r#"{base}/invocations/{PLACEHOLDER}""#);
            text += &format!(r#","status_url":{url},"result_url":{url}"#);
        }
        text + "}}"
    }
}

impl IndexText {
    pub fn new(edition: Edition, provider: Json) -> Self {
        let (version, provider) = (edition.name(), provider.text());
        Self { open_index: format!(r#"{{"protocol":{{"version":"{version}"}},"provider":{provider},"skills":["#) }
    }

    pub fn write<'a>(&self, base_url: &str, skills: impl IntoIterator<Item = &'a SkillText>) -> String {
        let base = open_url(base_url);
        let mut index = self.open_index.clone();
        for (position, skill) in skills.into_iter().enumerate() {
            index.extend((position > 0).then_some(','));
            index.extend([&skill.open_entry, ",\"descriptor_url\":", &base, &skill.path, "\"}"]);
        }
        index + "]}"
    }
}

/// The base URL as a JSON string without its closing quote, so that a path can be appended.
fn open_url(base_url: &str) -> String {
    left_open(json::write(base_url.trim_end_matches('/')).text()).into()
}

/// An object or a string without its last character.
fn left_open(json: &str) -> &str {
    json.strip_suffix(['}', '"']).unwrap_or(json)
}
