//! The limit on the work that one call spends on schemas.
//!
//! Work is counted and not timed. That makes a verdict the same on every machine, and it also works on Workers,
//! whose clock stands still while code runs.
//!
//! In the core a step is about one byte read. The engine counts instructions, through `build/bind/meter.rs`.
//!
//! The schemas of a call share a fixed number of steps. Each value brings an allowance of its own, which grows with its
//! size and serves only its own check. So a large value is checked in full, and a small one is never waited for long.

use std::cell::Cell;

use super::engine_host::EngineRun;
use crate::limits;

/// The work that the meter does not see: crossing to the engine and back, and making a new instance after a trap.
const ENGINE_CALL_STEPS: usize = 10_000;
const ENGINE_RESTART_STEPS: usize = 1_000_000;
const STEPS_PER_THOUSAND_INSTRUCTIONS: usize = 35;
/// The allowance of an input or an output. The fixed part pays for compiling a small schema.
const STEPS_PER_VALUE: usize = 300_000;
/// Records take about 10 steps a byte in the engine, and an array of one-digit numbers under `anyOf` about 60.
const STEPS_PER_BYTE: usize = 250;
/// A value's first bytes bring more, for a schema that tries hundreds of branches on each part of it. This does not go
/// by the schema's size, which a hostile schema could pad.
const FIRST_BYTES: usize = 8_000;
const EXTRA_STEPS_PER_FIRST_BYTE: usize = 4_000;

pub struct Budget(Cell<usize>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BudgetExceeded;

impl Budget {
    pub fn for_one_call() -> Self {
        Self::of(limits::SCHEMA_STEPS)
    }

    pub fn of(steps: usize) -> Self {
        Self(steps.into())
    }

    pub fn steps_left(&self) -> usize {
        self.0.get()
    }

    pub fn spend(&self, steps: usize) -> Result<(), BudgetExceeded> {
        self.0.set(self.0.get().checked_sub(steps).ok_or(BudgetExceeded)?);
        Ok(())
    }

    /// Returns the budget for checking one value of this size. `settle` takes it back.
    pub fn with_allowance(&self, bytes: usize) -> Self {
        let start = self.0.get() + STEPS_PER_VALUE + bytes.min(FIRST_BYTES) * EXTRA_STEPS_PER_FIRST_BYTE;
        Self::of(bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(start))
    }

    /// Pays for what a check spent beyond its allowance.
    pub fn settle(&self, used: Self) {
        self.0.set(self.0.get().min(used.0.get()));
    }

    /// Returns how many thousands of instructions the engine may run. A quarter is held back, so that one hostile
    /// schema does not starve the others.
    pub fn share_for_engine(&self, bytes_passed: usize) -> Result<usize, BudgetExceeded> {
        self.spend(ENGINE_CALL_STEPS + bytes_passed)?;
        Ok(self.0.get() / 4 * 3 / STEPS_PER_THOUSAND_INSTRUCTIONS)
    }

    pub fn pay_for(&self, run: &EngineRun) {
        let restart = if run.was_cut_off { ENGINE_RESTART_STEPS } else { 0 };
        self.0.set(self.0.get().saturating_sub(run.instructions * STEPS_PER_THOUSAND_INSTRUCTIONS + restart));
    }
}
