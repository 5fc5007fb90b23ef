//! Callers and queue workers that reach the providers at random, and what must hold for their executions.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use fastrand::Rng;
use futures_util::future::{join, join_all};
use serde_json::{Value, json};

use super::world::{OutageKind, PROCESSES, World, any_time, pick, until_death};
use crate::{
    server::provider::{self, ProgressReport, Provider, RunOutcome},
    tests::{
        scripted_host::START_MS,
        server::{
            environment::Run,
            exchange::{TestReply, TestRequest},
            host::RequestHost,
            provider::setup::{self, ECHO, call_of, cancel_of, declined, output, poll_of, skill},
            store::FOR_EVER,
        },
    },
};

const DEFERRED: &str = "example.a.review-v1";
/// The outage that a result outlasts, as `docs/stores.md` states it.
const OUTAGE_LIMIT_MS: f64 = 20_000.0;
/// How long after an outage the result may take to arrive: a call that has stalled, and a pause.
const RECOVERY_MS: f64 = 6100.0;

/// A provider holds no state, so the same ones serve every history.
pub fn providers() -> [Rc<Provider>; PROCESSES] {
    let skills = [skill(json!({})), skill(json!({ "id": DEFERRED, "deferred": true }))];
    std::array::from_fn(|_| setup::provider(&skills, json!({ "hasStore": true, "retentionMs": 1e9 })).provider)
}

/// An idempotency key, and all that came of the calls that carried it.
struct Order {
    is_deferred: bool,
    request: TestRequest,
    /// The host of each call, and when its process died.
    calls: RefCell<Vec<(Rc<RequestHost>, f64)>>,
    /// The first reply that accepted a call.
    accepted: RefCell<Option<TestReply>>,
    /// Each final status that a poll has shown.
    ends_seen: RefCell<Vec<Value>>,
    /// What `complete` or `fail` was given, and what it returned.
    deliveries: RefCell<Vec<(RunOutcome, bool)>>,
    was_asked_to_cancel: Cell<bool>,
}

pub struct Executions<'a> {
    world: &'a World,
    providers: &'a [Rc<Provider>],
    orders: Vec<Order>,
}

pub async fn play<'a>(world: &'a World, providers: &'a [Rc<Provider>], mut random: Rng) -> Executions<'a> {
    let orders = Vec::from_iter((0..pick(&mut random, [1, 1, 1, 2])).map(|number| Order::new(&mut random, number)));
    world.environment.runs.replace(orders.iter().map(|_| any_run(&mut random)).collect());
    let executions = Executions { world, providers, orders };
    let visits = (0..pick(&mut random, [1, 2, 2, 3]))
        .map(|_| executions.visit(pick(&mut random, &executions.orders), random.fork()));
    join_all(visits).await;
    executions
}

fn any_run(random: &mut Rng) -> Run {
    let takes_ms = pick(random, [0.0, 40.0, 1500.0, 1500.0, 4500.0, FOR_EVER]);
    Run { takes_ms, outcome: pick(random, [None, None, None, Some(declined())]) }
}

impl Order {
    fn new(random: &mut Rng, number: usize) -> Self {
        let is_deferred = random.u8(..3) == 0;
        let key = format!("order-{number}");
        let body =
            json!({ "inputs": { "text": key }, "context": { "timeout_ms": pick(random, [2000, 5000, 20_000]) } });
        Self {
            is_deferred,
            request: call_of(if is_deferred { DEFERRED } else { ECHO }, body).header("idempotency-key", &key),
            calls: RefCell::default(),
            accepted: RefCell::default(),
            ends_seen: RefCell::default(),
            deliveries: RefCell::default(),
            was_asked_to_cancel: false.into(),
        }
    }
}

