//! One request in an `Environment`, as the host of a provider or a registry.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    rc::Rc,
    time::{Duration, UNIX_EPOCH},
};

use base64ct::{Base64UrlUnpadded, Encoding};
use ed25519_dalek::{Signer, SigningKey};
use serde_json::json;

use super::{
    environment::{Environment, Site},
    exchange::{TestReply, TestRequest},
    registry::released,
};
use crate::{
    address::Url,
    engine,
    error::{Cause, SkillError},
    json::Json,
    model::ExecutionStatus,
    schema::{EngineRun, SchemaCheckRequest, SchemaEngine},
    server::{
        BodyError, Change, IncomingRequest, Platform, Response, Row, Store, StoreError,
        provider::{
            ExecutionEnd, HeldOutcome, InputIssue, Job, Principal, Provider, ProviderHost, Refusal, RunOutcome,
            end_from_outside,
        },
        registry::{DiscoveredIndex, RegistryHost},
    },
    tests::scripted_host::START_MS,
};

/// The API key of alice, who has the scopes `read` and `write`, and may change a registry.
pub const ALICE: &str = "key-of-alice";
/// The API key of bob, who has the scope `read`.
pub const BOB: &str = "key-of-bob";
/// With this API key, `authenticate` and `authorize` throw.
pub const CRASHING_KEY: &str = "key-that-crashes";
const PRIVATE_KEY: [u8; 32] = [1; 32];

pub struct RequestHost {
    environment: Rc<Environment>,
    request: TestRequest,
    pub reply: RefCell<Option<TestReply>>,
    /// When the run that this request started will end, and how.
    pub run: RefCell<Option<(f64, RunOutcome)>>,
    /// When each discovery that has not been asked for yet began, and what the provider then listed.
    prefetched: RefCell<BTreeMap<String, (f64, Option<Site>)>>,
    /// Whether it stands for a process of the release without ranked search.
    pub is_released: bool,
}

impl RequestHost {
    /// `complete` or `fail`, as the outcome calls for.
    pub async fn end(&self, provider: &Provider, execution_id: &str, outcome: RunOutcome) -> Result<bool, SkillError> {
        let is_failure = matches!(outcome, RunOutcome::Error(_) | RunOutcome::Crash);
        let wanted = if is_failure { ExecutionStatus::Failed } else { ExecutionStatus::Completed };
        end_from_outside(provider, self, execution_id, wanted, async |_| self.hold_outcome(outcome)).await
    }

    pub fn new(environment: &Rc<Environment>, request: TestRequest) -> Self {
        Self {
            environment: environment.clone(),
            request,
            reply: None.into(),
            run: None.into(),
            prefetched: RefCell::default(),
            is_released: false,
        }
    }

    fn hold_outcome(&self, outcome: RunOutcome) -> impl HeldOutcome {
        WaitingOutcome { environment: self.environment.clone(), outcome }
    }

    fn start_discovery(&self, url: &Url) -> (f64, Option<Site>) {
        (self.environment.clock.now(), self.environment.sites.borrow().get(url.as_str()).cloned())
    }
}

struct WaitingOutcome {
    environment: Rc<Environment>,
    outcome: RunOutcome,
}

impl HeldOutcome for WaitingOutcome {
    fn read(&self, _max_bytes: usize) -> RunOutcome {
        let has_room = self.environment.clock.now() >= self.environment.no_room_for_results_until.get();
        if has_room { self.outcome.clone() } else { RunOutcome::OutOfMemory }
    }
}

impl Platform for RequestHost {
    fn epoch_ms(&self) -> f64 {
        START_MS + self.environment.clock.now()
    }

    fn timestamp(&self, epoch_ms: f64) -> String {
        // An HTTP date has all the same parts, which spares us a calendar.
        let date = httpdate::fmt_http_date(UNIX_EPOCH + Duration::from_millis(epoch_ms as u64));
        let [_, day, month, year, time, _] = Vec::from_iter(date.split(' ')).try_into().unwrap();
        let month = "JanFebMarAprMayJunJulAugSepOctNovDec".find(month).unwrap() / 3 + 1;
        format!("{year}-{month:02}-{day}T{time}.{:03}Z", epoch_ms as u64 % 1000)
    }

    async fn sleep(&self, ms: f64) {
        self.environment.clock.sleep(ms).await;
    }

    fn random_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; 32];
        self.environment.random.borrow_mut().fill(&mut bytes);
        bytes
    }

    fn report(&self, error: SkillError) {
        self.environment.reports.borrow_mut().push(error);
    }
}

impl IncomingRequest for RequestHost {
    fn method(&self) -> String {
        self.request.method.into()
    }

    fn url(&self) -> String {
        self.request.url.clone()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.request.headers.get(name).cloned()
    }

    fn is_body_used(&self) -> bool {
        false
    }

    async fn body(&self, max_bytes: usize, _has_known_length: bool) -> Result<Vec<u8>, BodyError> {
        if self.request.body_breaks {
            return Err(BodyError::Unreadable);
        }
        Some(self.request.body.clone()).filter(|body| body.len() <= max_bytes).ok_or(BodyError::TooLarge)
    }

    fn respond(&self, response: Response) {
        assert!(self.reply.replace(Some(response.into())).is_none(), "a request got two responses");
    }
}

impl Store for RequestHost {
    type HeldRow = Row;

    fn hold(&self, row: Row) -> Row {
        self.environment.store.hold(row)
    }

