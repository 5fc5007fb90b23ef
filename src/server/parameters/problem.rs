//! Why a schema cannot be converted.

use std::fmt;

use crate::{
    diagnostics::wording::quote,
    limits::{self, size_in_words},
};

#[derive(Debug, PartialEq, Eq)]
pub enum Problem {
    NotASchema,
    NotAnObject,
    /// An object whose members may have any names.
    Record,
    UnusableName,
    /// The name of a required property that no value fits.
    Impossible(String),
    /// A reference that leads to no schema in this document.
    Unresolved(String),
    DynamicReference,
    Circular,
    /// The message about a malformed keyword.
    Malformed(String),
    SourceTooLarge,
    TooLarge,
    TooDeep,
    TooCostly,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = match self {
            Self::NotASchema => "The schema must be a JSON object.",
            Self::NotAnObject => {
                "The schema must describe an object, because inputs have names. Put the value in a property of one."
            }
            Self::Record => {
                "The schema is a record, but a descriptor must name each input. Put the record in a property of an object."
            }
            Self::UnusableName => "The schema has a property whose name is empty or is not valid Unicode. Rename it.",
            Self::Impossible(name) => &format!("The property {} is required, but no value fits it.", quote(name)),
            Self::Unresolved(reference) => &format!(
                "The reference {} leads to no part of the schema. Put what it refers to in \"$defs\".",
                quote(reference)
            ),
            Self::DynamicReference => "The schema has a \"$dynamicRef\" or a \"$recursiveRef\". Use \"$ref\".",
            Self::Circular => &format!(
                "The schema's references go round in a circle, or through more than {} schemas, without reaching a value.",
                limits::NESTING
            ),
            Self::Malformed(message) => &format!("The schema has a malformed keyword: {message}"),
            Self::SourceTooLarge => {
                &format!("The schema is larger than {}.", size_in_words(limits::SMALL_DOCUMENT_BYTES))
            }
            Self::TooLarge => &format!(
                "The parameters would be larger than {}, as each holds the definitions that it reaches. Group them in one object.",
                size_in_words(limits::DOCUMENT_BYTES)
            ),
            Self::TooDeep => &format!("The schema does not fit in a descriptor's {} levels.", limits::NESTING),
            Self::TooCostly => {
                "The schema takes too much work to convert. Nest it less deeply, or use fewer references."
            }
        };
        formatter.write_str(message)
    }
}
