//! Finds the operations of a document.

use std::rc::Rc;

use serde::Serialize;

use crate::{
    error::{Reason, SkillError},
    json::Kind,
    openapi::{
        limits,
        source::{Node, References, refusal},
        text::shortened,
    },
};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub struct Operation<'a> {
    /// In upper case.
    pub method: String,
    pub path: Rc<str>,
    pub operation_id: Option<String>,
    pub node: Node<'a>,
    /// The `parameters` and the `servers` that all operations of the path share.
    pub shared_parameters: Node<'a>,
    pub shared_servers: Node<'a>,
}

/// What `include` is asked about.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct OperationSummary {
    pub method: String,
    pub path: String,
    pub operation_id: Option<String>,
    pub tags: Vec<String>,
    pub summary: Option<String>,
    pub deprecated: bool,
}

/// A path whose operations cannot be listed, and why.
pub type UnreadablePath = (String, String);

impl Operation<'_> {
    pub fn summary(&self) -> OperationSummary {
        let object = self.node.object();
        OperationSummary {
            method: self.method.clone(),
            path: self.path.to_string(),
            operation_id: self.operation_id.clone(),
            tags: object.get("tags").texts().into_iter().map(String::from).collect(),
            summary: object.text("summary"),
            deprecated: object.get("deprecated").is_true(),
        }
    }
}

/// Webhooks and callbacks are not listed, as they are requests that the API sends.
pub fn list<'a>(
    references: &References<'a>,
    root: Node<'a>,
) -> Result<(Vec<Operation<'a>>, Vec<UnreadablePath>), SkillError> {
    let paths = references.resolve(root.object().get("paths"));
    let paths =
        paths.map_err(|reason| refusal(Reason::InvalidDocument, &format!("has no paths of its own. {reason}")))?;
    let (mut operations, mut unreadable) = (Vec::new(), Vec::new());
    for (path, node) in paths.node.entries().into_iter().filter(|(path, _)| !path.starts_with("x-")) {
        match references.resolve(node) {
            Err(reason) => unreadable.push((path.into(), reason)),
            Ok(_) if !matches!(node.kind(), Kind::Object | Kind::Null) => {
                unreadable.push((path.into(), "The path's value is not an object.".into()));
            }
            Ok(item) => {
                // One byte more than the limit, so that the operation is skipped for it.
                let path: Rc<str> = shortened(&path, limits::URL_BYTES + 4).into();
                let (shared_parameters, shared_servers) = (item.get("parameters"), item.get("servers"));
                let mut methods: Vec<(String, Node)> = Vec::new();
                for (name, node) in
                    item.members.iter().filter(|(name, _)| METHODS.contains(&&*name.to_ascii_lowercase()))
                {
                    methods.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
                    methods.push((name.to_ascii_uppercase(), *node));
                }
                let additional = item.get("additionalOperations").entries().into_iter();
                methods.extend(
                    additional.map(|(name, node)| (shortened(&name, limits::NAME_BYTES).to_ascii_uppercase(), node)),
                );
                operations.extend(methods.into_iter().map(|(method, node)| {
                    // Its path is copied several times, and many operations may share a long one.
                    node.spend(8 * path.len());
                    let operation_id = node.object().text("operationId").map(|id| shortened(&id, limits::URL_BYTES));
                    Operation { method, path: path.clone(), operation_id, node, shared_parameters, shared_servers }
                }));
            }
        }
        if operations.len() + unreadable.len() > limits::OPERATIONS {
            return Err(refusal(
                Reason::TooLarge,
                &format!("has more than {} operations. Split it.", limits::OPERATIONS),
            ));
        }
    }
    Ok((operations, unreadable))
}
