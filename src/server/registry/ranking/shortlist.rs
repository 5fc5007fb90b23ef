//! The entries that one search has read, with an index of them.

use std::collections::BTreeSet;

use crate::{
    model::CapabilityType,
    search::{Index, Query, Statistics},
    server::registry::{
        host::RegistryHost,
        rows::{self, EntryRow},
    },
};

#[derive(Default)]
pub struct Shortlist {
    index: Index,
    /// The type and the JSON text of each entry, in the index's order.
    entries: Vec<(CapabilityType, String)>,
    names: BTreeSet<String>,
    /// Whether any of them was written without term links.
    pub lacks_term_links: bool,
}

impl Shortlist {
    /// Takes an entry's row. One that cannot be read is skipped.
    pub fn add(&mut self, host: &impl RegistryHost, key: &str, value: &str) {
        let Some(row) = EntryRow::read(value) else { return };
        row.with_text(|text| self.index.add(text, &|text| host.decompose(text)));
        self.entries.push((row.capability_type, row.entry.text().into()));
        self.names.insert(rows::entry_name_in(key).into());
        self.lacks_term_links |= !row.has_term_links;
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn statistics(&self, query: &Query) -> Statistics {
        self.index.statistics(query)
    }

    /// Returns the JSON text of each, best first.
    pub fn best(
        &self,
        query: &Query,
        statistics: &Statistics,
        wanted_type: Option<CapabilityType>,
        limit: usize,
    ) -> Vec<String> {
        let is_wanted = |position: usize| {
            wanted_type.is_none_or(|wanted| self.entries.get(position).is_some_and(|(actual, _)| *actual == wanted))
        };
        let positions = self.index.rank(query, statistics, limit, is_wanted);
        positions.into_iter().filter_map(|position| Some(self.entries.get(position)?.1.clone())).collect()
    }
}
