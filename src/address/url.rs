//! An absolute URL, and its parts.

use std::{collections::BTreeMap, fmt};

use super::{encoding::encode_component, form, normal_form::normalize};
use crate::diagnostics::wording::printable;

/// An absolute URL in WHATWG's normal form, without a fragment.
///
/// In wasm the platform parses any but the plainest, so our checks and `fetch` always agree on the origin. The
/// normal form has one spelling for each host, and its parts can be found by their delimiters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Url(String);

impl Url {
    pub fn parse(text: &str) -> Option<Self> {
        let rest = text.split_once(':')?.1.trim_start_matches(|c| matches!(c, '/' | '\\' | '\0'..=' '));
        if rest.split(['/', '\\', '?', '#']).next()?.len() > crate::limits::AUTHORITY_BYTES {
            return None;
        }
        normalize(text, None).and_then(Self::from_normal)
    }

    pub fn join(&self, reference: &str) -> Option<Self> {
        normalize(reference, Some(&self.0)).and_then(Self::from_normal)
    }

    fn from_normal(mut href: String) -> Option<Self> {
        href.truncate(href.find('#').unwrap_or(href.len()));
        // Chromium escapes a space in a host, which the standard and every other runtime refuse.
        Some(Self(href)).filter(|url| !(url.is_http() && url.host().contains("%20")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn scheme(&self) -> &str {
        self.0.split(':').next().unwrap_or_default()
    }

    pub fn is_http(&self) -> bool {
        matches!(self.scheme(), "http" | "https")
    }

    /// The authority, and the path and query that follow it.
    fn parts(&self) -> (&str, &str) {
        // Setting up a search for a string takes longer than all the rest, so the usual scheme is tried first.
        let rest = self.0.strip_prefix("https://").or_else(|| Some(self.0.split_once("://")?.1)).unwrap_or_default();
        rest.split_at(rest.find('/').unwrap_or(rest.len()))
    }

    pub fn has_userinfo(&self) -> bool {
        self.parts().0.contains('@')
    }

    fn host_and_port(&self) -> &str {
        self.parts().0.rsplit('@').next().unwrap_or_default()
    }

    /// An IPv6 host keeps its brackets.
    pub fn host(&self) -> &str {
        let host_and_port = self.host_and_port();
        let split = host_and_port.rsplit_once(':').filter(|(_, port)| !port.ends_with(']'));
        split.map_or(host_and_port, |(host, _)| host)
    }

    pub fn origin(&self) -> String {
        [self.scheme(), "://", self.host_and_port()].concat()
    }

    /// `path` is in normal form, and starts with a slash.
    pub fn on_origin(&self, path: &str) -> Self {
        Self(self.origin() + path)
    }

    pub fn has_origin_of(&self, other: &Self) -> bool {
        self.scheme() == other.scheme() && self.host_and_port() == other.host_and_port()
    }

    pub fn path(&self) -> &str {
        self.parts().1.split('?').next().unwrap_or_default()
    }

    pub fn query(&self) -> &str {
        self.0.split_once('?').map_or("", |(_, query)| query)
    }

    fn before_query(&self) -> &str {
        self.0.split('?').next().unwrap_or_default()
    }

    /// Adds to the path, whether or not it ends in a slash. `encoded` is not a dot segment.
    pub fn with_segment(&self, encoded: &str) -> Self {
        Self(format!("{}/{encoded}", self.before_query().trim_end_matches('/'))).with_query(self.query())
    }

    pub fn with_query(&self, encoded: &str) -> Self {
        let separator = if encoded.is_empty() { "" } else { "?" };
        Self(format!("{}{separator}{encoded}", self.before_query()))
    }

    /// Sets parameters that are already encoded. Each replaces any of the same name, however that name is escaped.
    pub fn with_parameters(&self, parameters: &[(String, String)]) -> Self {
        let mut query = String::new();
        let mut names = BTreeMap::new();
        for (place, (name, _)) in parameters.iter().enumerate() {
            names.entry(name.clone()).or_insert(place);
        }
        for pair in self.query().split('&').filter(|pair| !pair.is_empty()) {
            let name = form::decode(pair.split('=').next().unwrap_or_default());
            if !names.contains_key(&*encode_component(&name)) {
                query.extend([pair, "&"]);
            }
        }
        for (name, value) in parameters {
            query.extend([name, "=", value, "&"]);
        }
        query.pop();
        self.with_query(&query)
    }

    /// The whole URL without any user name and password, for errors and events.
    pub fn without_userinfo(&self) -> String {
        if self.has_userinfo() { self.origin() + self.parts().1 } else { self.0.clone() }
    }
}

/// For messages. It leaves out any password, and the query, which may hold inputs or a token.
impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&printable(self.without_userinfo().split('?').next().unwrap_or_default()))
    }
}
