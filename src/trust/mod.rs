//! Everything about the signed edition's proofs: verifying them, writing them, and the gate that acts on the verdict.
//!
//! `docs/trust.md` says what a verified proof proves.

mod batch;
mod binding;
mod canonical;
pub mod gate;
mod jws;
mod key_document;
mod key_ring;
mod proof;
pub mod signing;
mod verdict;
mod verify;

pub use batch::{Unchecked, verify_all};
pub use key_document::KEY_DOCUMENT_PATH;
pub use key_ring::KeyRing;
pub use proof::expires_at;
pub use verify::{verify, verify_document};
