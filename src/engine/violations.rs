//! Turns the library's errors into the violations that `src/schema/violation.rs` words.

use jsonschema::{
    ValidationError,
    error::{TypeKind, ValidationErrorKind as Kind},
    json::Node as _,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::{constant_sets, tape::Node};
use crate::{
    json::{Path, unescape_segment},
    limits,
};

#[derive(PartialEq, Serialize)]
pub struct EngineViolation {
    pointer: String,
    keyword: String,
    /// The keyword's value. If the core has no message for the keyword, this is the text that follows "must".
    limit: Value,
    is_optional: bool,
}

struct List<'v> {
    schema: &'v Value,
    root: Node<'v>,
    violations: Vec<EngineViolation>,
}

/// Returns the violations sorted by pointer, with an array's items in numeric order, and then by keyword.
pub fn list(errors: &[ValidationError], schema: &Value, root: Node) -> Vec<EngineViolation> {
    let mut list = List { schema, root, violations: Vec::new() };
    errors.iter().for_each(|error| list.add_error(error));
    list.violations.sort_by_cached_key(|EngineViolation { pointer, keyword, .. }| {
        (pointer.split('/').map(|segment| (segment.len(), segment.to_owned())).collect::<Vec<_>>(), keyword.clone())
    });
    list.violations
}

