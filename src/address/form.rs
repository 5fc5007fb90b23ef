//! `application/x-www-form-urlencoded`, as OAuth's requests and callbacks use it.

use percent_encoding::percent_decode_str;

use super::encoding::encode_component;

pub fn encode(text: &str) -> String {
    encode_component(text).replace("%20", "+")
}

pub fn decode(text: &str) -> String {
    percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
}

pub fn write(fields: &[(&str, &str)]) -> String {
    fields.iter().map(|(name, value)| format!("{}={}", encode(name), encode(value))).collect::<Vec<_>>().join("&")
}

/// Each value that `form` gives to `name`.
pub fn values<'a>(form: &'a str, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let fields = form.split('&').filter_map(|field| field.split_once('='));
    fields.filter(move |(written, _)| decode(written) == name).map(move |(_, value)| decode(value))
}
