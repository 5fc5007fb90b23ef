//! Turns the parameters of an operation into inputs.

use std::collections::BTreeMap;

use super::{
    inputs::{Input, Inputs, Shape},
    path::PathTemplate,
};
use crate::{
    diagnostics::wording::quote,
    openapi::{
        limits,
        media::Format,
        plan::{Location, Parameter, Serialization, Style},
        schema::Schemas,
        source::{Node, Object, References},
    },
    validation::formats::is_header_name,
};

/// A caller must not set these: they carry credentials, or they frame the request.
const RESERVED_HEADERS: [&str; 16] = [
    "accept",
    "accept-encoding",
    "authorization",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "cookie",
    "expect",
    "host",
    "keep-alive",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

pub struct DeclaredParameter<'a> {
    pub name: String,
    /// Its `in`, in lower case. Swagger also has `body` and `formdata`.
    pub place: String,
    pub object: Object<'a>,
}

/// Lists the path's parameters and then the operation's. One of the same name and place replaces the earlier.
pub fn declared<'a>(references: &References<'a>, lists: [Node<'a>; 2]) -> Result<Vec<DeclaredParameter<'a>>, String> {
    let mut parameters: Vec<DeclaredParameter> = Vec::new();
    let mut places = BTreeMap::new();
    for node in lists.into_iter().flat_map(Node::items) {
        let object = references.resolve(node)?;
        let place = object.text("in").unwrap_or_default().to_ascii_lowercase();
        let name = match object.text("name") {
            Some(name) => name,
            None if place == "body" => place.clone(),
            None if object.get("required").is_true() => return Err("A required parameter has no name.".into()),
            // Tools that export a collection of requests leave such blank rows in it.
            None => continue,
        };
        let key = (place.clone(), if place == "header" { name.to_ascii_lowercase() } else { name.clone() });
        let parameter = DeclaredParameter { name, place, object };
        let index = *places.entry(key).or_insert(parameters.len());
        match parameters.get_mut(index) {
            Some(earlier) => *earlier = parameter,
            None => parameters.push(parameter),
        }
        if parameters.len() > limits::INPUTS {
            return Err(format!("It has more than {} parameters.", limits::INPUTS));
        }
    }
    Ok(parameters)
}

/// `is_supplied` gets a parameter's location, its name and whether it is required.
pub fn add_inputs<'a>(
    declared: &[DeclaredParameter<'a>],
    template: &PathTemplate,
    schemas: &Schemas<'a>,
    is_supplied: &dyn Fn(Location, &str, bool) -> bool,
    inputs: &mut Inputs,
) -> Result<Vec<Parameter>, String> {
    let mut parameters = Vec::new();
    for parameter in declared {
        let DeclaredParameter { name, place, object } = parameter;
        let is_required = place == "path" || object.get("required").is_true();
        let Some((location, sent_name)) = destination(parameter, template, is_required)? else { continue };
        if is_supplied(location, sent_name, is_required) {
            continue;
        }
        let content = object.get("content").entries().into_iter().next();
        // In Swagger, a parameter is its own schema.
        let media = content.as_ref().map(|(_, media)| schemas.references.resolve(*media)).transpose()?;
        let media_schema = media.map(|media| media.get("schema"));
        let schema = schemas.id_of(media_schema.unwrap_or(object.get("schema")).or(object.node));
        let mut serialization = serialization_of(object, location);
        match content.map(|(media_type, _)| Format::of(&media_type)) {
            Some(Format::Json) => serialization.style = Style::Json,
            Some(Format::Form) if location == Location::WholeQuery => {
                serialization = default_serialization(Location::Query);
            }
            _ => {}
        }
        let properties = match location {
            Location::Cookie => schemas.get(schema)?.properties.iter().map(|(name, _)| name.to_string()).collect(),
            _ => Vec::new(),
        };
        let mut input = input_for(name, location, is_required, Shape::Schema(schema));
        input.description = object.text("description");
        let input = inputs.add(location.name(), input)?;
        parameters.push(Parameter { input, name: sent_name.into(), location, serialization, properties });
    }

    // A variable that the document forgot to declare still needs a value.
    let in_path = template.variables().map(|name| (Location::Path, name, name));
    let in_query = template.query_variables.iter().map(|(name, variable)| (Location::Query, &**name, &**variable));
    for (location, name, variable) in in_path.chain(in_query) {
        let is_known = parameters.iter().any(|parameter| parameter.location == location && parameter.name == name);
        if !is_known && !is_supplied(location, name, true) {
            let input = inputs.add(location.name(), input_for(variable, location, true, Shape::Text))?;
            let serialization = default_serialization(location);
            parameters.push(Parameter { input, name: name.into(), location, serialization, properties: Vec::new() });
        }
    }
    Ok(parameters)
}

fn input_for(name: &str, location: Location, is_required: bool, shape: Shape) -> Input {
    let default_description = format!("The {} parameter {name}.", location.name());
    Input {
        name: name.into(),
        description: None,
        default_description,
        is_required,
        is_required_with_body: false,
        shape,
    }
}

/// Returns where a parameter is sent and under which name, or `None` if it is not an input.
fn destination<'p>(
    DeclaredParameter { name, place, object }: &'p DeclaredParameter,
    template: &'p PathTemplate,
    is_required: bool,
) -> Result<Option<(Location, &'p str)>, String> {
    // With no `content`, `querystring` is a mistake for `query`.
    match Location::parse(if place == "querystring" && !object.has("content") { "query" } else { place }) {
        None if matches!(&**place, "body" | "formdata") => Ok(None),
        None => Err(format!("The parameter {} is not in the path, the query, a header or a cookie.", quote(name))),
        Some(Location::Path) if !template.variables().any(|variable| variable == name) => {
            let pair = template.query_variables.iter().find(|(_, variable)| variable == name);
            Ok(pair.map(|(sent_name, _)| (Location::Query, &**sent_name)))
        }
        Some(Location::Query) if template.fixed_query.iter().any(|pair| pair.split('=').next() == Some(name)) => {
            Ok(None)
        }
        Some(Location::Header) if RESERVED_HEADERS.contains(&&*name.to_ascii_lowercase()) => Ok(None),
        Some(Location::Header | Location::Cookie) if !is_header_name(name) => {
            let problem = format!("The parameter {} has a name that HTTP does not allow.", quote(name));
            if is_required { Err(problem) } else { Ok(None) }
        }
        Some(location) => Ok(Some((location, name))),
    }
}

