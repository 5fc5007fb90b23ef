//! A signed document, and every URL that it sends a caller to, must be on its provider's origin.

use super::verdict::VerificationFailure;
use crate::{
    address::{Url, template},
    diagnostics::wording::printable,
    json::{Json, JsonString},
    model::{Addresses, Index, ProviderInfo, TrustReason},
};

/// Returns the provider's URL.
pub fn check(document: Json, provider: &ProviderInfo, served_from: Option<&Url>) -> Result<Url, VerificationFailure> {
    let home = provider.url().ok_or_else(|| {
        VerificationFailure::new(TrustReason::OriginMismatch, "The provider has no url to find its keys at.")
    })?;
    if let Some(url) = served_from {
        require_origin(&home, "The document's own address", Some(url))?;
    }
    let addresses = Addresses::of(document);
    if addresses.has_endpoint {
        require_origin(
            &home,
            "The endpoint",
            addresses.endpoint_url.and_then(|url| Url::parse(&url.value())).as_ref(),
        )?;
    }
    for (subject, text) in [("The status_url", addresses.status_url), ("The result_url", addresses.result_url)] {
        if let Some(text) = text.map(JsonString::value).filter(|text| !text.is_empty()) {
            require_origin(&home, subject, template::sample(&text).as_ref())?;
        }
    }
    for entry in Index::read(document).into_iter().flat_map(Index::entries) {
        require_origin(&home, "An entry's descriptor_url", entry.descriptor_url().as_ref())?;
    }
    Ok(home)
}

/// `url` is `None` if it is missing or malformed, and that fails too.
pub fn require_origin(home: &Url, subject: &str, url: Option<&Url>) -> Result<(), VerificationFailure> {
    if url.is_some_and(|url| url.has_origin_of(home)) {
        return Ok(());
    }
    let actual = url.map_or("no origin".into(), |url| printable(&url.origin()));
    let message = format!("{subject} is on {actual}, but the provider is {}.", printable(&home.origin()));
    Err(VerificationFailure::new(TrustReason::OriginMismatch, message))
}
