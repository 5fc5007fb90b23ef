//! Checks a value against a schema that `classify` found plain and well formed.

use std::borrow::Cow;

use super::{
    budget::{Budget, BudgetExceeded},
    canonical,
    keywords::{self, KeywordValue},
    types::Types,
    violation::Violation,
};
use crate::{
    json::{self, Json, Kind, Names, Path},
    limits,
};

const VALUE_STEPS: usize = 30;
const MEMBER_STEPS: usize = 150;

/// A schema that has been read once, so that it can check many values.
#[derive(Default)]
struct Schema<'s> {
    /// Sorted by keyword, which is also the order of the engine's violations.
    rules: Vec<Rule<'s>>,
    /// Sorted by name.
    properties: Vec<(Cow<'s, str>, Schema<'s>)>,
    other_members: Option<Box<Schema<'s>>>,
    items: Option<Box<Schema<'s>>>,
    is_false: bool,
    /// Whether it is one of the `properties` of a schema that does not require it.
    is_optional: bool,
}

struct Rule<'s> {
    keyword: Cow<'s, str>,
    limit: Json<'s>,
    /// For `enum` and `const`: each value's canonical text.
    allowed: Names<'s>,
    /// For `type`.
    types: Types,
}

struct Walk<'w, 'a> {
    budget: &'w Budget,
    found: &'w mut dyn FnMut(Violation<'a, '_>),
    violations: usize,
}

pub fn check<'a>(
    schema: Json,
    value: Json<'a>,
    budget: &Budget,
    found: &mut dyn FnMut(Violation<'a, '_>),
) -> Result<(), BudgetExceeded> {
    Walk { budget, found, violations: 0 }.check(&Schema::read(schema, budget)?, value, &Path::Root)
}

fn canonical_text(value: Json, budget: &Budget) -> Result<String, BudgetExceeded> {
    let mut text = String::new();
    canonical::write(value, budget, &mut text).map(|()| text)
}

impl<'s> Schema<'s> {
    fn read(json: Json<'s>, budget: &Budget) -> Result<Self, BudgetExceeded> {
        budget.spend(2 * json.text().len() + MEMBER_STEPS)?;
        let mut schema = Self { is_false: json.text() == "false", ..Self::default() };
        let names = json.names();
        for (keyword, &(_, limit)) in &names {
            let mut allowed = Names::new();
            let mut types = Types::default();
            match &**keyword {
                "type" => types = Types::declared(limit, names.get("nullable").map(|(_, nullable)| *nullable)),
                "properties" => {
                    for (name, &(_, member)) in &limit.names() {
                        schema
                            .properties
                            .push((name.clone(), Self { is_optional: true, ..Self::read(member, budget)? }));
                    }
                }
                // The keywords come in alphabetical order, so the properties have been read by now.
                "required" => limit.items().for_each(|name| schema.require(&name.as_str().unwrap_or_default())),
                "additionalProperties" => schema.other_members = Some(Self::read(limit, budget)?.into()),
                "items" => schema.items = Some(Self::read(limit, budget)?.into()),
                "const" => drop(allowed.insert(canonical_text(limit, budget)?.into(), (limit, limit))),
                "enum" => {
                    for option in limit.items() {
                        budget.spend(MEMBER_STEPS)?;
                        allowed.insert(canonical_text(option, budget)?.into(), (option, option));
                    }
                }
                _ => {}
            }
            let is_bound = matches!(keywords::plain(keyword), Some(KeywordValue::Count | KeywordValue::A("number")));
            if is_bound || matches!(&**keyword, "const" | "enum" | "required" | "type") {
                schema.rules.push(Rule { keyword: keyword.clone(), limit, allowed, types });
            }
        }
        Ok(schema)
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.properties.binary_search_by(|(known, _)| (**known).cmp(name)).ok()
    }

    fn property(&self, name: &str) -> Option<&Self> {
        self.properties.get(self.position_of(name)?).map(|(_, schema)| schema)
    }

    fn require(&mut self, name: &str) {
        if let Some((_, property)) = self.position_of(name).and_then(|position| self.properties.get_mut(position)) {
            property.is_optional = false;
        }
    }
}

