//! Who claims to be calling, and under which mandate. The editions differ in how much of that a request can carry.

use crate::{
    diagnostics::Diagnostic,
    model::{Caller, Edition, Method, Skill},
    options::Options,
};

pub fn caller(options: &Options, edition: Edition) -> Caller {
    let caller = options.caller.clone().unwrap_or_else(|| Caller {
        id: "ifay_anonymous".into(),
        caller_type: "ifay".into(),
        organization_id: None,
        mandate_ref: None,
    });
    match edition {
        Edition::Signed => caller,
        Edition::Unsigned => Caller { organization_id: None, mandate_ref: None, ..caller },
    }
}

pub fn mandate_ref(options: &Options, edition: Edition) -> Option<&str> {
    options.mandate_ref.as_deref().filter(|_| edition == Edition::Signed)
}

/// Returns a warning for each thing that the caller gave, and that this skill's request cannot carry.
pub fn dropped_member_warnings(options: &Options, skill: &Skill) -> Vec<Diagnostic> {
    let why = match skill.edition {
        Edition::Unsigned => "edition 1.0.0 has no member for it",
        Edition::Signed if skill.endpoint.method == Method::Get => "a GET has no body",
        Edition::Signed => return Vec::new(),
    };
    let caller = options.caller.as_ref();
    let members = [
        ("mandateRef", options.mandate_ref.is_some()),
        ("caller.organization_id", caller.is_some_and(|caller| caller.organization_id.is_some())),
        ("caller.mandate_ref", caller.is_some_and(|caller| caller.mandate_ref.is_some())),
    ];
    let dropped = |name| {
        Diagnostic::new("mandate-dropped", format!("{name} was not sent, as {why}."))
            .hint("Leave it out for this skill.")
    };
    members.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| dropped(name)).collect()
}
