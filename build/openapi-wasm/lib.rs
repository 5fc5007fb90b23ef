//! Links the exports of `src/wasm/openapi.rs` into the package's OpenAPI module.

use skill_sharing as _;