impl<'a> Walk<'_, 'a> {
    fn check(&mut self, schema: &Schema, value: Json<'a>, path: &Path) -> Result<(), BudgetExceeded> {
        self.budget.spend(VALUE_STEPS)?;
        if schema.is_false {
            return self.report("false", Json::NULL, value, path);
        }
        let lists_members = !schema.properties.is_empty() || schema.other_members.is_some();
        if schema.rules.is_empty() && !lists_members && schema.items.is_none() {
            return Ok(());
        }
        self.budget.spend(value.text().len())?;
        let names = value.names();
        self.budget.spend(MEMBER_STEPS * names.len())?;
        for rule in &schema.rules {
            if rule.keyword == "required" {
                self.check_required(rule.limit, value, &names, path)?;
            } else if rule.keyword == "type" {
                if !rule.types.allows(value) {
                    self.report_member("type", rule.types.to_json().as_json(), value, path, schema.is_optional)?;
                }
            } else if !self.holds(rule, value, &names)? {
                self.report(&rule.keyword, rule.limit, value, path)?;
            }
        }
        if let Some(items) = &schema.items {
            for (index, item) in value.items().enumerate() {
                if self.has_enough() {
                    break;
                }
                self.check(items, item, &path.item(index))?;
            }
        }
        if lists_members { self.check_members(schema, value, &names, path) } else { Ok(()) }
    }

    fn holds(
        &self,
        Rule { keyword, limit, allowed, .. }: &Rule,
        value: Json,
        names: &Names,
    ) -> Result<bool, BudgetExceeded> {
        if matches!(&**keyword, "const" | "enum") {
            return Ok(allowed.contains_key(&*canonical_text(value, self.budget)?));
        }
        self.budget.spend(VALUE_STEPS + limit.text().len())?;
        let order = match (value.kind(), keyword.get(3..).unwrap_or_default()) {
            (Kind::Number, _) if keyword.ends_with("imum") => Some(canonical::compare(value, *limit)),
            (Kind::Object, "Properties") => Some(names.len() as f64).partial_cmp(&limit.as_number()),
            (Kind::String, "Length") | (Kind::Array, "Items") => {
                self.budget.spend(value.text().len())?;
                Some(value.length() as f64).partial_cmp(&limit.as_number())
            }
            _ => None,
        };
        Ok(order.is_none_or(|order| match &**keyword {
            "exclusiveMinimum" => order.is_gt(),
            "exclusiveMaximum" => order.is_lt(),
            _ if keyword.starts_with("min") => order.is_ge(),
            _ => order.is_le(),
        }))
    }

    fn check_required(
        &mut self,
        required: Json,
        value: Json<'a>,
        names: &Names,
        path: &Path,
    ) -> Result<(), BudgetExceeded> {
        for name in required.items().take_while(|_| value.kind() == Kind::Object) {
            self.budget.spend(VALUE_STEPS + name.text().len())?;
            if !names.contains_key(&name.as_str().unwrap_or_default()) {
                self.report("required", name, value, path)?;
            }
        }
        Ok(())
    }

    fn check_members(
        &mut self,
        schema: &Schema,
        object: Json<'a>,
        names: &Names<'a>,
        path: &Path,
    ) -> Result<(), BudgetExceeded> {
        self.budget.spend(object.text().len())?;
        for (name, key, member) in object.members_in(names) {
            let path = path.member(name);
            match (schema.property(name), &schema.other_members) {
                _ if self.has_enough() => break,
                (Some(property), _) => self.check(property, member, &path)?,
                (None, Some(other)) if other.is_false => {
                    let known = schema.properties.iter().take(limits::LISTED_OPTIONS).map(|(name, _)| &**name);
                    let known = json::write(&known.collect::<Vec<_>>());
                    self.report("additionalProperties", known.as_json(), key, &path)?;
                }
                (None, Some(other)) => self.check(other, member, &path)?,
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// It finds one more violation than can be listed, so that the report knows that it is truncated.
    fn has_enough(&self) -> bool {
        self.violations > limits::DIAGNOSTICS
    }

    fn report(&mut self, keyword: &str, limit: Json, value: Json<'a>, path: &Path) -> Result<(), BudgetExceeded> {
        self.report_member(keyword, limit, value, path, false)
    }

    fn report_member(
        &mut self,
        keyword: &str,
        limit: Json,
        value: Json<'a>,
        path: &Path,
        is_optional: bool,
    ) -> Result<(), BudgetExceeded> {
        if self.has_enough() {
            return Ok(());
        }
        self.violations += 1;
        let pointer = path.to_string();
        (self.found)(Violation { keyword, limit, value, pointer: &pointer, is_optional });
        self.budget.spend(MEMBER_STEPS + pointer.len() + limit.text().len())
    }
}
