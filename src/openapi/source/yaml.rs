//! Rewrites YAML as JSON text. Scalars follow YAML 1.2's core schema, so `no` and dates stay strings.

use std::collections::BTreeMap;

use granit_parser::{Event, Marker, Parser, ScalarStyle};

use super::numbers::json_number;
use crate::{diagnostics::wording::printable, error::Reason, openapi::limits};

pub struct Error {
    pub reason: Reason,
    pub problem: String,
    pub line: usize,
    pub column: usize,
}

type Problem = (Reason, String);

/// A sequence or a mapping whose end has not been read yet.
struct Collection {
    /// Where it starts in the JSON.
    start: usize,
    /// 0 for none.
    anchor: usize,
    expects: Expected,
    /// The members that its merge keys bring, as JSON text. The first has priority.
    merged: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Item,
    Key,
    Value,
    /// The value of `<<`, which will start at this position.
    Merge(usize),
}

struct Converter {
    json: String,
    open: Vec<Collection>,
    anchors: BTreeMap<usize, String>,
    /// How much more the anchors, aliases and merges may copy.
    copies_left: usize,
}

pub fn to_json(yaml: &str) -> Result<String, Error> {
    let allowance = yaml.len().saturating_mul(limits::ALIAS_BYTES_PER_BYTE).saturating_add(limits::FREE_ALIAS_BYTES);
    let mut converter = Converter {
        json: String::with_capacity(yaml.len()),
        open: Vec::new(),
        anchors: BTreeMap::new(),
        copies_left: allowance.min(limits::ALIAS_BYTES),
    };
    let at =
        |marker: &Marker, (reason, problem)| Error { reason, problem, line: marker.line(), column: marker.col() + 1 };
    for parsed in Parser::new_from_str(yaml) {
        let (event, span) = parsed.map_err(|error| at(error.marker(), invalid(&printable(&error.info()))))?;
        converter.take(event).map_err(|problem| at(&span.start, problem))?;
    }
    Ok(if converter.json.is_empty() { "null".into() } else { converter.json })
}

fn invalid(problem: &str) -> Problem {
    (Reason::InvalidDocument, problem.into())
}

