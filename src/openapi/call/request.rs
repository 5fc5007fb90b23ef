//! Builds the request of a call. An error is a message for the caller, about an input that cannot be sent.

use super::{
    body,
    pairs::{Pairs, check_name_bytes},
    styles::{self, cookie_escape, query_escape},
};
use crate::{
    address::{Url, encode_component, form},
    diagnostics::wording::quote,
    json::{Json, Kind, Names},
    openapi::{
        media::Format,
        plan::{CallPlan, Location, Parameter, PathPart, Style, is_dot_segment},
    },
    validation::formats::is_header_name,
};

pub struct Request {
    pub method: String,
    pub url: Url,
    /// No name is repeated.
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
}

/// The values that a call has for its parameters.
struct Arguments<'c> {
    plan: &'c CallPlan,
    inputs: Names<'c>,
}

/// `own_headers` are the operator's. They and the secrets win over any input.
pub fn build_request(plan: &CallPlan, inputs: Json, own_headers: &[(String, String)]) -> Result<Request, String> {
    let arguments = Arguments { plan, inputs: inputs.names() };
    let url = arguments.url()?;
    let body = plan.body.as_ref().map(|body| body::write(body, &arguments.inputs)).transpose()?.flatten();

    let mut headers: Vec<(String, String)> = Vec::new();
    let mut set = |name: &str, value: &str| {
        headers.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        headers.push((name.into(), value.into()));
    };
    for (parameter, value) in arguments.given(Location::Header) {
        set(&parameter.name, &header_value(parameter, value)?);
    }
    if let Some(accept) = &plan.accept {
        set("Accept", accept);
    }
    if let Some((content_type, _)) = &body {
        set("Content-Type", content_type);
    }
    for (name, value) in arguments.credentials(Location::Header) {
        set(name, value);
    }
    // Only our own content type has the boundary.
    let is_multipart = plan.body.as_ref().is_some_and(|body| body.format == Format::Multipart);
    for (name, value) in
        own_headers.iter().filter(|(name, _)| !(is_multipart && name.eq_ignore_ascii_case("content-type")))
    {
        set(name, value);
    }
    let own_cookies =
        headers.iter().position(|(name, _)| name.eq_ignore_ascii_case("cookie")).map(|at| headers.remove(at).1);
    let cookies = arguments.cookies(own_cookies.as_deref().unwrap_or_default())?;
    headers.extend((!cookies.is_empty()).then(|| ("Cookie".into(), cookies)));
    Ok(Request { method: plan.method.clone(), url, headers, body: body.map(|(_, bytes)| bytes) })
}

impl<'c> Arguments<'c> {
    /// As in RFC 6570, a null is left out. Only JSON content can hold one.
    fn given(&self, location: Location) -> impl Iterator<Item = (&'c Parameter, Json<'c>)> {
        self.plan.parameters.iter().filter(move |parameter| parameter.location == location).filter_map(|parameter| {
            let (_, value) = *self.inputs.get(&*parameter.input)?;
            (value.kind() != Kind::Null || parameter.serialization.style == Style::Json).then_some((parameter, value))
        })
    }

    fn credentials(&self, location: Location) -> impl Iterator<Item = (&'c str, &'c str)> {
        self.plan.credentials.iter().filter(move |it| it.location == location).map(|it| (&*it.name, &*it.value))
    }

    fn url(&self) -> Result<Url, String> {
        let (path, query) = (self.path()?, self.query()?);
        let separator = if query.is_empty() { "" } else { "?" };
        // The server's URL has its whole authority, and the path starts with a slash, so no input reaches the host.
        Url::parse(&[&*self.plan.server, &path, separator, &query].concat())
            .ok_or_else(|| "The inputs make no URL.".into())
    }

    fn path(&self) -> Result<String, String> {
        let mut path = String::new();
        let mut suspect = "";
        for part in &self.plan.path {
            match part {
                PathPart::Text(text) => path.push_str(text),
                PathPart::Variable(name) => {
                    let found = self.given(Location::Path).find(|(parameter, _)| parameter.name == *name);
                    let (parameter, value) =
                        found.ok_or_else(|| format!("The path needs a value for {}.", quote(name)))?;
                    let text = path_value(parameter, value)?;
                    if suspect.is_empty() || text.contains("..") || text == "." {
                        suspect = &parameter.input;
                    }
                    path.push_str(&text);
                }
            }
        }
        // The whole path is checked, as a value and the text beside it may make a dot segment together. A value's
        // slashes are escaped, but some proxies undo that before they resolve `..`.
        let is_diverted = path.replace("%2F", "/").replace("%5C", "/").split('/').any(is_dot_segment);
        if is_diverted { Err(leaves_its_place(suspect)) } else { Ok(path) }
    }

