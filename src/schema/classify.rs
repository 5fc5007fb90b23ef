//! Finds out whether a schema needs the engine, and whether its plain keywords are well formed.

use std::borrow::Cow;

use super::{
    budget::{Budget, BudgetExceeded},
    keywords::{self, Dialect, KeywordValue, TYPES},
};
use crate::{
    diagnostics::{
        Diagnostic, Report, Severity, type_mismatch,
        wording::{actual, alternatives, nearest, quote},
    },
    json::{Json, Kind, Names, Path},
};

const MEMBER_STEPS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SchemaClass {
    /// The core can check it.
    Plain,
    NeedsEngine,
    Malformed,
}

struct Classifier<'r, 'a> {
    dialect: Dialect,
    class: SchemaClass,
    /// Whether a member may be repeated, or a `$schema` come after what it governs.
    looks_ahead: bool,
    budget: &'r Budget,
    severity: Severity,
    report: &'r mut Report<'a>,
}

pub fn classify<'a>(
    schema: Json<'a>,
    path: &Path,
    budget: &Budget,
    severity: Severity,
    report: &mut Report<'a>,
) -> Result<SchemaClass, BudgetExceeded> {
    classify_with(schema, true, path, budget, severity, report)
}

/// Like `classify`, but quicker if the caller knows that no member is repeated.
pub fn classify_with<'a>(
    schema: Json<'a>,
    may_repeat: bool,
    path: &Path,
    budget: &Budget,
    severity: Severity,
    report: &mut Report<'a>,
) -> Result<SchemaClass, BudgetExceeded> {
    let looks_ahead = may_repeat || may_name_a_dialect(schema.text().as_bytes());
    let dialect = if looks_ahead { Dialect::of(schema) } else { Dialect::Current };
    if dialect == Dialect::Other {
        return Ok(SchemaClass::NeedsEngine);
    }
    let mut classifier = Classifier { dialect, class: SchemaClass::Plain, looks_ahead, budget, severity, report };
    classifier.schema(schema, path, true)?;
    Ok(classifier.class)
}

/// A backslash may spell `$` as `\u0024`.
fn may_name_a_dialect(text: &[u8]) -> bool {
    text.contains(&b'$') || text.contains(&b'\\')
}

