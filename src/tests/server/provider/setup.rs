//! A provider in an `Environment`, and the skills, calls and runs that its tests start from.

use std::{ops::Deref, rc::Rc};

use serde_json::{Value, json};

use crate::{
    error::SkillError,
    server::provider::{self, Provider, RunOutcome},
    tests::{
        documents::patched,
        server::{
            environment::{Environment, Run},
            exchange::{TestReply, TestRequest, get, post, request},
        },
    },
};

pub const INDEX: &str = "/.well-known/skill-sharing";
pub const ECHO: &str = "example.a.echo-v1";
/// A skill with this id brings its own check of inputs.
pub const TYPED: &str = "example.a.typed-v1";
pub const TIMEOUT_MS: f64 = 20_000.0;
pub const RETENTION_MS: f64 = 60_000.0;

pub struct TestProvider {
    pub provider: Rc<Provider>,
    environment: Rc<Environment>,
}

impl Deref for TestProvider {
    type Target = Environment;

    fn deref(&self) -> &Environment {
        &self.environment
    }
}

/// A skill as an operator writes it, with `scopes` and `deferred` among its members.
pub fn skill(patch: Value) -> Value {
    let echo = json!({
        "id": ECHO, "name": "Echo", "version": "1.0.0", "capability_type": "api", "description": "Returns its inputs",
        "timeout_ms": TIMEOUT_MS as u64,
        "inputs": [
            { "name": "text", "type": "string", "description": "Any text", "required": true },
            { "name": "times", "type": "integer", "description": "How often", "required": false, "default": 1 },
        ],
    });
    patched(echo, patch)
}

/// `patch` changes the `ProviderOptions`.
pub fn try_provider(skills: &[Value], patch: Value) -> Result<TestProvider, SkillError> {
    let skills = skills.iter().map(|skill| {
        let scopes = skill.get("scopes").cloned().unwrap_or(json!([]));
        json!({
            "definition": skill.to_string(),
            "scopes": scopes,
            "isDeferred": skill["deferred"] == true,
            "isInline": skill["inline"] == true,
            "checksOutput": false,
            "hasOwnCheck": skill["id"] == TYPED,
        })
    });
    let options = json!({
        "provider": json!({ "name": "A", "url": "https://a.example" }).to_string(),
        "skills": Vec::from_iter(skills),
        "hasStore": false,
        "authenticates": true,
        "hasBeforeRun": true,
        "hasOnEvent": true,
        "hasEngine": true,
        "retentionMs": RETENTION_MS,
    });
    let provider = Provider::new(serde_json::from_value(patched(options, patch)).unwrap())?;
    Ok(TestProvider { provider: provider.into(), environment: Environment::new() })
}

pub fn provider(skills: &[Value], patch: Value) -> TestProvider {
    try_provider(skills, patch).unwrap()
}

/// It has the skill `ECHO`, and no store.
pub fn inline() -> TestProvider {
    provider(&[skill(json!({}))], json!({}))
}

/// It has the skill `ECHO`, and a store.
pub fn stored() -> TestProvider {
    provider(&[skill(json!({}))], json!({ "hasStore": true }))
}

/// Its skill `ECHO` is deferred.
pub fn deferred() -> TestProvider {
    provider(&[skill(json!({ "deferred": true }))], json!({ "hasStore": true }))
}

/// `patch` changes the body.
pub fn call_of(skill_id: &str, patch: Value) -> TestRequest {
    let body = json!({ "caller": { "id": "c1", "type": "user" }, "skill_id": skill_id, "inputs": { "text": "Hi" } });
    post(&format!("/skills/{skill_id}/invoke"), patched(body, patch))
}

pub fn call() -> TestRequest {
    call_of(ECHO, json!({}))
}

pub fn keyed_call() -> TestRequest {
    call().header("idempotency-key", "order-1")
}

/// What `call` makes the default run return.
pub fn echoed() -> Value {
    json!({ "text": "Hi", "times": 1 })
}

pub fn poll_of(accepted: &TestReply) -> TestRequest {
    get(&format!("/invocations/{}", accepted.execution_id()))
}

pub fn cancel_of(accepted: &TestReply) -> TestRequest {
    request("POST", &format!("/invocations/{}/cancel", accepted.execution_id()))
}

pub fn output(value: Value) -> RunOutcome {
    RunOutcome::Output(Some(value.to_string()))
}

pub fn declined() -> RunOutcome {
    RunOutcome::Error(json!({ "code": "PERMISSION_DENIED", "message": "Declined" }).to_string())
}

pub fn takes(ms: f64) -> Run {
    Run { takes_ms: ms, outcome: None }
}

pub fn gives(outcome: RunOutcome) -> Run {
    Run { takes_ms: 0.0, outcome: Some(outcome) }
}

impl TestProvider {
    /// The last run repeats.
    pub fn with_runs(self, runs: impl IntoIterator<Item = Run>) -> Self {
        self.runs.replace(runs.into_iter().collect());
        self
    }

    pub fn test<T>(&self, test: impl AsyncFnOnce(&Self) -> T) -> T {
        self.run(test(self))
    }

    pub async fn send(&self, request: TestRequest) -> TestReply {
        let provider = self.provider.clone();
        self.environment.send(request, async move |host| provider::handle(&provider, host).await).await
    }

    /// The body of the 200 that a GET is answered with.
    pub fn document(&self, path: &str) -> Value {
        let reply = self.run(self.send(get(path)));
        assert_eq!(reply.status, 200, "{}", reply.body);
        reply.body
    }

    pub async fn poll(&self, accepted: &TestReply) -> TestReply {
        self.send(poll_of(accepted)).await
    }

    pub async fn poll_at(&self, ms: f64, accepted: &TestReply) -> TestReply {
        self.wait_until(ms).await;
        self.poll(accepted).await
    }

    /// `complete` or `fail`.
    pub async fn end(&self, accepted: &TestReply, outcome: RunOutcome) -> Result<bool, SkillError> {
        self.environment.host().end(&self.provider, accepted.execution_id(), outcome).await
    }

    pub async fn report(&self, accepted: &TestReply, progress: Value) -> Result<bool, SkillError> {
        let progress = serde_json::from_value(progress).unwrap();
        provider::report_progress(&self.environment.host(), accepted.execution_id(), &progress).await
    }

    /// The status of each end that `onEvent` would have heard of.
    pub fn announced_ends(&self) -> Vec<Value> {
        self.ends.borrow().iter().filter(|end| end["isOwnDoing"] == true).map(|end| end["status"].clone()).collect()
    }

    pub fn run_count(&self) -> usize {
        self.jobs.borrow().len()
    }
}
