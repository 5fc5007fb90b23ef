//! Which of a provider's addresses a path is.

use crate::{address::target::WELL_KNOWN_PATH, trust::KEY_DOCUMENT_PATH};

/// Each id is still percent-encoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route<'a> {
    Index,
    Keys,
    Descriptor(&'a str),
    Call(&'a str),
    Status(&'a str),
    Result(&'a str),
    Cancel(&'a str),
    Unknown,
}

impl<'a> Route<'a> {
    /// The path is recognised with or without `base_path`, because a proxy or a router may have taken that off.
    pub fn of(path: &'a str, base_path: &str) -> Self {
        let below_base = path.strip_prefix(base_path.trim_end_matches('/')).map(Self::at);
        below_base.filter(|route| *route != Self::Unknown).unwrap_or_else(|| Self::at(path))
    }

    fn at(path: &'a str) -> Self {
        let mut segments = path.split('/');
        match std::array::from_fn(|_| segments.next()) {
            _ if path == WELL_KNOWN_PATH => Self::Index,
            _ if path == KEY_DOCUMENT_PATH => Self::Keys,
            [Some(""), Some("skills"), Some(id), None, None] => Self::Descriptor(id),
            [Some(""), Some("skills"), Some(id), Some("invoke"), None] => Self::Call(id),
            [Some(""), Some("invocations"), Some(id), None, None] => Self::Status(id),
            [Some(""), Some("invocations"), Some(id), Some("result"), None] => Self::Result(id),
            [Some(""), Some("invocations"), Some(id), Some("cancel"), None] => Self::Cancel(id),
            _ => Self::Unknown,
        }
    }

    pub fn skill_segment(self) -> Option<&'a str> {
        if let Self::Descriptor(id) | Self::Call(id) = self { Some(id) } else { None }
    }
}

pub fn cancel_url(base_url: &str, execution_id: &str) -> String {
    format!("{}/invocations/{execution_id}/cancel", base_url.trim_end_matches('/'))
}