impl<'a> Classifier<'_, 'a> {
    fn names(&self, object: Json<'a>) -> Result<Option<Names<'a>>, BudgetExceeded> {
        self.budget.spend(2 * object.text().len())?;
        Ok(self.looks_ahead.then(|| object.names()))
    }

    /// A member's name, or `None` if a later member has the same name.
    fn name_of(&self, key: Json<'a>, names: &Option<Names>) -> Result<Option<Cow<'a, str>>, BudgetExceeded> {
        self.budget.spend(MEMBER_STEPS)?;
        let is_last =
            |name: &str| names.as_ref().and_then(|names| names.get(name)).is_none_or(|(last, _)| last.is_at(key));
        Ok(key.as_str().filter(|name| is_last(name)))
    }

    fn schema(&mut self, schema: Json<'a>, path: &Path, is_root: bool) -> Result<(), BudgetExceeded> {
        let names = self.names(schema)?;
        if !is_root && names.as_ref().is_some_and(|names| names.contains_key("$schema")) {
            self.class = self.class.max(SchemaClass::NeedsEngine);
            return Ok(());
        }
        for (key, value) in schema.members() {
            if let Some(keyword) = self.name_of(key, &names)?.filter(|keyword| keyword != "$schema") {
                self.keyword(&keyword, value, &path.member(&keyword))?;
            }
        }
        Ok(())
    }

    fn keyword(&mut self, keyword: &str, value: Json<'a>, path: &Path) -> Result<(), BudgetExceeded> {
        let is_tuple = self.dialect == Dialect::Earlier && keyword == "items" && value.kind() == Kind::Array;
        let plain = keywords::plain(keyword).filter(|_| !is_tuple);
        match plain {
            Some(holds) => self.plain_keyword(keyword, holds, value, path),
            None => self.class = self.class.max(SchemaClass::NeedsEngine),
        }
        match plain.or_else(|| keywords::applicator(keyword)).or(is_tuple.then_some(KeywordValue::SchemaList)) {
            Some(KeywordValue::Schema) => self.schema(value, path, false)?,
            Some(KeywordValue::SchemaList) => {
                self.budget.spend(value.text().len())?;
                for (index, item) in value.items().enumerate() {
                    self.budget.spend(MEMBER_STEPS)?;
                    self.schema(item, &path.item(index), false)?;
                }
            }
            Some(KeywordValue::SchemaMap) => {
                let names = self.names(value)?;
                for (key, member) in value.members() {
                    let Some(name) = self.name_of(key, &names)? else { continue };
                    let path = path.member(&name);
                    if plain.is_some() {
                        self.plain_keyword("", KeywordValue::Schema, member, &path);
                    }
                    self.schema(member, &path, false)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn plain_keyword(&mut self, keyword: &str, holds: KeywordValue, value: Json<'a>, path: &Path) {
        let is_type = |name: Json| name.as_str().is_some_and(|name| TYPES.contains(&&*name));
        let is_well_formed = match (holds, value.kind()) {
            (KeywordValue::Schema, kind) => matches!(kind, Kind::Object | Kind::Boolean),
            (KeywordValue::SchemaMap, kind) => kind == Kind::Object,
            (KeywordValue::Types, Kind::Array) => {
                value.items().next().is_some() && value.items().all(is_type) && is_set(value)
            }
            (KeywordValue::Types, _) => is_type(value),
            (KeywordValue::Names, kind) => kind == Kind::Array && is_set(value),
            (KeywordValue::Count, _) => value.has_type("integer") && value.as_number() >= Some(0.0),
            (KeywordValue::A(type_name), _) => value.has_type(type_name),
            (KeywordValue::SchemaList | KeywordValue::Anything, _) => true,
        };
        if !is_well_formed {
            self.class = SchemaClass::Malformed;
            self.report.add(self.severity, value.text(), path, &|subject| malformed(subject, keyword, holds, value));
        }
    }
}

fn is_set(list: Json) -> bool {
    let mut seen = Names::new();
    list.items().all(|item| item.as_str().is_some_and(|name| seen.insert(name, (item, item)).is_none()))
}

fn malformed(subject: &str, keyword: &str, holds: KeywordValue, value: Json) -> Diagnostic {
    let (expected, hint): (_, String) = match (holds, value.kind()) {
        (KeywordValue::Schema, Kind::Array) if keyword == "items" => (
            "one schema for all items",
            "Rename it to \"prefixItems\", or add \"$schema\": \"http://json-schema.org/draft-07/schema#\".".into(),
        ),
        (KeywordValue::Schema, _) => ("a schema", "Write an object, such as { \"type\": \"string\" }.".into()),
        (KeywordValue::Types, _) => (
            "a JSON Schema type, or a list of different ones",
            match nearest(&value.as_str().unwrap_or_default(), &TYPES) {
                Some(meant) => format!("Did you mean {}?", quote(meant)),
                None => format!("Use {}.", alternatives(&TYPES)),
            },
        ),
        (KeywordValue::Names, _) => {
            ("a list of different names", "Name each required member once, in the schema of its object.".into())
        }
        (KeywordValue::Count, Kind::Number) => ("a whole number from 0", "Use a count.".into()),
        (KeywordValue::A("number"), Kind::Boolean) if keyword.starts_with("exclusive") => {
            ("a number", "Since draft 6 it holds the bound itself: move the number here.".into())
        }
        (KeywordValue::Count, _) => return type_mismatch("malformed-keyword", subject, "integer", value),
        (KeywordValue::A(type_name), _) => return type_mismatch("malformed-keyword", subject, type_name, value),
        _ => return type_mismatch("malformed-keyword", subject, "object", value),
    };
    Diagnostic::new("malformed-keyword", format!("{subject} must be {expected}."))
        .expected(expected)
        .actual(actual(value))
        .hint(hint)
}
