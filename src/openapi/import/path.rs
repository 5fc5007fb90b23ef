//! Reads a path template, such as `/pets/{id}`.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::openapi::{
    limits,
    plan::{PathPart, is_dot_segment},
};

/// A URL parser would drop some of these, and read a backslash as a slash.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'\\').add(b'"').add(b'<').add(b'>').add(b'{').add(b'}');

pub struct PathTemplate {
    pub parts: Vec<PathPart>,
    /// Some documents tell operations apart by a query in the path. These are its fixed pairs, encoded.
    pub fixed_query: Vec<String>,
    /// Each `name={variable}` in that query.
    pub query_variables: Vec<(String, String)>,
}

impl PathTemplate {
    /// `declared` are the names of the operation's path parameters.
    pub fn read(path: &str, declared: &BTreeSet<&str>) -> Result<Self, String> {
        if path.len() > limits::URL_BYTES {
            return Err(format!("The path is longer than {} bytes.", limits::URL_BYTES));
        }
        // Others do so by a fragment, which is never sent.
        let path = path.split('#').next().unwrap_or_default().trim();
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        if path.split('/').any(is_dot_segment) {
            return Err("The path has a \".\" or \"..\" segment, which a URL cannot keep.".into());
        }

        let mut parts = vec![PathPart::Text("/".into())];
        let segments = path.strip_prefix('/').unwrap_or(path).split('/');
        let path =
            segments.map(|it| with_braces(it, declared).unwrap_or_else(|| it.into())).collect::<Vec<_>>().join("/");
        let mut rest = &*path;
        while let Some((text, after)) = rest.split_once('{') {
            let (name, later) = after.split_once('}').ok_or("The path has a \"{\" that is never closed.")?;
            parts.extend([PathPart::Text(encode(text)), PathPart::Variable(variable_name(name, declared).into())]);
            rest = later;
        }
        parts.push(PathPart::Text(encode(rest)));

        let (mut fixed_query, mut query_variables) = (Vec::new(), Vec::new());
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            match pair.strip_suffix('}').and_then(|pair| pair.split_once("={")) {
                Some((name, variable)) => query_variables.push((name.into(), variable.into())),
                None => fixed_query.push(encode(pair)),
            }
        }
        Ok(Self { parts, fixed_query, query_variables })
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let PathPart::Variable(name) = part { Some(&**name) } else { None })
    }
}

/// Rewrites a router's placeholder for a declared parameter: Express's `:id`, or Flask's `<id>` and `<int:id>`.
fn with_braces(segment: &str, declared: &BTreeSet<&str>) -> Option<String> {
    let (name, rest) = if let Some(text) = segment.strip_prefix(':') {
        text.split_at(text.find('.').unwrap_or(text.len()))
    } else {
        let (inside, rest) = segment.strip_prefix('<')?.split_once('>')?;
        (inside.rsplit(':').next()?, rest)
    };
    declared.contains(name).then(|| format!("{{{name}}}{rest}"))
}

/// Routers also add marks to a name, as in `{id:int}`, `{*path}` and `{proxy+}`.
fn variable_name<'n>(written: &'n str, declared: &BTreeSet<&str>) -> &'n str {
    let bare = written.trim_start_matches(['*', '+']).split([':', '=', '*', '+']).next().unwrap_or(written);
    if !declared.contains(written) && declared.contains(bare) { bare } else { written }
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, UNSAFE).collect()
}
