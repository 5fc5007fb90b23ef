//! The `proof` of a signed document, valid or not. `trust` decides whether it holds.

use std::borrow::Cow;

use crate::json::{Json, Kind};

/// A member that is missing or is not a string reads as empty, except for `kid`.
pub struct Proof<'a> {
    pub kid: Option<Cow<'a, str>>,
    pub alg: Cow<'a, str>,
    pub jws: Cow<'a, str>,
    pub issued_at: Cow<'a, str>,
    pub expires_at: Cow<'a, str>,
}

impl<'a> Proof<'a> {
    pub fn of(document: Json<'a>) -> Option<Self> {
        let proof = document.get("proof").filter(|proof| proof.kind() != Kind::Null)?;
        let [kid, others @ ..] =
            proof.pick(["kid", "alg", "jws", "issued_at", "expires_at"]).map(|member| member?.as_str());
        let [alg, jws, issued_at, expires_at] = others.map(Option::unwrap_or_default);
        Some(Self { kid, alg, jws, issued_at, expires_at })
    }
}
