//! Reads one operation into a skill: the members of its descriptor, and the plan of its calls.

use serde::Serialize;

use super::{
    body::{DeclaredBody, add_form_inputs},
    descriptor::{self, Budget, Draft},
    inputs::Inputs,
    operations::Operation,
    output::Output,
    parameters::{self, DeclaredParameter},
    path::PathTemplate,
    security::Security,
    servers::Servers,
};
use crate::{
    json::{self, Kind},
    openapi::{
        limits,
        plan::{Body, CallPlan},
        schema::{SchemaWriter, Schemas},
        source::{Node, Object, References},
    },
    validation::formats::{is_header_name, is_semantic_version},
};

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ImportedSkill {
    /// The method and the path, for messages to the operator.
    pub label: String,
    /// The descriptor's members that the document decides, as JSON text.
    pub members: String,
    /// A `CallPlan`, as JSON text. JavaScript keeps it, so that a skill holds no wasm memory that would need freeing.
    pub plan: String,
    /// The origin of its server, if its calls carry one of `secrets`.
    pub secret_origin: Option<String>,
}

/// What all operations of a document share.
pub struct Converter<'c, 'a> {
    is_swagger: bool,
    version: String,
    /// Swagger's default media types.
    consumes: Node<'a>,
    produces: Node<'a>,
    references: &'c References<'a>,
    pub schemas: &'c Schemas<'a>,
    security: &'c Security<'a>,
    servers: &'c Servers,
}

impl<'c, 'a> Converter<'c, 'a> {
    pub fn new(
        root: &Object<'a>,
        is_swagger: bool,
        references: &'c References<'a>,
        schemas: &'c Schemas<'a>,
        security: &'c Security<'a>,
        servers: &'c Servers,
    ) -> Self {
        let version = semantic_version(&root.get("info").object().text("version").unwrap_or_default());
        let (consumes, produces) = (root.get("consumes"), root.get("produces"));
        Self { is_swagger, version, consumes, produces, references, schemas, security, servers }
    }

    pub fn convert(
        &self,
        operation: &Operation<'a>,
        id: &str,
        writer: &SchemaWriter,
        budget: Budget,
    ) -> Result<ImportedSkill, String> {
        let method = &operation.method;
        if matches!(&**method, "TRACE" | "TRACK" | "CONNECT") || !is_header_name(method) {
            return Err("fetch cannot send a request with this method.".into());
        } else if operation.node.kind() != Kind::Object {
            return Err("The operation is not an object.".into());
        }
        let object = &self.references.resolve(operation.node)?;
        let server = self.servers.of(operation, object)?;
        let declared = parameters::declared(self.references, [operation.shared_parameters, object.get("parameters")])?;
        let path_names = declared.iter().filter(|it| it.place == "path").map(|it| &*it.name).collect();
        let template = PathTemplate::read(&operation.path, &path_names)?;
        // Each variable of the path is looked for among the others.
        object.node.spend(template.parts.len() * operation.path.len());
        let credentials = self.security.credentials_for(object);

        let mut inputs = Inputs::default();
        let is_supplied =
            |location, name: &str, is_required| self.security.supplies(location, name, is_required, &credentials);
        let parameters = parameters::add_inputs(&declared, &template, self.schemas, &is_supplied, &mut inputs)?;
        let body = self.add_body(method, object, &declared, &mut inputs)?;
        let produces = if self.is_swagger { object.get("produces").or(self.produces).texts() } else { Vec::new() };
        let output = Output::read(object, &produces, self.references, self.schemas);

        let label = self.schemas.platform.prose(&format!("{method} {}", operation.path), limits::NAME_BYTES);
        let draft = Draft {
            id,
            version: &self.version,
            label: &label,
            operation: object,
            inputs: &inputs.list,
            output: &output,
        };
        let members = descriptor::write(&draft, writer, budget)?;
        if members.len() > limits::MEMBERS_BYTES {
            return Err("Its descriptor would be larger than 1 MiB.".into());
        }
        let server_query = server.query().split('&').filter(|pair| !pair.is_empty()).map(String::from);
        let secret_origin = (!credentials.is_empty()).then(|| server.origin());
        let plan = CallPlan {
            method: method.clone(),
            server: server.with_query("").as_str().trim_end_matches('/').into(),
            path: template.parts,
            fixed_query: server_query.chain(template.fixed_query).collect(),
            parameters,
            body,
            credentials,
            may_return_file: !output.is_json(),
            accept: output.accept,
        };
        Ok(ImportedSkill { label, members, plan: json::write(&plan).into_text(), secret_origin })
    }

    fn add_body(
        &self,
        method: &str,
        operation: &Object<'a>,
        parameters: &[DeclaredParameter<'a>],
        inputs: &mut Inputs,
    ) -> Result<Option<Body>, String> {
        let takes_no_body = matches!(method, "GET" | "HEAD");
        let needs_a_body = || Err(format!("It needs a body, which fetch cannot send with {method}."));
        let consumes = operation.get("consumes").or(self.consumes).texts();
        let form: Vec<_> = parameters.iter().filter(|parameter| parameter.place == "formdata").collect();
        let declared = match parameters.iter().rfind(|parameter| parameter.place == "body") {
            _ if operation.has("requestBody") => {
                DeclaredBody::from_request_body(operation.get("requestBody"), self.references)?
            }
            Some(parameter) => DeclaredBody::from_swagger(&parameter.object, consumes),
            None if takes_no_body && form.iter().any(|field| field.object.get("required").is_true()) => {
                return needs_a_body();
            }
            None if takes_no_body || form.is_empty() => return Ok(None),
            None => return add_form_inputs(&form, &consumes, self.schemas, inputs).map(Some),
        };
        match takes_no_body {
            true if declared.is_required && !declared.is_empty(self.schemas) => needs_a_body(),
            true => Ok(None),
            false => declared.add_inputs(self.schemas, inputs),
        }
    }
}

/// `v2` and `2.0` become `2.0.0`. Anything else that is not a semantic version, such as a date, becomes `1.0.0`.
fn semantic_version(written: &str) -> String {
    let written = written.trim_start_matches(['v', 'V']);
    let candidates = ["", ".0", ".0.0"].into_iter().map(|padding| format!("{written}{padding}"));
    candidates.into_iter().find(|it| it.len() <= 64 && is_semantic_version(it)).unwrap_or_else(|| "1.0.0".into())
}
