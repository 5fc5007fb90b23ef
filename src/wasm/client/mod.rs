//! The modules that make requests: the core, and the audit module of the command line.

#[cfg(feature = "audit")]
mod audit_exports;
#[cfg(feature = "client")]
mod exports;

mod argument;
mod call;
mod fetch;
mod hooks;
mod host;
mod promise;
mod reading;