fn is_final(row: &str) -> bool {
    !row.contains(r#""status":"running""#)
}

/// Whether an execution has ended with this outcome.
fn shows(end: &Value, outcome: &RunOutcome) -> bool {
    let equals = |member: &str, text: &str| end[member] == serde_json::from_str::<Value>(text).unwrap();
    match outcome {
        RunOutcome::Output(Some(text)) => equals("output", text),
        RunOutcome::Error(text) => equals("error", text),
        _ => panic!("no history has this outcome"),
    }
}

impl Executions<'_> {
    /// Sends a request to one of the processes. Returns its host, and when that process dies.
    async fn send(&self, request: TestRequest, process: usize) -> (Rc<RequestHost>, f64) {
        let (environment, provider) = (self.world.environment.clone(), self.providers[process].clone());
        let host = Rc::new(RequestHost::new(&environment, request));
        let dies_at = self.world.next_death(process);
        let handler = async move |host: &RequestHost| {
            until_death(&environment, dies_at, provider::handle(&provider, host)).await;
        };
        self.world.note(self.world.environment.serve(&host, handler).await.is_none(), "a process died at work");
        (host, dies_at)
    }

    /// One caller, who repeats a call that fails and then follows it, while the work reports its progress.
    async fn visit(&self, order: &Order, mut random: Rng) {
        self.world.sleep(any_time(&mut random)).await;
        let Some(accepted) = self.call(order, &mut random).await else { return };
        let first = order.accepted.borrow_mut().get_or_insert_with(|| accepted.clone()).clone();
        assert_eq!(accepted.execution_id(), first.execution_id(), "a key has two executions");
        join(self.report_progress(order, &accepted, random.fork()), self.follow(order, &accepted, random)).await;
    }

    /// The caller polls, or cancels. A deferred skill's queue delivers a result meanwhile.
    async fn follow(&self, order: &Order, accepted: &TestReply, mut random: Rng) {
        for _ in 0..random.u8(1..3) {
            // Half of the polls come just as the outage ends, when they race with a result that is being offered.
            let until_recovery = (self.world.outage.end - self.world.now()).max(0.0);
            let wait_ms = any_time(&mut random);
            self.world.sleep(pick(&mut random, [wait_ms, until_recovery])).await;
            if random.u8(..8) == 0 {
                self.cancel(order, accepted, &mut random).await;
            } else if order.is_deferred && random.bool() {
                self.deliver(order, accepted, &mut random).await;
            } else {
                self.ask(order, poll_of(accepted), random.usize(..PROCESSES)).await;
            }
        }
    }

    /// It is timed to race with the result.
    async fn cancel(&self, order: &Order, accepted: &TestReply, random: &mut Rng) {
        order.was_asked_to_cancel.set(true);
        self.wait_for_end_of_run(order, random).await;
        let had_ended = self.has_ended(accepted);
        let request = self.ask(order, cancel_of(accepted), random.usize(..PROCESSES));
        let delivery = async {
            if order.is_deferred && random.bool() {
                self.deliver(order, accepted, random).await;
            }
        };
        let (status, ()) = join(request, delivery).await;
        self.world.note(!had_ended && status.as_deref() == Some("completed"), "a cancel lost its race with a result");
    }

    /// The last report races with the result too.
    async fn report_progress(&self, order: &Order, accepted: &TestReply, mut random: Rng) {
        let (process, reports) = (random.usize(..PROCESSES), random.u8(..3));
        for done in 1..=reports {
            if done == reports {
                self.wait_for_end_of_run(order, &mut random).await;
            }
            let host = self.world.environment.host();
            let progress = ProgressReport { done: Some(done.into()), ..ProgressReport::default() };
            let had_ended = self.has_ended(accepted);
            let report = provider::report_progress(&host, accepted.execution_id(), &progress);
            let answer = until_death(&self.world.environment, self.world.next_death(process), report).await;
            let goes_on = matches!(answer, Some(Ok(true)));
            assert!(!(had_ended && goes_on), "progress missed the end of its execution");
            self.world
                .note(goes_on && self.has_ended(accepted), "a report of progress reached the store after the end");
        }
    }

    /// Waits until a few milliseconds before the run ends, if that is still to come.
    async fn wait_for_end_of_run(&self, order: &Order, random: &mut Rng) {
        let ends_at = order.calls.borrow().iter().find_map(|(host, _)| Some(host.run.borrow().as_ref()?.0));
        let wait_ms = ends_at.filter(|time| *time < FOR_EVER).map_or(0.0, |time| time - self.world.now());
        self.world.sleep((wait_ms - f64::from(random.u8(..10))).max(0.0)).await;
    }

    fn has_ended(&self, accepted: &TestReply) -> bool {
        let rows = self.world.environment.store.history();
        rows.iter().any(|(_, row)| row.contains(accepted.execution_id()) && is_final(row))
    }

    async fn call(&self, order: &Order, random: &mut Rng) -> Option<TestReply> {
        for _ in 0..2 {
            let (host, dies_at) = self.send(order.request.clone(), random.usize(..PROCESSES)).await;
            order.calls.borrow_mut().push((host.clone(), dies_at));
            let reply = host.reply.borrow().clone();
            match reply {
                Some(reply) if reply.status == 202 => return Some(reply),
                Some(reply) => {
                    assert_eq!((reply.status, host.run.borrow().is_some()), (503, false), "a refused call ran");
                    self.world.note(true, "a call got a 503");
                }
                None => {}
            }
            self.world.sleep(any_time(random)).await;
        }
        None
    }

    /// Sends a poll or a cancel, and returns the status that it is answered with.
    async fn ask(&self, order: &Order, request: TestRequest, process: usize) -> Option<String> {
        let reply = self.send(request, process).await.0.reply.take()?;
        match reply.state() {
            (503, _) => {}
            (200, "running") => self.world.note(reply.header("skill-progress") != "-", "a poll showed progress"),
            (200, _) => order.ends_seen.borrow_mut().push(reply.body.clone()),
            _ => panic!("an accepted execution is gone: {reply:?}"),
        }
        Some(reply.state().1.into())
    }

    async fn deliver(&self, order: &Order, accepted: &TestReply, random: &mut Rng) {
        // A queue has only the work that a run has handed over.
        if !order.calls.borrow().iter().any(|(host, _)| host.run.borrow().is_some()) {
            return;
        }
        let (process, mark) = (random.usize(..PROCESSES), random.u64(..));
        let failure = RunOutcome::Error(json!({ "code": "DECLINED", "message": mark.to_string() }).to_string());
        let outcome = pick(random, [output(json!(mark)), failure]);
        let host = self.world.environment.host();
        let end = host.end(&self.providers[process], accepted.execution_id(), outcome.clone());
        if let Some(Ok(has_ended_it)) = until_death(&self.world.environment, self.world.next_death(process), end).await
        {
            order.deliveries.borrow_mut().push((outcome, has_ended_it));
        }
    }

    pub async fn check(&self) {
        for order in &self.orders {
            let runs = order.calls.borrow().iter().filter(|(host, _)| host.run.borrow().is_some()).count();
            assert!(runs <= 1, "a key ran {runs} times");

            let Some(accepted) = order.accepted.take() else { continue };
            let end = self.send(poll_of(&accepted), 0).await.0.reply.take().unwrap().body;
            let event = match end["status"].as_str() {
                Some("completed") => "an execution completed",
                Some("failed") => "an execution failed",
                Some("timeout") => "an execution timed out",
                _ => panic!("an execution has not ended: {end}"),
            };
            self.world.note(true, event);
            let mut rows = self.world.environment.store.history();
            rows.retain(|(_, row)| row.contains(accepted.execution_id()));
            self.world.note(
                runs == 1 && rows.iter().any(|(_, row)| row.contains("is_unstarted")),
                "a repeat started an unstarted execution",
            );

            let first_final_row = rows.iter().position(|(_, row)| is_final(row));
            assert_eq!(first_final_row, Some(rows.len() - 1), "a final row was replaced: {rows:#?}");
            assert!(order.ends_seen.borrow().iter().all(|seen| *seen == end), "a final status changed to {end}");

            for (outcome, has_ended_it) in order.deliveries.take() {
                assert_eq!(has_ended_it, shows(&end, &outcome), "complete or fail gave the wrong answer for {end}");
                self.world.note(has_ended_it, "complete or fail ended an execution");
            }
            let ends = self.world.environment.ends.borrow();
            let announced = ends.iter().filter(|told| told["executionId"] == accepted.execution_id());
            assert!(announced.clone().all(|told| told["status"] == end["status"]), "another end was announced");
            assert!(announced.filter(|told| told["isOwnDoing"] == true).count() <= 1, "onEvent heard of two ends");

            let is_cancelled = end["error"]["code"] == "CANCELLED";
            assert!(!is_cancelled || order.was_asked_to_cancel.get(), "an execution was cancelled unasked");
            self.world.note(is_cancelled, "a cancel ended an execution");
            if !order.is_deferred && !is_cancelled {
                let row: Value = serde_json::from_str(&rows[rows.len() - 1].1).unwrap();
                self.check_result(order, &end, row["deadline"].as_f64().unwrap() - START_MS);
            }
        }
    }

    /// A run that finished in time keeps its result, if its process lives and the outage is within the stated limits.
    fn check_result(&self, order: &Order, end: &Value, deadline: f64) {
        let calls = order.calls.borrow();
        let run = calls.iter().find_map(|(host, dies_at)| Some((host.run.borrow().clone()?, *dies_at)));
        let Some(((finished_at, outcome), dies_at)) = run else {
            return assert_ne!(end["status"], "completed", "a skill that never ran has an output");
        };
        let outage = &self.world.outage;
        let meets_outage = outage.start < finished_at + 100.0 && finished_at < outage.end;
        let stored_by = if meets_outage { outage.end + RECOVERY_MS } else { finished_at + 100.0 };
        // In a flaky store a poll may get through while the result does not, and past the deadline that ends it.
        let may_lose_to_poll =
            meets_outage && matches!(self.world.outage_kind, OutageKind::Flaky(_)) && stored_by > deadline;
        let is_too_long = meets_outage && outage.end - finished_at >= OUTAGE_LIMIT_MS;
        if finished_at < deadline && stored_by < dies_at && !is_too_long && !may_lose_to_poll {
            assert!(shows(end, &outcome), "the result of a run that finished at {finished_at} ms was lost: {end}");
            self.world.note(meets_outage, "a result outlasted an outage");
            self.world.note(meets_outage && outage.end > deadline, "a result outlasted its deadline");
        }
    }
}
