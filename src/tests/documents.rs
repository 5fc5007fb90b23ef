//! The documents and replies that the tests start from.

use serde_json::{Value, json};

use super::scenario::{Step, reply};
use crate::options::{Credential, OAuthClient, Tokens};

pub const WELL_KNOWN: &str = "GET https://a.example/.well-known/skill-sharing";
pub const DESCRIPTOR: &str = "GET https://a.example/summarize.json";
pub const CALL: &str = "POST https://a.example/call";
pub const STATUS: &str = "GET https://a.example/status/e1";
pub const RESULT: &str = "GET https://a.example/result/e1";
pub const CANCEL: &str = "POST https://a.example/cancel/e1";
pub const TOKENS: &str = "POST https://id.example/token";
pub const SECRET: &str = "a+b/c:d é";
pub const KEY: &str = "sk-live/0123+456";

/// Merges as RFC 7396 does: null removes a member.
pub fn patched(mut value: Value, patch: Value) -> Value {
    let (Some(members), Value::Object(changes)) = (value.as_object_mut(), &patch) else { return patch };
    for (name, change) in changes {
        let old = members.remove(name).unwrap_or_default();
        if !change.is_null() {
            members.insert(name.clone(), patched(old, change.clone()));
        }
    }
    value
}

pub fn descriptor(patch: Value) -> Value {
    patched(serde_json::from_str(include_str!("../../tests/samples/descriptor.json")).unwrap(), patch)
}

pub fn restricted(auth: Value) -> Value {
    descriptor(json!({ "access": "restricted", "auth": auth }))
}

pub fn behind_oauth() -> Value {
    let (page, tokens) = ("https://id.example/authorize", "https://id.example/token");
    let server = json!({ "authorization_url": page, "token_url": tokens, "scopes": { "read": "", "write": "" } });
    restricted(json!({ "type": "oauth2", "oauth2": server }))
}

/// A skill whose one input, `value`, has this schema and the type of `example`.
pub fn constrained(schema: Value, example: &Value) -> Value {
    let text = example.to_string();
    let kind = crate::json::parse(&text).unwrap().kind().name();
    let mut skill = descriptor(json!({}));
    skill["inputs"] = json!([{ "name": "value", "type": kind, "description": "", "required": true, "schema": schema }]);
    skill
}

pub fn without_urls() -> Value {
    descriptor(json!({ "endpoint": { "status_url": null, "result_url": null } }))
}

fn sample_index() -> Value {
    serde_json::from_str(include_str!("../../tests/samples/index.json")).unwrap()
}

pub fn entry(patch: Value) -> Value {
    patched(sample_index()["skills"][0].clone(), patch)
}

pub fn index(skills: impl Into<Value>) -> Step {
    reply(200, patched(sample_index(), json!({ "skills": skills.into() })))
}

pub fn status(status: &str) -> Step {
    reply(200, json!({ "execution_id": "e1", "status": status }))
}

pub fn accepted() -> Step {
    reply(202, json!({ "execution_id": "e1", "status": "accepted" }))
}

pub fn completed(output: impl Into<Value>) -> Step {
    reply(200, json!({ "execution_id": "e1", "status": "completed", "output": output.into() }))
}

pub fn cancelled() -> Step {
    let error = json!({ "code": "CANCELLED", "message": "The caller cancelled it." });
    reply(200, json!({ "execution_id": "e1", "status": "failed", "error": error }))
}

/// Adds an offer to cancel the execution at `url`.
pub fn offering(step: Step, url: &str) -> Step {
    step.header("link", &format!("<{url}>; rel=\"cancel\""))
}

pub fn api_key() -> Credential {
    Credential { api_key: Some(KEY.into()), ..Credential::default() }
}

/// Returns a reply with the nth access token and refresh token, which expires in an hour.
pub fn issued(n: usize) -> Step {
    let (access, refresh) = (format!("access-{n}"), format!("refresh-{n}"));
    reply(200, json!({ "access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": 3600 }))
}

pub fn confidential() -> OAuthClient {
    OAuthClient { client_id: "app-1".into(), client_secret: Some(SECRET.into()), ..OAuthClient::default() }
}

/// A public client that holds the tokens numbered 0, and saves new ones.
pub fn signed_in(expires_at: Option<f64>) -> OAuthClient {
    let (access_token, refresh_token) = (Some("access-0".into()), Some("refresh-0".into()));
    let tokens = Tokens { access_token, refresh_token, expires_at, grant: None };
    OAuthClient { client_secret: None, tokens, has_on_tokens: true, ..confidential() }
}

pub fn oauth(client: OAuthClient) -> Credential {
    Credential { oauth2: Some(client), ..Credential::default() }
}

pub fn only_for(origins: &[&str], credential: Credential) -> Credential {
    Credential { origins: Some(origins.iter().map(ToString::to_string).collect()), ..credential }
}

/// Returns the string at `pointer` in each item of an array, or "-" where there is none.
pub fn each(items: &Value, pointer: &str) -> Vec<String> {
    let text = |item: &Value| item.pointer(pointer).and_then(Value::as_str).unwrap_or("-").to_owned();
    items.as_array().unwrap().iter().map(text).collect()
}
