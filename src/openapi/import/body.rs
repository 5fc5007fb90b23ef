//! Turns the body of an operation into inputs.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    inputs::{Input, Inputs, Shape},
    parameters::{DeclaredParameter, serialization_of},
};
use crate::{
    http::headers::media_type,
    openapi::{
        limits,
        media::{BYTES, FORM, Format, JSON, MULTIPART, is_concrete},
        plan::{Body, Field, Location},
        schema::{Schema, SchemaId, Schemas, Types},
        source::{Node, Object, References},
    },
};

/// A `requestBody`, or Swagger's parameter `in: body`.
pub struct DeclaredBody<'a> {
    pub is_required: bool,
    description: Option<String>,
    offers: Vec<Offer<'a>>,
}

/// One media type that a body may be sent as.
struct Offer<'a> {
    content_type: Cow<'a, str>,
    schema: Node<'a>,
    encoding: Node<'a>,
}

impl<'a> DeclaredBody<'a> {
    pub fn from_request_body(node: Node<'a>, references: &References<'a>) -> Result<Self, String> {
        let object = references.resolve(node)?;
        let mut offers = Vec::new();
        for (content_type, media) in object.get("content").entries() {
            let media = references.resolve(media)?;
            offers.push(Offer { content_type, schema: media.get("schema"), encoding: media.get("encoding") });
        }
        Ok(Self::new(&object, offers))
    }

    pub fn from_swagger(parameter: &Object<'a>, mut consumes: Vec<Cow<'a, str>>) -> Self {
        consumes.extend(consumes.is_empty().then_some(JSON.into()));
        let (schema, encoding) = (parameter.get("schema"), parameter.get("encoding"));
        Self::new(
            parameter,
            consumes.into_iter().map(|content_type| Offer { content_type, schema, encoding }).collect(),
        )
    }

    fn new(object: &Object<'a>, offers: Vec<Offer<'a>>) -> Self {
        Self { is_required: object.get("required").is_true(), description: object.text("description"), offers }
    }

    /// Whether no offer describes any content.
    pub fn is_empty(&self, schemas: &Schemas<'a>) -> bool {
        let is_empty = |schema: &Schema| {
            let is_open = schema.additional_properties.is_some_and(|id| !schemas.get(id).is_ok_and(|it| it.is_false()));
            let has_content = is_open || !schema.properties.is_empty() || !schema.unions.is_empty();
            schema.types.is_none_or(|types| types.is_only(Types::OBJECT)) && !has_content
        };
        self.offers.iter().all(|offer| schemas.get(schemas.id_of(offer.schema)).is_ok_and(|schema| is_empty(&schema)))
    }

    pub fn add_inputs(&self, schemas: &Schemas<'a>, inputs: &mut Inputs) -> Result<Option<Body>, String> {
        let Some((offer, content_type, format)) = self.best_offer(schemas) else { return Ok(None) };
        let id = schemas.id_of(offer.schema);
        let mut body = Body { content_type, format, is_required: self.is_required, input: None, fields: Vec::new() };
        let shape = match format {
            Format::Bytes => Shape::File,
            // XML is described as an object, but we send the text that the caller gives.
            Format::Text if schemas.get(id).is_ok_and(|it| it.types == Some(Types::STRING) && !it.is_file) => {
                Shape::Schema(id)
            }
            Format::Text => Shape::Text,
            Format::Json | Format::Form | Format::Multipart => {
                let schema = schemas.get(id)?;
                let encodings: BTreeMap<_, _> = offer.encoding.entries().into_iter().collect();
                if let Some(properties) = properties_as_inputs(id, schemas, inputs)? {
                    let required: BTreeSet<_> = schema.required.iter().collect();
                    for (name, property) in properties {
                        let mut field = field_for(&name, property, format, &encodings, schemas)?;
                        field.is_required = required.contains(&name);
                        let shape = property.map_or(Shape::Anything, Shape::Schema);
                        field.input = add_field_input(&field, "body", None, self.is_required, shape, inputs)?;
                        body.fields.push(field);
                    }
                    return Ok(Some(body));
                }
                if format != Format::Json {
                    body.fields = fields_of_whole_body(&schema, format, &encodings, schemas)?;
                }
                Shape::Schema(id)
            }
        };
        let default_description = match format {
            Format::Text | Format::Bytes => format!("The request's body, of the type {}.", body.content_type),
            _ => "The request's body.".into(),
        };
        let description = match (&self.description, format) {
            (Some(own), Format::Text | Format::Bytes) => Some(format!("{default_description} {own}")),
            (own, _) => own.clone(),
        };
        let input = Input {
            name: "body".into(),
            description,
            default_description,
            is_required: self.is_required,
            is_required_with_body: false,
            shape,
        };
        body.input = Some(inputs.add("body", input)?);
        Ok(Some(body))
    }

