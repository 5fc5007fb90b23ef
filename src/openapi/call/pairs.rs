//! Collects the pairs of a query or a form, so that no input can pass for another parameter.

use std::collections::BTreeSet;

use super::styles::{self, Escape, Pair};
use crate::{
    address::encode_component,
    diagnostics::wording::quote,
    json::{Json, Kind},
    limits::size_in_words,
    openapi::{
        limits,
        plan::{Serialization, Style},
    },
};

pub struct Pairs {
    /// The names that belong to a parameter, a field or a secret, as `simplified` gives them.
    reserved: BTreeSet<String>,
    name_bytes: usize,
    pub list: Vec<Pair>,
}

impl Pairs {
    pub fn new<'n>(reserved: impl Iterator<Item = &'n str>) -> Self {
        Self { reserved: reserved.map(simplified).collect(), name_bytes: 0, list: Vec::new() }
    }

    /// `input` names the value in an error. `name` is the one that the API knows.
    pub fn add(
        &mut self,
        input: &str,
        name: &str,
        value: Json,
        serialization: Serialization,
        escape: Escape,
    ) -> Result<(), String> {
        let is_deep = serialization.style == Style::DeepObject;
        if is_deep || serialization.explode {
            self.name_bytes = self.name_bytes.saturating_add(styles::name_bytes(name.len(), value, is_deep));
        }
        check_name_bytes(input, self.name_bytes)?;
        let pairs = styles::pairs(name, value, serialization, escape);
        // The keys of an exploded object become names, and the caller chooses those.
        let own = simplified(name);
        if value.kind() == Kind::Object && !is_deep {
            for (key, _) in pairs.iter().filter(|(key, _)| simplified(key) != own) {
                self.check_key(input, key)?;
            }
        }
        self.list.extend(pairs);
        Ok(())
    }

    /// Refuses a name that the caller has chosen, if it belongs to a parameter, a field or a secret.
    pub fn check_key(&self, input: &str, key: &str) -> Result<(), String> {
        if !self.reserved.contains(&simplified(key)) {
            return Ok(());
        }
        Err(format!("The input {} has the key {}, which is the name of another parameter.", quote(input), quote(key)))
    }

    /// Writes each pair as `name=value`.
    pub fn encoded(&self) -> impl Iterator<Item = String> {
        self.list.iter().map(|(name, value)| format!("{}={value}", encode_component(name)))
    }
}

pub fn check_name_bytes(input: &str, bytes: usize) -> Result<(), String> {
    if bytes <= limits::REPEATED_NAME_BYTES {
        return Ok(());
    }
    Err(format!(
        "The input {} would make the request larger than {}.",
        quote(input),
        size_in_words(limits::REPEATED_NAME_BYTES)
    ))
}

/// Servers differ in which names they take for the same. Some ignore case, and PHP reads `a.b` and `a_b[]` as `a_b`.
fn simplified(name: &str) -> String {
    let name = name.trim_start_matches([' ', '[']).split(['[', ']', '\0']).next().unwrap_or_default();
    name.to_lowercase().replace(['.', ' '], "_")
}
