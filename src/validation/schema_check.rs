//! Checks a document against the protocol's schema and rules, in one pass over its text.

use std::mem;

use super::{
    context::{Context, CurrentList},
    kind,
    mode::ValidationMode,
    object_members::ObjectMembers,
    rules, schema_messages,
    shape::{Requirement, Shape},
    tolerance,
    url_rules::check_url,
};
use crate::{
    diagnostics::{Report, Severity},
    json::{self, Json, Kind, Names, Path, Quoted, Scanner, Stop},
    limits,
    schema::Budget,
};

pub struct SchemaCheck<'r, 'a> {
    context: Context<'r, 'a>,
    /// Discovery checks an index's envelope first, and then each entry by itself.
    enters_lists: bool,
}

impl<'r, 'a> SchemaCheck<'r, 'a> {
    /// It is a fast pass if the scanner stops at repeats.
    pub fn new(scanner: Scanner<'a>, mode: ValidationMode, report: &'r mut Report<'a>) -> Self {
        let context = Context { scanner, report, mode, schema_budget: None, list: CurrentList::default() };
        Self { context, enters_lists: true }
    }

    pub fn thorough(json: Json<'a>, mode: ValidationMode, report: &'r mut Report<'a>) -> Self {
        Self::new(Scanner::new(json.text(), usize::MAX), mode, report)
    }

    pub fn with_schema_budget(mut self, budget: &'r Budget) -> Self {
        self.context.schema_budget = Some(budget);
        self
    }

    pub fn without_lists(self) -> Self {
        Self { enters_lists: false, ..self }
    }

