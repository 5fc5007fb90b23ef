//! URLs, and the rules on which of them may be fetched.

mod encoding;
pub mod form;
mod local;
mod normal_form;
mod policy;
pub mod target;
pub mod template;
#[cfg(test)]
mod tests;
mod url;

pub use encoding::encode_component;
pub use policy::{Forbidden, NamedBy, Policy};
pub use url::Url;
