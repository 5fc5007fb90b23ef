//! An inverted index in memory: for each term, the skills that have it. A skill is known by the order of its adding.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Bound,
};

use super::{
    bm25,
    query::{Query, QueryTerm},
    terms::{self, Decompose},
};

/// A term in a skill's name counts as this many in any other field.
const NAME_WEIGHT: u32 = 2;

/// What is searched of one skill.
#[derive(Clone, Copy)]
pub struct SkillText<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub description: &'a str,
    /// All of them, with spaces between.
    pub tags: &'a str,
}

/// What BM25 needs to know about all the skills that are searched, of which an index may hold only some.
pub struct Statistics {
    pub skills: f64,
    pub average_length: f64,
    /// For each term of the query, how many skills match it.
    pub matching: Vec<f64>,
}

#[derive(Default)]
pub struct Index {
    skills: Vec<IndexedSkill>,
    /// The position of each term in `postings`. It is sorted, so that terms with the same start are together.
    vocabulary: BTreeMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    /// The terms of each word that has been seen. Most words come again, and stemming is the slowest step.
    known_words: HashMap<String, Vec<KnownTerm>>,
}

struct IndexedSkill {
    id: String,
    /// The sum of the frequencies of its terms.
    length: u32,
}

struct Posting {
    skill: usize,
    frequency: u32,
}

#[derive(Clone, Copy)]
struct KnownTerm {
    position: usize,
    is_stop_word: bool,
}

impl Index {
    pub fn add(&mut self, text: SkillText, decompose: Decompose) {
        let skill = self.skills.len();
        let mut length = 0;
        for (field, weight) in [(text.name, NAME_WEIGHT), (text.id, 1), (text.tags, 1), (text.description, 1)] {
            for term in self.terms_of(field, decompose) {
                let Some(postings) = self.postings.get_mut(term.position) else { continue };
                match postings.last_mut().filter(|last| last.skill == skill) {
                    Some(posting) => posting.frequency += weight,
                    None => postings.push(Posting { skill, frequency: weight }),
                }
                length += weight;
            }
        }
        self.skills.push(IndexedSkill { id: text.id.into(), length });
    }

    fn terms_of(&mut self, field: &str, decompose: Decompose) -> Vec<KnownTerm> {
        let mut found = Vec::new();
        for word in terms::words(&terms::normalize(field, decompose)) {
            if let Some(known) = self.known_words.get(word) {
                found.extend_from_slice(known);
                continue;
            }
            let known: Vec<_> = terms::of_word(word).into_iter().map(|term| self.learn(term)).collect();
            found.extend_from_slice(&known);
            self.known_words.insert(word.into(), known);
        }
        terms::drop_stop_words(&mut found, |term| term.is_stop_word);
        found
    }

    fn learn(&mut self, term: terms::Term) -> KnownTerm {
        let position = *self.vocabulary.entry(term.text).or_insert_with(|| {
            self.postings.push(Vec::new());
            self.postings.len() - 1
        });
        KnownTerm { position, is_stop_word: term.is_stop_word }
    }

    /// The terms of a single skill in the order of its text, each with its prominence among skills of this length.
    pub fn terms_of_one(text: SkillText, average_length: f64, decompose: Decompose) -> Vec<(String, f64)> {
        let mut index = Self::default();
        index.add(text, decompose);
        let mut terms = vec![None; index.postings.len()];
        for (term, position) in std::mem::take(&mut index.vocabulary) {
            let posting = index.postings.get(position).and_then(|postings| postings.first());
            if let Some((slot, posting)) = terms.get_mut(position).zip(posting) {
                *slot = Some((term, index.prominence(posting, average_length)));
            }
        }
        terms.into_iter().flatten().collect()
    }

    /// Returns up to `limit` of the skills that match any term, best first.
    pub fn search(&self, query: &Query, limit: usize) -> Vec<usize> {
        self.rank(query, &self.statistics(query), limit, |_| true)
    }

    pub fn statistics(&self, query: &Query) -> Statistics {
        let skills = self.skills.len() as f64;
        let total_length: f64 = self.skills.iter().map(|skill| f64::from(skill.length)).sum();
        let average_length = (total_length / skills).max(1.0);
        let matching = query.terms.iter().map(|term| self.matches(term, average_length).len() as f64).collect();
        Statistics { skills, average_length, matching }
    }

    /// As `search`, among the skills that are wanted. Equal scores go by id, and then by the order of adding.
    pub fn rank(
        &self,
        query: &Query,
        statistics: &Statistics,
        limit: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut scores = vec![0.0_f64; self.skills.len()];
        for (term, matching) in query.terms.iter().zip(&statistics.matching) {
            let rarity = bm25::rarity(*matching, statistics.skills);
            for (skill, strength) in self.matches(term, statistics.average_length) {
                if let Some(score) = scores.get_mut(skill) {
                    *score += rarity * strength;
                }
            }
        }
        let scored = scores.into_iter().zip(&self.skills).enumerate();
        // The bits of positive numbers sort as the numbers do, and inverting them puts the highest first.
        let mut ranked: Vec<_> = scored
            .filter(|(position, (score, _))| *score > 0.0 && is_wanted(*position))
            .map(|(position, (score, skill))| (!score.to_bits(), skill.id.as_str(), position))
            .collect();
        if limit < ranked.len() {
            ranked.select_nth_unstable(limit);
            ranked.truncate(limit);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, _, position)| position).collect()
    }

    /// Returns each skill that matches the term once, with the strength of its best match.
    fn matches(&self, term: &QueryTerm, average_length: f64) -> Vec<(usize, f64)> {
        let from_term = self.vocabulary.range::<str, _>((Bound::Included(term.text.as_str()), Bound::Unbounded));
        let mut matches = Vec::new();
        for (text, position) in from_term.take_while(|(text, _)| term.matches(text)) {
            let weight = term.weight(*text == term.text);
            let postings = self.postings.get(*position).into_iter().flatten();
            matches.extend(postings.map(|posting| (posting.skill, weight * self.prominence(posting, average_length))));
        }
        // The postings of each term are in order already, which a stable sort takes advantage of.
        matches.sort_by_key(|(skill, _)| *skill);
        matches.dedup_by(|later, kept| {
            let is_same_skill = later.0 == kept.0;
            if is_same_skill {
                kept.1 = kept.1.max(later.1);
            }
            is_same_skill
        });
        matches
    }

    fn prominence(&self, posting: &Posting, average_length: f64) -> f64 {
        let length = self.skills.get(posting.skill).map_or(0, |skill| skill.length);
        bm25::prominence(posting.frequency, length, average_length)
    }
}
