//! Reads the text of a document, which is JSON or YAML, and finds the way around in it.

mod node;
mod numbers;
mod references;
mod yaml;

pub use node::{Node, Object};
pub use numbers::json_number;
pub use references::References;

use super::limits;
use crate::{
    error::{Code, Reason, SkillError},
    json::Stop,
    limits::size_in_words,
    validation::Source,
};
use node::IndexedJson;

const SUBJECT: &str = "The OpenAPI document";

/// The text of a Swagger 2.0 or OpenAPI 3 document, as JSON.
pub struct Document {
    json: IndexedJson,
    pub is_swagger: bool,
}

impl Document {
    pub fn read(bytes: Vec<u8>) -> Result<Self, SkillError> {
        if bytes.len() > limits::DOCUMENT_BYTES {
            return Err(Self::too_large());
        }
        let text = String::from_utf8(bytes).map_err(|error| why_not_json(error.as_bytes()))?;
        let json = read_json_or_yaml(text)?;
        let is_swagger = is_swagger(&json.root().object())?;
        Ok(Self { json, is_swagger })
    }

    pub fn too_large() -> SkillError {
        let limit = size_in_words(limits::DOCUMENT_BYTES);
        refusal(Reason::TooLarge, &format!("is larger than {limit}. Split it, or remove its examples."))
    }

    pub fn root(&self) -> Node<'_> {
        self.json.root()
    }

    /// Once the work on a document is past its limit, its nodes seem empty. So this must pass before a result is used.
    pub fn check_work(&self) -> Result<(), SkillError> {
        if self.json.has_steps_left() { Ok(()) } else { Err(Self::references_multiply()) }
    }

    pub fn references_multiply() -> SkillError {
        let problem = "has $refs that multiply into too much to convert. Pick fewer operations with include.";
        refusal(Reason::TooLarge, problem)
    }
}

/// `problem` continues a sentence about the document.
pub fn refusal(reason: Reason, problem: &str) -> SkillError {
    SkillError::new(Code::Validation, reason, format!("{SUBJECT} {problem}"))
}

fn read_json_or_yaml(text: String) -> Result<IndexedJson, SkillError> {
    let too_deep = || refusal(Reason::TooDeep, &format!("is nested more than {} levels deep.", limits::NESTING));
    let text = match IndexedJson::new(text) {
        Ok(json) => return Ok(json),
        Err((_, Stop::TooDeep)) => return Err(too_deep()),
        Err((text, _)) => text,
    };
    let start = text.trim_start_matches('\u{feff}').trim_start();
    // YAML would take much broken JSON, such as that with comments or curly quotes, and misread it.
    let is_meant_as_json =
        start.strip_prefix('{').is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic));
    if start.is_empty() {
        return Err(refusal(Reason::InvalidDocument, "is empty. Check that the file was saved."));
    } else if is_meant_as_json || start.starts_with(['<', '`', '\0']) || start.starts_with("//") {
        return Err(why_not_json(text.as_bytes()));
    }
    match yaml::to_json(&text) {
        // An alias can make the JSON deeper than the YAML was.
        Ok(json) => IndexedJson::new(json).map_err(|_| too_deep()),
        Err(yaml::Error { reason, problem, line, column }) => {
            Err(refusal(reason, &format!("cannot be read as YAML (line {line}, column {column}): {problem}.")))
        }
    }
}

/// The validator words and locates the fault, as it does for a descriptor.
fn why_not_json(bytes: &[u8]) -> SkillError {
    match Source::Bytes(bytes).read_to_depth(limits::DOCUMENT_BYTES, limits::NESTING) {
        Err(unreadable) => unreadable.into_error(SUBJECT),
        Ok(_) => refusal(Reason::NotJson, "cannot be read."),
    }
}

fn is_swagger(root: &Object) -> Result<bool, SkillError> {
    let major = |name| Some(root.get(name).text()?.trim().split('.').next()?.to_owned());
    let problem = match (major("openapi").as_deref(), major("swagger").as_deref()) {
        (Some("3"), _) => return Ok(false),
        (_, Some("2")) => return Ok(true),
        (None, None) if root.node.json.as_str().is_some() => {
            "is only a line of text. Pass the document's content, and not its file name or URL."
        }
        (None, None) if !root.has("swaggerVersion") => {
            "has no \"openapi\" or \"swagger\" member, so it is not OpenAPI. Check that this is the right file."
        }
        _ => "has a version that is not supported. Convert it to Swagger 2.0 or OpenAPI 3.",
    };
    Err(refusal(Reason::InvalidDocument, problem))
}
