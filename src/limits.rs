//! Every limit on input. `docs/limits.md` states them to users.

const MIB: usize = 1024 * 1024;

/// For a fetched descriptor, a key document or a token reply.
pub const SMALL_DOCUMENT_BYTES: usize = MIB;
pub const DOCUMENT_BYTES: usize = 8 * MIB;
/// One discovery reads up to this many times `DOCUMENT_BYTES`.
pub const DOCUMENTS_IN_TOTAL: usize = 8;
pub const NESTING: usize = 100;
/// For JSON of our own that has a document inside it.
pub const WRAPPED_NESTING: usize = 2 * NESTING;
pub const DIAGNOSTICS: usize = 100;
/// For the paths of all of a report's diagnostics. Each path repeats the names above it, which may be megabytes long.
pub const PATH_BYTES: usize = 100_000;
/// For all the copies of a document that are checked in order to confirm its fixes.
pub const RECHECKED_BYTES: usize = 2 * MIB;
/// How many of a schema's allowed values or members a diagnostic names.
pub const LISTED_OPTIONS: usize = 100;
pub const SCHEMA_STEPS: usize = 25_000_000;
pub const REJECTED_ENTRIES: usize = 1000;
pub const ERRORS_PER_REJECTED_ENTRY: usize = 20;
/// The most attempts, and the longest backoff, that a descriptor may ask for.
pub const DESCRIPTOR_ATTEMPTS: f64 = 10.0;
pub const DESCRIPTOR_BACKOFF_MS: f64 = 60_000.0;
/// The deadline of a call when neither the caller nor the descriptor sets one.
pub const DEFAULT_TIMEOUT_MS: f64 = 30_000.0;
/// It is added to a deadline that comes from a skill. It is longer than the margin of the last poll.
pub const DEADLINE_GRACE_MS: f64 = 2000.0;
pub const DEFAULT_FRESHNESS_SECONDS: u64 = 60;
pub const LONGEST_FRESHNESS_SECONDS: u64 = 24 * 60 * 60;
/// This is twice what DNS allows. URL parsers take quadratic time over an international host name.
pub const AUTHORITY_BYTES: usize = 512;
/// How long the body of an error reply may take.
pub const ERROR_BODY_MS: f64 = 5000.0;
pub const REDIRECTS: usize = 5;
pub const REGISTRY_PAGES: usize = 100;
pub const CONCURRENT_REQUESTS: usize = 6;
pub const KEY_DOCUMENTS: usize = 100;
/// How long a discovery waits for one provider's key document.
pub const KEY_TIMEOUT_MS: f64 = 5000.0;
pub const KEY_FRESHNESS_MS: f64 = 5.0 * 60.0 * 1000.0;
pub const LISTED_ENTRY_BYTES: usize = 16_000;
pub const ENTRIES_PER_PAGE: usize = 200;
pub const SEARCHED_WORDS_PER_ENTRY: usize = 64;
pub const QUERY_BYTES: usize = 200;
/// The ranker reads this much of a query, and of each field of a skill.
pub const SEARCHED_CHARACTERS: usize = 2000;
/// How many of an entry's terms a registry makes links for.
pub const LINKED_TERMS_PER_ENTRY: usize = 128;
pub const PROVIDERS_PER_REFRESH: usize = 10;

/// Writes a size in MiB if it is a whole number of them, and otherwise in bytes.
pub fn size_in_words(bytes: usize) -> String {
    if bytes.is_multiple_of(MIB) { format!("{} MiB", bytes / MIB) } else { format!("{bytes} bytes") }
}
