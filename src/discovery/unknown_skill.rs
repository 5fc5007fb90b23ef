//! The error for an id that a discovery did not list.

use crate::{
    diagnostics::wording::{alternatives, nearest, quote},
    error::{Code, Reason, SkillError},
};

pub fn unknown_skill(id: &str, listed_ids: &[&str]) -> SkillError {
    let advice = match nearest(id, listed_ids) {
        Some(meant) => format!("Did you mean {}?", quote(meant)),
        None if listed_ids.is_empty() => {
            "It lists none at all. A private skill is listed only to those who may call it.".into()
        }
        None => format!("Use {}. A private skill is listed only to those who may call it.", alternatives(listed_ids)),
    };
    SkillError::new(
        Code::SkillNotFound,
        Reason::NotListed,
        format!("The provider lists no skill {}. {advice}", quote(id)),
    )
}
