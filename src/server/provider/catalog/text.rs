//! The text of descriptors and of the index.
//!
//! Only their URLs differ from one request to the next. So everything else is written once, as JSON whose last
//! object, array or string is left open, and each request appends its URLs.

use super::definition::DraftDescriptor;
use crate::{
    address::{encode_component, template::PLACEHOLDER},
    http::headers,
    json::{self, Json},
    model::{Edition, Summary},
};

pub struct SkillText {
    /// Ends inside the descriptor's endpoint.
    open_descriptor: String,
    open_entry: String,
    /// The descriptor's path, below the base URL.
    path: String,
    /// Whether the skill's output type is other than JSON.
    pub may_give_file: bool,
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
            may_give_file: !headers::is_json(&headers::media_type(&draft.output_type)),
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
        [&*self.open_descriptor, &self.descriptor_end(base_url, is_polled)].concat()
    }

    /// The length of `descriptor`, without the cost of writing it.
    pub fn descriptor_bytes(&self, base_url: &str, is_polled: bool) -> usize {
        self.open_descriptor.len() + self.descriptor_end(base_url, is_polled).len()
    }

    fn descriptor_end(&self, base_url: &str, is_polled: bool) -> String {
        let base = open_url(base_url);
        let mut text = format!(r#","url":{base}{}/invoke""#, self.path);
        if is_polled {
            let execution = format!("{base}/invocations/{PLACEHOLDER}");
            // Clients read a file only from a result URL that differs from the status URL.
            let result = if self.may_give_file { "/result" } else { "" };
            text += &format!(r#","status_url":{execution}","result_url":{execution}{result}""#);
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
