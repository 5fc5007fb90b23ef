//! An output that is a file: how a row holds it, and how it is served.

use base64ct::{Base64, Encoding};

use crate::{
    http::headers,
    json::{self, Fields},
    server::response::{Body, Response},
};

const UNKNOWN_TYPE: &str = "application/octet-stream";
const LONGEST_TYPE: usize = 255;

#[derive(Clone)]
pub struct FileOutput {
    pub content_type: String,
    pub bytes: Vec<u8>,
}

impl FileOutput {
    /// A file that has no usable type of its own gets the one that its skill declares.
    pub fn with_usable_type(self, declared_type: &str) -> Self {
        let is_usable = |text: &&str| {
            let media_type = headers::media_type(text);
            headers::is_value(text)
                && text.len() <= LONGEST_TYPE
                && media_type.contains('/')
                && !media_type.contains('*')
        };
        let content_type = [&*self.content_type, declared_type].into_iter().find(is_usable).unwrap_or(UNKNOWN_TYPE);
        Self { content_type: content_type.into(), ..self }
    }

    /// Clients read a reply of a JSON type as the protocol's own. So such a file is returned as its JSON text, for the
    /// envelope, or else loses that type.
    pub fn into_json(self) -> Result<String, Self> {
        if !headers::is_json(&headers::media_type(&self.content_type)) {
            return Err(self);
        }
        let text = json::decode(&self.bytes).and_then(json::parse).map(|json| json.text().to_owned()).ok();
        text.ok_or(Self { content_type: UNKNOWN_TYPE.into(), ..self })
    }

    /// The member `file` of an execution's row, as JSON text.
    pub fn write(&self) -> String {
        let (content_type, base64) = (json::write(&self.content_type), Base64::encode_string(&self.bytes));
        // It is joined by hand, as a serialiser's buffer would grow to twice its size.
        [r#"{"content_type":"#, content_type.text(), r#","base64":""#, &base64, "\"}"].concat()
    }

    pub fn read(file: &Fields) -> Option<Self> {
        let bytes = Base64::decode_vec(&file.get("base64").as_str()?).ok()?;
        Some(Self { content_type: file.text("content_type")?, bytes })
    }

    /// The file may be HTML or SVG that a caller chose, so a browser must never run it as a page of this origin.
    pub fn into_response(self) -> Response {
        Response { body: Some(Body::Bytes(self.bytes)), ..Response::empty(200) }
            .with_header("content-type", &self.content_type)
            .with_header("cache-control", "no-store")
            .with_header("content-disposition", "attachment")
            .with_header("content-security-policy", "sandbox; default-src 'none'")
            .with_header("x-content-type-options", "nosniff")
    }
}