impl Converter {
    fn take(&mut self, event: Event) -> Result<(), Problem> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. })
                    && !tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                self.scalar(&value, is_plain, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } => self.open('[', Expected::Item, anchor_id),
            Event::MappingStart { anchor_id, .. } => self.open('{', Expected::Key, anchor_id),
            Event::SequenceEnd { .. } => self.close(']'),
            Event::MappingEnd { .. } => self.close('}'),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id),
            _ => Ok(()),
        }
    }

    fn expected(&self) -> Option<Expected> {
        self.open.last().map(|parent| parent.expects)
    }

    fn expect(&mut self, next: Expected) {
        if let Some(parent) = self.open.last_mut() {
            parent.expects = next;
        }
    }

    fn scalar(&mut self, text: &str, is_plain: bool, anchor: usize) -> Result<(), Problem> {
        let is_key = self.expected() == Some(Expected::Key);
        if is_key && is_plain && text == "<<" {
            self.expect(Expected::Merge(self.json.len()));
            return Ok(());
        }
        // A key is always a string, so that an unquoted status code is one too.
        let literal = (is_plain && !is_key).then(|| literal(text)).flatten();
        // A final `---` starts an empty document, which does no harm.
        if self.open.is_empty() && literal.as_deref() == Some("null") {
            return Ok(());
        }
        let start = self.begin_node()?;
        self.json.push_str(&literal.unwrap_or_else(|| serde_json::to_string(text).unwrap_or_default()));
        self.end_node(start, anchor)
    }

    fn alias(&mut self, anchor: usize) -> Result<(), Problem> {
        let length = self.anchors.get(&anchor).ok_or_else(|| invalid("an alias is inside its own anchor"))?.len();
        self.pay_for_copy(length)?;
        let start = self.begin_node()?;
        self.json.extend(self.anchors.get(&anchor).map(String::as_str));
        self.end_node(start, 0)
    }

    fn open(&mut self, bracket: char, expects: Expected, anchor: usize) -> Result<(), Problem> {
        if self.open.len() >= limits::NESTING {
            return Err((Reason::TooDeep, format!("it is nested more than {} levels deep", limits::NESTING)));
        }
        let start = self.begin_node()?;
        self.json.push(bracket);
        self.open.push(Collection { start, anchor, expects, merged: Vec::new() });
        Ok(())
    }

    fn close(&mut self, bracket: char) -> Result<(), Problem> {
        let Some(Collection { start, anchor, mut merged, .. }) = self.open.pop() else { return Ok(()) };
        if !merged.is_empty() {
            // Of a repeated name the last counts, so the mapping's own members go after those that it merges.
            merged.reverse();
            merged.push(self.json.split_off(start + 1));
            merged.retain(|members| !members.is_empty());
            self.pay_for_copy(merged.iter().map(String::len).sum())?;
            self.json.push_str(&merged.join(","));
        }
        self.json.push(bracket);
        self.end_node(start, anchor)
    }

    /// Writes the comma that a node needs before it, and returns where the node starts.
    fn begin_node(&mut self) -> Result<usize, Problem> {
        match self.open.last() {
            None if !self.json.is_empty() => return Err(invalid("a second document starts here. Keep only one")),
            Some(Collection { start, expects: Expected::Item | Expected::Key, .. }) if self.json.len() > start + 1 => {
                self.json.push(',');
            }
            _ => {}
        }
        Ok(self.json.len())
    }

    fn end_node(&mut self, start: usize, anchor: usize) -> Result<(), Problem> {
        if anchor != 0 {
            self.pay_for_copy(self.json.len() - start)?;
            self.anchors.insert(anchor, self.json.get(start..).unwrap_or_default().into());
        }
        match self.expected() {
            Some(Expected::Key) => {
                match self.json.as_bytes().get(start) {
                    Some(b'"') => {}
                    Some(b'{' | b'[') => return Err(invalid("a key is not a string. Put it in quotes")),
                    // This is an alias of a number or the like.
                    _ => {
                        self.json.insert(start, '"');
                        self.json.push('"');
                    }
                }
                self.json.push(':');
                self.expect(Expected::Value);
            }
            Some(Expected::Value) => self.expect(Expected::Key),
            Some(Expected::Merge(position)) => {
                let value = self.json.split_off(position);
                self.pay_for_copy(value.len())?;
                let members = members_to_merge(&value)?;
                if let Some(parent) = self.open.last_mut() {
                    parent.merged.extend(members);
                }
                self.expect(Expected::Key);
            }
            Some(Expected::Item) | None => {}
        }
        Ok(())
    }

    fn pay_for_copy(&mut self, bytes: usize) -> Result<(), Problem> {
        let too_many = || (Reason::TooLarge, "its aliases multiply into too much text. Use $ref in their place".into());
        self.copies_left = self.copies_left.checked_sub(bytes).ok_or_else(too_many)?;
        Ok(())
    }
}

/// Returns what stands between the braces of each mapping that a merge key names.
fn members_to_merge(json: &str) -> Result<Vec<String>, Problem> {
    let value = crate::json::Json::between(json, 0, json.len());
    let mappings: Vec<_> = if json.starts_with('[') { value.items().collect() } else { vec![value] };
    let members = mappings.iter().map(|mapping| Some(mapping.text().strip_prefix('{')?.strip_suffix('}')?.to_owned()));
    members.collect::<Option<_>>().ok_or_else(|| invalid("the merge key << takes a mapping, or a list of them"))
}

/// Returns the JSON for a plain scalar, or `None` if it is a string.
fn literal(text: &str) -> Option<String> {
    match text.as_bytes() {
        b"" | b"~" | b"null" | b"Null" | b"NULL" => Some("null".into()),
        b"true" | b"True" | b"TRUE" => Some("true".into()),
        b"false" | b"False" | b"FALSE" => Some("false".into()),
        // `+44`, `08` and `0x1F` are often codes, whose spelling JSON would lose. Where a schema needs a number, it
        // reads one from the string.
        [b'+', ..] | [b'0', b'0'..=b'9' | b'x' | b'o', ..] => None,
        _ => json_number(text),
    }
}
