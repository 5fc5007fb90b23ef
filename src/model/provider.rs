//! The `provider` member of a descriptor or an index, valid or not.

use crate::{address::Url, json::Json};

#[derive(Clone, Copy, Default)]
pub struct ProviderInfo<'a> {
    /// The member as it was written, or `None` if the document lacks it.
    pub json: Option<Json<'a>>,
    url: Option<Json<'a>>,
    /// It may be of any type.
    pub fay_id: Option<Json<'a>>,
}

impl<'a> ProviderInfo<'a> {
    pub fn of(document: Json<'a>) -> Self {
        document.get("provider").map(Self::read).unwrap_or_default()
    }

    pub fn read(provider: Json<'a>) -> Self {
        let [url, fay_id] = provider.pick(["url", "fay_id"]);
        Self { json: Some(provider), url, fay_id }
    }

    /// The provider's home, if it names a usable one. A signed document is bound to this URL's origin.
    pub fn url(&self) -> Option<Url> {
        Url::parse(&self.url?.as_str()?).filter(Url::is_http)
    }
}
