//! One turn of a thread, as it is stored.
//!
//! Invariant: users' databases hold these shapes. Add fields with defaults; rename none.

use serde::{Deserialize, Serialize};

use crate::answer::Pending;
use crate::citation::Shown;
use crate::model::{Message, ToolCall, ToolResult};
use crate::sourced::Sourced;

/// A reply and the results of its calls are one step, so that no call is stored unanswered.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// The conversation starts again with these messages, after a summary.
    pub restart: bool,
    pub messages: Vec<Message>,
    pub shown: Shown,
    /// What sub-agents were shown. It is never sent again, but tells what their reports may quote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub delegated: Vec<Sourced>,
    /// Decisions on proposals that these messages report, so that each is told once.
    pub told: Vec<String>,
    /// The last reply's calls wait for the user. The next step starts with their results.
    pub paused: Option<Paused>,
    /// These messages begin a question.
    pub opens_question: bool,
    /// The model declined the question. None of its steps is sent again.
    pub refused: bool,
    /// The roots have changed since, so `shown` has other paths than the messages.
    #[serde(skip)]
    pub has_renamed_paths: bool,
}

impl Step {
    /// What askbase wrote for a model. The stored sources follow this order.
    pub fn texts(&self) -> impl Iterator<Item = &Sourced> {
        let in_messages = self.messages.iter().filter_map(|message| match message {
            Message::User { results, text } => {
                Some(results.iter().map(|it| &it.text).chain([text]))
            }
            Message::Assistant(_) => None,
        });
        let states = self.paused.iter().flat_map(|paused| &paused.calls);
        let done = states.filter_map(|state| match state {
            CallState::Done(result) => Some(&result.text),
            CallState::Waiting { .. } => None,
        });
        in_messages.flatten().chain(done).chain(&self.delegated)
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Sourced> {
        let in_messages = self.messages.iter_mut().filter_map(|message| match message {
            Message::User { results, text } => {
                Some(results.iter_mut().map(|it| &mut it.text).chain([text]))
            }
            Message::Assistant(_) => None,
        });
        let states = self.paused.iter_mut().flat_map(|paused| &mut paused.calls);
        let done = states.filter_map(|state| match state {
            CallState::Done(result) => Some(&mut result.text),
            CallState::Waiting { .. } => None,
        });
        in_messages.flatten().chain(done).chain(&mut self.delegated)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Paused {
    /// The question that the run is still answering.
    pub question: String,
    /// The calls of the reply at which it paused.
    #[serde(rename = "slots")]
    pub calls: Vec<CallState>,
    pub spent: Spent,
}

/// Whether a call has its result, or waits for the user.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    Done(ToolResult),
    Waiting { call: ToolCall, pending: Pending },
}

/// How much of its limits a question has used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Spent {
    pub turns: u32,
    pub tokens: u64,
    pub ms: u64,
}
