//! Decides which secrets go with which operation, and which parameters the operator fills in.

use std::borrow::Cow;

use base64ct::{Base64, Encoding};

use super::{operations::Operation, options::ImportOptions};
use crate::{
    diagnostics::wording::{alternatives, quote},
    http::headers,
    openapi::{
        plan::{Credential, Location},
        source::{Node, Object, References},
    },
};

pub struct Security<'a> {
    /// Each scheme that has a secret.
    supplied: Vec<(&'a str, Credential)>,
    /// The `security` of an operation that has none of its own.
    default: Node<'a>,
    /// Whether any `security` in the document names a scheme. Many documents only declare their schemes.
    is_applied: bool,
    /// The headers and cookies that `headers` supplies, or that its function is taken to supply.
    from_headers: Vec<(Location, String)>,
    options: &'a ImportOptions,
}

pub fn declared_schemes<'a>(root: &Object<'a>) -> Vec<(Cow<'a, str>, Node<'a>)> {
    root.get("components").object().get("securitySchemes").or(root.get("securityDefinitions")).entries()
}

impl<'a> Security<'a> {
    /// The error is about the option `secrets`.
    pub fn new(
        root: &Object<'a>,
        operations: &[Operation<'a>],
        references: &References<'a>,
        options: &'a ImportOptions,
    ) -> Result<Self, String> {
        let schemes = declared_schemes(root);
        let mut supplied = Vec::new();
        for (name, secret) in &options.secrets {
            let scheme =
                schemes.iter().find(|(known, _)| known == name).ok_or_else(|| unknown_scheme(name, &schemes))?;
            let credential = references.resolve(scheme.1).and_then(|scheme| credential_for(&scheme, secret));
            supplied.push((
                &**name,
                credential.map_err(|why| format!("The secret for {} cannot be used. {why}", quote(name)))?,
            ));
        }

        let mut from_headers = Vec::new();
        for (name, value) in &options.headers {
            from_headers.push((Location::Header, name.clone()));
            let cookies = value
                .split(';')
                .filter_map(|pair| pair.split_once('='))
                .filter(|_| name.eq_ignore_ascii_case("cookie"));
            from_headers.extend(cookies.map(|(name, _)| (Location::Cookie, name.trim().into())));
        }
        if options.has_header_function {
            let keys = schemes.iter().take(100).filter_map(|(_, scheme)| key_place(&references.resolve(*scheme).ok()?));
            from_headers.extend(keys.filter(|(location, _)| *location != Location::Query));
        }
        let default = root.get("security");
        let own_lists = operations.iter().filter_map(|it| Some(references.resolve(it.node).ok()?.get("security")));
        let mut alternatives = [default].into_iter().chain(own_lists).flat_map(Node::items);
        let is_applied = !supplied.is_empty() && alternatives.any(|it| !it.object().members.is_empty());
        Ok(Self { supplied, default, is_applied, from_headers, options })
    }

    pub fn secret_values(&self) -> Vec<String> {
        let sent = self.supplied.iter().map(|(_, credential)| credential.value.clone());
        self.options.secrets.iter().map(|(_, secret)| secret.clone()).chain(sent).collect()
    }

    /// `security` lists alternatives, each of which names schemes that go together. This takes the first whose secrets
    /// are all there. Failing that, it takes the first that has some, as `headers` may bring the rest.
    pub fn credentials_for(&self, operation: &Object<'a>) -> Vec<Credential> {
        let mut partial = Vec::new();
        if self.supplied.is_empty() {
            return partial;
        } else if !self.is_applied && !operation.has("security") {
            return self.supplied.iter().map(|(_, credential)| credential.clone()).collect();
        }
        for alternative in operation.get("security").or(self.default).items() {
            let names = alternative.entries();
            let asked = self.supplied.iter().filter(|(scheme, _)| names.iter().any(|(name, _)| name == scheme));
            let credentials: Vec<_> = asked.map(|(_, credential)| credential.clone()).collect();
            if !names.is_empty() && credentials.len() == names.len() {
                return credentials;
            } else if partial.is_empty() {
                partial = credentials;
            }
        }
        partial
    }

    /// Whether a parameter is the operator's to fill in, and so is not an input. `sent` are the operation's credentials.
    pub fn supplies(&self, location: Location, name: &str, is_required: bool, sent: &[Credential]) -> bool {
        let is_here = |place: Location, known: &str| {
            place == location
                && if place == Location::Header { known.eq_ignore_ascii_case(name) } else { known == name }
        };
        let is_credential = |credential: &Credential| is_here(credential.location, &credential.name);
        // Where `security` does not ask for a secret, it is not sent. A required parameter must then come from the caller.
        sent.iter().any(is_credential)
            || (!is_required && self.supplied.iter().any(|(_, credential)| is_credential(credential)))
            || self.from_headers.iter().any(|(place, known)| is_here(*place, known))
    }
}

fn unknown_scheme(name: &str, schemes: &[(Cow<str>, Node)]) -> String {
    let names: Vec<_> = schemes.iter().map(|(name, _)| &**name).collect();
    let advice = if names.is_empty() {
        "The document has none, so send the secret with the option headers.".into()
    } else {
        format!("Use {}.", alternatives(&names))
    };
    format!("options.secrets has {}, which is not one of the document's security schemes. {advice}", quote(name))
}

/// Where an API key goes.
fn key_place(scheme: &Object) -> Option<(Location, String)> {
    let is_key = scheme.text("type")?.eq_ignore_ascii_case("apiKey");
    let location = Location::parse(&scheme.text("in")?.to_ascii_lowercase())
        .filter(|it| is_key && matches!(it, Location::Query | Location::Header | Location::Cookie))?;
    Some((location, scheme.text("name")?))
}

fn credential_for(scheme: &Object, secret: &str) -> Result<Credential, String> {
    let lower = |member| scheme.text(member).unwrap_or_default().to_ascii_lowercase();
    let authorization = |value| Credential { location: Location::Header, name: "Authorization".into(), value };
    let credential = match (&*lower("type"), &*lower("scheme"), key_place(scheme)) {
        (.., Some((location, name))) => Credential { location, name, value: secret.into() },
        ("basic", ..) | ("http", "basic", _) if secret.contains(':') => {
            authorization(format!("Basic {}", Base64::encode_string(secret.as_bytes())))
        }
        ("basic", ..) | ("http", "basic", _) => return Err("Write it as \"user:password\".".into()),
        ("oauth2" | "openidconnect", ..) | ("http", "bearer", _) => {
            authorization(format!("Bearer {}", secret.strip_prefix("Bearer ").unwrap_or(secret)))
        }
        _ => return Err("Its scheme is not an API key, Basic or Bearer. Send it with the option headers.".into()),
    };
    let Credential { location, name, value } = &credential;
    match location {
        Location::Query => Ok(credential),
        _ if !headers::can_carry_a_key(name) => {
            Err(format!("Its scheme has the name {}, which cannot be sent.", quote(name)))
        }
        _ if !headers::is_value(value) => Err("A header can hold only printable ASCII.".into()),
        Location::Cookie if value.contains(';') => Err("A cookie cannot hold a semicolon.".into()),
        _ => Ok(credential),
    }
}