    async fn get(&self, keys: &[String], timeout_ms: f64) -> Result<Vec<Option<String>>, StoreError> {
        let values = self.environment.store.get(keys, timeout_ms).await?;
        let as_seen = |value: String| if self.is_released { released::as_read(&value) } else { value };
        Ok(values.into_iter().map(|value| value.map(as_seen)).collect())
    }

    async fn swap(&self, row: &Row, expected: Option<&str>, timeout_ms: f64) -> Result<bool, StoreError> {
        self.environment.store.swap(row, expected, timeout_ms).await
    }

    async fn write(&self, changes: &[Change], timeout_ms: f64) -> Result<(), StoreError> {
        if self.is_released {
            return self.environment.store.write(&released::as_written(changes), timeout_ms).await;
        }
        self.environment.store.write(changes, timeout_ms).await
    }

    async fn list(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
        timeout_ms: f64,
    ) -> Result<Vec<(String, String)>, StoreError> {
        self.environment.store.list(prefix, after, limit, timeout_ms).await
    }
}

impl SchemaEngine for RequestHost {
    /// It is not metered, so hostile schemas are tested on the package.
    async fn run_engine(&self, request: &SchemaCheckRequest<'_>, _instructions: usize) -> Result<EngineRun, String> {
        if self.environment.engine_is_missing.get() {
            return Err("the engine is missing".into());
        }
        let (SchemaCheckRequest { schema, value, probes }, mut answer) = (*request, None);
        engine::CompiledSchema::new(schema.text())
            .check(value.map(Json::text), probes, &mut |latest| answer = Some(latest.into()));
        Ok(EngineRun { answer, instructions: 0, was_cut_off: false })
    }
}

impl ProviderHost for RequestHost {
    async fn authenticate(&self) -> Result<Option<Principal>, Cause> {
        let (id, scopes) = match self.header("x-api-key").as_deref() {
            Some(ALICE) => ("alice", vec!["read".into(), "write".into()]),
            Some(BOB) => ("bob", vec!["read".into()]),
            Some(CRASHING_KEY) => return Err(Rc::new("the user database is down")),
            _ => return Ok(None),
        };
        Ok(Some(Principal { id_json: json!(id).to_string(), scopes }))
    }

    async fn before_run(&self, _skill_id: &str) -> Result<Option<Refusal>, Cause> {
        Ok(self.environment.refusal.borrow().clone())
    }

    async fn check_inputs(&self, _skill: usize, _inputs: &str) -> Result<Option<Vec<InputIssue>>, Cause> {
        Ok(self.environment.input_issues.borrow().clone())
    }

    fn start_run(&self, job: &Job) {
        self.environment.jobs.borrow_mut().push(json!(job));
        let mut runs = self.environment.runs.borrow_mut();
        let run = if runs.len() > 1 { runs.pop_front().unwrap() } else { runs[0].clone() };
        let outcome = run.outcome.unwrap_or_else(|| RunOutcome::Output(Some(job.inputs.into())));
        let earlier = self.run.replace(Some((self.environment.clock.now() + run.takes_ms, outcome)));
        assert!(earlier.is_none(), "a request started two runs");
    }

    async fn wait_for_run(&self, ms: f64) -> Option<impl HeldOutcome> {
        let (ends_at, outcome) = self.run.borrow().clone().expect("no run was started");
        let clock = &self.environment.clock;
        clock.sleep(ms.min(ends_at - clock.now())).await;
        (clock.now() >= ends_at).then(|| self.hold_outcome(outcome))
    }

    fn abort_run(&self) {
        self.environment.aborts.borrow_mut().push(self.environment.clock.now());
    }

    fn execution_ended(&self, end: &ExecutionEnd) {
        self.environment.ends.borrow_mut().push(json!(end));
    }

    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause> {
        if self.environment.signing_fails.get() {
            return Err(Rc::new("the key is not usable"));
        }
        self.environment.signature_count.set(self.environment.signature_count.get() + 1);
        Ok(SigningKey::from_bytes(&PRIVATE_KEY).sign(message).to_vec())
    }

    async fn public_keys(&self) -> Result<Vec<String>, Cause> {
        Ok(vec![Base64UrlUnpadded::encode_string(SigningKey::from_bytes(&PRIVATE_KEY).verifying_key().as_bytes())])
    }
}

impl RegistryHost for RequestHost {
    async fn discover(&self, url: &Url) -> Result<DiscoveredIndex, Cause> {
        let prefetched = self.prefetched.borrow_mut().remove(url.as_str());
        let (began_at, site) = prefetched.unwrap_or_else(|| self.start_discovery(url));
        let site = site.ok_or_else(|| Rc::new(format!("Could not reach {url}.")) as Cause)?;
        self.sleep(began_at + site.takes_ms - self.environment.clock.now()).await;
        Ok(DiscoveredIndex { discovery: site.discovery.to_string(), served_from: site.served_from })
    }

    fn prefetch(&self, url: &Url) {
        self.prefetched.borrow_mut().insert(url.as_str().into(), self.start_discovery(url));
    }

    async fn authorize(&self) -> Result<bool, Cause> {
        Ok(self.authenticate().await?.is_some_and(|principal| principal.scopes.contains(&"write".into())))
    }

    fn message_of(&self, cause: &Cause) -> String {
        cause.downcast_ref::<String>().unwrap().clone()
    }

    /// It knows only the accents that the tests use.
    fn decompose(&self, text: &str) -> String {
        text.replace('é', "e\u{301}").replace('É', "E\u{301}")
    }
}
