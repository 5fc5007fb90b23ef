//! Checks a call's inputs against the skill's parameters. Both a client and a provider do.

use std::borrow::Cow;

use serde::Deserialize;

use super::source::{Source, Unreadable};
use crate::{
    diagnostics::{
        Diagnostic, Findings, Report, Severity, type_mismatch,
        wording::{a_type, alternatives, excerpt, nearest, quote},
    },
    error::{Reason, SkillError},
    json::{Json, Kind, Names, OwnedJson, Path},
    model::Parameter,
    schema::{Budget, Checker, SchemaEngine, Skipped, Subject, Types, wrong_type},
};

/// This bounds the search for a hint, however many parameters a stranger declares.
const MOST_CANDIDATES: usize = 256;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub source: Source<'a>,
    /// The inputs that are left out of `source`, because they have no JSON form.
    pub unwritable: &'a [UnwritableInput],
}

#[derive(Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct UnwritableInput {
    pub name: String,
    /// What it holds that JSON cannot, such as "a BigInt".
    pub culprit: String,
}

/// The names and values to send, defaults included, in the order of the parameters.
pub type InputValues<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

pub struct CheckedInputs<'a> {
    pub values: InputValues<'a>,
    pub findings: Findings,
    /// The name of each input whose schema was not applied, and why.
    pub skipped: Vec<(&'a str, Skipped)>,
    /// The reason of the call's error, if there are errors.
    reason: Reason,
}

/// The inputs after their names and types have been checked.
#[derive(Default)]
struct MatchedInputs<'a> {
    values: InputValues<'a>,
    /// The given inputs that have the right type, with their parameters. Their schemas are yet to be applied.
    given: Vec<(&'a Parameter, Json<'a>)>,
}

impl CheckedInputs<'_> {
    fn refused(reason: Reason, error: Diagnostic) -> Self {
        let findings = Findings { errors: vec![error], ..Findings::default() };
        Self { values: Vec::new(), findings, skipped: Vec::new(), reason }
    }

    pub fn require_valid(&mut self, skill_id: &str) -> Result<(), SkillError> {
        let summary = || format!("The inputs for {} are not valid", quote(skill_id));
        let errors = std::mem::take(&mut self.findings.errors);
        if errors.is_empty() { Ok(()) } else { Err(SkillError::invalid(self.reason, &summary(), errors)) }
    }
}

