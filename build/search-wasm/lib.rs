//! Links the exports of `src/wasm/search.rs` into the package's search module.

use skill_sharing as _;
