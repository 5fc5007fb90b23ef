//! Which URLs may be fetched.

use super::url::Url;

/// The caller's choices on what may be fetched.
#[derive(Clone, Copy, Default)]
pub struct Policy {
    pub allow_http: bool,
    pub allow_local: bool,
}

/// Where an address came from.
#[derive(Clone, Copy)]
pub enum NamedBy<'a> {
    Caller,
    /// A document or redirect served from this URL.
    Server(&'a Url),
    /// A request to our own server.
    Stranger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forbidden {
    Scheme,
    Password,
    Local,
    PlainHttp,
    Vetoed,
}

impl Policy {
    pub fn check(self, url: &Url, named_by: NamedBy) -> Result<(), Forbidden> {
        if !url.is_http() {
            Err(Forbidden::Scheme)
        } else if url.has_userinfo() {
            Err(Forbidden::Password)
        } else if !self.may_name(url, named_by) {
            Err(Forbidden::Local)
        } else if url.scheme() == "http" && !self.allow_http && !url.is_loopback() {
            Err(Forbidden::PlainHttp)
        } else {
            Ok(())
        }
    }

    /// Only the caller, or a server that is local itself, may name a local address.
    pub fn may_name(self, url: &Url, named_by: NamedBy) -> bool {
        match named_by {
            NamedBy::Caller => true,
            NamedBy::Server(server) => self.allow_local || !url.is_local() || server.is_local(),
            NamedBy::Stranger => self.allow_local || !url.is_local(),
        }
    }
}

impl Forbidden {
    pub fn problem(self) -> &'static str {
        match self {
            Self::Scheme => "it is not an http or https URL",
            Self::Password => "it holds a user name or password",
            Self::Local => "it is a local address, and a public server named it",
            Self::PlainHttp => "it uses plain http",
            Self::Vetoed => "allowUrl did not allow it",
        }
    }

    pub fn remedy(self) -> &'static str {
        match self {
            Self::Scheme => "Use an https URL.",
            Self::Password => "Remove them from the URL, and pass secrets in the credentials option.",
            Self::Local => "Set allowLocal only if you trust that server with your network.",
            Self::PlainHttp => "Use https, or set allowHttp if the network is yours.",
            Self::Vetoed => "Return true from allowUrl for the URLs that may be fetched.",
        }
    }
}
