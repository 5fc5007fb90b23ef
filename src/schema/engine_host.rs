//! How the engine is reached. It is a wasm module of its own, so each host has to load and call it.

use serde::Deserialize;

use crate::json::Json;

pub trait SchemaEngine {
    /// Loads the engine if need be, and lets it run up to `instructions`. The error is the platform's message.
    ///
    /// Instructions are counted in thousands, as a large value needs more of them than 32 bits can count.
    async fn run_engine(&self, request: &SchemaCheckRequest, instructions: usize) -> Result<EngineRun, String>;
}

/// What `engine::CompiledSchema` needs for one check.
#[derive(Clone, Copy)]
pub struct SchemaCheckRequest<'a> {
    pub schema: Json<'a>,
    pub value: Option<Json<'a>>,
    /// Whether to try a value of each type too, which shows whether the schema's references multiply.
    pub probes: bool,
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EngineRun {
    /// The last answer that the engine gave, as JSON text.
    pub answer: Option<String>,
    /// How many thousands of instructions it used.
    pub instructions: usize,
    /// Whether it ran out of instructions, memory or stack.
    pub was_cut_off: bool,
}
