//! Completes what an operator wrote for a skill into a descriptor. Nothing here has been validated yet.

use std::borrow::Cow;

use crate::{
    diagnostics::{
        Diagnostic,
        wording::{alternatives, nearest, quote},
    },
    json::{self, Fields, Json, OwnedJson},
    limits,
    model::{Edition, Method},
    validation::tables,
};

/// These members of a descriptor are ours to fill in.
const FILLED_IN: [&str; 4] = ["protocol", "provider", "endpoint", "proof"];
/// These members of a skill are not meant for its descriptor.
const SETTINGS: [&str; 5] = ["scopes", "timeout_ms", "deferred", "inline", "abortOnDisconnect"];
const DEFAULTS: [(&str, &str); 3] =
    [("output", r#"{"content_type":"application/json"}"#), ("auth", r#"{"type":"none"}"#), ("access", r#""public""#)];

/// A descriptor that lacks only its URLs, which depend on the request.
pub struct DraftDescriptor {
    /// Every member but `endpoint`.
    pub members: OwnedJson,
    /// The endpoint's members other than its URLs.
    pub endpoint: OwnedJson,
    /// Whether the operator set the timeout.
    pub has_own_timeout: bool,
    pub has_own_access: bool,
    pub output_type: String,
}

pub fn complete(definition: Json, provider: Json, edition: Edition) -> DraftDescriptor {
    // The operator may have spread a whole descriptor into the skill, so its endpoint's settings count too.
    let fields = Fields::new(definition);
    let given_endpoint = fields.object("endpoint");
    let timeout = fields.present("timeout_ms").or(given_endpoint.present("timeout_ms"));
    let mut endpoint = vec![
        ("method", json::write(&Method::Post)),
        ("timeout_ms", timeout.map_or_else(|| json::write(&limits::DEFAULT_TIMEOUT_MS), Json::to_owned_json)),
    ];
    endpoint.extend(given_endpoint.present("retry").map(|retry| ("retry", retry.to_owned_json())));
    DraftDescriptor {
        members: other_members(definition, provider, edition),
        endpoint: json::write_owned_object(&endpoint),
        has_own_timeout: timeout.is_some(),
        has_own_access: fields.present("access").is_some(),
        output_type: fields.object("output").text("content_type").unwrap_or_else(|| "application/json".into()),
    }
}

/// The validator knows only a descriptor's members, while the operator wrote those of a skill.
pub fn explain_for_operator(error: Diagnostic) -> Diagnostic {
    let name = error.path.strip_prefix('/').filter(|name| error.code == "unknown-member" && !name.contains('/'));
    let has_suggestion = error.hint.as_ref().is_some_and(|hint| !hint.starts_with("Remove it"));
    let Some(name) = name.filter(|name| *name == "input" || !has_suggestion) else { return error };
    let mut members = tables::of(Edition::Unsigned).descriptor.member_names();
    members.retain(|member| !FILLED_IN.contains(member));
    members.splice(..0, SETTINGS);
    let hint = match nearest(name, &members) {
        _ if name == "input" => "For a schema of Zod or a like library, pass the skill through defineSkill.".into(),
        Some(meant) => format!("Did you mean {}?", quote(meant)),
        None => format!("Remove it. A skill's member must be {}.", alternatives(&members)),
    };
    error.hint(hint)
}

/// Unknown members are kept, so that the validator can name them.
fn other_members(definition: Json, provider: Json, edition: Edition) -> OwnedJson {
    let known_names = tables::of(edition).descriptor.member_names();
    let protocol = json::write_owned_object(&[("version", json::write(&edition))]);
    let mut members = vec![(Cow::from("protocol"), protocol.as_json()), ("provider".into(), provider)];
    let given = definition.names();
    let copied =
        definition.members_in(&given).filter(|(name, ..)| !FILLED_IN.contains(name) && !SETTINGS.contains(name));
    members.extend(copied.map(|(name, _, value)| (name.into(), value)));

    // A misspelt member gets no default in its place, because the validator suggests only names that are absent.
    let is_misspelt = |name| given.keys().any(|key| !known_names.contains(&&**key) && nearest(key, &[name]).is_some());
    let absent = DEFAULTS.into_iter().filter(|(name, _)| !given.contains_key(*name) && !is_misspelt(name));
    members.extend(absent.filter_map(|(name, value)| Some((name.into(), json::parse(value).ok()?))));
    members.sort_by_key(|(name, _)| known_names.iter().position(|known| known == name));
    json::write_object(&members)
}
