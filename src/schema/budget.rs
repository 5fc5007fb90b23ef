//! The limit on the work that one call spends on schemas.
//!
//! Work is counted and not timed. That makes a verdict the same on every machine, and it also works on Workers,
//! whose clock stands still while code runs.
//!
//! In the core a step is about one byte read. The engine counts instructions, through `build/bind/meter.rs`.

use std::cell::Cell;

use super::engine_host::EngineRun;
use crate::limits;

/// The work that the meter does not see: crossing to the engine and back, and making a new instance after a trap.
const ENGINE_CALL_STEPS: usize = 10_000;
const ENGINE_RESTART_STEPS: usize = 1_000_000;
const INSTRUCTIONS_PER_STEP: usize = 24;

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

    pub fn spend(&self, steps: usize) -> Result<(), BudgetExceeded> {
        self.0.set(self.0.get().checked_sub(steps).ok_or(BudgetExceeded)?);
        Ok(())
    }

    /// Returns how many instructions the engine may run. A quarter is held back, so that one hostile schema does not starve the others.
    pub fn share_for_engine(&self, bytes_passed: usize) -> Result<usize, BudgetExceeded> {
        self.spend(ENGINE_CALL_STEPS + bytes_passed)?;
        Ok(self.0.get() / 4 * 3 * INSTRUCTIONS_PER_STEP)
    }

    pub fn pay_for(&self, run: &EngineRun) {
        let restart = if run.was_cut_off { ENGINE_RESTART_STEPS } else { 0 };
        self.0.set(self.0.get().saturating_sub(run.instructions / INSTRUCTIONS_PER_STEP + restart));
    }
}