    /// Returns the document, or `None` if a fast pass gave up.
    pub fn run(mut self, shape: &Shape, path: &Path) -> Option<Json<'a>> {
        let document = self.value(shape, path).map(|start| self.context.scanner.since(start));
        document.ok().filter(|_| self.context.scanner.finish().is_ok())
    }

    /// Whether a fast pass finds no problem in a part of a document. It does not look at embedded schemas.
    pub fn is_flawless(text: &str, shape: &Shape, mode: ValidationMode) -> bool {
        let mut report = Report::with_limits(0, 0);
        let scanner = Scanner::new(text, limits::NESTING).stopping_at_repeats();
        SchemaCheck::new(scanner, mode, &mut report).run(shape, &Path::Root).is_some() && !report.has_any_problem()
    }

    /// Checks the next value, and returns the position at which it starts.
    fn value(&mut self, shape: &Shape, path: &Path) -> Result<usize, Stop> {
        let kind = Kind::of(self.context.scanner.peek());
        let start = self.context.scanner.position;
        let fits = match (shape, kind) {
            (Shape::Object { .. } | Shape::Map(_), Kind::Object) => self.object(shape, path).and(Ok(true))?,
            (Shape::List { item, needs_an_item }, Kind::Array) if self.enters_lists => {
                self.list(item, path)? > 0 || !needs_an_item
            }
            (_, Kind::String) => {
                let string = self.context.scanner.string()?;
                self.string_fits(shape, string, path)
            }
            _ => {
                self.context.scanner.pass_value()?;
                match shape {
                    Shape::Leaf(None) => true,
                    Shape::Leaf(Some(wanted)) => kind == *wanted,
                    Shape::List { .. } => kind == Kind::Array,
                    Shape::NumberFrom(least) => {
                        self.context.scanner.since(start).as_number() >= Some(f64::from(*least))
                    }
                    _ => false,
                }
            }
        };
        if !fits {
            let json = self.context.scanner.since(start);
            self.context.report.error(json.text(), path, &|subject| schema_messages::wrong_value(subject, shape, json));
        }
        Ok(start)
    }

    #[inline(always)]
    fn string_fits(&mut self, shape: &Shape, string: Quoted, path: &Path) -> bool {
        let Context { scanner, report, .. } = &mut self.context;
        match shape {
            Shape::Leaf(kind) => matches!(kind, None | Some(Kind::String)),
            Shape::NonEmptyString { longest: None } => !scanner.written(string).is_empty(),
            _ => {
                let text = &*scanner.content(string);
                match shape {
                    Shape::Enum(values) => values.iter().any(|one| json::are_equal(one.as_bytes(), text.as_bytes())),
                    Shape::Formatted(format) => format.accepts(text),
                    Shape::NonEmptyString { longest: Some(most) } => {
                        !text.is_empty() && (text.len() <= *most || text.chars().nth(*most).is_none())
                    }
                    Shape::Url { is_template } => check_url(scanner.json(string), text, *is_template, path, report),
                    _ => false,
                }
            }
        }
    }

    /// Checks each item of the next array, and returns its length.
    fn list(&mut self, item: &Shape, path: &Path) -> Result<usize, Stop> {
        let start = self.context.scanner.enter()?;
        let outer_list = mem::replace(&mut self.context.list, CurrentList { start, names: Names::new() });
        let mut length = 0;
        while self.context.scanner.has_more(start, b']')? {
            if self.context.report.is_settled_from(self.context.scanner.rest().text()) {
                self.context.scanner.pass_value()?;
            } else {
                self.value(item, &path.item(length))?;
            }
            length += 1;
        }
        self.context.list = outer_list;
        Ok(length)
    }

    #[inline(never)]
    fn object(&mut self, shape: &Shape, path: &Path) -> Result<(), Stop> {
        let look_ahead =
            if self.context.is_fast_pass() { None } else { Some(self.context.scanner.clone().value()?.names()) };
        let start = self.context.scanner.enter()?;
        let mut members = ObjectMembers::new(self.context.scanner.text(), shape.members());
        let mut likely_position = 0;
        let mut unknown_keys = Vec::new();
        while self.context.scanner.has_more(start, b'}')? {
            let key = self.context.scanner.key()?;
            let position = if key.has_escapes {
                members.position_of(self.context.scanner.content(key).as_bytes(), likely_position)
            } else {
                members.position_of(self.context.scanner.written(key), likely_position)
            };
            if let Some(names) = &look_ahead
                && self.is_repeated_later(key, names)
            {
                self.context.scanner.pass_value()?;
            } else if let Some(position) = position
                && let (Some((name, member)), Some(span)) =
                    (members.known.get(position), members.spans.get_mut(position))
            {
                if span.end != 0 {
                    return Err(Stop::MayRepeat);
                }
                *span = self.member(shape, name, member, &Path::Member(path, name))?..self.context.scanner.position;
                likely_position = position + 1;
            } else {
                let name = &self.context.scanner.content(key);
                self.context.scanner.record_name(start, name)?;
                if let Shape::Map(member) = shape {
                    self.value(member, &path.member(name))?;
                } else {
                    self.context.scanner.pass_value()?;
                    // One more is kept than can be listed, so that the report knows that it is truncated.
                    let has_room = unknown_keys.len() <= limits::DIAGNOSTICS;
                    unknown_keys.extend(has_room.then(|| self.context.scanner.json(key)));
                }
            }
        }
        let Shape::Object { required, definition, .. } = shape else { return Ok(()) };
        members.object = self.context.scanner.since(start);
        self.report_missing_and_unknown(shape, required, &members, &unknown_keys, path);
        if let Some(definition) = definition {
            rules::check(*definition, &mut self.context, &members, path)
        } else {
            Ok(())
        }
    }

    /// Checks the value of a member that `owner` defines, and returns the position at which it starts.
    #[inline(always)]
    fn member(&mut self, owner: &Shape, name: &str, shape: &Shape, path: &Path) -> Result<usize, Stop> {
        let is_null = Kind::of(self.context.scanner.peek()) == Kind::Null;
        if is_null && tolerance::reads_null_as_absent(owner, name, shape) {
            return self.optional_null(shape, path);
        }
        self.context.report.forgives = self.context.mode.is_tolerant && tolerance::is_descriptive(owner, name);
        let start = self.value(shape, path);
        self.context.report.forgives = false;
        start
    }

    fn optional_null(&mut self, shape: &Shape, path: &Path) -> Result<usize, Stop> {
        let Context { scanner, report, mode, .. } = &mut self.context;
        let start = scanner.position;
        scanner.pass_value()?;
        let severity = if mode.is_tolerant { Severity::Warning } else { Severity::Error };
        report.add(severity, scanner.since(start).text(), path, &|subject| {
            schema_messages::null_for_an_optional_member(subject, shape)
        });
        Ok(start)
    }

    /// If a name is repeated, only the last member counts, as in `JSON.parse`.
    fn is_repeated_later(&self, key: Quoted, names: &Names) -> bool {
        let scanner = &self.context.scanner;
        names.get(&scanner.content(key)).is_some_and(|(last, _)| !last.is_at(scanner.json(key)))
    }

    fn report_missing_and_unknown(
        &mut self,
        shape: &Shape,
        required: &[Requirement],
        members: &ObjectMembers<'a>,
        unknown_keys: &[Json<'a>],
        path: &Path,
    ) {
        let Context { report, mode, .. } = &mut self.context;
        let has_value = |(name, expected)| members.get(name).is_some_and(|value| value.is_str(expected));
        let is_read_as_absent = |name| members.get(name).is_some_and(|value| value.kind() == Kind::Null);
        for Requirement { position, when } in required {
            if let (Some(span), Some((name, _))) = (members.spans.get(*position), members.known.get(*position))
                && (span.end == 0 || (when.is_some() && mode.is_tolerant && is_read_as_absent(name)))
                && when.is_none_or(has_value)
            {
                let is_tolerated = mode.is_tolerant && tolerance::is_descriptive(shape, name);
                let severity = if is_tolerated { Severity::Warning } else { Severity::Error };
                report.add(severity, members.object.opening(), &path.member(name), &|subject| {
                    schema_messages::missing_member(subject, name, shape, unknown_keys)
                });
            }
        }
        for key in unknown_keys {
            let name = &key.as_str().unwrap_or_default();
            // The error for the missing list already says to rename this member.
            if shape.member("skills").is_some() && members.get("skills").is_none() && kind::means_skills(name) {
                continue;
            }
            report.add(mode.unknown_members, key.text(), &path.member(name), &|subject| {
                schema_messages::unknown_member(subject, *key, shape, members, unknown_keys)
            });
        }
    }
}
