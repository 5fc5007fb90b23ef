//! The inputs of a skill, while they are being collected.

use std::collections::BTreeSet;

use crate::openapi::{limits, schema::SchemaId};

pub struct Input {
    pub name: String,
    /// Without one, the schema's is used.
    pub description: Option<String>,
    /// For when neither has one.
    pub default_description: String,
    pub is_required: bool,
    /// Whether it is a required field of a body that may be left out.
    pub is_required_with_body: bool,
    pub shape: Shape,
}

pub enum Shape {
    Schema(SchemaId),
    Text,
    File,
    Anything,
}

#[derive(Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    names: BTreeSet<String>,
}

impl Inputs {
    pub fn can_take(&self, name: &str) -> bool {
        !name.is_empty() && name.len() <= limits::NAME_BYTES && !self.names.contains(name)
    }

    /// Returns the input's name. If its own is taken, it gets its location in front.
    pub fn add(&mut self, location: &str, mut input: Input) -> Result<String, String> {
        if self.list.len() >= limits::INPUTS {
            return Err(format!("It has more than {} parameters.", limits::INPUTS));
        }
        while input.name.is_empty() || self.names.contains(&input.name) {
            input.name = format!("{location}_{}", input.name);
        }
        if !self.can_take(&input.name) {
            return Err(format!("A parameter's name is longer than {} bytes.", limits::NAME_BYTES));
        }
        let name = input.name.clone();
        self.names.insert(name.clone());
        self.list.push(input);
        Ok(name)
    }
}
