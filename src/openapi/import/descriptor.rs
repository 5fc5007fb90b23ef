//! Writes the members of a skill's descriptor, within a budget of bytes.

use std::rc::Rc;

use serde::Serialize;

use super::{
    inputs::{Input, Shape},
    output::Output,
};
use crate::{
    json::{self, Json},
    limits::SCHEMA_STEPS,
    openapi::{
        limits,
        schema::{Direction, Room, SchemaWriter, Types, Written},
        source::Object,
        text::shortened,
    },
    validation::url_rules::is_plain_https,
};

const SMALLEST_INPUTS_BYTES: usize = 1024;
const MOST_TAGS: usize = 32;
/// How many branches of a union are searched for a description.
const MOST_BRANCHES: usize = 8;
/// `checkSchemas` has one budget for a whole descriptor, and the engine gets only a part of what is left of it. Once
/// the inputs have taken the first of these, the later ones do without the engine.
const ENGINE_STEPS: usize = SCHEMA_STEPS / 5 * 3;
const ALL_STEPS: usize = SCHEMA_STEPS / 4 * 3;
const FILE_SCHEMA: &str = r#"{"type":"string","contentEncoding":"base64"}"#;
const FILE_NOTE: &str = "(The file's bytes, in base64.)";
const CONDITION_NOTE: &str = "(Required if any field of the body is given.)";

#[derive(Clone, Copy)]
pub struct Budget {
    inputs_bytes: usize,
    output_bytes: usize,
    description_bytes: usize,
}

impl Budget {
    pub fn full(skills: usize) -> Self {
        Self {
            inputs_bytes: limits::INPUTS_BYTES,
            output_bytes: limits::OUTPUT_SCHEMA_BYTES,
            description_bytes: (limits::INDEX_DESCRIPTION_BYTES / skills.max(1)).min(limits::DESCRIPTION_BYTES),
        }
    }

    pub fn smaller(self) -> Option<Self> {
        let smaller = Self { inputs_bytes: self.inputs_bytes / 4, output_bytes: self.output_bytes / 2, ..self };
        (smaller.inputs_bytes >= SMALLEST_INPUTS_BYTES).then_some(smaller)
    }
}

/// What an operation has been read into.
pub struct Draft<'d, 'a> {
    pub id: &'d str,
    pub version: &'d str,
    /// The method and the path.
    pub label: &'d str,
    pub operation: &'d Object<'a>,
    pub inputs: &'d [Input],
    pub output: &'d Output,
}

#[derive(Serialize)]
struct Members<'m> {
    id: &'m str,
    name: String,
    version: &'m str,
    capability_type: &'static str,
    description: String,
    inputs: Vec<InputMembers<'m>>,
    output: OutputMembers<'m>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    documentation_url: Option<String>,
}

#[derive(Serialize)]
struct InputMembers<'m> {
    name: &'m str,
    #[serde(rename = "type")]
    value_type: &'static str,
    description: String,
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<SchemaText>,
}

#[derive(Serialize)]
struct OutputMembers<'m> {
    content_type: &'m str,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<SchemaText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

struct SchemaText(Rc<Written>);

impl Serialize for SchemaText {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Json::between(&self.0.json, 0, self.0.json.len()).serialize(serializer)
    }
}

pub fn write(draft: &Draft, writer: &SchemaWriter, budget: Budget) -> Result<String, String> {
    let schemas = writer.schemas;
    let Draft { id, version, label, operation, inputs, output } = *draft;
    let prose = |text: &str, max_bytes| schemas.platform.prose(text, max_bytes);
    let summary = operation.text("summary");
    let name = summary.clone().or_else(|| operation.text("operationId")).unwrap_or_else(|| label.into());
    let documentation_url = operation.get("externalDocs").object().text("url").filter(|url| {
        url.len() <= limits::URL_BYTES && is_plain_https(url.as_bytes()) && !schemas.platform.secrets.are_in(url)
    });
    let members = Members {
        id,
        name: prose(name.lines().next().unwrap_or(label), limits::NAME_BYTES.min(budget.description_bytes)),
        version,
        capability_type: "api",
        description: prose(&describe(operation, summary, label), budget.description_bytes),
        inputs: write_inputs(inputs, writer, budget.inputs_bytes)?,
        output: OutputMembers {
            content_type: &output.content_type,
            schema: output_schema(output, writer, budget.output_bytes).map(SchemaText),
            description: output.description.as_ref().map(|text| prose(text, budget.description_bytes)),
        },
        tags: operation.get("tags").texts().iter().take(MOST_TAGS).map(|tag| prose(tag, limits::NAME_BYTES)).collect(),
        documentation_url,
    };
    Ok(json::write(&members).into_text())
}

