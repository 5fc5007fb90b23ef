//! Writes a multipart body (RFC 7578).

use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Hash)]
pub struct Part {
    pub name: String,
    pub is_file: bool,
    pub content_type: Option<String>,
    pub content: Vec<u8>,
}

/// Returns the boundary and the body.
pub fn write(parts: &[Part]) -> (String, Vec<u8>) {
    let boundary = boundary_for(parts);
    let mut body = Vec::with_capacity(parts.iter().map(|part| part.content.len() + 256).sum());
    for Part { name, is_file, content_type, content } in parts {
        // Browsers escape the first three. Some parsers would take a backslash to escape the closing quote.
        let name = name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A").replace('\\', "%5C");
        let mut head = format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
        // Servers tell a file from a field by its having a file name.
        head.extend(is_file.then(|| format!("; filename=\"{name}\"")));
        head.extend(content_type.as_ref().map(|content_type| format!("\r\nContent-Type: {content_type}")));
        for piece in [head.as_bytes(), b"\r\n\r\n", content, b"\r\n"] {
            body.extend_from_slice(piece);
        }
    }
    body.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
    (boundary, body)
}

/// A part that held the boundary could add parts of its own. A hash of the parts is all but sure not to be in them.
fn boundary_for(parts: &[Part]) -> String {
    let mut hasher = DefaultHasher::new();
    loop {
        parts.hash(&mut hasher);
        let boundary = format!("skill-sharing-{:016x}", hasher.finish());
        let holds_it = |bytes: &[u8]| {
            bytes.windows(boundary.len()).any(|it| it.first() == Some(&b's') && it == boundary.as_bytes())
        };
        if !parts.iter().any(|part| holds_it(&part.content) || holds_it(part.name.as_bytes())) {
            return boundary;
        }
    }
}
