//! How one operation's inputs become a request. It is all that is kept of the document.

use serde::{Deserialize, Serialize};

use super::media::Format;
use crate::named_enum::named_enum;

#[derive(Serialize, Deserialize)]
pub struct CallPlan {
    /// In upper case.
    pub method: String,
    /// The server's URL, without a query or a final slash.
    pub server: String,
    pub path: Vec<PathPart>,
    /// The encoded pairs that the document writes into the path or the server's URL.
    pub fixed_query: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
    /// The secrets that the operation's `security` asks for.
    pub credentials: Vec<Credential>,
    pub accept: Option<String>,
    /// Whether the skill's output type is other than JSON. Only then can a provider send a file.
    pub may_return_file: bool,
}

#[derive(Serialize, Deserialize)]
pub enum PathPart {
    /// Encoded already.
    Text(String),
    /// The name of a path parameter.
    Variable(String),
}

named_enum! {
    #[derive(PartialOrd, Ord, Deserialize)]
    pub enum Location {
        Path = "path",
        Query = "query",
        /// One parameter that stands for all of the query, and whose name is not sent.
        WholeQuery = "querystring",
        Header = "header",
        Cookie = "cookie",
    }
}

named_enum! {
    #[derive(Deserialize)]
    pub enum Style {
        Simple = "simple",
        Label = "label",
        Matrix = "matrix",
        Form = "form",
        SpaceDelimited = "spaceDelimited",
        PipeDelimited = "pipeDelimited",
        /// Swagger's `tsv`.
        TabDelimited = "tabDelimited",
        DeepObject = "deepObject",
        /// As `Form`, but with as little escaping as a cookie allows.
        Cookie = "cookie",
        /// For a parameter that has JSON `content` in place of a style.
        Json = "json",
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Serialization {
    pub style: Style,
    pub explode: bool,
    pub allow_reserved: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Parameter {
    /// The name of the skill's input.
    pub input: String,
    /// The name that the API knows.
    pub name: String,
    pub location: Location,
    pub serialization: Serialization,
    /// For a cookie, the properties that its schema names. No other may become a cookie of its own.
    pub properties: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    pub content_type: String,
    pub format: Format,
    pub is_required: bool,
    /// The one input that holds the whole body. Without it, each field is an input.
    pub input: Option<String>,
    pub fields: Vec<Field>,
}

/// A property of a body.
#[derive(Default, Serialize, Deserialize)]
pub struct Field {
    pub input: String,
    pub name: String,
    /// Whether a body that is sent must have it.
    pub is_required: bool,
    /// Whether it holds a file, or an array of them.
    pub is_file: bool,
    /// Without one, an object is sent as JSON, and an array as one field for each item.
    pub serialization: Option<Serialization>,
    pub content_type: Option<String>,
}

/// A secret, as it is sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Credential {
    pub location: Location,
    pub name: String,
    pub value: String,
}

/// Whether a URL parser reads this segment of a path as `.` or `..`, and so removes it or its parent.
pub fn is_dot_segment(segment: &str) -> bool {
    segment.len() <= "%2e%2e".len() && matches!(&*segment.to_ascii_lowercase().replace("%2e", "."), "." | "..")
}
