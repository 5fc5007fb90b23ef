//! The exports of the two servers' modules, which `src/js/server` calls. Those that return a `Task` are asynchronous.

#[cfg(feature = "provider")]
mod parameters;
#[cfg(feature = "provider")]
mod provider;
#[cfg(feature = "registry")]
mod registry;

mod copying;
mod effects;
mod headers;
mod host;
mod task;
