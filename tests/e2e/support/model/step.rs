//! One scripted reply: what it holds, and how it is delivered.

use std::time::Duration;

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Step {
    pub(super) text: String,
    pub(super) thought: Option<String>,
    /// Names, and arguments as text.
    pub(super) calls: Vec<(String, String)>,
    pub(super) stop: Stop,
    /// Input (cached included), cached and output tokens.
    pub(super) usage: Option<[u64; 3]>,
    /// A status, content type and body that replace the stream.
    pub(super) raw: Option<(u16, &'static str, Vec<u8>)>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) before: Option<Gate>,
    pub(super) midway: Midway,
    pub(super) pace: Duration,
    pub(super) chunk_bytes: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stop {
    #[default]
    Natural,
    CutOff,
    Refused,
}

/// What happens after the text, before the calls and the closing events.
#[derive(Clone, Default)]
pub(super) enum Midway {
    #[default]
    Nothing,
    Pause(Gate),
    Tear,
    End,
    Repeat,
    Fail(Value),
}

/// Holds a reply back until the test opens it.
#[derive(Clone, Default)]
pub struct Gate(pub(super) CancellationToken);

impl Gate {
    pub fn open(&self) {
        self.0.cancel();
    }
}

/// An answer, streamed a word at a time.
pub fn says(text: impl Into<String>) -> Step {
    Step { text: text.into(), ..Step::default() }
}

pub fn calls(tool: &str, arguments: Value) -> Step {
    Step::default().and_calls(tool, arguments)
}

/// A call whose arguments need not be JSON.
pub fn calls_raw(tool: &str, arguments: &str) -> Step {
    Step { calls: vec![(tool.into(), arguments.into())], ..Step::default() }
}

pub fn refuses(explanation: &str) -> Step {
    Step { stop: Stop::Refused, ..says(explanation) }
}

/// An HTTP error that asks for any retry to come at once.
pub fn fails(status: u16, message: &str) -> Step {
    let body = json!({"type": "error", "error": {"type": "error", "message": message}});
    raw(status, "application/json", body.to_string()).header("retry-after-ms", "1")
}

/// The refusal of a prompt that does not fit a window of this size.
pub fn overflows(window: u32) -> Step {
    fails(400, &format!("prompt is too long: {} tokens > {window} maximum", window + 1))
}

/// Exactly these bytes.
pub fn raw(status: u16, content_type: &'static str, body: impl Into<Vec<u8>>) -> Step {
    Step { raw: Some((status, content_type, body.into())), ..Step::default() }
}

impl Step {
    pub fn and_calls(mut self, tool: &str, arguments: Value) -> Self {
        self.calls.push((tool.into(), arguments.to_string()));
        self
    }

    /// Reasons first, with the protocol's signature.
    pub fn thinking(self, thought: &str) -> Self {
        Self { thought: Some(thought.into()), ..self }
    }

    /// Ends at the output limit.
    pub fn cut_off(self) -> Self {
        Self { stop: Stop::CutOff, ..self }
    }

    /// Reports these counts in place of one token for four bytes. `input` includes `cached`.
    pub fn usage(self, input: u64, cached: u64, output: u64) -> Self {
        Self { usage: Some([input, cached, output]), ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Sends nothing, not even headers, until the gate opens.
    pub fn after(self, gate: &Gate) -> Self {
        Self { before: Some(gate.clone()), ..self }
    }

    /// Sends the text, and the rest when the gate opens.
    pub fn paused_until(self, gate: &Gate) -> Self {
        Self { midway: Midway::Pause(gate.clone()), ..self }
    }

    /// Sends the text, then neither writes nor closes.
    pub fn stalled(self) -> Self {
        self.paused_until(&Gate::default())
    }

    /// Sends the text, then drops the connection.
    pub fn torn(self) -> Self {
        Self { midway: Midway::Tear, ..self }
    }

    /// Sends the text, then ends the body as if that were all.
    pub fn unfinished(self) -> Self {
        Self { midway: Midway::End, ..self }
    }

    /// Sends the text again and again.
    pub fn endless(self) -> Self {
        Self { midway: Midway::Repeat, ..self }
    }

    /// Sends the text, then an event that holds only an error of this type.
    pub fn then_fails(self, kind: &str, message: &str) -> Self {
        Self { midway: Midway::Fail(json!({"type": kind, "message": message})), ..self }
    }

    /// Waits this long before each write.
    pub fn paced(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }

    /// Writes this many bytes at a time, whatever events and characters that splits.
    pub fn split(self, bytes: usize) -> Self {
        Self { chunk_bytes: Some(bytes), ..self }
    }
}
