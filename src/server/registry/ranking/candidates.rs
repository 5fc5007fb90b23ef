//! Reads the links of a query's terms, to find the entries that are worth fetching.

use std::collections::BTreeMap;

use super::sample::Sample;
use crate::{
    error::SkillError,
    model::CapabilityType,
    search::{Query, QueryTerm, bm25},
    server::{
        registry::{
            host::RegistryHost,
            rows,
            term_links::{self, TermLink},
        },
        store,
    },
};

/// A Worker on the free plan may make 50 queries of D1. That leaves room for the other reads, and for a repeated one.
const READS_PER_SEARCH: usize = 40;
/// Of a longer query, only the rarest terms are looked up. The others still count in the final ranking.
const LOOKED_UP_TERMS: usize = 32;
const LINKS_PER_READ: usize = 500;
/// With a type, a term's links are read on until this many are of that type, if there are reads to spare.
const ENOUGH_OF_A_TYPE: usize = 100;
/// A word link does not say how prominent its word is.
const MIDDLING_PROMINENCE: f64 = 0.5;

/// What the links of one term say.
#[derive(Default)]
struct Matches {
    /// By the name of each entry, the strength of its match. It is `None` for an entry of an unwanted type.
    strengths: BTreeMap<String, Option<f64>>,
    /// Whether these are all the entries that match.
    is_complete: bool,
}

/// Returns the names of entries, the most promising first. It corrects the sample's estimates by what it reads.
pub async fn find(
    host: &impl RegistryHost,
    query: &Query,
    capability_type: Option<CapabilityType>,
    sample: &mut Sample,
) -> Result<Vec<String>, SkillError> {
    let mut terms: Vec<_> = query.terms.iter().zip(&mut sample.statistics.matching).collect();
    terms.sort_by(|(_, one), (_, other)| one.total_cmp(other));
    terms.truncate(if sample.lacks_term_links { READS_PER_SEARCH / 2 } else { LOOKED_UP_TERMS });
    let reads_per_term = READS_PER_SEARCH / terms.len().max(1) - usize::from(sample.lacks_term_links);

    let mut scores = BTreeMap::<String, f64>::new();
    for (term, matching) in terms {
        let mut matches = Matches::default();
        matches.read_term_links(host, term, capability_type, reads_per_term).await?;
        if sample.lacks_term_links {
            matches.read_word_links(host, term).await?;
        }
        let seen = matches.strengths.len() as f64;
        *matching = if matches.is_complete { seen } else { seen.max(*matching) };
        let rarity = bm25::rarity(*matching, sample.statistics.skills);
        for (name, strength) in matches.strengths {
            if let Some(strength) = strength {
                *scores.entry(name).or_default() += rarity * strength;
            }
        }
    }
    let mut scores = Vec::from_iter(scores);
    scores.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    Ok(scores.into_iter().map(|(name, _)| name).collect())
}

impl Matches {
    async fn read_term_links(
        &mut self,
        host: &impl RegistryHost,
        term: &QueryTerm,
        wanted_type: Option<CapabilityType>,
        most_reads: usize,
    ) -> Result<(), SkillError> {
        let prefix = term_links::prefix_for(term);
        let mut after = String::new();
        let mut wanted_links = 0;
        for _ in 0..most_reads {
            let mut links = store::list(host, &prefix, &after, LINKS_PER_READ).await?;
            for link in links.iter().filter_map(|(key, _)| TermLink::read(key, &prefix)) {
                let is_wanted = wanted_type.is_none_or(|wanted| wanted.name() == link.capability_type);
                wanted_links += usize::from(is_wanted);
                let best = self.strengths.entry(link.entry_name.into()).or_default();
                let strength = term.weight(link.is_exact) * link.prominence;
                *best = is_wanted.then(|| strength.max(best.unwrap_or_default())).or(*best);
            }
            self.is_complete = links.len() < LINKS_PER_READ;
            if self.is_complete || wanted_links >= ENOUGH_OF_A_TYPE {
                break;
            }
            after = links.pop().map(|(key, _)| key).unwrap_or_default();
        }
        Ok(())
    }

    /// Entries that have no term links yet are found by the links of `q`. Those are for whole words, and have no type.
    async fn read_word_links(&mut self, host: &impl RegistryHost, term: &QueryTerm) -> Result<(), SkillError> {
        // A stem is the start of its words, but for the "i" that it has in place of a final "y".
        let start = term.text.strip_suffix('i').filter(|_| term.is_prefix()).unwrap_or(&term.text);
        let links = store::list(host, &rows::word_link_prefix(start), "", LINKS_PER_READ).await?;
        self.is_complete &= links.len() < LINKS_PER_READ;
        for (key, _) in &links {
            let strength = term.weight(true) * MIDDLING_PROMINENCE;
            self.strengths.entry(rows::entry_name_in(key).into()).or_insert(Some(strength));
        }
        Ok(())
    }
}