fn default_serialization(location: Location) -> Serialization {
    let style = if matches!(location, Location::Query | Location::Cookie) { Style::Form } else { Style::Simple };
    Serialization { style, explode: style == Style::Form, allow_reserved: false }
}

/// Reads `style` and `explode` from a parameter or an encoding, or Swagger's `collectionFormat`.
pub fn serialization_of(object: &Object, location: Location) -> Serialization {
    let default = default_serialization(location);
    if object.get("type").json.is_str("array") && !object.has("schema") {
        let (style, explode) = match object.text("collectionFormat").as_deref() {
            Some("multi") => (default.style, true),
            Some("ssv") => (Style::SpaceDelimited, false),
            Some("tsv") => (Style::TabDelimited, false),
            Some("pipes") => (Style::PipeDelimited, false),
            _ => (default.style, false),
        };
        return Serialization { style, explode, ..default };
    }
    let fits = |style: &Style| match location {
        Location::Path => matches!(style, Style::Label | Style::Matrix),
        Location::Query => matches!(style, Style::SpaceDelimited | Style::PipeDelimited | Style::DeepObject),
        Location::Cookie => *style == Style::Cookie,
        Location::Header | Location::WholeQuery => false,
    };
    let style = object.text("style").and_then(|name| Style::parse(&name)).filter(fits).unwrap_or(default.style);
    Serialization {
        style,
        explode: object.get("explode").flag().unwrap_or(matches!(style, Style::Form | Style::Cookie)),
        allow_reserved: location == Location::Query && object.get("allowReserved").is_true(),
    }
}
