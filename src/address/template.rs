//! Status and result URLs, which have a place for the execution's id.

use super::{encoding::encode_component, url::Url};

pub const PLACEHOLDER: &str = "{execution_id}";

/// URL libraries escape the braces when a provider builds the template with one.
const SPELLINGS: [&str; 3] = [PLACEHOLDER, "%7Bexecution_id%7D", "%7bexecution_id%7d"];

/// Real ids are tens of bytes. This bounds a template that repeats its placeholder.
const LONGEST_URL: usize = 1024 * 1024;

fn substitute(template: &str, encoded_id: &str) -> Option<String> {
    let places: usize = SPELLINGS.iter().map(|spelling| template.matches(spelling).count()).sum();
    (places.saturating_mul(encoded_id.len()) <= LONGEST_URL)
        .then(|| SPELLINGS.iter().fold(template.to_owned(), |text, spelling| text.replace(spelling, encoded_id)))
}

/// The template's URL for a stand-in id, or `None` if the id could choose the origin.
pub fn sample(template: &str) -> Option<Url> {
    let (one, other) = (fill(template, "x")?, fill(template, "y")?);
    one.has_origin_of(&other).then_some(one)
}

/// The URL for one execution, or `None` if the id would change the rest of the path.
pub fn fill(template: &str, id: &str) -> Option<Url> {
    if matches!(id, "" | "." | "..") {
        return None;
    }
    let encoded = encode_component(id);
    if SPELLINGS.iter().any(|spelling| template.contains(spelling)) {
        Url::parse(&substitute(template, &encoded)?)
    } else {
        Some(Url::parse(template)?.with_segment(&encoded))
    }
}
