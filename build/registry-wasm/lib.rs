//! Links the exports of `src/wasm/server/registry.rs` into the package's registry module.

use skill_sharing as _;