    fn best_offer(&self, schemas: &Schemas<'a>) -> Option<(&Offer<'a>, String, Format)> {
        let resolved = self.offers.iter().map(|offer| {
            let schema = schemas.get(schemas.id_of(offer.schema)).unwrap_or_default();
            let content_type = match &*media_type(&offer.content_type) {
                name if name.starts_with("multipart/") && is_concrete(name) => name.into(),
                _ if is_concrete(&offer.content_type) => offer.content_type.trim().into(),
                "*/*" | "application/*" if schema.is_file || !offer.schema.is_present() => BYTES.into(),
                "*/*" | "application/*" | "application/*+json" => JSON.into(),
                "text/*" => "text/plain".into(),
                "multipart/*" => MULTIPART.into(),
                _ => String::from(BYTES),
            };
            let format = match Format::of(&content_type) {
                Format::Json | Format::Form if schema.is_file => Format::Bytes,
                format => format,
            };
            // A form cannot carry a file, so multipart is better if the document offers both.
            let is_file = |(_, id): &(_, SchemaId)| holds_files(*id, schemas).unwrap_or(false);
            let loses_files = format == Format::Form && schema.properties.iter().take(limits::INPUTS).any(is_file);
            let rank = (
                if loses_files { Format::Text } else { format },
                format == Format::Json && media_type(&content_type) != JSON,
            );
            (rank, offer, content_type, format)
        });
        resolved.min_by_key(|(rank, ..)| *rank).map(|(_, offer, content_type, format)| (offer, content_type, format))
    }
}

/// Swagger lists the fields of a form among the parameters.
pub fn add_form_inputs<'a>(
    parameters: &[&DeclaredParameter<'a>],
    consumes: &[Cow<str>],
    schemas: &Schemas<'a>,
    inputs: &mut Inputs,
) -> Result<Body, String> {
    let mut fields = Vec::new();
    for DeclaredParameter { name, object, .. } in parameters {
        let schema = schemas.id_of(object.get("schema").or(object.node));
        let mut field = Field { name: name.clone(), is_required: object.get("required").is_true(), ..Field::default() };
        field.is_file = holds_files(schema, schemas)?;
        field.serialization = Some(serialization_of(object, Location::Query));
        field.input =
            add_field_input(&field, "formData", object.text("description"), true, Shape::Schema(schema), inputs)?;
        fields.push(field);
    }
    let takes = |format| consumes.iter().any(|content_type| Format::of(content_type) == format);
    let is_multipart = fields.iter().any(|field| field.is_file) || (takes(Format::Multipart) && !takes(Format::Form));
    let (content_type, format) = if is_multipart { (MULTIPART, Format::Multipart) } else { (FORM, Format::Form) };
    Ok(Body { content_type: content_type.into(), format, is_required: false, input: None, fields })
}

fn add_field_input(
    field: &Field,
    location: &str,
    description: Option<String>,
    is_body_required: bool,
    shape: Shape,
    inputs: &mut Inputs,
) -> Result<String, String> {
    let default_description = format!("The body's field {}.", field.name);
    let (is_required, is_required_with_body) =
        (field.is_required && is_body_required, field.is_required && !is_body_required);
    inputs.add(
        location,
        Input { name: field.name.clone(), description, default_description, is_required, is_required_with_body, shape },
    )
}

/// A property's name, and its schema unless it is only listed as required.
type Property<'a> = (Cow<'a, str>, Option<SchemaId>);

