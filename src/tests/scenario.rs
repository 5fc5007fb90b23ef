//! A builder that runs calls against scripted routes, and records what they sent.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, VecDeque},
    pin::pin,
};

use futures_util::future::{join_all, select};
use serde::Serialize;
use serde_json::{Value, json};

use super::clock::Clock;
pub use super::{
    scripted_host::{SAVING_MS, SIGNATURE, START_MS, TOKEN},
    step::{Fault, Step, bare, fault, raw, reply},
};
use crate::{
    auth::{self, code_flow},
    discovery::{self, Target, descriptor::SkillRef},
    error::{Code, Reason, SkillError},
    http::{CacheKind, Request, Session},
    invocation::{self, InvocationResponse},
    json::{self, OwnedJson},
    options::{Credential, OAuthClient, Options},
    validation::{self, Inputs, Source},
};

#[derive(Default)]
pub struct Scenario {
    pub clock: Clock,
    options: Options,
    pub routes: RefCell<Vec<(String, VecDeque<Step>)>>,
    pub sent: RefCell<Vec<(f64, Request)>>,
    /// The step that answered each request in `sent`.
    pub answered: RefCell<Vec<Step>>,
    pub caches: RefCell<BTreeMap<(CacheKind, String), String>>,
    /// What `onTokens` has stored.
    pub saved: RefCell<Vec<Value>>,
    pub next_saving_fails: Cell<bool>,
    pub events: RefCell<Vec<Value>>,
    pub random: f64,
    /// The host name that `allowUrl` refuses.
    pub vetoed: Option<&'static str>,
    /// How long `confirmUnverified` takes to say yes. Without it, it says no.
    pub confirms_after: Option<f64>,
    pub asked_to_confirm: RefCell<Vec<String>>,
    /// The key that `signDocument` is given is this byte, 32 times.
    pub key_seed: u8,
    pub engine_runs: Cell<usize>,
    pub engine_fails_after: Option<f64>,
}

