//! Estimates what the ranker must know about the whole registry, from its first entries.
//!
//! An entry's name is a hash, so the first entries by name are a random sample. And the more entries there are, the
//! closer to the start of the alphabet that sample ends, which tells their number to within about 7%.

use super::shortlist::Shortlist;
use crate::{
    error::SkillError,
    search::{Query, Statistics},
    server::{
        registry::{
            host::RegistryHost,
            rows::{self, ENTRIES},
        },
        store,
    },
};

const SAMPLED_ENTRIES: usize = 200;
/// The characters of base64url, in the order in which keys sort.
const ALPHABET: &str = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
/// This many characters of a name tell a billion positions apart.
const TELLING_CHARACTERS: usize = 5;

pub struct Sample {
    /// Whether the registry has no other entries.
    pub is_everything: bool,
    /// Whether some entries were written without term links, by a release that had no ranked search.
    pub lacks_term_links: bool,
    pub statistics: Statistics,
}

impl Sample {
    /// The entries go on the shortlist, which must be empty.
    pub async fn take(host: &impl RegistryHost, query: &Query, shortlist: &mut Shortlist) -> Result<Self, SkillError> {
        let sampled = store::list(host, ENTRIES, "", SAMPLED_ENTRIES + 1).await?;
        for (key, value) in &sampled {
            shortlist.add(host, key, value);
        }
        let mut statistics = shortlist.statistics(query);
        let last = sampled.get(SAMPLED_ENTRIES);
        if let Some((key, _)) = last {
            let share = share_of_names_up_to(rows::entry_name_in(key));
            statistics.skills /= share;
            statistics.matching.iter_mut().for_each(|matching| *matching /= share);
        }
        Ok(Self { is_everything: last.is_none(), lacks_term_links: shortlist.lacks_term_links, statistics })
    }
}

/// Returns more than 0, and at most 1.
fn share_of_names_up_to(name: &str) -> f64 {
    let mut share = 0.0;
    let mut step = 1.0;
    for character in name.chars().take(TELLING_CHARACTERS) {
        step /= ALPHABET.len() as f64;
        share += step * ALPHABET.find(character).unwrap_or_default() as f64;
    }
    share + step
}
