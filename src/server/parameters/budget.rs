//! The limit on the work of one conversion. A step is about one byte read.

use super::problem::Problem;
use crate::{limits, schema};

/// The work on one schema, apart from reading its text.
pub const STEPS_PER_SCHEMA: usize = 100;
/// A byte is read again for each level that it is nested in, and by each stage of the conversion.
const STEPS_PER_BYTE: usize = 200;

pub struct Budget(pub schema::Budget);

impl Budget {
    pub fn for_schema_of(bytes: usize) -> Self {
        Self(schema::Budget::of(limits::SCHEMA_STEPS + STEPS_PER_BYTE * bytes))
    }

    pub fn spend(&self, steps: usize) -> Result<(), Problem> {
        self.0.spend(steps).map_err(|_| Problem::TooCostly)
    }
}
