//! A model behind an HTTP server, and what is learnt about it from one turn to the next.

use std::collections::HashSet;
use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use parking_lot::Mutex;

use super::attempts::Attempts;
use super::endpoint::Endpoint;
use super::facts::Facts;
use super::server::Server;
use super::wire::Dialect;
use super::{Failure, Message, Model, Native, OnDelta, Profile, Reply, Request, Turn};
use crate::config::Settings;

pub(super) struct Remote {
    pub server: Server,
    pub author: String,
    pub effort: Option<String>,
    pub dialect: Mutex<Dialect>,
    window: Option<u32>,
    facts: Mutex<Option<Facts>>,
    /// Hashes of the native turns that the server has refused to take back.
    disowned: Mutex<HashSet<u64>>,
}

impl Model for Remote {
    fn profile(&self) -> BoxFuture<'_, Profile> {
        self.facts(|facts| facts.settled).map(|facts| facts.profile).boxed()
    }

    fn turn<'a>(
        &'a self,
        request: Request<'a>,
        on_delta: OnDelta<'a>,
    ) -> BoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(async move {
            // Even a guess is kept through a run: Ollama reloads the model when its window changes.
            let facts = self.facts(|_| true).await;
            Attempts::new(self, facts, request, on_delta).run().await
        })
    }
}

impl Remote {
    pub fn new(endpoint: Endpoint, settings: &Settings) -> Self {
        Self {
            author: endpoint.author(),
            server: Server::new(endpoint, settings.time_limit_s.map(Duration::from_secs)),
            effort: settings.effort.clone(),
            dialect: Mutex::default(),
            window: settings.context_tokens,
            facts: Mutex::default(),
            disowned: Mutex::default(),
        }
    }

    /// Whether a turn can be sent in the provider's own form.
    pub fn replays(&self, native: &Native) -> bool {
        let disowned = self.disowned.lock();
        native.author == self.author && (disowned.is_empty() || !disowned.contains(&hash(native)))
    }

    /// Replays these turns without their reasoning from now on. False if that changes nothing.
    pub fn disown(&self, messages: &[Message]) -> bool {
        let mut disowned = self.disowned.lock();
        let mut changed = false;
        for message in messages {
            if let Message::Assistant(Turn { native: Some(native), .. }) = message {
                changed |= disowned.insert(hash(native));
            }
        }
        changed
    }

    async fn facts(&self, will_do: fn(&Facts) -> bool) -> Facts {
        let known = *self.facts.lock();
        if let Some(facts) = known.filter(will_do) {
            return facts;
        }
        let facts = Facts::learn(&self.server, self.window).await;
        *self.facts.lock() = Some(facts);
        facts
    }
}

fn hash(native: &Native) -> u64 {
    xxhash_rust::xxh3::xxh3_64(native.json.to_string().as_bytes())
}
