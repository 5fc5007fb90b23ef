//! A request, as it is handed to the host.

use std::rc::Rc;

use crate::{address::Url, model::Method};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    /// Names are in lower case, and each comes once.
    pub headers: Vec<(String, String)>,
    pub body: Option<Rc<[u8]>>,
    pub bypasses_caches: bool,
    /// Whether sending it again could run a skill twice. That is so for any call but a GET.
    pub starts_work: bool,
    /// It is set only to repeat an anonymous GET whose redirect a browser has hidden.
    pub follows_redirects: bool,
}

impl Request {
    /// As long as no other header is added, this needs no CORS preflight.
    pub fn get(url: Url) -> Self {
        Self {
            method: Method::Get,
            url,
            headers: vec![("accept".into(), "application/json".into())],
            body: None,
            bypasses_caches: false,
            starts_work: false,
            follows_redirects: false,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| &**value)
    }

    pub fn set_header(&mut self, name: &str, value: &str) {
        let name = name.to_ascii_lowercase();
        self.headers.retain(|(other, _)| *other != name);
        self.headers.push((name, value.into()));
    }
}
