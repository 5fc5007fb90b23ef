//! What happens to every request of either server, around its route.

use super::{
    cors::Cors,
    error_response::ErrorResponse,
    host::{IncomingRequest, Platform},
    response::Response,
};

/// Handles OPTIONS, HEAD and CORS, and leaves the rest to `route`, which is given the method.
///
/// A preflight is answered here, before `route` can ask for credentials that a preflight never has.
pub async fn serve(
    host: &(impl IncomingRequest + Platform),
    cors: &Cors,
    route: impl AsyncFnOnce(&str) -> Result<Response, ErrorResponse>,
) {
    let method = host.method();
    let mut response = match &*method {
        "OPTIONS" => cors.preflight(host),
        "HEAD" => route("GET").await.unwrap_or_else(|error| error.into_response(host)).without_body(),
        _ => route(&method).await.unwrap_or_else(|error| error.into_response(host)),
    };
    cors.add_headers(host, &mut response);
    host.respond(response);
}