impl List<'_> {
    fn add(&mut self, pointer: &str, keyword: &str, limit: Value) {
        self.push(EngineViolation { pointer: pointer.into(), keyword: keyword.into(), limit, is_optional: false });
    }

    fn push(&mut self, violation: EngineViolation) {
        // One more than can be listed shows that the list is cut short.
        if self.violations.len() <= limits::DIAGNOSTICS && !self.violations.contains(&violation) {
            self.violations.push(violation);
        }
    }

    fn add_wrong_type(&mut self, error: &ValidationError, types: Value) {
        let (pointer, is_optional) = (error.instance_path().as_str().into(), self.is_about_an_optional_member(error));
        self.push(EngineViolation { pointer, keyword: "type".into(), limit: types, is_optional });
    }

    /// Whether the error's keyword stands in one of the `properties` of a schema that does not require it.
    fn is_about_an_optional_member(&self, error: &ValidationError) -> bool {
        let segments: Vec<_> = error.schema_path().as_str().rsplitn(4, '/').collect();
        let [_keyword, name, "properties", owner] = segments[..] else { return false };
        let name = Value::from(unescape_segment(name));
        let is_required =
            |owner: &Value| owner.get("required").and_then(Value::as_array).is_some_and(|names| names.contains(&name));
        // A property may itself be named "properties", or stand behind a reference, so the names must agree.
        let member = error.instance_path().as_str().rsplit_once('/').map(|(_, member)| member);
        member == segments.get(1).copied() && self.schema.pointer(owner).is_some_and(|owner| !is_required(owner))
    }

    fn add_error(&mut self, error: &ValidationError) {
        if self.violations.len() > limits::DIAGNOSTICS {
            return;
        }
        let (pointer, kind) = (error.instance_path().as_str(), error.kind());
        let limit = match kind {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => return self.add_branches(error, context),
            Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                return self.add_unknown(error, unexpected.iter().map(String::as_str));
            }
            Kind::FalseSchema => return self.add_forbidden(error),
            Kind::Type { kind } => return self.add_wrong_type(error, type_names(kind).into()),
            Kind::Enum { options } => {
                options.as_array().into_iter().flatten().take(limits::LISTED_OPTIONS).cloned().collect()
            }
            Kind::Constant { expected_value } => Value::clone(expected_value),
            Kind::Required { property } => property.clone(),
            Kind::Pattern { pattern } => json!(pattern),
            Kind::Minimum { limit }
            | Kind::Maximum { limit }
            | Kind::ExclusiveMinimum { limit }
            | Kind::ExclusiveMaximum { limit } => limit.clone(),
            Kind::MinLength { limit }
            | Kind::MaxLength { limit }
            | Kind::MinItems { limit }
            | Kind::MaxItems { limit }
            | Kind::MinProperties { limit }
            | Kind::MaxProperties { limit } => json!(limit),
            Kind::AdditionalItems { limit } => return self.add(pointer, "maxItems", json!(limit)),
            Kind::PropertyNames { error } => {
                let member = Path::Written(pointer).member(error.instance().as_str().unwrap_or_default()).to_string();
                return self.add(&member, "propertyNames", "have a name that its object's schema allows".into());
            }
            _ => demand(kind).into(),
        };
        self.add(pointer, kind.keyword(), limit);
    }

    /// Where only one alternative can have been meant, its own errors say more than "none matches".
    fn add_branches(&mut self, error: &ValidationError, branches: &[Vec<ValidationError>]) {
        let pointer = error.instance_path().as_str();
        let wanted_types = |branch: &[ValidationError]| {
            branch.iter().find_map(|error| match error.kind() {
                Kind::Type { kind } if error.instance_path().as_str() == pointer => Some(type_names(kind)),
                _ => None,
            })
        };
        let has_other_tag = |branch: &[ValidationError]| {
            branch.iter().any(|error| {
                let parent = error.instance_path().as_str().rsplit_once('/').map(|(parent, _)| parent);
                matches!(error.kind(), Kind::Constant { .. } | Kind::Enum { .. }) && parent == Some(pointer)
            })
        };
        let mut meant: Vec<_> = branches.iter().filter(|branch| wanted_types(branch).is_none()).collect();
        if meant.is_empty() {
            let types = branches.iter().filter_map(|branch| wanted_types(branch)).flatten();
            return self.add_wrong_type(error, types.collect());
        }
        if meant.len() > 1 {
            meant.retain(|branch| !has_other_tag(branch));
        }
        let before = self.violations.len();
        if let [only] = meant[..]
            && self.alternatives_in(only) == 1
        {
            only.iter().for_each(|error| self.add_error(error));
        }
        if self.violations.len() == before {
            let count: usize = branches.iter().map(|branch| self.alternatives_in(branch)).sum();
            let demand = format!("match one of the {count} alternatives in its schema");
            self.add(pointer, error.kind().keyword(), demand.into());
        }
    }

    /// How many of the author's alternatives a branch with these errors stands for.
    fn alternatives_in(&self, branch: &[ValidationError]) -> usize {
        let merged = branch.first().and_then(|error| {
            let (owner, _keyword) = error.schema_path().as_str().rsplit_once('/')?;
            constant_sets::merged_branches(self.schema.pointer(owner)?)
        });
        merged.unwrap_or(1)
    }

    fn add_unknown<'n>(&mut self, error: &ValidationError, names: impl Iterator<Item = &'n str>) {
        let owner = error.schema_path().as_str().rsplit_once('/').and_then(|(owner, _)| self.schema.pointer(owner));
        let known = owner.and_then(|owner| owner.get("properties")?.as_object());
        let known: Value =
            known.into_iter().flat_map(|known| known.keys()).take(limits::LISTED_OPTIONS).cloned().collect();
        for name in names.take(limits::DIAGNOSTICS + 1) {
            let member = Path::Written(error.instance_path().as_str()).member(name).to_string();
            self.add(&member, "additionalProperties", known.clone());
        }
    }

    /// If a schema has no `properties`, the library blames `additionalProperties: false` on the object.
    fn add_forbidden(&mut self, error: &ValidationError) {
        let pointer = error.instance_path().as_str();
        // Finding a node is slow in a large value, so the keyword is looked at first.
        let may_be_closed = error.schema_path().as_str().ends_with("/additionalProperties");
        match may_be_closed.then(|| self.root.at(pointer)?.as_object()).flatten() {
            Some(object) if object.to_value() != *error.instance() => {
                self.add_unknown(error, object.members().map(|(name, _)| name))
            }
            _ => self.add(pointer, "false", Value::Null),
        }
    }
}

fn type_names(kind: &TypeKind) -> Vec<String> {
    match kind {
        TypeKind::Single(only) => vec![only.to_string()],
        TypeKind::Multiple(set) => set.iter().map(|one| one.to_string()).collect(),
    }
}

fn demand(kind: &Kind) -> String {
    match kind {
        Kind::MultipleOf { multiple_of } => format!("be a multiple of {multiple_of}"),
        Kind::UniqueItems => "not hold the same item twice".into(),
        Kind::Contains => "hold an item of the kind that its schema asks for".into(),
        Kind::MinContains { limit } => format!("hold at least {limit} of the kind of item that its schema asks for"),
        Kind::MaxContains { limit } => format!("hold at most {limit} of the kind of item that its schema counts"),
        Kind::UnevaluatedItems { .. } => "hold only the items that its schema describes".into(),
        Kind::Not { .. } => "not be a value that its schema rules out".into(),
        Kind::OneOfMultipleValid { .. } => {
            "match only one of the alternatives in its schema, but matches several".into()
        }
        _ => "match its schema".into(),
    }
}
