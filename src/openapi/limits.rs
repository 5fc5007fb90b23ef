//! The limits on an OpenAPI document, and on what is made from it. `docs/openapi.md` states them to users.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

pub const DOCUMENT_BYTES: usize = 64 * MIB;
pub const NESTING: usize = 200;
/// How much text a YAML document's anchors and aliases may copy.
pub const ALIAS_BYTES: usize = 64 * MIB;
/// A small document may copy this much, and each of its bytes adds `ALIAS_BYTES_PER_BYTE`.
pub const FREE_ALIAS_BYTES: usize = 4 * MIB;
pub const ALIAS_BYTES_PER_BYTE: usize = 32;
/// A part of the document is read again for each `$ref` to it. A step is about one byte read.
pub const FREE_READING_STEPS: usize = 256 * MIB;
pub const READING_STEPS_PER_BYTE: usize = 16;
pub const REFERENCE_CHAIN: usize = 100;
pub const OPERATIONS: usize = 50_000;
pub const INPUTS: usize = 1000;
/// For the name of an input, a tag or a media type.
pub const NAME_BYTES: usize = 256;
/// For a server's URL, and for a path.
pub const URL_BYTES: usize = 4 * KIB;
pub const DESCRIPTION_BYTES: usize = 2000;
/// For the descriptions of all skills, which an index repeats.
pub const INDEX_DESCRIPTION_BYTES: usize = 3 * MIB;
/// For the schemas and descriptions of all of one skill's inputs.
pub const INPUTS_BYTES: usize = 256 * KIB;
/// An output's schema only informs, and in large APIs it reaches most of the document.
pub const OUTPUT_SCHEMA_BYTES: usize = 8 * KIB;
/// For all skills together. Each byte of the document adds one.
pub const FREE_SKILLS_BYTES: usize = 24 * MIB;
/// For the body of a reply that refuses a call.
pub const ERROR_BODY_BYTES: usize = 64 * KIB;
/// For the names in a query or a form, which are repeated for each item of an array or an object.
pub const REPEATED_NAME_BYTES: usize = 8 * MIB;
/// For the members of one descriptor. The rest of its 1 MiB is for those that the provider adds.
pub const MEMBERS_BYTES: usize = 960 * KIB;
/// For the fields and files of a multipart body.
pub const PARTS: usize = 10_000;