    fn query(&self) -> Result<String, String> {
        let fixed: Vec<_> =
            self.plan.fixed_query.iter().filter_map(|pair| pair.split('=').next()).map(form::decode).collect();
        let declared = self.plan.parameters.iter().filter(|it| it.location == Location::Query).map(|it| &*it.name);
        let secret_names = self.credentials(Location::Query).map(|(name, _)| name);
        let mut pairs = Pairs::new(declared.chain(secret_names).chain(fixed.iter().map(String::as_str)));
        let mut pieces = self.plan.fixed_query.clone();
        for (Parameter { input, serialization, .. }, value) in self.given(Location::WholeQuery) {
            if serialization.style == Style::Form && value.kind() == Kind::Object {
                pairs.add(input, "", value, *serialization, encode_component)?;
            } else {
                // A server reads a text with no `=` as a name.
                let text = styles::expand("", value, *serialization, str::to_owned);
                pairs.check_key(input, &text)?;
                pieces.push(encode_component(&text));
            }
        }
        for (Parameter { input, name, serialization, .. }, value) in self.given(Location::Query) {
            pairs.add(input, name, value, *serialization, query_escape(*serialization))?;
        }
        pairs
            .list
            .extend(self.credentials(Location::Query).map(|(name, value)| (name.into(), encode_component(value))));
        pieces.extend(pairs.encoded());
        Ok(pieces.join("&"))
    }

    fn cookies(&self, own: &str) -> Result<String, String> {
        let name_of = |cookie: &String| cookie.split('=').next().unwrap_or_default().to_owned();
        let mut cookies: Vec<_> = own.split(';').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
        let mut taken: Vec<_> = cookies.iter().map(name_of).collect();
        for (name, value) in self.credentials(Location::Cookie) {
            cookies.extend((!taken.iter().any(|it| it == name)).then(|| format!("{name}={value}")));
            taken.push(name.into());
        }
        let declared = self.plan.parameters.iter().filter(|it| it.location == Location::Cookie).map(|it| &*it.name);
        let mut pairs = Pairs::new(declared.chain(taken.iter().map(String::as_str)));
        for (Parameter { input, name, serialization, properties, .. }, value) in self.given(Location::Cookie) {
            let becomes_cookies = serialization.explode && serialization.style != Style::Json;
            if let Some((key, _)) =
                styles::members_of(value).find(|(key, _)| becomes_cookies && !properties.iter().any(|it| it == key))
            {
                return Err(format!(
                    "The input {} has the key {}, which is not a cookie of this API.",
                    quote(input),
                    quote(&key)
                ));
            }
            pairs.add(input, name, value, *serialization, cookie_escape(*serialization))?;
        }
        pairs.list.retain(|(name, _)| !taken.contains(name));
        cookies.extend(pairs.list.iter().map(|(name, value)| format!("{}={value}", cookie_name(name))));
        Ok(cookies.join("; "))
    }
}

/// A declared name is a token already, and must not change. A property's name may be anything.
fn cookie_name(name: &str) -> String {
    if is_header_name(name) { name.into() } else { encode_component(name) }
}

fn path_value(parameter: &Parameter, value: Json) -> Result<String, String> {
    let Parameter { input, name, serialization, .. } = parameter;
    if serialization.style == Style::Matrix {
        check_name_bytes(input, styles::name_bytes(name.len(), value, false))?;
    }
    let text = styles::expand(name, value, *serialization, encode_component);
    if text.is_empty() { Err(leaves_its_place(input)) } else { Ok(text) }
}

fn leaves_its_place(input: &str) -> String {
    format!(
        "The input {} is a part of the path, so it cannot be empty, or have a \".\" or \"..\" segment.",
        quote(input)
    )
}

fn header_value(parameter: &Parameter, value: Json) -> Result<String, String> {
    let text = styles::expand(&parameter.name, value, parameter.serialization, str::to_owned);
    if text.bytes().all(|byte| matches!(byte, b'\t' | b' '..=b'~')) {
        return Ok(text);
    }
    Err(format!("The input {} is sent in a header, so it can hold only printable ASCII.", quote(&parameter.input)))
}
