//! A scripted model on loopback that speaks all four protocols.
//!
//! ```ignore
//! let model = FakeModel::script([calls("read_file", json!({"path": "a.rs"})), says("See a.rs:1.")]);
//! command.envs(model.env());
//! assert!(model.request(1).results()[0].text.contains("fn open"));
//! ```
//!
//! Like a real provider, it refuses a history whose calls and results do not pair up. That also
//! fails the test, when the model is dropped.

// Each test binary and benchmark uses a different part.
#![allow(dead_code, unused_imports)]

// The paths are explicit so that benchmarks can include this file with `#[path]`.
#[path = "model/encode.rs"]
mod encode;
#[path = "model/received.rs"]
mod received;
#[path = "model/server.rs"]
mod server;
#[path = "model/step.rs"]
mod step;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;

pub use self::received::{Received, SentResult};
use self::server::{Log, Server};
pub use self::step::{Gate, Step, calls, calls_raw, fails, overflows, raw, refuses, says};

/// The key that `env` sets.
pub const KEY: &str = "sk-scripted-0123456789";
/// Long enough for a loaded machine; only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct FakeModel {
    server: Server,
    protocol: Protocol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    Responses,
    Chat,
    Ollama,
}

impl Protocol {
    pub const ALL: [Self; 4] = [Self::Anthropic, Self::Responses, Self::Chat, Self::Ollama];

    /// The prefix of a model's name, and the path of the base URL.
    pub fn provider_and_path(self) -> (&'static str, &'static str) {
        match self {
            Self::Anthropic => ("anthropic", ""),
            Self::Responses => ("openai", "/v1"),
            Self::Chat => ("openai-compatible", "/v1"),
            Self::Ollama => ("ollama", ""),
        }
    }
}

impl FakeModel {
    /// Replies with each step in turn, and with an error after the last.
    pub fn script(steps: impl IntoIterator<Item = Step>) -> Self {
        let steps = Mutex::new(VecDeque::from_iter(steps));
        Self::respond(move |_| {
            steps.lock().pop_front().unwrap_or_else(|| fails(400, "the script has no more steps"))
        })
    }

    /// Chooses each reply from its request. Calls run side by side, and may block.
    pub fn respond(choose: impl Fn(&Received) -> Step + Send + Sync + 'static) -> Self {
        Self { server: Server::start(Arc::new(choose)), protocol: Protocol::Anthropic }
    }

    /// Makes `env` name this protocol in place of Anthropic's.
    pub fn speaking(mut self, protocol: Protocol) -> Self {
        self.protocol = protocol;
        self
    }

    /// Answers a lookup, such as `/api/show`, that would otherwise get a 404.
    pub fn describing(self, path: &str, reply: Value) -> Self {
        self.server.log().descriptions.insert(path.to_owned(), reply);
        self
    }

    /// The variables that point askbase here.
    pub fn env(&self) -> Vec<(&'static str, String)> {
        vec![
            ("ASKBASE_MODEL", self.name()),
            ("ASKBASE_BASE_URL", self.base_url()),
            ("ASKBASE_API_KEY", KEY.to_owned()),
        ]
    }

    pub fn name(&self) -> String {
        format!("{}:scripted", self.protocol.provider_and_path().0)
    }

    pub fn base_url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port(), self.protocol.provider_and_path().1)
    }

    pub fn port(&self) -> u16 {
        self.server.port
    }

    /// The requests for a reply so far, in order of arrival.
    pub fn requests(&self) -> Vec<Arc<Received>> {
        self.server.log().requests.clone()
    }

    /// The request with this index, counted from 0. Waits for it to arrive.
    pub fn request(&self, index: usize) -> Arc<Received> {
        self.wait("a request", |log| log.requests.get(index).cloned())
    }

    /// Waits until the client has hung up on `count` replies that had not ended.
    pub fn wait_for_hangups(&self, count: usize) {
        self.wait("the client to hang up", |log| (log.hangups >= count).then_some(()));
    }

    /// The paths of all other requests.
    pub fn lookups(&self) -> Vec<String> {
        self.server.log().lookups.clone()
    }

    /// Every string in every request, unescaped.
    pub fn received_text(&self) -> String {
        self.requests().iter().map(|request| request.text()).collect()
    }

    fn wait<T>(&self, what: &str, found: impl Fn(&Log) -> Option<T>) -> T {
        let mut log = self.server.log();
        loop {
            if let Some(found) = found(&log) {
                return found;
            }
            let timed_out = self.server.shared.changed.wait_for(&mut log, PATIENCE).timed_out();
            assert!(!timed_out, "waited in vain for {what}; {} requests came", log.requests.len());
        }
    }
}

impl Drop for FakeModel {
    fn drop(&mut self) {
        let violations = self.server.log().violations.clone();
        assert!(violations.is_empty() || std::thread::panicking(), "bad history: {violations:?}");
    }
}
