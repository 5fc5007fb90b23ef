//! Ranks skills by how well they match a query in ordinary words. `docs/search.md` states the rules to users.
//!
//! `terms` turns text into the terms that are compared, `index` records which skills have each, and `bm25` scores a match.
//! `findSkills` indexes all of its entries. A registry indexes only those that its store has suggested.

pub mod bm25;
mod index;
mod query;
mod stop_words;
mod terms;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

pub use index::{Index, SkillText, Statistics};
pub use query::{Query, QueryTerm};
pub use terms::{Decompose, is_unspaced};
