//! A registry's rows. `docs/stores.md` describes the format, and `tests/samples` keeps one of each version.
//!
//! A link is a row with no value, whose key ends in a space and the name of an entry. Links serve as indexes. A reader
//! always checks the entry that a link leads to, so a stale link does no harm.

use serde::{Serialize, Serializer};

use super::{
    host::RegistryHost,
    term_links::{self, TERM_LINKS},
};
use crate::{
    address::{Url, encode_component},
    json::{self, Fields, Json, JsonString},
    model::{CapabilityType, Entry, Summary},
    search::SkillText,
    server::digest::digest,
};

const FORMAT: u8 = 1;

pub const ENTRIES: &str = "entry/";
pub const PROVIDERS: &str = "provider/";
/// A row here has no value, and names a provider whose entries have yet to be deleted.
pub const REMOVALS: &str = "removed/";
const PROVIDER_LINKS: &str = "listed/";
const TYPE_LINKS: &str = "type/";
const WORD_LINKS: &str = "word/";
pub const LINKS: [&str; 4] = [PROVIDER_LINKS, TYPE_LINKS, WORD_LINKS, TERM_LINKS];
/// This row holds the key of the provider that was refreshed last.
pub const REFRESHED: &str = "refreshed";

#[derive(Serialize)]
struct ProviderRow<'a> {
    format: u8,
    url: &'a str,
}

#[derive(Serialize)]
pub struct EntryRow<'a> {
    format: u8,
    /// The name of the provider whose index has the entry.
    pub provider: String,
    pub claim: OriginClaim,
    pub words: Vec<String>,
    /// Whether its writer also wrote its term links. A release without ranked search neither sets nor reads this. So
    /// such a row differs from the one that a crawl wants, and is written again with its links.
    pub has_term_links: bool,
    /// A search sends the entry on as it is, so it stays as text.
    pub entry: Json<'a>,
    #[serde(skip)]
    pub capability_type: CapabilityType,
}

/// Where an entry's descriptor is, as seen from the provider that lists it. A stronger claim displaces a weaker one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OriginClaim {
    OtherOrigin = 0,
    /// It is on the origin that the provider's index redirects to.
    AfterRedirect = 1,
    OwnOrigin = 2,
}

impl Serialize for OriginClaim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

impl<'a> EntryRow<'a> {
    pub fn new(
        provider: &str,
        claim: OriginClaim,
        words: Vec<String>,
        capability_type: CapabilityType,
        entry: Json<'a>,
    ) -> Self {
        Self { format: FORMAT, provider: provider.into(), claim, words, has_term_links: true, entry, capability_type }
    }

    /// Returns `None` for a row that is damaged, or of a later format.
    pub fn read(value: &'a str) -> Option<Self> {
        let fields = fields_of(value)?;
        let claim = match fields.number("claim")? as u8 {
            0 => OriginClaim::OtherOrigin,
            1 => OriginClaim::AfterRedirect,
            _ => OriginClaim::OwnOrigin,
        };
        let entry = fields.present("entry")?;
        let capability_type = Summary::read(entry).capability_type()?;
        let row = Self::new(&fields.text("provider")?, claim, fields.texts("words"), capability_type, entry);
        Some(Self { has_term_links: fields.flag("has_term_links"), ..row })
    }

    /// Calls `read` with what the ranker reads of the entry. A registry fetches no descriptors, so it has no tags.
    pub fn with_text<T>(&self, read: impl FnOnce(SkillText) -> T) -> T {
        let Summary { id, name, description, .. } = Summary::read(self.entry);
        let [id, name, description] = [id, name, description].map(|text| text.unwrap_or(JsonString::EMPTY).value());
        read(SkillText { id: &id, name: &name, description: &description, tags: "" })
    }

    /// The keys of the links by which searches find this entry, whose name is `name`, and last its provider's link.
    pub fn links(&self, host: &impl RegistryHost, name: &str) -> Vec<String> {
        [self.term_links(host, name), self.plain_links(name)].concat()
    }

    pub fn term_links(&self, host: &impl RegistryHost, name: &str) -> Vec<String> {
        self.with_text(|text| term_links::of_entry(text, self.capability_type, name, &|text| host.decompose(text)))
    }

    /// All its links but those for terms, which take far longer to work out.
    pub fn plain_links(&self, name: &str) -> Vec<String> {
        let type_link = type_link_prefix(self.capability_type) + name;
        let provider_link = provider_link_prefix(&self.provider) + name;
        self.words.iter().map(|word| word_link(word, name)).chain([type_link, provider_link]).collect()
    }
}

fn fields_of(value: &str) -> Option<Fields<'_>> {
    Some(Fields::new(json::parse(value).ok()?)).filter(|fields| fields.number("format") == Some(FORMAT.into()))
}

/// Clients require an id to be unique on its descriptor's origin. So those two make the name, and only one row has it.
pub fn entry_name(entry: &Entry) -> Option<String> {
    Some(digest(&[&Url::parse(&entry.descriptor_url)?.origin(), &entry.id.value()]))
}

pub fn entry_key(name: &str) -> String {
    format!("{ENTRIES}{name}")
}

/// The name of the entry that a link, or the entry's own key, ends in.
pub fn entry_name_in(key: &str) -> &str {
    key.rsplit([' ', '/']).next().unwrap_or_default()
}

pub fn provider_name(index_url: &Url) -> String {
    digest(&[index_url.as_str()])
}

pub fn provider_key(provider: &str) -> String {
    format!("{PROVIDERS}{provider}")
}

pub fn removal_key(provider: &str) -> String {
    format!("{REMOVALS}{provider}")
}

/// This row holds the last key with `prefix` that the sweep has checked.
pub fn sweep_cursor_key(prefix: &str) -> String {
    format!("swept/{prefix}")
}

pub fn write_provider(index_url: &Url) -> String {
    json::write(&ProviderRow { format: FORMAT, url: index_url.as_str() }).into_text()
}

/// Returns the URL of the provider's index.
pub fn read_provider(value: &str) -> Option<String> {
    fields_of(value)?.text("url")
}

pub fn word_link(word: &str, name: &str) -> String {
    format!("{} {name}", word_link_prefix(word))
}

/// The prefix of the links of every word that begins with `start`.
pub fn word_link_prefix(start: &str) -> String {
    format!("{WORD_LINKS}{}", encode_component(start))
}

pub fn type_link_prefix(capability_type: CapabilityType) -> String {
    format!("{TYPE_LINKS}{} ", capability_type.name())
}

pub fn provider_link_prefix(provider: &str) -> String {
    format!("{PROVIDER_LINKS}{provider} ")
}