/// Returns `None` if the body has to be one input, as its properties alone could not say all that it can.
fn properties_as_inputs<'a>(
    id: SchemaId,
    schemas: &Schemas<'a>,
    inputs: &Inputs,
) -> Result<Option<Vec<Property<'a>>>, String> {
    let schema = schemas.get(id)?;
    let additional = schema.additional_properties.map(|id| schemas.get(id)).transpose()?;
    let is_closed = additional.as_ref().is_some_and(|additional| additional.is_false());
    let is_map =
        !schema.pattern_properties.is_empty() || additional.is_some_and(|it| !is_closed && !it.accepts_anything());
    let is_object = schemas.possible_types(id)?.is_only(Types::OBJECT);
    let count = schema.properties.len() + schema.required.len().saturating_sub(schema.properties.len());
    if !is_object
        || is_map
        || schema.has_subtypes
        || (schema.properties.is_empty() && !is_closed)
        || inputs.list.len() + count > limits::INPUTS
    {
        return Ok(None);
    }
    let names: BTreeSet<_> = schema.properties.iter().map(|(name, _)| name).collect();
    for branch in schema.unions.iter().flatten() {
        let branch = schemas.get(*branch)?;
        if !branch.unions.is_empty() || branch.properties.iter().any(|(name, _)| !names.contains(name)) {
            return Ok(None);
        }
    }
    let mut properties = Vec::new();
    for (name, id) in &schema.properties {
        let property = schemas.get(*id)?;
        properties.extend((!property.is_read_only && !property.is_false()).then(|| (name.clone(), Some(*id))));
    }
    properties.extend(schema.required.iter().filter(|name| !names.contains(name)).map(|name| (name.clone(), None)));
    let fits = inputs.list.len() + properties.len() <= limits::INPUTS
        && properties.iter().all(|(name, _)| inputs.can_take(name));
    Ok(fits.then_some(properties))
}

/// A form that is one input still needs to know how each of its fields is sent, those of its branches too.
fn fields_of_whole_body<'a>(
    schema: &Schema<'a>,
    format: Format,
    encodings: &BTreeMap<Cow<str>, Node>,
    schemas: &Schemas<'a>,
) -> Result<Vec<Field>, String> {
    let branches: Result<Vec<_>, _> =
        schema.unions.iter().flatten().take(limits::INPUTS).map(|id| schemas.get(*id)).collect();
    let branches = branches?;
    let properties = schema.properties.iter().chain(branches.iter().flat_map(|branch| &branch.properties));
    properties.take(limits::INPUTS).map(|(name, id)| field_for(name, Some(*id), format, encodings, schemas)).collect()
}

fn field_for(
    name: &str,
    schema: Option<SchemaId>,
    format: Format,
    encodings: &BTreeMap<Cow<str>, Node>,
    schemas: &Schemas,
) -> Result<Field, String> {
    let mut field = Field { name: name.into(), ..Field::default() };
    let Some(id) = schema.filter(|_| format != Format::Json) else { return Ok(field) };
    let schema = schemas.get(id)?;
    let mut content_types = schema.media_type.as_deref().map(String::from);
    if let Some(encoding) = encodings.get(name).map(|encoding| encoding.object()) {
        let has_style = ["style", "explode", "allowReserved"].into_iter().any(|member| encoding.has(member));
        field.serialization = has_style.then(|| serialization_of(&encoding, Location::Query));
        content_types = encoding.text("contentType").or(content_types);
    }
    // In 3.1, a file may be a property with no type at all, whose encoding names a binary type.
    let is_untyped_file =
        schema.accepts_anything() && content_types.as_deref().is_some_and(|it| Format::of(it) == Format::Bytes);
    field.is_file = format == Format::Multipart && (is_untyped_file || holds_files(id, schemas)?);
    field.content_type =
        content_types.and_then(|list| list.split(',').map(str::trim).find(|it| is_concrete(it)).map(String::from));
    Ok(field)
}

/// Whether a value is a file or an array of files.
fn holds_files(id: SchemaId, schemas: &Schemas) -> Result<bool, String> {
    let schema = schemas.get(id)?;
    Ok(schema.is_file || schema.items.map(|items| schemas.get(items)).transpose()?.is_some_and(|items| items.is_file))
}
