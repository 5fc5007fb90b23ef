//! Percent-encoding, as RFC 3986 defines it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Makes any text safe as a path segment, or as a name or value in a query.
pub fn encode_component(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).collect()
}
