//! What a front end hears of a run while it goes on.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

/// Progress of a run. All text in it is untrusted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Started {
        thread: String,
        /// The position that the answer takes in its thread.
        index: usize,
    },
    Indexing {
        done: usize,
        total: usize,
    },
    /// More of the model's text, with its citations not yet checked.
    Text {
        text: String,
    },
    /// The text since the last call will not be in the answer: clear it.
    Withdraw {
        why: String,
    },
    /// The text so far is a whole answer, which the model was asked to mend. Keep it in view: no more
    /// text comes, and the Answer replaces it.
    Mending {
        why: String,
    },
    /// A tool call begins. `summary` is one line; `delegated` marks a sub-agent's call.
    Call {
        id: String,
        tool: String,
        summary: String,
        delegated: bool,
    },
    Result {
        id: String,
        is_error: bool,
        ms: u64,
    },
    Plan {
        steps: Vec<String>,
    },
    Notice {
        text: String,
    },
}

/// Where events go. It is called from any thread and must not block.
pub type Events = Arc<dyn Fn(Event) + Send + Sync>;
