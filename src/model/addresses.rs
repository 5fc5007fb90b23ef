//! The URLs in a descriptor that requests go to. The descriptor need not be valid.

use crate::json::{Json, JsonString};

pub struct Addresses<'a> {
    pub has_endpoint: bool,
    pub endpoint_url: Option<JsonString<'a>>,
    pub status_url: Option<JsonString<'a>>,
    pub result_url: Option<JsonString<'a>>,
    pub authorization_url: Option<JsonString<'a>>,
    pub token_url: Option<JsonString<'a>>,
}

impl<'a> Addresses<'a> {
    pub fn of(descriptor: Json<'a>) -> Self {
        let [endpoint, auth] = descriptor.pick(["endpoint", "auth"]);
        let oauth2 = auth.and_then(|auth| auth.get("oauth2"));
        let url = |object: Option<Json<'a>>, name| JsonString::new(object?.get(name)?);
        Self {
            has_endpoint: endpoint.is_some(),
            endpoint_url: url(endpoint, "url"),
            status_url: url(endpoint, "status_url"),
            result_url: url(endpoint, "result_url"),
            authorization_url: url(oauth2, "authorization_url"),
            token_url: url(oauth2, "token_url"),
        }
    }

    /// Each URL that is present, with its JSON Pointer.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, JsonString<'a>)> {
        let urls = [
            ("/endpoint/url", self.endpoint_url),
            ("/endpoint/status_url", self.status_url),
            ("/endpoint/result_url", self.result_url),
            ("/auth/oauth2/authorization_url", self.authorization_url),
            ("/auth/oauth2/token_url", self.token_url),
        ];
        urls.into_iter().filter_map(|(pointer, url)| Some((pointer, url?)))
    }
}
