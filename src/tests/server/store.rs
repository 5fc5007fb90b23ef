//! A store in memory that keeps the contract of `docs/stores.md`, and fails in whatever way a test asks for.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Bound,
    rc::Rc,
};

use crate::{
    server::{Change, Row, Store, StoreError},
    tests::{clock::Clock, scripted_host::START_MS},
};

/// As the delay of a `StoreFault`, this makes a call that never settles.
pub const FOR_EVER: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Get,
    Swap,
    Write,
    List,
}

/// What happens to one call of the store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StoreFault {
    /// Nothing goes wrong. This lets a script skip a call.
    Works,
    FailsBefore,
    /// The call takes this many milliseconds to fail, and has no effect.
    FailsSlowly(f64),
    /// The call takes effect, and its reply is lost.
    FailsAfter,
    /// A `write` breaks off after this many changes. Any other call fails before it takes effect.
    FailsPartway(usize),
    /// The call takes effect after this many milliseconds, even if its caller has given up or died by then.
    SlowRequest(f64),
    /// The call takes effect at once, and its reply takes this many milliseconds.
    SlowReply(f64),
    /// A `write` waits this many milliseconds after each change, so that other calls come in between.
    Trickles(f64),
    /// A `swap` writes nothing and returns false, as if a rival had written the row and it had gone again.
    LosesSwap,
}

struct StoredRow {
    value: String,
    expires_at: f64,
}

type Effect = Box<dyn FnOnce(&FaultyStore)>;
/// Chooses the fault for a call, given its time.
type FaultPlan = Box<dyn FnMut(Operation, f64) -> StoreFault>;

#[derive(Default)]
pub struct FaultyStore {
    clock: Rc<Clock>,
    rows: RefCell<BTreeMap<String, StoredRow>>,
    scripts: RefCell<BTreeMap<Operation, VecDeque<StoreFault>>>,
    plan: RefCell<Option<FaultPlan>>,
    largest_value: Cell<Option<usize>>,
    /// The effects that are on their way, in the order of their times.
    delayed: RefCell<Vec<(f64, Effect)>>,
    calls: RefCell<Vec<(Operation, f64)>>,
    /// Every row that `swap` has written, with its key.
    history: RefCell<Vec<(String, String)>>,
}

impl FaultyStore {
    pub fn new(clock: Rc<Clock>) -> Self {
        Self { clock, ..Self::default() }
    }

    /// The next calls of this operation meet these faults in order, and later ones work.
    pub fn script(&self, operation: Operation, faults: impl IntoIterator<Item = StoreFault>) {
        self.scripts.borrow_mut().insert(operation, faults.into_iter().collect());
    }

    /// `plan` chooses the fault for each call that has none in a script.
    pub fn plan(&self, plan: impl FnMut(Operation, f64) -> StoreFault + 'static) {
        self.plan.replace(Some(Box::new(plan)));
    }

    /// Every call meets this fault, from now until `ms` have passed.
    pub fn suffer(&self, fault: StoreFault, ms: f64) {
        let until = self.clock.now() + ms;
        self.plan(move |_, now| if now < until { fault } else { StoreFault::Works });
    }

    /// Every call fails at once, from now until `ms` have passed.
    pub fn go_down_for(&self, ms: f64) {
        self.suffer(StoreFault::FailsBefore, ms);
    }

    /// From now on, only the call with this number meets a fault. The next call has the number 0.
    pub fn fail_call(&self, number: usize, fault: StoreFault) {
        let mut numbers = 0..;
        self.plan(move |_, _| if numbers.next() == Some(number) { fault } else { StoreFault::Works });
    }

    pub fn refuse_values_over(&self, bytes: usize) {
        self.largest_value.set(Some(bytes));
    }

    /// Ends every fault.
    pub fn recover(&self) {
        self.scripts.take();
        self.plan.take();
        self.largest_value.take();
    }

    /// Makes every row expire now, whatever time it was given.
    pub fn expire_everything(&self) {
        self.rows.take();
    }

    /// Sets a row that never expires, without a call that could fail.
    pub fn set(&self, key: &str, value: &str) {
        assert!(key.len() <= 400 && key.bytes().all(|byte| matches!(byte, b' '..=b'~')), "unusable key: {key}");
        self.rows.borrow_mut().insert(key.into(), StoredRow { value: value.into(), expires_at: f64::INFINITY });
    }

    /// Deletes every row with this prefix, without a call that could fail.
    pub fn delete(&self, prefix: &str) {
        self.rows.borrow_mut().retain(|key, _| !key.starts_with(prefix));
    }

    /// The rows that have not expired.
    pub fn rows(&self) -> BTreeMap<String, String> {
        self.catch_up();
        self.rows.borrow().keys().filter_map(|key| Some((key.clone(), self.read(key)?))).collect()
    }

    pub fn history(&self) -> Vec<(String, String)> {
        self.catch_up();
        self.history.borrow().clone()
    }

    pub fn call_count(&self) -> usize {
        self.calls.borrow().len()
    }

    /// When each call of this operation began.
    pub fn times_of(&self, operation: Operation) -> Vec<f64> {
        self.calls.borrow().iter().filter(|(called, _)| *called == operation).map(|(_, time)| *time).collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        let rows = self.rows.borrow();
        rows.get(key).filter(|row| row.expires_at > START_MS + self.clock.now()).map(|row| row.value.clone())
    }

    fn apply(&self, (key, value): &Change) {
        match value {
            Some(value) => self.set(key, value),
            None => drop(self.rows.borrow_mut().remove(key)),
        }
    }

