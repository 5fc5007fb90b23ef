//! Reads an address that the caller typed, and decides whether a URL may be fetched.

use super::{host::Host, session::Session};
use crate::{
    address::{Forbidden, NamedBy, Url, target},
    diagnostics::Diagnostic,
    error::{Reason, SkillError},
};

pub fn parse_address(typed: &str) -> Result<Url, SkillError> {
    target::parse(typed).ok_or_else(|| {
        // The text is not quoted, because a URL that fails to parse may still hold a password.
        let (message, hint) = match typed.trim_start().chars().next() {
            None => ("It is empty.", "Give a domain, such as \"example.com\", or a whole URL."),
            Some('{') => ("It is JSON text.", "Pass a descriptor's text to parseDescriptor first."),
            Some('/' | '.') => ("It has no host.", "Give a whole URL, such as \"https://example.com/skill.json\"."),
            Some(_) => {
                ("It is no domain or URL.", "Write it as \"example.com\" or \"https://example.com/skill.json\".")
            }
        };
        let diagnostic = Diagnostic::new("invalid-url", message).expected("a domain or an absolute URL").hint(hint);
        SkillError::invalid(Reason::InvalidInputs, "The address cannot be used", vec![diagnostic])
    })
}

impl<H: Host> Session<'_, H> {
    /// Applies our own rules to a URL. It is for a URL that will be fetched later.
    pub fn check_policy(&self, url: &Url, named_by: NamedBy) -> Result<(), SkillError> {
        self.options.policy().check(url, named_by).map_err(|why| SkillError::blocked(url, why))
    }

    /// Applies our own rules, and then asks the caller's `allowUrl`. It is for a URL that is about to be fetched.
    pub(super) async fn permit(&self, url: &Url, named_by: NamedBy<'_>) -> Result<(), SkillError> {
        self.check_policy(url, named_by)?;
        match self.host.allows_url(url).await {
            Ok(true) => Ok(()),
            refused => Err(SkillError::blocked(url, Forbidden::Vetoed).caused_by(refused.err())),
        }
    }
}
