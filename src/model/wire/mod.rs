//! The four wire protocols: how each spells a request, and how its stream is read.
//!
//! Invariant: nothing here touches the network, and a request's bytes up to its last message are
//! those of the request before, so that providers' caches hit.

mod anthropic;
mod chat;
mod ollama;
mod responses;
mod stream;

use serde_json::{Map, Value, json};

pub use self::stream::{read, read_chunks};
use super::fault::Fault;
use super::{Ending, Message, ToolCall, ToolResult, ToolSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Anthropic,
    Responses,
    Chat,
    Ollama,
}

impl Protocol {
    /// The request's path below the base URL.
    pub(super) fn route(self) -> &'static str {
        match self {
            Self::Anthropic => "v1/messages",
            Self::Responses => "responses",
            Self::Chat => "chat/completions",
            Self::Ollama => "api/chat",
        }
    }

    pub(super) fn body(self, outgoing: Outgoing<'_>) -> Value {
        match self {
            Self::Anthropic => anthropic::body(outgoing),
            Self::Responses => responses::body(outgoing),
            Self::Chat => chat::body(outgoing),
            Self::Ollama => ollama::body(outgoing),
        }
    }

    fn reader(self) -> Box<dyn Reader> {
        match self {
            Self::Anthropic => Box::<anthropic::Events>::default(),
            Self::Responses => Box::<responses::Events>::default(),
            Self::Chat => Box::<chat::Events>::default(),
            Self::Ollama => Box::<ollama::Events>::default(),
        }
    }
}

/// All that goes into one request.
pub(super) struct Outgoing<'a> {
    pub model: &'a str,
    pub system: &'a str,
    pub tools: &'a [ToolSpec],
    /// Sides alternate, and any native turn is this model's own.
    pub messages: Vec<Message>,
    pub may_call: bool,
    pub effort: Option<&'a str>,
    pub context_tokens: u32,
    pub output_tokens: u32,
    pub dialect: Dialect,
}

/// Where a server has turned out to differ from its protocol.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Dialect {
    pub no_stream_options: bool,
    pub no_strict_tools: bool,
    pub output_limit: OutputLimit,
}

/// How a Chat server wants to hear of the output limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OutputLimit {
    #[default]
    MaxTokens,
    MaxCompletionTokens,
    Omitted,
}

/// A whole reply, as the provider sent it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub text: String,
    /// Every call that was begun, whatever the ending.
    pub calls: Vec<ToolCall>,
    /// What to send back as this turn. Null when the reply was abandoned.
    pub native: Value,
    pub ending: Ending,
    pub counts: Counts,
}

/// Token counts, each `None` unless reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The whole prompt, `cached` included.
    pub input: Option<u64>,
    pub cached: Option<u64>,
    pub output: Option<u64>,
}

/// Folds one protocol's events into a reading.
trait Reader: Send {
    /// Takes in an event, and appends what it holds for the user to `text`.
    fn event(&mut self, event: Value, text: &mut String) -> Result<Flow, Fault>;

    /// Fails if the events so far are not a whole reply.
    fn finish(self: Box<Self>, text: String) -> Result<Reading, Fault>;
}

#[derive(PartialEq)]
enum Flow {
    More,
    Done,
}

pub(super) const OUTPUT_LIMIT: &str = "the reply reached its length limit";
const FILTERED: &str = "the provider's content filter blocked the reply";

/// The ending of a reply that stopped of its own accord. What arrived decides, since some servers
/// report a plain stop after calls.
fn natural_ending(calls: &[ToolCall]) -> Ending {
    if calls.is_empty() { Ending::Answer } else { Ending::Calls }
}

/// Builds a call from what a server sent, inventing what it left out.
pub(super) fn tool_call(id: &str, name: &str, arguments: &Value) -> ToolCall {
    let arguments = match arguments {
        Value::String(text) if !text.trim().is_empty() => text.clone(),
        Value::String(_) | Value::Null => "{}".to_owned(),
        parsed => parsed.to_string(),
    };
    let id = if id.is_empty() { new_call_id() } else { id.to_owned() };
    ToolCall { id, name: name.to_owned(), arguments }
}

/// Nine letters and digits is the one form of id that every provider takes.
pub(super) fn new_call_id() -> String {
    std::iter::repeat_with(fastrand::alphanumeric).take(9).collect()
}

/// A call's arguments as they can be replayed: servers refuse a history with broken ones.
fn arguments_object(call: &ToolCall) -> Value {
    Value::Object(serde_json::from_str(&call.arguments).unwrap_or_default())
}

/// A result's text, for the protocols that have no error flag.
pub(super) fn flagged_text(result: ToolResult) -> String {
    if result.is_error { format!("Error: {}", result.text) } else { result.text }
}

/// An object of the fields that are not null. Unlike `json!`, it moves its values.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    Value::Object(present.map(|(key, value)| (key.to_owned(), value)).collect())
}

/// The tools in the form that `spell` gives, or null when there are none.
fn tool_list(tools: &[ToolSpec], spell: impl Fn(&ToolSpec) -> Value) -> Value {
    if tools.is_empty() { Value::Null } else { tools.iter().map(spell).collect() }
}

/// The form of tool that Chat Completions and Ollama share.
fn function_tool(tool: &ToolSpec) -> Value {
    let ToolSpec { name, description, schema } = tool;
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": schema}})
}

/// Appends a streamed fragment to a field that holds text.
fn append(fields: &mut Map<String, Value>, key: &str, fragment: &str) {
    match fields.get_mut(key) {
        Some(Value::String(text)) => text.push_str(fragment),
        _ => drop(fields.insert(key.to_owned(), fragment.into())),
    }
}

/// Reads loosely: servers send null, or nothing, for an empty string or list.
pub(crate) fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn into_items(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { Vec::new() }
}
