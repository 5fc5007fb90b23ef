//! Works out what a successful call returns, from an operation's responses.

use std::borrow::Cow;

use crate::{
    http::headers::media_type,
    openapi::{
        media::{BYTES, Format, JSON, is_concrete},
        schema::{SchemaId, Schemas, Types},
        source::{Node, Object, References},
    },
};

/// How many of a response's media types are considered.
const MOST_OFFERS: usize = 32;

pub struct Output {
    pub content_type: String,
    pub description: Option<String>,
    /// The `Accept` header of its calls.
    pub accept: Option<String>,
    /// The schema of each successful response. It is empty unless all are JSON with a schema, or have no content.
    pub schemas: Vec<SchemaId>,
    /// Whether one of them has no content, which gives `null`.
    pub may_be_empty: bool,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.content_type == JSON
    }

    /// `produces` is Swagger's list of media types. A response that cannot be read only leaves the output undescribed.
    pub fn read<'a>(
        operation: &Object<'a>,
        produces: &[Cow<'a, str>],
        references: &References<'a>,
        schemas: &Schemas<'a>,
    ) -> Self {
        let mut responses = operation.get("responses").entries();
        let has_success = responses.iter().any(|(status, _)| status.starts_with('2'));
        responses.retain(|(status, _)| if has_success { status.starts_with('2') } else { status == "default" });
        responses.sort_by(|(left, _), (right, _)| left.cmp(right));

        let mut output = Self {
            content_type: JSON.into(),
            description: None,
            accept: None,
            schemas: Vec::new(),
            may_be_empty: false,
        };
        // A lone `default` is as likely to describe an error.
        let mut is_described = has_success;
        for (status, node) in responses {
            let Ok(response) = references.resolve(node) else {
                is_described = false;
                continue;
            };
            output.description = output.description.or_else(|| response.text("description").filter(|_| has_success));
            let Some((offered, schema, format)) = best_offer(&response, produces, schemas).filter(|_| status != "204")
            else {
                output.may_be_empty = true;
                is_described &= status == "204";
                continue;
            };
            is_described &= format == Format::Json && schema.is_present();
            let id = schemas.id_of(schema);
            output.schemas.extend((output.schemas.len() < MOST_OFFERS && !output.schemas.contains(&id)).then_some(id));
            // Anything else stays acceptable, as an API may have more types than its document lists.
            output.accept =
                output.accept.or_else(|| is_concrete(&offered).then(|| format!("{}, */*;q=0.1", offered.trim())));
            if format != Format::Json && output.is_json() {
                let is_named = is_concrete(&offered) && Format::of(&offered) != Format::Json;
                output.content_type = if is_named { media_type(&offered) } else { BYTES.into() };
            }
        }
        if !is_described {
            output.schemas.clear();
        }
        output
    }
}

fn best_offer<'a>(
    response: &Object<'a>,
    produces: &[Cow<'a, str>],
    schemas: &Schemas<'a>,
) -> Option<(Cow<'a, str>, Node<'a>, Format)> {
    let swagger_schema = response.get("schema");
    let content = response.get("content").entries().into_iter().take(MOST_OFFERS);
    let schema_of =
        |media: Node<'a>| schemas.references.resolve(media).unwrap_or_else(|_| media.object()).get("schema");
    let mut offers: Vec<_> = content.map(|(name, media)| (name, schema_of(media))).collect();
    let produces = produces.iter().take(MOST_OFFERS);
    // In Swagger, a response with no schema has no content. But a file's schema is often left out.
    if swagger_schema.is_present() || produces.clone().all(|name| Format::of(name) != Format::Json && is_concrete(name))
    {
        offers.extend(produces.map(|name| (name.clone(), swagger_schema)));
    }
    offers.extend((offers.is_empty() && swagger_schema.is_present()).then(|| (JSON.into(), swagger_schema)));
    let with_format = |(name, node): (Cow<'a, str>, Node<'a>)| {
        let schema = schemas.get(schemas.id_of(node)).unwrap_or_default();
        let is_structured = schema.has_children() || schema.types.is_some_and(|types| !types.is_only(Types::STRING));
        let format = match Format::of(&name) {
            Format::Json if schema.is_file => Format::Bytes,
            // Many generators write this for JSON.
            _ if media_type(&name) == "*/*" && is_structured => Format::Json,
            format => format,
        };
        (name, node, format)
    };
    offers
        .into_iter()
        .map(with_format)
        .min_by_key(|(name, _, format)| (*format, *format == Format::Json && media_type(name) != JSON))
}
