//! Implements `Host` for a scenario.

use std::rc::Rc;

use base64ct::{Base64UrlUnpadded, Encoding};
use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use sha2::{Digest, Sha256};

use super::{
    scenario::{Scenario, route_of, to_value},
    step::{Fault, Step, failure},
};
use crate::{
    address::Url,
    engine,
    error::Cause,
    http::{CacheKind, Event, Host, NetworkFailure, Request},
    json::Json,
    model::{Entry, Trust},
    options::Tokens,
    schema::{EngineRun, SchemaCheckRequest, SchemaEngine},
};

pub const TOKEN: &str = "token-abcdef";
pub const SIGNATURE: &str = "signature-abcdef";
/// The clock starts at midnight UTC on 1 January 2026.
pub const START_MS: f64 = 1_767_225_600_000.0;
/// How long `onTokens` takes.
pub const SAVING_MS: f64 = 70.0;

impl Scenario {
    fn next_step(&self, route: &str) -> Step {
        let mut routes = self.routes.borrow_mut();
        let position = |route| routes.iter().position(|(known, _)| known == route);
        let position = position(route).or(position(route.split('?').next().unwrap()));
        let steps = &mut routes[position.unwrap_or_else(|| panic!("unexpected request: {route}"))].1;
        if steps.len() > 1 { steps.pop_front().unwrap() } else { steps[0].clone() }
    }
}

impl SchemaEngine for Scenario {
    /// No instructions are counted here, so hostile schemas are tested on the built package instead.
    async fn run_engine(&self, request: &SchemaCheckRequest<'_>, _instructions: usize) -> Result<EngineRun, String> {
        self.engine_runs.set(self.engine_runs.get() + 1);
        if let Some(ms) = self.engine_fails_after {
            self.clock.sleep(ms).await;
            return Err("scripted".into());
        }
        let SchemaCheckRequest { schema, value, probes } = *request;
        let mut answer = None;
        engine::CompiledSchema::new(schema.text())
            .check(value.map(Json::text), probes, &mut |latest| answer = Some(latest.into()));
        Ok(EngineRun { answer, instructions: 0, was_cut_off: false })
    }
}

impl Host for Scenario {
    type Response = Step;

    fn now(&self) -> f64 {
        self.clock.now()
    }

    fn epoch_ms(&self) -> f64 {
        START_MS + self.now()
    }

    /// This is correct only for times in January 2026.
    fn timestamp(&self, epoch_ms: f64) -> String {
        let seconds = ((epoch_ms - START_MS) / 1000.0) as u64;
        let [day, hour, minute] = [1 + seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60];
        format!("2026-01-{day:02}T{hour:02}:{minute:02}:{:02}Z", seconds % 60)
    }

    fn random(&self) -> f64 {
        self.random
    }

    fn random_bytes(&self) -> Result<Vec<u8>, Cause> {
        Ok(std::iter::repeat_with(|| fastrand::u8(..)).take(32).collect())
    }

    async fn sha256(&self, bytes: &[u8]) -> Result<Vec<u8>, Cause> {
        Ok(Sha256::digest(bytes).to_vec())
    }

    async fn verify(&self, key: &str, signature: &[u8], message: &[u8]) -> Result<bool, Cause> {
        let key = VerifyingKey::try_from(&*Base64UrlUnpadded::decode_vec(key).unwrap()).unwrap();
        Ok(key.verify_strict(message, &signature.try_into().unwrap()).is_ok())
    }

    async fn sleep(&self, ms: f64) {
        self.clock.sleep(ms).await;
    }

    async fn send(&self, request: &Request) -> Result<Step, NetworkFailure> {
        self.sent.borrow_mut().push((self.now(), request.clone()));
        let step = self.next_step(&route_of(request));
        self.answered.borrow_mut().push(step.clone());
        self.clock.sleep(step.delay_ms).await;
        match step.fault {
            Some(fault @ (Fault::Refused | Fault::Dropped)) => Err(failure(fault == Fault::Refused)),
            _ => Ok(step),
        }
    }

    fn cache_get(&self, kind: CacheKind, key: &str) -> Option<String> {
        self.caches.borrow().get(&(kind, key.into())).cloned()
    }

    fn cache_set(&self, kind: CacheKind, key: &str, text: &str) {
        self.caches.borrow_mut().insert((kind, key.into()), text.into());
    }

    fn emit(&self, event: &Event) {
        let mut value = to_value(event);
        if let Event::Status { execution, .. } = event {
            value["execution"] = serde_json::from_str(execution).unwrap();
        }
        self.events.borrow_mut().push(value);
    }

    async fn allows_url(&self, url: &Url) -> Result<bool, Cause> {
        Ok(self.vetoed != Some(url.host()))
    }

    fn wants_descriptor(&self, entry: &Entry) -> bool {
        !entry.name.value().contains("unpicked")
    }

    async fn confirm_unverified(&self, trust: &Trust, _descriptor: Json<'_>) -> Result<bool, Cause> {
        self.asked_to_confirm.borrow_mut().push(trust.reason.unwrap().name().into());
        let Some(ms) = self.confirms_after else { return Ok(false) };
        self.clock.sleep(ms).await;
        Ok(true)
    }

    async fn sign_proof(&self, message: &[u8]) -> Result<Vec<u8>, Cause> {
        Ok(SigningKey::from_bytes(&[self.key_seed; 32]).sign(message).to_vec())
    }

    async fn token(&self, credential: usize) -> Result<String, Cause> {
        if credential == 0 { Ok(TOKEN.into()) } else { Err(Rc::new("only the first credential has a token")) }
    }

    async fn save_tokens(&self, _credential: usize, tokens: &Tokens) -> Result<(), Cause> {
        self.clock.sleep(SAVING_MS).await;
        if self.next_saving_fails.take() {
            return Err(Rc::new("scripted"));
        }
        self.saved.borrow_mut().push(to_value(tokens));
        Ok(())
    }

    async fn sign_request(&self, _credential: usize, request: &Request) -> Result<Request, Cause> {
        let mut signed = request.clone();
        signed.set_header("signature", SIGNATURE);
        Ok(signed)
    }
}
