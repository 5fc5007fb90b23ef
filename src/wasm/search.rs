//! The exports of the search module, which `src/js/search` calls.

use js_sys::JsString;
use wasm_bindgen::prelude::*;

use crate::search::{Index, Query, SkillText};

fn decompose(text: &str) -> String {
    JsString::from(text).normalize("NFKD").into()
}

#[wasm_bindgen]
#[derive(Default)]
pub struct SkillIndex(Index);

#[wasm_bindgen]
impl SkillIndex {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, id: &str, name: &str, description: &str, tags: &str) {
        self.0.add(SkillText { id, name, description, tags }, &decompose);
    }

    /// Returns the positions of the best skills, best first. The skill that was added first has the position 0.
    pub fn search(&self, query: &str, limit: usize) -> Vec<usize> {
        self.0.search(&Query::new(query, &decompose), limit)
    }
}
