//! Chooses the server that an operation's calls go to.

use super::{operations::Operation, options::ImportOptions};
use crate::{
    address::Url,
    diagnostics::wording::quote,
    openapi::{
        limits,
        source::{Node, Object},
    },
};

/// How many of a list of servers are considered.
const MOST_SERVERS: usize = 32;
/// What parsing a URL costs, in the document's steps.
const STEPS_PER_URL: usize = 500;

pub struct Servers {
    base_url: Option<Url>,
    document_url: Option<Url>,
    /// The server of an operation that names none.
    default: Result<Url, String>,
}

impl Servers {
    pub fn new(root: &Object, is_swagger: bool, options: &ImportOptions) -> Self {
        let document_url = options.document_url.as_deref().and_then(Url::parse);
        let written = if is_swagger { swagger_urls(root, document_url.as_ref()) } else { urls_in(root.get("servers")) };
        let default = choose(&written, document_url.as_ref());
        Self { base_url: options.base_url.as_deref().and_then(Url::parse), document_url, default }
    }

    pub fn of(&self, operation: &Operation, object: &Object) -> Result<Url, String> {
        if let Some(base_url) = &self.base_url {
            return Ok(base_url.clone());
        }
        let lists = [object.get("servers"), operation.shared_servers];
        match lists.into_iter().map(urls_in).find(|urls| !urls.is_empty()) {
            Some(urls) => choose(&urls, self.document_url.as_ref()),
            None => self.default.clone(),
        }
    }

    /// The domain to name skills after. An address or `localhost`, as in a test, gives way to the document's own.
    pub fn named_host(&self) -> Option<String> {
        let is_domain = |url: &&Url| !url.is_local() && url.host().ends_with(|last: char| last.is_ascii_alphabetic());
        self.base_url.iter().chain(&self.default).find(is_domain).map(|url| url.host().into())
    }
}

/// Each variable in a URL gets its default.
fn urls_in(servers: Node) -> Vec<String> {
    let url_of = |server: Node| {
        let server = server.object();
        let mut url = server.text("url").filter(|url| url.len() <= limits::URL_BYTES)?;
        for (name, variable) in server.get("variables").entries() {
            let variable = variable.object();
            let value = variable.get("default").text().or_else(|| variable.get("enum").texts().into_iter().next());
            if let Some(value) = value.filter(|value| value.len().max(url.len()) <= limits::URL_BYTES) {
                url = url.replace(&format!("{{{name}}}"), &value);
                server.node.spend(url.len());
            }
        }
        server.node.spend(STEPS_PER_URL);
        Some(url)
    };
    servers.items().into_iter().take(MOST_SERVERS).filter_map(url_of).collect()
}

fn swagger_urls(root: &Object, document_url: Option<&Url>) -> Vec<String> {
    let path = format!("/{}", root.text("basePath").unwrap_or_default().trim_start_matches('/'));
    let Some(host) = root.text("host") else { return vec![path] };
    let mut schemes = root.get("schemes").texts();
    if schemes.is_empty() {
        schemes.push(document_url.map_or("https", Url::scheme).to_owned().into());
    }
    let url_with =
        |scheme| if host.contains("://") { format!("{host}{path}") } else { format!("{scheme}://{host}{path}") };
    schemes.iter().take(MOST_SERVERS).map(url_with).collect()
}

/// Takes the first server that can be used, over https if the list offers it that way too.
fn choose(written: &[String], document_url: Option<&Url>) -> Result<Url, String> {
    let default = ["/".to_owned()];
    let candidates = if written.is_empty() && document_url.is_some() { &default } else { written };
    let results: Vec<_> = candidates.iter().map(|text| resolve(text, document_url)).collect();
    let Some(first) = results.iter().flatten().next() else {
        let problem =
            results.into_iter().find_map(Result::err).unwrap_or_else(|| "The document names no server".into());
        return Err(format!("{problem}. Give the API's address as baseUrl."));
    };
    let secure = first.as_str().replacen("http:", "https:", 1);
    Ok(results.iter().flatten().find(|url| url.as_str() == secure).unwrap_or(first).clone())
}

fn resolve(text: &str, document_url: Option<&Url>) -> Result<Url, String> {
    if text.len() > limits::URL_BYTES || text.contains('{') {
        return Err(format!("The server {} is too long, or has a variable with no default", quote(text)));
    }
    let url = match document_url {
        Some(base) => base.join(text),
        None if text.starts_with("//") => Url::parse(&format!("https:{text}")),
        None => Url::parse(text),
    };
    match (url.filter(Url::is_http), document_url) {
        (Some(url), _) if url.has_userinfo() => Err(format!("The server {url} has a user name or password in its URL")),
        (Some(url), Some(base)) if !url.has_origin_of(base) => {
            Err(format!("The server {url} is not on {}, the origin that the document came from", base.origin()))
        }
        (Some(url), _) => Ok(url),
        (None, _) => Err(format!("The server {} is not a whole http(s) URL", quote(text))),
    }
}
