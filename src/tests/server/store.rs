//! A store in memory that keeps the contract of `docs/stores.md`, and fails in whatever way a test asks for.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Bound,
    rc::Rc,
};

use crate::{
    error::Cause,
    server::{Change, Row, Store},
    tests::{clock::Clock, scripted_host::START_MS},
};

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
    /// The call takes effect, and its reply is lost.
    FailsAfter,
    /// A `write` breaks off after this many changes. Any other call fails before it takes effect.
    FailsPartway(usize),
    /// The call takes effect after this many milliseconds.
    SlowRequest(f64),
    /// The call takes effect at once, and its reply takes this many milliseconds.
    SlowReply(f64),
    /// A `swap` writes nothing and returns false, as if a rival had written the row and it had gone again.
    LosesSwap,
}

struct StoredRow {
    value: String,
    expires_at: f64,
}

#[derive(Default)]
pub struct FaultyStore {
    clock: Rc<Clock>,
    rows: RefCell<BTreeMap<String, StoredRow>>,
    scripts: RefCell<BTreeMap<Operation, VecDeque<StoreFault>>>,
    down_until: Cell<f64>,
    largest_value: Cell<Option<usize>>,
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

    /// Every call fails at once, from now until `ms` have passed.
    pub fn go_down_for(&self, ms: f64) {
        self.down_until.set(self.clock.now() + ms);
    }

    pub fn refuse_values_over(&self, bytes: usize) {
        self.largest_value.set(Some(bytes));
    }

    /// Ends every fault.
    pub fn recover(&self) {
        self.scripts.take();
        self.down_until.take();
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

    /// The rows that have not expired.
    pub fn rows(&self) -> BTreeMap<String, String> {
        self.rows.borrow().keys().filter_map(|key| Some((key.clone(), self.read(key)?))).collect()
    }

    pub fn history(&self) -> Vec<(String, String)> {
        self.history.borrow().clone()
    }

    /// When each call of this operation began.
    pub fn times_of(&self, operation: Operation) -> Vec<f64> {
        self.calls.borrow().iter().filter(|(called, _)| *called == operation).map(|(_, time)| *time).collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        let rows = self.rows.borrow();
        rows.get(key).filter(|row| row.expires_at > START_MS + self.clock.now()).map(|row| row.value.clone())
    }

    fn next_fault(&self, operation: Operation) -> StoreFault {
        if self.clock.now() < self.down_until.get() {
            return StoreFault::FailsBefore;
        }
        self.scripts.borrow_mut().get_mut(&operation).and_then(VecDeque::pop_front).unwrap_or(StoreFault::Works)
    }

    /// `effect` is what the call does to the rows, which is always one atomic step.
    async fn call<T>(
        &self,
        operation: Operation,
        effect: impl FnOnce(StoreFault) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        self.calls.borrow_mut().push((operation, self.clock.now()));
        let fault = self.next_fault(operation);
        match fault {
            StoreFault::FailsBefore => return Err(failure()),
            StoreFault::FailsPartway(_) if operation != Operation::Write => return Err(failure()),
            StoreFault::SlowRequest(ms) => self.clock.sleep(ms).await,
            _ => {}
        }
        let outcome = effect(fault);
        match fault {
            StoreFault::FailsAfter | StoreFault::FailsPartway(_) => return Err(failure()),
            StoreFault::SlowReply(ms) => self.clock.sleep(ms).await,
            _ => {}
        }
        outcome
    }
}

fn failure() -> Cause {
    Rc::new("the store's own error")
}

impl Store for FaultyStore {
    async fn get(&self, keys: &[String]) -> Result<Vec<Option<String>>, Cause> {
        self.call(Operation::Get, |_| Ok(keys.iter().map(|key| self.read(key)).collect())).await
    }

    async fn swap(&self, row: &Row, expected: Option<&str>) -> Result<bool, Cause> {
        let swap = |fault| {
            if self.largest_value.get().is_some_and(|largest| row.value.len() > largest) {
                return Err(failure());
            }
            if fault == StoreFault::LosesSwap || self.read(&row.key).as_deref() != expected {
                return Ok(false);
            }
            self.set(&row.key, &row.value);
            self.rows.borrow_mut().get_mut(&row.key).unwrap().expires_at = row.expires_at;
            self.history.borrow_mut().push((row.key.clone(), row.value.clone()));
            Ok(true)
        };
        self.call(Operation::Swap, swap).await
    }

    async fn write(&self, changes: &[Change]) -> Result<(), Cause> {
        let keys: BTreeSet<_> = changes.iter().map(|(key, _)| key).collect();
        assert_eq!(keys.len(), changes.len(), "a key comes twice in one write");
        let write = |fault| {
            let count = if let StoreFault::FailsPartway(count) = fault { count } else { changes.len() };
            for (key, value) in changes.iter().take(count) {
                match value {
                    Some(value) => self.set(key, value),
                    None => drop(self.rows.borrow_mut().remove(key)),
                }
            }
            Ok(())
        };
        self.call(Operation::Write, write).await
    }

    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Vec<(String, String)>, Cause> {
        let start = if after < prefix { Bound::Included(prefix) } else { Bound::Excluded(after) };
        let list = |_| {
            let rows = self.rows.borrow();
            let listed = rows.range::<str, _>((start, Bound::Unbounded)).take_while(|(key, _)| key.starts_with(prefix));
            Ok(listed.take(limit).map(|(key, row)| (key.clone(), row.value.clone())).collect())
        };
        self.call(Operation::List, list).await
    }
}
