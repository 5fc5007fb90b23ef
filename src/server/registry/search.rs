//! One page of `GET /skills`. It reads a bounded number of rows, however many there are.

use super::{
    host::RegistryHost,
    rows::{self, ENTRIES, EntryRow},
    words,
};
use crate::{
    address::{Url, form},
    error::SkillError,
    limits::{ENTRIES_PER_PAGE, QUERY_BYTES},
    model::CapabilityType,
    server::{caching, error_response::ErrorResponse, host::IncomingRequest, request, response::Response, store},
};

/// If its filters let little through, a page is sent short after this many reads, with a link to the next.
const READS_PER_PAGE: usize = 5;
/// To choose the range to scan, those of this many words are compared, by counting up to this many of their links.
const COMPARED_WORDS: usize = 4;
const COMPARED_LINKS: usize = 1000;
const LONGEST_CURSOR: usize = 400;

struct Query {
    capability_type: Option<CapabilityType>,
    /// Each of these must be the start of a word of the entry. The longest comes first.
    terms: Vec<String>,
}

/// A range of keys that leads to every match, and to other entries too.
struct KeyRange<'a> {
    prefix: String,
    /// The term whose word links these are, if they are word links.
    term: Option<&'a str>,
}

struct Matches {
    /// The JSON text of each entry.
    entries: Vec<String>,
    /// The last key that was read, if there are more to read.
    cursor: Option<String>,
}

pub async fn page(host: &(impl RegistryHost + IncomingRequest), url: &Url) -> Result<Response, ErrorResponse> {
    let parameter = |name| form::values(url.query(), name).next().unwrap_or_default();
    let text = parameter("q");
    if text.len() > QUERY_BYTES {
        return Err(ErrorResponse::new(400, format!("The query's q is longer than {QUERY_BYTES} bytes.")));
    }
    let query = Query::new(request::type_filter(url)?, words::of(host, &text, usize::MAX));
    let respond_with = |entries: &[String]| {
        caching::public(host, format!(r#"{{"skills":[{}]}}"#, entries.join(",")), caching::FRESH_SECONDS)
    };
    // A query that is all punctuation matches nothing, whereas an empty one matches everything.
    if query.terms.is_empty() && !text.trim().is_empty() {
        return Ok(respond_with(&[]));
    }

    let after = parameter("after");
    let range = if after.is_empty() {
        shortest_range(host, query.ranges()).await.map_err(ErrorResponse::unavailable)?
    } else {
        let is_key = after.len() <= LONGEST_CURSOR && after.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        query.ranges().into_iter().find(|range| is_key && after.starts_with(&range.prefix))
    };
    let range = range
        .ok_or_else(|| ErrorResponse::new(400, "The query's after is not from this search. Follow the Link header."))?;
    let Matches { entries, cursor } = scan(host, &query, &range, after).await.map_err(ErrorResponse::unavailable)?;

    let mut response = respond_with(&entries);
    if let Some(cursor) = cursor {
        let parameters =
            [("type", query.capability_type.map_or("", CapabilityType::name)), ("q", &text), ("after", &cursor)];
        let parameters: Vec<_> = parameters.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        // The link is relative, so that it works behind any proxy or router.
        response.add_header("link", &format!("<?{}>; rel=\"next\"", form::write(&parameters)));
    }
    Ok(response)
}

impl Query {
    fn new(capability_type: Option<CapabilityType>, mut words: Vec<String>) -> Self {
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        // A word that is the start of another adds nothing, and would make it unclear which range a cursor is in.
        let mut terms: Vec<String> = Vec::new();
        for word in words {
            if !terms.iter().any(|longer| longer.starts_with(&word)) {
                terms.push(word);
            }
        }
        Self { capability_type, terms }
    }

    /// Any one of these ranges is enough to find every match.
    fn ranges(&self) -> Vec<KeyRange<'_>> {
        let by_word = self.terms.iter().take(COMPARED_WORDS);
        let by_word = by_word.map(|term| KeyRange { prefix: rows::word_link_prefix(term), term: Some(term) });
        let by_type_or_all =
            self.capability_type.map(rows::type_link_prefix).or(self.terms.is_empty().then(|| ENTRIES.into()));
        by_word.chain(by_type_or_all.map(|prefix| KeyRange { prefix, term: None })).collect()
    }

    /// `key` is the one in `range` that led to the row.
    fn matches(&self, row: &EntryRow, range: &KeyRange, key: &str) -> bool {
        let first_word = |term: &str| row.words.iter().find(|word| word.starts_with(term));
        // An entry has a link for each of its words that starts with the term. Only one counts, so it is listed once.
        let is_first_link =
            |term| first_word(term).is_some_and(|word| rows::word_link(word, rows::entry_name_in(key)) == key);
        range.term.is_none_or(is_first_link)
            && self.terms.iter().all(|term| first_word(term).is_some())
            && self.capability_type.is_none_or(|wanted| row.capability_type == wanted)
    }
}

async fn shortest_range<'a>(
    host: &impl RegistryHost,
    mut ranges: Vec<KeyRange<'a>>,
) -> Result<Option<KeyRange<'a>>, SkillError> {
    if ranges.len() == 1 {
        return Ok(ranges.pop());
    }
    let mut counted = Vec::new();
    for range in ranges {
        let count = store::list(host, &range.prefix, "", COMPARED_LINKS).await?.len();
        if count <= ENTRIES_PER_PAGE {
            return Ok(Some(range));
        }
        counted.push((count, range));
    }
    Ok(counted.into_iter().min_by_key(|(count, _)| *count).map(|(_, range)| range))
}

async fn scan(
    host: &impl RegistryHost,
    query: &Query,
    range: &KeyRange<'_>,
    mut after: String,
) -> Result<Matches, SkillError> {
    let mut entries = Vec::new();
    for _ in 0..READS_PER_PAGE {
        let (mut keys, mut values): (Vec<_>, Vec<_>) =
            store::list(host, &range.prefix, &after, ENTRIES_PER_PAGE + 1).await?.into_iter().unzip();
        let is_last = keys.len() <= ENTRIES_PER_PAGE;
        keys.truncate(ENTRIES_PER_PAGE);
        if range.prefix != ENTRIES {
            let entry_keys: Vec<_> = keys.iter().map(|link| rows::entry_key(rows::entry_name_in(link))).collect();
            values = store::get(host, &entry_keys).await?.into_iter().map(Option::unwrap_or_default).collect();
        }
        for (key, value) in keys.into_iter().zip(values) {
            if entries.len() == ENTRIES_PER_PAGE {
                return Ok(Matches { entries, cursor: Some(after) });
            }
            let row = EntryRow::read(&value).filter(|row| query.matches(row, range, &key));
            entries.extend(row.map(|row| row.entry.text().to_owned()));
            after = key;
        }
        if is_last {
            return Ok(Matches { entries, cursor: None });
        }
        if entries.len() == ENTRIES_PER_PAGE {
            break;
        }
    }
    Ok(Matches { entries, cursor: Some(after) })
}
