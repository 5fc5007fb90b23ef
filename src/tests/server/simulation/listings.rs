//! Operators who add, remove and refresh providers at random, and what a registry must list afterwards.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::LazyLock,
};

use fastrand::Rng;
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::json;

use super::world::{PROCESSES, World, any_time, pick, until_death};
use crate::{
    address::Url,
    server::registry::{self, Registry, RegistryOptions},
    tests::server::{
        environment::Site,
        exchange::get,
        registry::setup::{A, B, entry, index_url},
    },
};

const DOMAINS: [&str; 2] = [A, B];
static URLS: LazyLock<[Url; 2]> = LazyLock::new(|| DOMAINS.map(index_url));

/// An entry of an index. Two providers may list the same id on the same origin.
#[derive(Clone, Copy)]
struct Skill {
    origin: &'static str,
    id: &'static str,
    description: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Add,
    Remove,
    Refresh,
}

/// An `add` or a `remove`.
struct MembershipChange {
    site: usize,
    action: Action,
    time: Range<f64>,
    has_succeeded: bool,
}

pub struct Listings<'a> {
    world: &'a World,
    /// What each provider lists now.
    indexes: RefCell<[Vec<Skill>; 2]>,
    changes: RefCell<Vec<MembershipChange>>,
}

pub async fn play(world: &World, mut random: Rng) -> Listings<'_> {
    let listings = Listings { world, indexes: RefCell::default(), changes: RefCell::default() };
    let later_actions =
        (0..random.u8(1..5)).map(|_| pick(&mut random, [Action::Add, Action::Add, Action::Remove, Action::Refresh]));
    let actions = Vec::from_iter([Action::Add].into_iter().chain(later_actions));
    join_all(actions.into_iter().map(|action| listings.act(action, random.fork()))).await;
    if random.bool() {
        listings.publish(random.usize(..DOMAINS.len()), &mut random);
    }
    listings
}

/// The term that stands for one of the words in these entries.
fn term_of(word: &str) -> Option<&str> {
    match word {
        "a" => None,
        "example" => Some("exampl"),
        "shared" => Some("share"),
        _ => Some(word),
    }
}