    fn delay(&self, ms: f64, effect: impl FnOnce(&Self) + 'static) {
        let due = self.clock.now() + ms;
        let mut delayed = self.delayed.borrow_mut();
        let position = delayed.partition_point(|(time, _)| *time <= due);
        delayed.insert(position, (due, Box::new(effect)));
    }

    /// Lets the effects happen whose time has come. Only a later look at the rows can tell, so they need no timers.
    fn catch_up(&self) {
        while self.delayed.borrow().first().is_some_and(|(time, _)| *time <= self.clock.now()) {
            let (_, effect) = self.delayed.borrow_mut().remove(0);
            effect(self);
        }
    }

    fn begin(&self, operation: Operation) -> StoreFault {
        self.catch_up();
        self.calls.borrow_mut().push((operation, self.clock.now()));
        let scripted = self.scripts.borrow_mut().get_mut(&operation).and_then(VecDeque::pop_front);
        let planned = || self.plan.borrow_mut().as_mut().map(|plan| plan(operation, self.clock.now()));
        scripted.or_else(planned).unwrap_or(StoreFault::Works)
    }

    async fn wait(&self, ms: f64, timeout_ms: f64) -> Result<(), StoreError> {
        self.clock.sleep(ms.min(timeout_ms)).await;
        self.catch_up();
        if ms < timeout_ms { Ok(()) } else { Err(StoreError::TimedOut) }
    }

    /// `effect` is what the call does to the rows, in one atomic step.
    async fn call<T: 'static>(
        &self,
        fault: StoreFault,
        timeout_ms: f64,
        effect: impl FnOnce(&Self) -> Result<T, StoreError> + 'static,
    ) -> Result<T, StoreError> {
        match fault {
            StoreFault::Works | StoreFault::LosesSwap | StoreFault::Trickles(_) => effect(self),
            StoreFault::FailsBefore | StoreFault::FailsPartway(_) => Err(failure()),
            StoreFault::FailsSlowly(ms) => self.wait(ms, timeout_ms).await.and(Err(failure())),
            StoreFault::FailsAfter => effect(self).and(Err(failure())),
            StoreFault::SlowReply(ms) => {
                let outcome = effect(self);
                self.wait(ms, timeout_ms).await.and(outcome)
            }
            StoreFault::SlowRequest(ms) => {
                let outcome = Rc::new(Cell::new(None));
                let reply = outcome.clone();
                self.delay(ms, move |store| reply.set(Some(effect(store))));
                self.wait(ms, timeout_ms).await?;
                outcome.take().unwrap()
            }
        }
    }
}

fn failure() -> StoreError {
    StoreError::Failed(Rc::new("the store's own error"))
}

impl Store for FaultyStore {
    type HeldRow = Row;

    fn hold(&self, row: Row) -> Row {
        row
    }

    async fn get(&self, keys: &[String], timeout_ms: f64) -> Result<Vec<Option<String>>, StoreError> {
        assert!(keys.len() <= 500, "too many keys in one read");
        let keys = keys.to_vec();
        let get = move |store: &Self| Ok(keys.iter().map(|key| store.read(key)).collect());
        self.call(self.begin(Operation::Get), timeout_ms, get).await
    }

    async fn swap(&self, row: &Row, expected: Option<&str>, timeout_ms: f64) -> Result<bool, StoreError> {
        let fault = self.begin(Operation::Swap);
        let (key, value, expires_at) = (row.key.clone(), row.value.clone(), row.expires_at);
        let expected = expected.map(String::from);
        let swap = move |store: &Self| {
            if store.largest_value.get().is_some_and(|largest| value.len() > largest) {
                return Err(failure());
            }
            if fault == StoreFault::LosesSwap || store.read(&key) != expected {
                return Ok(false);
            }
            store.set(&key, &value);
            store.rows.borrow_mut().get_mut(&key).unwrap().expires_at = expires_at;
            store.history.borrow_mut().push((key, value));
            Ok(true)
        };
        self.call(fault, timeout_ms, swap).await
    }

    async fn write(&self, changes: &[Change], timeout_ms: f64) -> Result<(), StoreError> {
        let keys: BTreeSet<_> = changes.iter().map(|(key, _)| key).collect();
        assert_eq!(keys.len(), changes.len(), "a key comes twice in one write");
        let changes = changes.to_vec();
        match self.begin(Operation::Write) {
            StoreFault::FailsPartway(count) => {
                changes.iter().take(count).for_each(|change| self.apply(change));
                Err(failure())
            }
            StoreFault::Trickles(ms) => {
                let total_ms = changes.len() as f64 * ms;
                for (position, change) in changes.into_iter().enumerate() {
                    self.delay(position as f64 * ms, move |store| store.apply(&change));
                }
                self.wait(total_ms, timeout_ms).await
            }
            fault => {
                let write = move |store: &Self| {
                    changes.iter().for_each(|change| store.apply(change));
                    Ok(())
                };
                self.call(fault, timeout_ms, write).await
            }
        }
    }

    async fn list(
        &self,
        prefix: &str,
        after: &str,
        limit: usize,
        timeout_ms: f64,
    ) -> Result<Vec<(String, String)>, StoreError> {
        let start = if after < prefix { Bound::Included(prefix.to_owned()) } else { Bound::Excluded(after.to_owned()) };
        let prefix = prefix.to_owned();
        let list = move |store: &Self| {
            let rows = store.rows.borrow();
            let listed = rows.range((start, Bound::Unbounded)).take_while(|(key, _)| key.starts_with(&prefix));
            Ok(listed.take(limit).map(|(key, row)| (key.clone(), row.value.clone())).collect())
        };
        self.call(self.begin(Operation::List), timeout_ms, list).await
    }
}
