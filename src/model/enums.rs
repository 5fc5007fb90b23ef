//! The protocol's enumerations. A test checks that they agree with the schemas.

use crate::{json::Json, named_enum::named_enum};

named_enum! {
    /// Who may see and call a skill.
    pub enum Access {
        Public = "public",
        Restricted = "restricted",
        Private = "private",
    }
}

named_enum! {
    pub enum AuthType {
        ApiKey = "api_key",
        OAuth2 = "oauth2",
        Custom = "custom",
        None = "none",
    }
}

named_enum! {
    #[derive(serde::Deserialize)]
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum CapabilityType {
        Plugin = "plugin",
        Api = "api",
        Knowledge = "knowledge",
        Task = "task",
    }
}

named_enum! {
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum Method {
        Get = "GET",
        Post = "POST",
        Put = "PUT",
        Delete = "DELETE",
    }
}

named_enum! {
    /// The type of a parameter.
    pub enum ValueType {
        String = "string",
        Number = "number",
        Integer = "integer",
        Boolean = "boolean",
        Object = "object",
        Array = "array",
        Null = "null",
    }
}

named_enum! {
    #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
    pub enum ExecutionStatus {
        Accepted = "accepted",
        Running = "running",
        Completed = "completed",
        Failed = "failed",
        Timeout = "timeout",
    }
}

impl ValueType {
    pub fn matches(self, value: Json) -> bool {
        value.has_type(self.name())
    }
}

impl ExecutionStatus {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Accepted | Self::Running)
    }
}
