//! Why a request went without credentials. `auth` decides that, and the advice for a 401 or a 403 depends on it.

use crate::{address::Url, diagnostics::wording::printable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Withheld {
    NotAsked,
    NoneGiven,
    WrongKind,
    OtherOrigin,
    NoTokenUrl,
    /// The request is for a key document.
    MustBePublic,
    /// The request was redirected to another origin.
    Redirected,
}

impl Withheld {
    pub fn explain(self, url: &Url) -> String {
        match self {
            Self::NotAsked => "None were sent, as its descriptor asks for none.".into(),
            Self::NoneGiven => "None were given, or the key or token was empty.".into(),
            Self::WrongKind => "Those given are not of the kind that its auth.type asks for.".into(),
            Self::OtherOrigin => format!(
                "Those given are not for {}. If you trust that origin with them, list it in credentials.origins.",
                printable(&url.origin())
            ),
            Self::MustBePublic => "The provider must let anyone read it.".into(),
            Self::NoTokenUrl => "No token could be asked for: set credentials.oauth2.tokenUrl.".into(),
            Self::Redirected => "Credentials do not follow a redirect to another origin.".into(),
        }
    }
}
