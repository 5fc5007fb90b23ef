//! Links the exports of `src/wasm/server/provider.rs` into the package's provider module.

use skill_sharing as _;
