//! Random callers against a store with random faults, and what must hold whatever happens.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::setup::*;
use crate::{
    server::provider::RunOutcome,
    tests::server::{
        environment::Run,
        exchange::TestReply,
        store::{Operation, StoreFault},
    },
};

const SEEDS: u64 = 100;
const CALLERS: usize = 6;
const KEYS: usize = 3;

/// What one caller saw.
struct Visit {
    key: String,
    reply: TestReply,
    polls: Vec<TestReply>,
}

fn random_fault(random: &mut Rng, percent: u8) -> StoreFault {
    use StoreFault::*;
    let ms = f64::from(random.u16(..2000));
    let faults = [FailsBefore, FailsBefore, FailsAfter, FailsAfter, LosesSwap, SlowRequest(ms), SlowReply(ms)];
    if random.u8(..100) < percent { random.choice(faults).unwrap() } else { Works }
}

fn random_run(random: &mut Rng) -> Run {
    let takes_ms = random.choice([0.0, 40.0, 3000.0, TIMEOUT_MS - 1.0, TIMEOUT_MS, f64::INFINITY]).unwrap();
    Run { takes_ms, outcome: random.choice([None, None, Some(declined()), Some(RunOutcome::Crash)]).unwrap() }
}

/// The call's input is its key, so an output shows whose it is.
async fn visit(provider: &TestProvider, mut random: Rng) -> Visit {
    let key = format!("key-{}", random.usize(..KEYS));
    provider.clock.sleep(random.choice([0.0, 0.0, 50.0, 4000.0]).unwrap()).await;
    let reply =
        provider.send(call_of(ECHO, json!({ "inputs": { "text": key } })).header("idempotency-key", &key)).await;
    let mut polls = Vec::new();
    while reply.status == 202 && provider.clock.now() < TIMEOUT_MS + 10_000.0 {
        provider.clock.sleep(f64::from(random.u16(1..8000))).await;
        polls.push(provider.poll(&reply).await);
    }
    Visit { key, reply, polls }
}

fn is_final(body: &Value) -> bool {
    ["completed", "failed", "timeout"].iter().any(|status| body["status"] == *status)
}

/// Returns every HTTP status and final status that came up.
fn simulate(seed: u64) -> BTreeSet<String> {
    let mut random = Rng::with_seed(seed);
    let provider = stored().with_runs((0..KEYS).map(|_| random_run(&mut random)));
    let percent = random.choice([10, 50, 90]).unwrap();
    for operation in [Operation::Get, Operation::Swap] {
        provider.store.script(operation, (0..40).map(|_| random_fault(&mut random, percent)));
    }
    let visits = provider.run(join_all((0..CALLERS).map(|_| visit(&provider, random.fork()))));
    provider.store.recover();

    let jobs = provider.jobs.borrow().clone();
    let mut ids_by_key = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for Visit { key, reply, polls } in &visits {
        let runs: Vec<_> = jobs.iter().filter(|job| job["inputs"].as_str().unwrap().contains(key)).collect();
        assert!(runs.len() <= 1, "seed {seed}: {key} ran twice");
        assert!([202, 503].contains(&reply.status), "seed {seed}: {reply:?}");
        seen.insert(reply.status.to_string());
        if reply.status == 503 {
            continue;
        }
        let id = *ids_by_key.entry(key).or_insert(reply.execution_id());
        assert_eq!(reply.execution_id(), id, "seed {seed}: {key} has two executions");

        let last = provider.run(provider.poll(reply)).body;
        assert!(is_final(&last), "seed {seed}: it has not ended after its deadline: {last}");
        assert!(polls.iter().all(|poll| [200, 503].contains(&poll.status)), "seed {seed}: {polls:?}");
        let mut answers = polls.iter().filter(|poll| poll.status == 200).skip_while(|poll| !is_final(&poll.body));
        assert!(answers.all(|poll| poll.body == last), "seed {seed}: a final status changed: {polls:?}");
        if last["status"] == "completed" {
            assert_eq!((last["output"]["text"].as_str(), runs.len()), (Some(&**key), 1), "seed {seed}");
        }
        seen.insert(last["status"].as_str().unwrap().into());
    }
    for job in &jobs {
        let was_accepted = ids_by_key.values().any(|id| job["executionId"] == *id);
        assert!(was_accepted, "seed {seed}: a call ran although it was told that it had not");
    }
    let history = provider.store.history();
    for (key, _) in &history {
        assert!(history.iter().filter(|(other, _)| other == key).count() <= 2, "seed {seed}: a row ended twice");
    }
    let refusals = visits.iter().flat_map(|visit| visit.polls.iter().chain([&visit.reply]));
    let refusal_count = refusals.filter(|reply| reply.status == 503).count();
    assert!(provider.take_reports().len() >= refusal_count, "seed {seed}: a 503 was not reported");
    seen
}

#[test]
fn whatever_the_store_does_a_key_runs_at_most_once_and_its_end_never_changes() {
    let seen: BTreeSet<_> = (0..SEEDS).flat_map(simulate).collect();
    assert_eq!(Vec::from_iter(seen), ["202", "503", "completed", "failed", "timeout"]);
}