/// A tool has only a description, so the summary is a part of it.
fn describe(operation: &Object, summary: Option<String>, label: &str) -> String {
    let text = match (summary, operation.text("description")) {
        (Some(summary), Some(description)) if !description.starts_with(&summary) => {
            format!("{summary}\n\n{description}")
        }
        (_, Some(only)) | (Some(only), None) => only,
        (None, None) => label.into(),
    };
    if operation.get("deprecated").is_true() { format!("Deprecated. {text}") } else { text }
}

/// Each input may take all of the room at first. That share is halved until they fit together, so only the largest lose.
fn write_inputs<'m>(
    inputs: &'m [Input],
    writer: &SchemaWriter,
    max_bytes: usize,
) -> Result<Vec<InputMembers<'m>>, String> {
    let steps_of = |members: &InputMembers| members.schema.as_ref().map_or(0, |schema| schema.0.steps);
    let mut share = max_bytes;
    'shares: loop {
        let mut written = Vec::new();
        let (mut bytes, mut steps) = (0, 0);
        for input in inputs {
            let mut members = write_input(input, writer, Room { bytes: share, may_use_engine: true })?;
            if steps + steps_of(&members) > ENGINE_STEPS {
                members = write_input(input, writer, Room { bytes: share, may_use_engine: false })?;
            }
            bytes += members.description.len() + members.schema.as_ref().map_or(0, |schema| schema.0.json.len());
            steps += steps_of(&members);
            written.push(members);
            if (bytes > max_bytes || steps > ALL_STEPS) && share > max_bytes / inputs.len() / 4 {
                share /= 2;
                continue 'shares;
            }
        }
        return Ok(written);
    }
}

fn write_input<'m>(input: &'m Input, writer: &SchemaWriter, room: Room) -> Result<InputMembers<'m>, String> {
    let schemas = writer.schemas;
    let mut description =
        input.description.as_ref().map(|text| schemas.platform.prose(text, limits::DESCRIPTION_BYTES));
    // A parameter has one type, which its schema widens. That of a union's first branch is the usual one.
    let mut usual_types = if input.name == "body" { Types::OBJECT } else { Types::NONE };
    let (types, schema, is_file) = match input.shape {
        Shape::Text => (Types::STRING, None, false),
        Shape::File => {
            (Types::STRING, Some(Rc::new(Written { json: FILE_SCHEMA.into(), steps: 0, is_cut: false })), true)
        }
        Shape::Anything => (Types::ALL, Some(Written::of_types(Types::ALL).into()), false),
        Shape::Schema(id) => {
            let schema = schemas.get(id)?;
            let branches: Vec<_> =
                schema.unions.iter().flatten().take(MOST_BRANCHES).filter_map(|id| schemas.get(*id).ok()).collect();
            description =
                description.or_else(|| [&schema].into_iter().chain(&branches).find_map(|it| it.description.clone()));
            usual_types = branches.first().and_then(|first| first.types).unwrap_or(usual_types);
            (schemas.possible_types(id)?, Some(writer.write(id, Direction::Request, room)?), schema.is_file)
        }
    };
    let usual_type = types.names().find(|name| *name != "null" && usual_types.names().any(|usual| usual == *name));
    let value_type = usual_type.or(types.names().next()).unwrap_or("string");
    let description = description.unwrap_or_else(|| input.default_description.clone());
    // JSON may write a control character in six bytes, and the descriptor must still fit its limit.
    let description = description.replace(|it: char| it.is_control() && !matches!(it, '\n' | '\t'), "");
    let description = shortened(&description, room.bytes.max(16));
    let notes = [is_file.then_some(FILE_NOTE), input.is_required_with_body.then_some(CONDITION_NOTE)];
    let says_only_the_type =
        |schema: &str| schema.strip_prefix("{\"type\":\"").and_then(|it| it.strip_suffix("\"}")) == Some(value_type);
    Ok(InputMembers {
        name: &input.name,
        value_type,
        description: notes.into_iter().flatten().fold(description, |text, note| format!("{text} {note}")),
        required: input.is_required,
        schema: schema.filter(|schema| !says_only_the_type(&schema.json)).map(SchemaText),
    })
}

fn output_schema(output: &Output, writer: &SchemaWriter, bytes: usize) -> Option<Rc<Written>> {
    let id = match output.schemas[..] {
        [] => return None,
        [only] if !output.may_be_empty => only,
        _ => writer.schemas.union_of(&output.schemas, output.may_be_empty),
    };
    let within = |may_use_engine| writer.write(id, Direction::Response, Room { bytes, may_use_engine }).ok();
    within(true).filter(|written| written.steps < (SCHEMA_STEPS - ALL_STEPS) / 2).or_else(|| within(false))
}