const HELLO: Inputs = Inputs { source: Source::Value(r#"{"text":"Hello"}"#), unwritable: &[] };

pub type Outcome = Result<Value, SkillError>;

pub fn scenario() -> Scenario {
    Scenario::default().with(|options| options.has_listener = true)
}

/// Returns a scenario whose calls share caches, as those of `createClient` do.
pub fn client() -> Scenario {
    scenario().with(|options| options.caches_descriptors = true)
}

pub fn fails(outcome: Outcome, code: Code, reason: Reason) -> SkillError {
    let error = outcome.unwrap_err();
    assert_eq!((error.code, error.reason), (code, reason), "{}", error.message);
    error
}

pub fn value(json: &Option<OwnedJson>) -> Value {
    json.as_ref().map_or(Value::Null, |json| serde_json::from_str(json.text()).unwrap())
}

/// Converts one of the crate's types to a `Value`, with its numbers printed as JavaScript prints them.
pub fn to_value(typed: &impl Serialize) -> Value {
    value(&Some(json::write(typed)))
}

/// An output that is not JSON appears as the member `bytes`.
fn response_value(response: InvocationResponse) -> Value {
    let mut value = to_value(&response);
    if let Some(bytes) = response.output_bytes {
        value["bytes"] = bytes.into();
    }
    value
}

/// Returns the error as its caller sees it, with the members that are serialised as JSON text parsed again.
pub fn error_value(error: &SkillError) -> Value {
    let mut fields = to_value(&**error);
    for (name, json) in [("details", &error.details), ("retry", &error.retry), ("execution", &error.execution)] {
        fields[name] = value(json);
    }
    fields
}

fn skill_ref<'a>(skill: &'a Value, text: &'a str) -> SkillRef<'a> {
    skill.as_str().map_or(SkillRef::Document(Source::Value(text)), SkillRef::Url)
}

impl Scenario {
    /// `route` is a method and a URL, whose query may be left out. Its last step repeats.
    pub fn on(self, route: &str, steps: impl IntoIterator<Item = Step>) -> Self {
        self.routes.borrow_mut().push((route.into(), steps.into_iter().collect()));
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub fn holding(mut self, credential: Credential) -> Self {
        self.options.credentials.push(credential);
        self
    }

    /// Replaces the credentials for the calls that follow.
    pub fn holding_only(self, credential: Credential) -> Self {
        self.with(|options| options.credentials = vec![credential])
    }

    pub fn wait(&self, ms: f64) {
        self.clock.run(self.clock.sleep(ms));
    }

    pub fn run(&self, flow: impl AsyncFnOnce(&Session<Self>) -> Outcome) -> Outcome {
        if !self.options.caches_descriptors {
            self.caches.take();
        }
        self.clock.run(auth::in_session(self, &self.options, flow))
    }

    pub fn discover(&self, target: Target) -> Outcome {
        self.run(async |session| Ok(value(&Some(discovery::discover(session, target).await?))))
    }

    pub fn get_descriptor(&self, skill: &Value) -> Outcome {
        let text = skill.to_string();
        self.run(async |session| Ok(value(&Some(discovery::descriptor::get(session, skill_ref(skill, &text)).await?))))
    }

    pub fn invoke(&self, skill: &Value) -> Outcome {
        self.invoke_with(skill, json!({ "text": "Hello" }))
    }

    async fn invoke_at(&self, skill: &Value, delay_ms: f64) -> Outcome {
        self.clock.sleep(delay_ms).await;
        let text = skill.to_string();
        let flow = async |session: &Session<Self>| invocation::invoke(session, skill_ref(skill, &text), HELLO).await;
        auth::in_session(self, &self.options, flow).await.map(response_value)
    }

    /// Starts one call after each of these delays, and runs them concurrently.
    pub fn invoke_together(&self, skill: &Value, delays_ms: &[f64]) -> Vec<Outcome> {
        self.clock.run(join_all(delays_ms.iter().map(|delay_ms| self.invoke_at(skill, *delay_ms))))
    }

    /// Abandons a call as Workers do when its request has ended: it is neither polled again nor dropped.
    pub fn abandon(&self, skill: &Value, after_ms: f64) {
        self.clock.run(async {
            let mut call = Box::pin(self.invoke_at(skill, 0.0));
            select(call.as_mut(), pin!(self.clock.sleep(after_ms))).await;
            std::mem::forget(call);
            self.clock.forget_timers();
        });
    }

    pub fn invoke_with(&self, skill: &Value, inputs: Value) -> Outcome {
        let (text, inputs) = (skill.to_string(), inputs.to_string());
        let inputs = Inputs { source: Source::Value(&inputs), unwritable: &[] };
        self.run(async |session| invocation::invoke(session, skill_ref(skill, &text), inputs).await.map(response_value))
    }

    pub fn submit(&self, skill: &Value) -> Outcome {
        let text = skill.to_string();
        self.run(async |session| Ok(value(&Some(invocation::submit(session, skill_ref(skill, &text), HELLO).await?))))
    }

    pub fn get_status(&self, execution: &Value) -> Outcome {
        self.run(async |session| {
            invocation::get_status(session, Source::Value(&execution.to_string())).await.map(response_value)
        })
    }

    pub fn wait_for(&self, execution: &Value) -> Outcome {
        self.run(async |session| {
            invocation::wait_for(session, Source::Value(&execution.to_string())).await.map(response_value)
        })
    }

    pub fn cancel(&self, execution: &Value) -> Outcome {
        self.run(async |session| {
            invocation::cancel(session, Source::Value(&execution.to_string())).await.map(response_value)
        })
    }

    pub fn validate_inputs(&self, skill: &Value, inputs: &str) -> Value {
        let (skill, inputs) = (skill.to_string(), Inputs { source: Source::Value(inputs), unwritable: &[] });
        self.run(async |session| Ok(json!(invocation::validate_inputs(session, Source::Value(&skill), inputs).await)))
            .unwrap()
    }

    pub fn check_schemas(&self, skill: &Value) -> Value {
        json!(self.clock.run(validation::check_schemas(self, Source::Bytes(format!("{skill:#}").as_bytes()))))
    }

    pub fn begin_authorization(&self, skill: &Value, given: &OAuthClient, redirect_uri: &str) -> Outcome {
        let text = skill.to_string();
        self.run(async |session| {
            Ok(to_value(&invocation::begin_authorization(session, skill_ref(skill, &text), given, redirect_uri).await?))
        })
    }

    pub fn finish_authorization(&self, pending: &Value, callback: &str, given: &OAuthClient) -> Outcome {
        let text = pending.to_string();
        self.run(async |session| {
            Ok(to_value(&code_flow::finish(session, Source::Value(&text), callback, given).await?))
        })
    }

    pub fn requests(&self) -> Vec<String> {
        self.sent.borrow().iter().map(|(_, request)| route_of(request)).collect()
    }

    pub fn times(&self) -> Vec<f64> {
        self.sent.borrow().iter().map(|(time, _)| *time).collect()
    }

    /// Returns a header's value in each request, or "-" where it is absent.
    pub fn headers(&self, name: &str) -> Vec<String> {
        self.sent.borrow().iter().map(|(_, request)| request.header(name).unwrap_or("-").into()).collect()
    }

    pub fn body(&self) -> Value {
        serde_json::from_slice(self.sent.borrow()[0].1.body.as_ref().unwrap()).unwrap()
    }

    /// Returns the body of each request on a route.
    pub fn bodies(&self, route: &str) -> Vec<String> {
        let sent = self.sent.borrow();
        let bodies = sent.iter().filter(|(_, request)| route_of(request) == route).map(|(_, request)| &request.body);
        bodies.map(|body| String::from_utf8_lossy(body.as_deref().unwrap_or_default()).into()).collect()
    }

    pub fn events_of(&self, kind: &str) -> Value {
        self.events.borrow().iter().filter(|event| event["type"] == kind).cloned().collect()
    }
}

pub fn route_of(request: &Request) -> String {
    format!("{} {}", request.method.name(), request.url.as_str())
}
