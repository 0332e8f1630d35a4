//! The one way that askbase opens a connection.

use std::time::Duration;

use reqwest::redirect::{Attempt, Policy};
use reqwest::{Client, Response, StatusCode};
use url::Url;

use crate::address::is_loopback;

/// Covers a proxy's tunnel and the TLS handshake too.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 3;

/// A client that never leaves the origin of `url`. It obeys the proxy variables, and trusts the
/// system's certificates.
pub fn client(url: &Url) -> reqwest::Result<Client> {
    let mut builder = Client::builder()
        .user_agent(concat!("askbase/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(Policy::custom(|it| if is_same_origin(&it) { it.follow() } else { it.stop() }));
    if is_loopback(url) {
        // A proxy would reach its own loopback address, not this machine's.
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            // Loading the system's certificates takes longer than all the rest of a turn.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build()
}

/// The start of a body. A read error just ends it.
pub async fn body_start(mut response: Response, max_bytes: usize) -> Vec<u8> {
    let mut body = Vec::new();
    while body.len() < max_bytes
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(max_bytes);
    body
}

/// Following a redirect elsewhere would hand the user's code to a host that they never named.
fn is_same_origin(attempt: &Attempt<'_>) -> bool {
    let keeps_body =
        matches!(attempt.status(), StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
    keeps_body
        && attempt.previous().len() <= MAX_REDIRECTS
        && attempt.previous().iter().all(|url| url.origin() == attempt.url().origin())
}
