//! What goes wrong in one history: the store's outage, and the deaths of processes.

use std::{cell::RefCell, collections::BTreeSet, ops::Range, pin::pin, rc::Rc};

use fastrand::Rng;
use futures_util::future::{Either, select};

use crate::tests::server::{
    environment::Environment,
    store::{FOR_EVER, Operation, StoreFault, StoreFault::*},
};

pub const PROCESSES: usize = 3;
/// By this time all work has ended, and every slow call has reached the store.
const QUIET_AT_MS: f64 = 1_000_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum OutageKind {
    /// Every call meets this fault.
    Total(StoreFault),
    /// Only reads work, as while a database fails over.
    ReadOnly,
    /// This many calls in a hundred meet a fault, of any kind.
    Flaky(u8),
}

pub struct World {
    pub environment: Rc<Environment>,
    /// A call that begins in this time meets the outage.
    pub outage: Range<f64>,
    pub outage_kind: OutageKind,
    /// When each process dies, with all that it is doing. Another takes its place at once.
    deaths: [f64; PROCESSES],
    /// The noteworthy things that have happened.
    pub seen: RefCell<BTreeSet<&'static str>>,
}

pub fn pick<T>(random: &mut Rng, choices: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
    random.choice(choices).unwrap()
}

/// Times cluster around a few moments, so that calls overlap.
pub fn any_time(random: &mut Rng) -> f64 {
    pick(random, [0.0, 0.0, 1000.0, 1000.0, 4000.0, 12_000.0]) + f64::from(random.u8(..30))
}

fn any_fault(random: &mut Rng) -> StoreFault {
    let ms = pick(random, [300.0, 1000.0, 4000.0, 9000.0, 40_000.0, FOR_EVER]);
    let partway = FailsPartway(random.usize(..8));
    let faults =
        [FailsBefore, FailsAfter, FailsAfter, LosesSwap, partway, FailsSlowly(ms), SlowRequest(ms), SlowReply(ms)];
    pick(random, faults)
}

/// Even a store that works takes a moment for some calls.
fn latency(random: &mut Rng) -> StoreFault {
    let ms = f64::from(random.u8(1..20));
    pick(random, [SlowRequest(ms), SlowReply(ms), Trickles(2.0), Works, Works, Works])
}

impl World {
    pub fn new(random: &mut Rng) -> Self {
        let start = any_time(random);
        let outage = start..start + pick(random, [0.0, 400.0, 2750.0, 9000.0, 19_900.0, 35_000.0]);
        let total =
            pick(random, [FailsBefore, FailsAfter, FailsSlowly(1000.0), SlowRequest(FOR_EVER), SlowRequest(9e4)]);
        let flaky = OutageKind::Flaky(pick(random, [10, 50, 90]));
        let outage_kind =
            pick(random, [OutageKind::Total(total), OutageKind::Total(total), OutageKind::ReadOnly, flaky, flaky]);

        let environment = Environment::new();
        let (window, mut faults) = (outage.clone(), random.fork());
        environment.store.plan(move |operation, now| match outage_kind {
            _ if !window.contains(&now) => latency(&mut faults),
            OutageKind::Total(fault) => fault,
            OutageKind::ReadOnly if matches!(operation, Operation::Swap | Operation::Write) => FailsBefore,
            OutageKind::Flaky(percent) if faults.u8(..100) < percent => any_fault(&mut faults),
            _ => latency(&mut faults),
        });
        let deaths = std::array::from_fn(|_| if random.u8(..3) == 0 { any_time(random) + 15.0 } else { FOR_EVER });
        Self { environment, outage, outage_kind, deaths, seen: RefCell::default() }
    }

    pub fn now(&self) -> f64 {
        self.environment.clock.now()
    }

    pub async fn sleep(&self, ms: f64) {
        self.environment.clock.sleep(ms).await;
    }

    /// When the work that this process begins now will be cut off.
    pub fn next_death(&self, process: usize) -> f64 {
        Some(self.deaths[process]).filter(|time| *time > self.now()).unwrap_or(FOR_EVER)
    }

    pub fn note(&self, has_happened: bool, event: &'static str) {
        self.seen.borrow_mut().extend(has_happened.then_some(event));
    }

    pub async fn go_quiet(&self) {
        self.environment.wait_until(QUIET_AT_MS).await;
        self.environment.store.recover();
    }
}

/// Returns `None` if the process dies first.
pub async fn until_death<T>(environment: &Environment, dies_at: f64, work: impl Future<Output = T>) -> Option<T> {
    if dies_at == FOR_EVER {
        return Some(work.await);
    }
    match select(pin!(environment.clock.sleep(dies_at - environment.clock.now())), pin!(work)).await {
        Either::Left(_) => None,
        Either::Right((outcome, _)) => Some(outcome),
    }
}