impl Listings<'_> {
    /// A provider changes its index. An entry that it leaves out is gone, or has turned private.
    fn publish(&self, site: usize, random: &mut Rng) {
        let mut skills = Vec::new();
        for (origin, id) in [(A, "shared"), (DOMAINS[site], "own")] {
            if random.bool() {
                skills.push(Skill { origin, id, description: pick(random, ["old", "new"]) });
            }
        }
        // An entry is named after the provider that lists it.
        let entries = skills.iter().map(|skill| {
            entry(skill.origin, skill.id, json!({ "name": DOMAINS[site], "description": skill.description }))
        });
        let discovery = json!({ "skills": Vec::from_iter(entries) });
        let published = Site { discovery, served_from: None, takes_ms: pick(random, [0.0, 10.0, 30.0, 1000.0]) };
        self.world.environment.sites.borrow_mut().insert(URLS[site].as_str().into(), published);
        self.indexes.borrow_mut()[site] = skills;
    }

    async fn act(&self, action: Action, mut random: Rng) {
        // Most actions come close to the outage's start, and so to each other.
        let near_outage = (self.world.outage.start + f64::from(random.i8(-60..60))).max(0.0);
        let elsewhere = any_time(&mut random);
        self.world.sleep(pick(&mut random, [near_outage, near_outage, elsewhere])).await;
        let site = pick(&mut random, [0, 0, 1]);
        self.publish(site, &mut random);
        let process = random.usize(..PROCESSES);
        let mut host = self.world.environment.host();
        // One process has not been upgraded yet.
        host.is_released = process == 0;
        let work = async {
            match action {
                Action::Add => registry::add(&host, &URLS[site]).await.is_ok(),
                Action::Remove => registry::remove(&host, &URLS[site]).await.is_ok(),
                Action::Refresh => registry::refresh(&host, |_, _| {}).await.is_ok(),
            }
        };
        let began_at = self.world.now();
        let outcome = until_death(&self.world.environment, self.world.next_death(process), work).await;
        self.world.note(outcome.is_none(), "a process died at work");
        let change =
            MembershipChange { site, action, time: began_at..self.world.now(), has_succeeded: outcome == Some(true) };
        self.changes.borrow_mut().extend((action != Action::Refresh).then_some(change));
    }

    pub async fn check(&self) {
        self.world.note(self.stray_or_missing_rows().is_some(), "a quiet refresh repaired the rows");
        self.world.note(self.has_released_row(), "a quiet refresh migrated a released row");
        let mut members = BTreeSet::new();
        let host = self.world.environment.host();
        let refresh = registry::refresh(&host, |url, outcome| {
            assert!(outcome.is_ok(), "a quiet crawl failed");
            members.extend(URLS.iter().position(|known| known.as_str() == url.as_str()));
        });
        refresh.await.unwrap();
        for site in 0..DOMAINS.len() {
            assert!(
                self.must_be_member(site).is_none_or(|must| must == members.contains(&site)),
                "an add or a remove was undone"
            );
        }

        let mut expected = self.expected_entries(&members);
        assert_eq!(self.listed("/skills").await, expected, "the registry does not list what its providers do");
        expected.retain(|[.., description]| *description == "new");
        assert_eq!(self.listed("/skills?search=new").await, expected, "a ranked search finds other entries");
        assert_eq!(self.stray_or_missing_rows(), None, "these rows are stray or missing");
        assert!(!self.has_released_row(), "a row was not migrated");
    }

    /// The name, id and description of each entry, sorted.
    async fn listed(&self, path: &str) -> Vec<[String; 3]> {
        let registry = Registry::new(RegistryOptions::default());
        let reply = self.world.environment.send(get(path), async move |host| registry.handle(host).await).await;
        let listed = reply.body["skills"].as_array().unwrap().iter();
        let mut listed = Vec::from_iter(
            listed.map(|entry| ["name", "id", "description"].map(|member| entry[member].as_str().unwrap().to_owned())),
        );
        listed.sort_unstable();
        listed
    }

    fn has_released_row(&self) -> bool {
        let rows = self.world.environment.store.rows();
        rows.iter().any(|(key, value)| key.starts_with("entry/") && !value.contains("has_term_links"))
    }

    /// `None` if either is right, because the last change failed or another may have reached the store after it.
    fn must_be_member(&self, site: usize) -> Option<bool> {
        let changes = self.changes.borrow();
        let changes = Vec::from_iter(changes.iter().filter(|change| change.site == site));
        let Some(last) = changes.last() else { return Some(false) };
        let outage = &self.world.outage;
        let is_clearly_earlier = |change: &MembershipChange| {
            let may_land_late = change.time.start < outage.end && outage.start <= change.time.end;
            change.time.end + 100.0 < last.time.start && !may_land_late
        };
        let has_no_rival = changes.iter().all(|change| change.action == last.action || is_clearly_earlier(change));
        (last.has_succeeded && has_no_rival).then_some(last.action == Action::Add)
    }

    /// The name, id and description of each, sorted.
    fn expected_entries(&self, members: &BTreeSet<usize>) -> Vec<[&'static str; 3]> {
        let mut entries = BTreeMap::new();
        // A comes first, and so keeps the entries on its own origin.
        for site in members {
            for Skill { origin, id, description } in self.indexes.borrow()[*site].iter().copied() {
                self.world.note(entries.contains_key(&(origin, id)), "a contested entry was listed");
                entries.entry((origin, id)).or_insert([DOMAINS[*site], id, description]);
            }
        }
        let mut entries = Vec::from_iter(entries.into_values());
        entries.sort_unstable();
        entries
    }

    /// Compares the registry's rows with those that its entries need, by the format in `docs/stores.md`.
    fn stray_or_missing_rows(&self) -> Option<Vec<String>> {
        #[derive(Deserialize)]
        struct EntryRow {
            provider: String,
            words: Vec<String>,
        }

        let mut rows = self.world.environment.store.rows();
        rows.retain(|key, _| !key.starts_with("execution/"));
        let mut needed = BTreeSet::from_iter(rows.keys().filter(|key| key.starts_with("provider/")).cloned());
        for (key, value) in &rows {
            let Some(name) = key.strip_prefix("entry/") else { continue };
            let EntryRow { provider, words } = serde_json::from_str(value).unwrap();
            needed.extend([key.clone(), format!("provider/{provider}")]);
            needed.extend([format!("listed/{provider} {name}"), format!("type/api {name}")]);
            needed.extend(words.iter().map(|word| format!("word/{word} {name}")));
            // Each term needs one link, of any grade.
            for term in words.iter().filter_map(|word| term_of(word)) {
                let (start, end) = (format!("term/{term} "), format!(" api {name}"));
                let link = rows.keys().find(|key| key.starts_with(&start) && key.ends_with(&end));
                needed.insert(link.cloned().unwrap_or(start + "??" + &end));
            }
        }
        let wrong = Vec::from_iter(needed.symmetric_difference(&rows.into_keys().collect()).cloned());
        Some(wrong).filter(|wrong| !wrong.is_empty())
    }
}
