//! A conversation, in a form that belongs to no provider.
//!
//! Invariant: threads store these shapes. Add fields with defaults; rename none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sourced::Sourced;

/// One side's part of a conversation. Two user messages may follow each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Message {
    /// The results of the turn before, in call order, then any text.
    User {
        #[serde(default)]
        results: Vec<ToolResult>,
        #[serde(default)]
        #[schemars(with = "String")]
        text: Sourced,
    },
    Assistant(Turn),
}

impl Message {
    pub fn user(text: impl Into<Sourced>) -> Self {
        Self::User { results: Vec::new(), text: text.into() }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::User { results, text } => {
                text.len() + results.iter().map(|result| result.text.len()).sum::<usize>()
            }
            Self::Assistant(Turn { text, calls, .. }) => {
                text.len() + calls.iter().map(|call| call.arguments.len()).sum::<usize>()
            }
        }
    }
}

/// Puts a short turn of the model's between tool results and any text that follows them. Some
/// servers refuse such text, and some models take it for a reason to say nothing.
pub(super) fn with_text_apart_from_results(messages: Vec<Message>) -> Vec<Message> {
    let parts = |message| match message {
        Message::User { results, text } if !results.is_empty() && !text.is_empty() => vec![
            Message::User { results, text: Sourced::default() },
            Message::Assistant(Turn { text: "I have read the results.".into(), ..Turn::default() }),
            Message::user(text),
        ],
        whole => vec![whole],
    };
    messages.into_iter().flat_map(parts).collect()
}

/// What a model wrote in reply to one request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Turn {
    /// The text for the user, without any reasoning.
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Replayed in place of `text` and `calls`, so set it to `None` after changing either.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub native: Option<Native>,
}

/// A turn as the provider's own JSON, with its reasoning and signatures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    /// Which model, at which server, wrote it. No other is ever sent it.
    pub author: String,
    pub json: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As sent, so perhaps not JSON. A call without arguments has `{}`.
    pub arguments: String,
}

impl ToolCall {
    /// Builds a call from what a model sent, filling in a missing id or missing arguments.
    pub fn new(id: &str, name: &str, arguments: &Value) -> Self {
        let arguments = match arguments {
            Value::String(text) if !text.trim().is_empty() => text.clone(),
            Value::String(_) | Value::Null => "{}".to_owned(),
            parsed => parsed.to_string(),
        };
        let id = if id.is_empty() { Self::new_id() } else { id.to_owned() };
        Self { id, name: name.to_owned(), arguments }
    }

    /// Nine letters and digits is the one form of id that every provider takes.
    pub(super) fn new_id() -> String {
        std::iter::repeat_with(fastrand::alphanumeric).take(9).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ToolResult {
    pub call_id: String,
    pub name: String,
    #[schemars(with = "String")]
    pub text: Sourced,
    pub is_error: bool,
}

impl ToolResult {
    /// The text, for a reader that gets no error flag.
    pub(super) fn flagged_text(self) -> String {
        if self.is_error { format!("Error: {}", self.text) } else { self.text.into() }
    }
}

/// A tool that a model may call.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// One flat object with `additionalProperties: false`. Each property has a single `type`, and
    /// the optional ones are missing from `required`. Protocols that need more derive it.
    pub schema: Value,
}
