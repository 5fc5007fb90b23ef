//! Whole calls against a scripted server, on a virtual clock: nothing here sleeps or connects.

mod clock;
mod documents;
mod scenario;
mod scripted_host;
mod signed;
mod step;

mod audit;
mod authorization;
mod credentials;
mod descriptor_cache;
mod descriptors;
mod discovery;
mod enums;
mod http_errors;
mod inputs;
mod oauth;
mod one_pass;
mod polling;
mod properties;
mod redirects;
mod registry;
mod replies;
mod retries;
mod rounding;
mod schema_agreement;
mod schemas;
mod server;
mod shared_tokens;
mod simulation;
mod storage;
mod trust_gate;
mod verification;
