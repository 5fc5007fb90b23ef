//! A registry in an `Environment`, and the providers that it reads.

use std::{ops::Deref, rc::Rc};

use serde_json::{Value, json};

use crate::{
    address::Url,
    server::registry::{self, Crawl, CrawlError, Registry, RegistryHost, RegistryOptions},
    tests::{
        documents::{each, patched},
        scenario::to_value,
        server::{
            environment::{Environment, Site},
            exchange::{TestReply, TestRequest, get},
        },
    },
};

pub const A: &str = "a.example";
pub const B: &str = "b.example";
pub const NOTHING: [&str; 0] = [];

pub struct TestRegistry {
    registry: Rc<Registry>,
    environment: Rc<Environment>,
}

impl Deref for TestRegistry {
    type Target = Environment;

    fn deref(&self) -> &Environment {
        &self.environment
    }
}

pub fn registry_with(options: RegistryOptions) -> TestRegistry {
    TestRegistry { registry: Registry::new(options).into(), environment: Environment::new() }
}

/// It takes changes over HTTP, from alice.
pub fn registry() -> TestRegistry {
    registry_with(RegistryOptions { authorizes: true, ..RegistryOptions::default() })
}

/// An entry whose descriptor is on `domain`.
pub fn entry(domain: &str, id: &str, patch: Value) -> Value {
    let entry = json!({
        "id": id, "name": "Skill", "capability_type": "api", "description": "", "access": "public", "version": "1.0.0",
        "descriptor_url": format!("https://{domain}/skills/{id}"),
    });
    patched(entry, patch)
}

pub fn described(id: &str, description: &str) -> Value {
    entry(A, id, json!({ "description": description }))
}

pub fn index_url(domain: &str) -> Url {
    registry::index_url(domain).unwrap()
}

/// How many calls of the store an action makes, in a registry where `A` has listed these entries.
pub fn count_calls(entries: &[Value], action: impl AsyncFnOnce(&TestRegistry)) -> usize {
    let registry = registry();
    registry.run(registry.list(A, entries));
    let before = registry.store.call_count();
    registry.test(action);
    registry.store.call_count() - before
}

impl TestRegistry {
    pub fn test(&self, test: impl AsyncFnOnce(&Self)) {
        self.run(test(self));
    }

    pub async fn send(&self, request: TestRequest) -> TestReply {
        let registry = self.registry.clone();
        self.environment.send(request, async move |host| registry.handle(host).await).await
    }

    /// From now on, the provider at `domain` lists these entries.
    pub fn publish(&self, domain: &str, entries: &[Value]) {
        let discovery = json!({ "skills": entries, "rejected": [], "trust": { "status": "unsigned" } });
        self.sites.borrow_mut().insert(index_url(domain).as_str().into(), Site { discovery, ..Site::default() });
    }

    pub fn change_site(&self, domain: &str, change: impl FnOnce(&mut Site)) {
        change(self.sites.borrow_mut().get_mut(index_url(domain).as_str()).unwrap());
    }

    /// Publishes the entries, and adds their provider.
    pub async fn list(&self, domain: &str, entries: &[Value]) -> Value {
        self.publish(domain, entries);
        self.add(domain).await.unwrap()
    }

    pub async fn add(&self, domain: &str) -> Result<Value, String> {
        self.shown(registry::add(&self.environment.host(), &index_url(domain)).await)
    }

    /// Returns the URL of each provider that was read, and what came of it.
    pub async fn refresh_all(&self) -> Result<Vec<(String, Result<Value, String>)>, String> {
        let mut crawls = Vec::new();
        let host = self.environment.host();
        let refresh = registry::refresh(&host, |url, outcome| {
            crawls.retain(|(earlier, _)| earlier != url.as_str());
            crawls.push((url.as_str().to_owned(), self.shown(outcome)));
        });
        refresh.await.map_err(|error| error.message.clone())?;
        Ok(crawls)
    }

    /// Refreshes the registry, and returns what came of this provider.
    pub async fn refresh(&self, domain: &str) -> Result<Value, String> {
        self.refresh_all().await?.into_iter().find(|(url, _)| url == index_url(domain).as_str()).unwrap().1
    }

    pub async fn remove(&self, domain: &str) -> Result<bool, String> {
        registry::remove(&self.environment.host(), &index_url(domain)).await.map_err(|error| error.message.clone())
    }

    /// The ids on each page of a search, following its links.
    pub async fn pages(&self, query: &str) -> Vec<Vec<String>> {
        let mut pages = Vec::new();
        let mut next = Some(query.to_owned());
        while let Some(query) = next {
            let reply = self.send(get(&format!("/skills?{query}"))).await;
            assert!(reply.status == 200 && pages.len() < 100, "{reply:?}");
            pages.push(each(&reply.body["skills"], "/id"));
            let link = reply.header("link").strip_prefix("<?");
            next = link.map(|link| link.strip_suffix(">; rel=\"next\"").unwrap().into());
        }
        pages
    }

    /// The ids that a search finds, sorted.
    pub async fn search(&self, query: &str) -> Vec<String> {
        let mut ids = self.pages(query).await.concat();
        ids.sort();
        ids
    }

    /// The ids that a ranked search finds, best first. `query` is the value of `search`, and any further parameters.
    pub async fn ranked(&self, query: &str) -> Vec<String> {
        let reply = self.send(get(&format!("/skills?search={query}"))).await;
        assert_eq!((reply.status, reply.header("skill-search"), reply.header("link")), (200, "ranked", "-"));
        each(&reply.body["skills"], "/id")
    }

    /// Lists so many entries of no interest that a ranked search must use the links.
    pub async fn pad(&self) {
        let domain = "padding.example";
        self.list(domain, &Vec::from_iter((0..600).map(|number| entry(domain, &format!("{number}"), json!({}))))).await;
    }

    /// A crawl as JSON, or the message of its error.
    fn shown(&self, outcome: Result<Crawl, CrawlError>) -> Result<Value, String> {
        match outcome {
            Ok(crawl) => Ok(to_value(&crawl)),
            Err(CrawlError::Provider(cause)) => Err(self.environment.host().message_of(&cause)),
            Err(CrawlError::Keys(error) | CrawlError::Store(error)) => Err(error.message.clone()),
        }
    }
}