impl<'a> Inputs<'a> {
    /// Without a checker, embedded schemas are not applied.
    pub async fn check(
        self,
        parameters: &'a [Parameter],
        max_bytes: usize,
        checker: Option<Checker<'_, impl SchemaEngine>>,
    ) -> CheckedInputs<'a> {
        let object = match self.source.read_within(max_bytes) {
            Ok(object) if object.kind() == Kind::Object => object,
            Ok(other) => {
                let error = type_mismatch("wrong-type", "The inputs", "object", other);
                return CheckedInputs::refused(Reason::InvalidInputs, error);
            }
            Err(unreadable) => {
                let is_past_a_limit = matches!(unreadable.reason(), Reason::TooLarge | Reason::TooDeep);
                let reason = if is_past_a_limit { unreadable.reason() } else { Reason::InvalidInputs };
                return CheckedInputs::refused(reason, unreadable.into_diagnostic());
            }
        };
        let mut report = Report::new();
        let MatchedInputs { values, given } = self.match_parameters(object, parameters, &mut report);
        let mut skipped = Vec::new();
        for (Parameter { name, schema, needs_engine, .. }, value) in given {
            let (Some(checker), Some(schema)) = (&checker, schema) else { continue };
            let path = Path::Root.member(name);
            let subject = Subject { value, path, name: &|| subject(name), severity: Severity::Error };
            let why_skipped = checker.apply(schema.as_json(), *needs_engine, &subject, &mut report).await;
            skipped.extend(why_skipped.map(|why| (&**name, why)));
        }
        CheckedInputs { values, findings: report.finish(None), skipped, reason: Reason::InvalidInputs }
    }

    fn match_parameters(
        self,
        object: Json<'a>,
        parameters: &'a [Parameter],
        report: &mut Report<'a>,
    ) -> MatchedInputs<'a> {
        let mut unwritable = Names::new();
        for UnwritableInput { name, culprit } in self.unwritable {
            unwritable.insert(name.into(), (object, object));
            report.error(object.opening(), &Path::Root.member(name), &|_| cannot_be_sent(name, culprit));
        }

        let members = object.names();
        let mut matched = MatchedInputs::default();
        let mut known = Names::new();
        let mut absent = Vec::new();
        // Types are checked even when schemas are not, so finding them has a budget of its own.
        let budget = Budget::for_one_call();
        for parameter in parameters.iter().filter(|parameter| !unwritable.contains_key(&*parameter.name)) {
            let Parameter { name, value_type, required, default, schema, .. } = parameter;
            let path = Path::Root.member(name);
            known.insert(name.into(), (object, object));
            let given = members.get(&**name).map(|(_, value)| *value);
            let default = default.as_ref().map(OwnedJson::as_json);
            // The schema is read only for a value that the parameter's own type does not allow.
            let may_need_widening = given.iter().chain(&default).any(|value| !value_type.matches(*value));
            let schema = schema.as_ref().map(OwnedJson::as_json).filter(|_| may_need_widening);
            let types = Types::of_parameter(*value_type, schema, &budget);
            // A null for an optional input means that it is absent, unless null is one of the input's types.
            match given.filter(|value| *required || value.kind() != Kind::Null || types.allows(*value)) {
                Some(value) if types.allows(value) => {
                    matched.values.push((name.into(), value));
                    matched.given.push((parameter, value));
                }
                Some(value) => {
                    report.error(value.text(), &path, &|_| wrong_type("wrong-type", &subject(name), types, value));
                }
                None if *required => {
                    absent.push(&**name);
                    report.error(object.opening(), &path, &|_| missing(parameter));
                }
                None => {
                    absent.push(&**name);
                    let default = default.filter(|default| types.allows(*default));
                    matched.values.extend(default.map(|default| (name.into(), default)));
                }
            }
        }

        absent.truncate(MOST_CANDIDATES);
        for (name, key, _) in object.members_in(&members).filter(|(name, ..)| !known.contains_key(*name)) {
            report.error(key.text(), &Path::Root.member(name), &|_| unknown(name, parameters, &absent));
        }
        matched
    }
}

fn cannot_be_sent(name: &str, culprit: &str) -> Diagnostic {
    let mut diagnostic = Unreadable::unwritable(culprit).into_diagnostic();
    diagnostic.message = format!("{} cannot be sent. {}", subject(name), diagnostic.message);
    diagnostic
}

fn subject(name: &str) -> String {
    format!("The input {}", quote(name))
}

fn missing(parameter: &Parameter) -> Diagnostic {
    Diagnostic::new("missing-input", format!("{} is required, but missing.", subject(&parameter.name)))
        .expected(parameter.value_type.name())
        .actual("missing")
        .hint(format!("Pass {} as {}.", a_type(parameter.value_type.name()), quote(&parameter.name)))
}

fn unknown(name: &str, parameters: &[Parameter], absent: &[&str]) -> Diagnostic {
    let known: Vec<&str> = parameters.iter().take(MOST_CANDIDATES).map(|parameter| &*parameter.name).collect();
    let hint = match nearest(name, absent) {
        Some(meant) => format!("Did you mean {}?", quote(meant)),
        None if known.is_empty() => "Remove it: this skill takes no inputs.".into(),
        None => format!("Remove it. This skill takes only {}.", alternatives(&known)),
    };
    Diagnostic::new("unknown-input", format!("{} is not one that the skill takes.", subject(name)))
        .expected(known.iter().map(|name| excerpt(name)).collect::<Vec<_>>())
        .actual(excerpt(name))
        .hint(hint)
}
