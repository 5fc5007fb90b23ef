//! The protocol's documents as typed values.
//!
//! A flow never looks a member up by its name. It reads the document into one of these types, once. Only user data,
//! such as an input, an output or an embedded schema, stays as JSON text.
//!
//! `Skill`, `Entry` and `InvocationRequest` are read from documents that have passed validation. The other readers
//! accept anything, because verification, the audit and the wording of errors have to work on invalid documents too.

mod addresses;
mod descriptor;
mod edition;
mod entry;
mod enums;
mod index;
mod proof;
mod protocol_error;
mod provider;
mod request;
mod response;
mod skill;
mod summary;
mod trust;

pub use addresses::Addresses;
pub use descriptor::Descriptor;
pub use edition::{Compatibility, DeclaredVersion, Edition, ProtocolVersion, is_compatible};
pub use entry::Entry;
pub use enums::{Access, AuthType, CapabilityType, ExecutionStatus, Method, ValueType};
pub use index::Index;
pub use proof::Proof;
pub use protocol_error::{AuthChallenge, ErrorBody, ProtocolError, RetryHint};
pub use provider::ProviderInfo;
pub use request::{Caller, InvocationContext, InvocationRequest};
pub use response::{ResponseEnvelope, Timestamps};
pub use skill::{Auth, Parameter, RetryPolicy, Skill};
pub use summary::Summary;
pub use trust::{Trust, TrustReason, TrustStatus};
