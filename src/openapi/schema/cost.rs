//! Estimates what a written schema will cost to compile.

/// The engine tries every branch of a union on every branch of its items.
const MOST_BRANCH_PAIRS: usize = 5000;

// What `checkSchemas` spends on a schema, in the steps of `src/schema/budget.rs`. Each figure was measured by counting
// how many copies of a schema one call could check, and then rounded up.
const STEPS_PER_NESTED_BYTE: usize = 4;
const ENGINE_STEPS: usize = 200_000;
const ENGINE_STEPS_PER_BYTE: usize = 20;
const ENGINE_STEPS_PER_OBJECT: usize = 2500;
const ENGINE_STEPS_PER_PATTERN: usize = 15_000;

/// Counts what makes a schema costly to compile.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub needs_engine: bool,
    /// Each byte counts once for each schema that it is in.
    pub nested_bytes: usize,
    pub objects: usize,
    pub patterns: usize,
    pub branches: usize,
    pub item_references: usize,
}

impl Tally {
    pub fn steps(self, bytes: usize) -> usize {
        let parts = self.objects * ENGINE_STEPS_PER_OBJECT + self.patterns * ENGINE_STEPS_PER_PATTERN;
        let engine = if self.needs_engine { ENGINE_STEPS + bytes * ENGINE_STEPS_PER_BYTE + parts } else { 0 };
        engine + (self.nested_bytes + bytes) * STEPS_PER_NESTED_BYTE
    }

    pub fn has_too_many_branch_pairs(self) -> bool {
        self.branches * self.item_references > MOST_BRANCH_PAIRS
    }
}
