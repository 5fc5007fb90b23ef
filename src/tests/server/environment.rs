//! What lasts from one request to the next: the clock, the store, the operator's functions and the work under way.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, VecDeque},
    future::poll_fn,
    pin::pin,
    rc::Rc,
    task::Poll,
};

use futures_util::{
    FutureExt,
    future::{LocalBoxFuture, maybe_done},
};
use serde_json::Value;

use super::{
    exchange::{TestReply, TestRequest},
    host::RequestHost,
    store::FaultyStore,
};
use crate::{
    error::SkillError,
    server::provider::{InputIssue, Refusal, RunOutcome},
    tests::clock::Clock,
};

/// What a skill's `run` does. By default it returns its inputs at once.
#[derive(Clone, Default)]
pub struct Run {
    pub takes_ms: f64,
    /// `None` stands for its inputs.
    pub outcome: Option<RunOutcome>,
}

/// What `discover` gives for one provider.
#[derive(Clone, Default)]
pub struct Site {
    pub discovery: Value,
    pub served_from: Option<String>,
    pub takes_ms: f64,
}

pub struct Environment {
    pub clock: Rc<Clock>,
    pub store: FaultyStore,
    /// It has a fixed seed, so a test sees the same ids each time.
    pub random: RefCell<fastrand::Rng>,
    /// What the next runs do. The last one repeats.
    pub runs: RefCell<VecDeque<Run>>,
    /// The arguments of each run that was started.
    pub jobs: RefCell<Vec<Value>>,
    /// When a run's signal was aborted.
    pub aborts: RefCell<Vec<f64>>,
    /// What `beforeRun` answers.
    pub refusal: RefCell<Option<Refusal>>,
    /// What a skill's own check finds.
    pub input_issues: RefCell<Option<Vec<InputIssue>>>,
    /// Each `ExecutionEnd` that the host has been told of.
    pub ends: RefCell<Vec<Value>>,
    /// What `onError` has been told.
    pub reports: RefCell<Vec<SkillError>>,
    pub no_room_for_results_until: Cell<f64>,
    pub engine_is_missing: Cell<bool>,
    pub signing_fails: Cell<bool>,
    pub signature_count: Cell<usize>,
    /// By the URL of their index. Any other provider is unreachable.
    pub sites: RefCell<BTreeMap<String, Site>>,
    /// The handlers that have responded, and have not ended yet.
    background: RefCell<Vec<LocalBoxFuture<'static, ()>>>,
}

impl Environment {
    pub fn new() -> Rc<Self> {
        let clock = Rc::<Clock>::default();
        Rc::new(Self {
            store: FaultyStore::new(clock.clone()),
            clock,
            random: fastrand::Rng::with_seed(1).into(),
            runs: VecDeque::from([Run::default()]).into(),
            jobs: RefCell::default(),
            aborts: RefCell::default(),
            refusal: RefCell::default(),
            input_issues: RefCell::default(),
            ends: RefCell::default(),
            reports: RefCell::default(),
            no_room_for_results_until: 0.0.into(),
            engine_is_missing: false.into(),
            signing_fails: false.into(),
            signature_count: 0.into(),
            sites: RefCell::default(),
            background: RefCell::default(),
        })
    }

    /// Runs a test beside the background work that it causes, until both have ended.
    pub fn run<T>(&self, test: impl Future<Output = T>) -> T {
        let mut test = pin!(maybe_done(test));
        self.clock.run(poll_fn(|context| {
            // Work that is due goes first, so a test that wakes at the same time sees its effect.
            self.background.borrow_mut().retain_mut(|work| work.poll_unpin(context).is_pending());
            let has_ended = test.as_mut().poll(context).is_ready();
            if has_ended && self.background.borrow().is_empty() { Poll::Ready(()) } else { Poll::Pending }
        }));
        test.take_output().unwrap()
    }

    /// Returns as soon as the handler responds. Whatever it does after that goes on in the background.
    pub async fn send(
        self: &Rc<Self>,
        request: TestRequest,
        handler: impl AsyncFnOnce(&RequestHost) + 'static,
    ) -> TestReply {
        let host = Rc::new(RequestHost::new(self, request));
        self.serve(&host, handler).await.expect("the handler ended without a response")
    }

    /// As `send`, for a handler that may end without a response.
    pub async fn serve(
        &self,
        host: &Rc<RequestHost>,
        handler: impl AsyncFnOnce(&RequestHost) + 'static,
    ) -> Option<TestReply> {
        let handlers_host = host.clone();
        let mut work = async move { handler(&handlers_host).await }.boxed_local();
        let has_ended = poll_fn(|context| match work.poll_unpin(context) {
            Poll::Pending if host.reply.borrow().is_none() => Poll::Pending,
            polled => Poll::Ready(polled.is_ready()),
        })
        .await;
        if !has_ended {
            self.background.borrow_mut().push(work);
        }
        host.reply.borrow().clone()
    }

    /// A host for a function that the operator calls, outside any request.
    pub fn host(self: &Rc<Self>) -> RequestHost {
        RequestHost::new(self, TestRequest::default())
    }

    pub async fn wait_until(&self, ms: f64) {
        assert!(ms >= self.clock.now(), "it is already {} ms", self.clock.now());
        self.clock.sleep(ms - self.clock.now()).await;
    }

    /// The message of each error that `onError` has been told since the last time.
    pub fn take_reports(&self) -> Vec<String> {
        self.reports.take().iter().map(|error| error.message.clone()).collect()
    }
}
