//! Single exchanges with a model's server, over connections that are kept open.

use std::io;
use std::pin::pin;
use std::sync::OnceLock;
use std::time::Duration;

use futures::stream::{self, StreamExt};
use parking_lot::Mutex;
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::Value;
use tokio::time::timeout;

use super::endpoint::Endpoint;
use super::fault::{Cause, Fault, MAX_ERROR_BYTES};
use super::http;
use super::wire::{self, Protocol, RawReply, ReplyProgress};

/// Every host serves this one. Bedrock refuses the newer for its older models.
const ANTHROPIC_VERSION: &str = "2023-06-01";

/// Once text flows, the server may be silent for a third of the time limit (the usual one, or the
/// user's if that is shorter). The rest is left for another attempt.
const SILENCE_SHARE: u32 = 3;
const MIN_SILENCE: Duration = Duration::from_secs(5);
/// For a lookup or an error's body, which a server has at hand.
const SMALL_REPLY_TIMEOUT: Duration = Duration::from_secs(3);
/// A model's description can hold its licence and a list of its tensors.
const MAX_LOOKUP_BYTES: usize = 4 << 20;
/// The end of a body follows its last event at once, and the connection is reused only after it.
const BODY_END_TIMEOUT: Duration = Duration::from_millis(100);

pub(super) struct ApiClient {
    pub endpoint: Endpoint,
    /// Made on first use, so that starting up costs nothing.
    client: OnceLock<Result<Client, Fault>>,
    first_text: Duration,
    silence: Duration,
}

impl ApiClient {
    pub fn new(endpoint: Endpoint, time_limit: Option<Duration>) -> Self {
        let usual = super::usual_time_limit(endpoint.is_local());
        let time_limit = time_limit.unwrap_or(usual);
        let silence = (usual.min(time_limit) / SILENCE_SHARE).max(MIN_SILENCE);
        Self { endpoint, client: OnceLock::new(), first_text: usual.max(time_limit), silence }
    }

    /// Sends one request and reads its reply, calling `on_text` with each piece of its text.
    pub async fn exchange(
        &self,
        body: Value,
        mut on_text: impl FnMut(&str) + Send,
    ) -> Result<RawReply, Fault> {
        let protocol = self.endpoint.protocol;
        let sent = self.request(Method::POST, protocol.route()).await?.json(&body).send();
        drop(body);
        let response = timeout(self.first_text, sent).await;
        let response = response.map_err(|_| Fault::new(Cause::Broken, silence(self.first_text)))?;
        let response = response.map_err(Fault::of_transport)?;
        if !response.status().is_success() {
            return Err(fault_of(response).await);
        }

        let allowed_silence = Mutex::new(self.first_text);
        let chunks = stream::try_unfold(response, |mut response| {
            let limit = *allowed_silence.lock();
            async move {
                let chunk = timeout(limit, response.chunk()).await;
                let chunk = chunk.map_err(|_| io::Error::other(silence(limit)))?;
                let chunk = chunk.map_err(|_| io::Error::other("the connection was lost"))?;
                io::Result::Ok(chunk.map(|chunk| (chunk, response)))
            }
        });

        let mut chunks = pin!(chunks.fuse());
        let reply = wire::read(protocol, &mut chunks, |progress| match progress {
            ReplyProgress::Text(text) => {
                *allowed_silence.lock() = self.silence;
                on_text(text);
            }
            ReplyProgress::Ended => *allowed_silence.lock() = MIN_SILENCE,
        })
        .await?;

        if !reply.native.is_null() {
            _ = timeout(BODY_END_TIMEOUT, chunks.count()).await;
        }
        Ok(reply)
    }

    /// Asks the server about itself. `None` means that it could not say.
    pub async fn look_up(&self, path: &str, body: Option<Value>) -> Option<Value> {
        let request = match body {
            Some(body) => self.request(Method::POST, path).await.ok()?.json(&body),
            None => self.request(Method::GET, path).await.ok()?,
        };
        let response = request.timeout(SMALL_REPLY_TIMEOUT).send().await.ok()?;
        let is_success = response.status().is_success();
        let body = http::body_start(response, MAX_LOOKUP_BYTES).await;
        serde_json::from_slice(&body).ok().filter(|_| is_success)
    }

    async fn request(&self, method: Method, path: &str) -> Result<RequestBuilder, Fault> {
        let build = || http::client(&self.endpoint.base).map_err(Fault::of_transport);
        let client = self.client.get_or_init(build).as_ref().map_err(Fault::clone)?;
        let mut request = client.request(method, self.endpoint.url(path));
        if self.endpoint.protocol == Protocol::Anthropic {
            request = request.header("anthropic-version", ANTHROPIC_VERSION);
        }
        // The user's own headers replace any of the same name.
        Ok(request.headers(self.endpoint.credentials.headers().await?))
    }
}

async fn fault_of(response: Response) -> Fault {
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let body = timeout(SMALL_REPLY_TIMEOUT, http::body_start(response, MAX_ERROR_BYTES)).await;
    Fault::of_response(status, &headers, &String::from_utf8_lossy(&body.unwrap_or_default()))
}

fn silence(length: Duration) -> String {
    format!("the server was silent for {} s", length.as_secs())
}
