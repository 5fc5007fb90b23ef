//! What a valid descriptor says about calling its skill.

use serde::Serialize;

use super::{
    edition::Edition,
    enums::{Access, AuthType, CapabilityType, Method, ValueType},
};
use crate::{
    json::{Fields, Json, Kind, OwnedJson},
    limits,
};

pub struct Skill {
    pub edition: Edition,
    pub id: String,
    pub capability_type: CapabilityType,
    pub access: Access,
    pub endpoint: Endpoint,
    pub parameters: Vec<Parameter>,
    pub output_type: String,
    pub output_schema: Option<OwnedJson>,
    pub auth: Auth,
}

pub struct Endpoint {
    pub url: String,
    pub method: Method,
    pub content_type: Option<String>,
    /// This and `result_url` are templates, with a place for the execution's id.
    pub status_url: Option<String>,
    pub result_url: Option<String>,
    pub timeout_ms: f64,
    pub retry: RetryPolicy,
}

#[derive(Clone, Copy, Serialize)]
pub struct RetryPolicy {
    pub max_attempts: f64,
    pub backoff_ms: f64,
}

pub struct Parameter {
    pub name: String,
    pub value_type: ValueType,
    pub required: bool,
    /// A default that is null counts as none. One of a type that the parameter does not take is never used.
    pub default: Option<OwnedJson>,
    pub description: OwnedJson,
    pub schema: Option<OwnedJson>,
    /// Whether the schema needs the engine, if it is known to be well formed. A provider finds that out only once.
    pub needs_engine: Option<bool>,
}

pub struct Auth {
    pub auth_type: AuthType,
    /// The header for an API key.
    pub header: Option<String>,
    pub authorization_url: Option<String>,
    pub token_url: Option<String>,
    /// The names of the OAuth scopes, joined with spaces.
    pub scopes: Option<String>,
    /// What `custom` auth asks a caller to do.
    pub instructions: Option<String>,
}

// Validation has made sure that each required member is there, so the fallbacks for those are never used.
impl Skill {
    pub fn read(descriptor: Json) -> Self {
        let fields = Fields::new(descriptor);
        let output = fields.object("output");
        Self {
            edition: Edition::of(descriptor),
            id: fields.text("id").unwrap_or_default(),
            capability_type: fields.parsed("capability_type", CapabilityType::parse).unwrap_or(CapabilityType::Api),
            access: fields.parsed("access", Access::parse).unwrap_or(Access::Private),
            endpoint: Endpoint::read(&fields.object("endpoint")),
            parameters: fields.get("inputs").items().map(Parameter::read).collect(),
            output_type: output.text("content_type").unwrap_or_default(),
            output_schema: output.present("schema").map(Json::to_owned_json),
            auth: Auth::read(&fields.object("auth")),
        }
    }
}

impl Endpoint {
    fn read(fields: &Fields) -> Self {
        Self {
            url: fields.text("url").unwrap_or_default(),
            method: fields.parsed("method", Method::parse).unwrap_or(Method::Post),
            content_type: fields.text("content_type"),
            status_url: fields.text("status_url"),
            result_url: fields.text("result_url"),
            timeout_ms: fields.number("timeout_ms").unwrap_or(limits::DEFAULT_TIMEOUT_MS),
            retry: RetryPolicy::read(&fields.object("retry")),
        }
    }
}

impl RetryPolicy {
    pub const DEFAULT: Self = Self { max_attempts: 3.0, backoff_ms: 200.0 };

    /// A stranger wrote the policy, so it is kept within our limits.
    pub fn read(fields: &Fields) -> Self {
        let max_attempts = fields.number("max_attempts").unwrap_or(Self::DEFAULT.max_attempts);
        let backoff_ms = fields.number("backoff_ms").unwrap_or(Self::DEFAULT.backoff_ms);
        Self {
            max_attempts: max_attempts.min(limits::DESCRIPTOR_ATTEMPTS),
            backoff_ms: backoff_ms.min(limits::DESCRIPTOR_BACKOFF_MS),
        }
    }
}

impl Parameter {
    fn read(parameter: Json) -> Self {
        let fields = Fields::new(parameter);
        let value_type = fields.parsed("type", ValueType::parse).unwrap_or(ValueType::Null);
        Self {
            name: fields.text("name").unwrap_or_default(),
            value_type,
            required: fields.flag("required"),
            default: fields.present("default").map(Json::to_owned_json),
            description: fields.get("description").to_owned_json(),
            schema: fields.present("schema").map(Json::to_owned_json),
            needs_engine: None,
        }
    }
}

impl Auth {
    fn read(fields: &Fields) -> Self {
        let oauth2 = fields.object("oauth2");
        Self {
            auth_type: fields.parsed("type", AuthType::parse).unwrap_or(AuthType::None),
            header: fields.text("header"),
            authorization_url: oauth2.text("authorization_url"),
            token_url: oauth2.text("token_url"),
            scopes: oauth2.present("scopes").map(scope_parameter),
            instructions: fields.object("custom").text("instructions"),
        }
    }
}

/// Turns a descriptor's map of scopes, or an error's list of them, into OAuth's `scope` parameter.
pub(super) fn scope_parameter(scopes: Json) -> String {
    let names: Vec<_> = match scopes.kind() {
        Kind::Object => scopes.members().filter_map(|(name, _)| name.as_str()).collect(),
        _ => scopes.items().filter_map(Json::as_str).collect(),
    };
    names.join(" ")
}
