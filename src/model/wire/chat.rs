//! The Chat Completions protocol, as its many servers really speak it.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::reply::{EventReader, RawReply, TokenCounts, append, ending};
use super::request::{
    WireRequest, arguments_object, cache_mark, function_tool, object, text_message, tool_list,
};
use crate::model::fault::Fault;
use crate::model::json::{items_of, text_of};
use crate::model::{Ending, KnownModel, Message, ToolCall, ToolResult, Turn};

pub(super) fn body(request: WireRequest<'_>) -> Value {
    let WireRequest { model, system, tools, .. } = request;
    let system = object([("role", "system".into()), ("content", system.into())]);
    let history = request.messages.into_iter().flat_map(messages);
    let mut messages: Vec<_> = std::iter::once(system).chain(history).collect();
    if request.marks_cache && KnownModel::named(model).is_some_and(|known| known.is_claude) {
        mark_for_caching(&mut messages);
    }

    object([
        ("model", model.into()),
        ("stream", true.into()),
        ("stream_options", json!({"include_usage": true})),
        ("reasoning_effort", request.effort.into()),
        ("tools", tool_list(tools, function_tool)),
        ("messages", messages.into()),
        ("tool_choice", (!request.may_call && !tools.is_empty()).then_some("none").into()),
        ("max_tokens", request.output_tokens.into()),
    ])
}

/// Claude caches only up to a mark, so the system prompt and the newest message each get one. Only
/// a part can hold a mark. All texts become parts, so that none changes form as the mark moves on.
fn mark_for_caching(messages: &mut [Value]) {
    let last = messages.len() - 1;
    for (position, message) in messages.iter_mut().enumerate() {
        if message["role"] != "assistant" && message["content"] != "" {
            let part = object([
                ("type", "text".into()),
                ("text", message["content"].take()),
                ("cache_control", [0, last].contains(&position).then(cache_mark).into()),
            ]);
            message["content"] = vec![part].into();
        }
    }
}

/// A message for each result, then one for any text. Ollama also wants the tool's name, as `name_key`.
pub(super) fn user_messages(
    results: Vec<ToolResult>,
    text: String,
    name_key: Option<&str>,
) -> Vec<Value> {
    let results = results.into_iter().map(|result| {
        let mut message = json!({"role": "tool", "tool_call_id": result.call_id});
        if let Some(key) = name_key {
            message[key] = result.name.as_str().into();
        }
        message["content"] = result.flagged_text().into();
        message
    });
    results.chain(text_message("user", text)).collect()
}

fn messages(message: Message) -> Vec<Value> {
    match message {
        Message::User { results, text } => user_messages(results, text.into(), None),
        Message::Assistant(Turn { native: Some(native), .. }) => vec![native.json],
        Message::Assistant(Turn { text, calls, .. }) => {
            vec![assistant(&text, calls.iter().map(|call| encode(call, Value::Null)).collect())]
        }
    }
}

fn assistant(text: &str, calls: Vec<Value>) -> Value {
    let calls = (!calls.is_empty()).then_some(calls);
    object([("role", "assistant".into()), ("content", text.into()), ("tool_calls", calls.into())])
}

fn encode(call: &ToolCall, extra_content: Value) -> Value {
    let function = json!({"name": call.name, "arguments": arguments_object(call).to_string()});
    object([
        ("id", json!(call.id)),
        ("type", "function".into()),
        ("function", function),
        ("extra_content", extra_content),
    ])
}

#[derive(Default)]
pub(super) struct ChatReader {
    calls: Vec<PartialCall>,
    call_by_id: HashMap<String, usize>,
    call_by_index: HashMap<u64, usize>,
    /// Reasoning, under the name that it came in, since it must go back under that name.
    reasoning: Map<String, Value>,
    /// OpenRouter's signed reasoning.
    details: Vec<Map<String, Value>>,
    refusal: String,
    finish_reason: String,
    has_deltas: bool,
    /// Whether the latest event held nothing but the counts, as only the last one does.
    is_at_counts: bool,
    counts: TokenCounts,
}

#[derive(Default)]
struct PartialCall {
    id: String,
    name: String,
    arguments: String,
    /// Gemini's thought signature.
    extra_content: Value,
}

impl EventReader for ChatReader {
    fn event(&mut self, event: Value, text: &mut String) -> Result<bool, Fault> {
        let choice = &event["choices"][0];
        if !choice["error"].is_null() {
            return Err(Fault::in_stream(choice));
        }

        // A reply that is not streamed has a `message`. After deltas, that would only repeat them.
        self.has_deltas |= choice["delta"].as_object().is_some_and(|delta| !delta.is_empty());
        let delta = &choice[if self.has_deltas { "delta" } else { "message" }];
        text.push_str(text_of(&delta["content"]));
        text.extend(items_of(&delta["content"]).iter().map(|part| text_of(&part["text"])));
        self.refusal.push_str(text_of(&delta["refusal"]));

        for name in ["reasoning_content", "reasoning"] {
            if let Some(fragment) = delta[name].as_str() {
                append(&mut self.reasoning, name, fragment);
            }
        }
        for fragment in items_of(&delta["reasoning_details"]).iter().filter_map(Value::as_object) {
            self.extend_details(fragment);
        }

        for fragment in items_of(&delta["tool_calls"]) {
            self.extend_call(fragment);
        }
        if delta["function_call"].is_object() {
            self.extend_call(&json!({"function": delta["function_call"]}));
        }
        if let (Some(call), Some(extra)) = (self.calls.last_mut(), delta.get("extra_content")) {
            call.extra_content = extra.clone();
        }

        if let Some(reason) = choice["finish_reason"].as_str().filter(|it| !it.is_empty()) {
            self.finish_reason = reason.to_owned();
        }
        if event["usage"].is_object() {
            self.counts = counts(&event["usage"]);
        }
        self.is_at_counts =
            choice.is_null() && self.counts.output > Some(0) && event["usage"].is_object();
        // The usage may follow the finish reason.
        Ok(false)
    }

    fn has_ended(&self) -> bool {
        !self.finish_reason.is_empty() || self.is_at_counts
    }

    fn finish(self: Box<Self>, text: String) -> Result<RawReply, Fault> {
        let (mut calls, mut encoded) = (Vec::new(), Vec::new());
        for partial in self.calls {
            let call = ToolCall::new(&partial.id, &partial.name, &partial.arguments.into());
            encoded.push(encode(&call, partial.extra_content));
            calls.push(call);
        }

        let ending = match self.refusal.is_empty() {
            true => ending(&self.finish_reason, &text, &calls)?,
            false => Ending::Refused(self.refusal),
        };

        let mut native = assistant(&text, encoded);
        for (name, reasoning) in self.reasoning {
            native[name] = reasoning;
        }
        if !self.details.is_empty() {
            native["reasoning_details"] = self.details.into();
        }
        Ok(RawReply { text, calls, native, ending, counts: self.counts })
    }
}

impl ChatReader {
    fn extend_call(&mut self, fragment: &Value) {
        let (id, index) = (text_of(&fragment["id"]), fragment["index"].as_u64());
        let name = text_of(&fragment["function"]["name"]);
        let at = self.continued_call(id, index, name).unwrap_or_else(|| {
            self.calls.push(PartialCall::default());
            self.calls.len() - 1
        });
        self.call_by_index.extend(index.map(|index| (index, at)));

        let call = &mut self.calls[at];
        if call.id.is_empty() && !id.is_empty() {
            call.id = id.to_owned();
            self.call_by_id.insert(id.to_owned(), at);
        }
        if !name.is_empty() {
            call.name = name.to_owned();
        }
        match &fragment["function"]["arguments"] {
            Value::String(more) => call.arguments.push_str(more),
            Value::Null => {}
            whole => call.arguments = whole.to_string(),
        }
        if !fragment["extra_content"].is_null() {
            call.extra_content = fragment["extra_content"].clone();
        }
    }

    /// The call that a fragment continues, if it does not begin one. The index alone cannot say:
    /// some servers leave it out, and some give every call 0.
    fn continued_call(&self, id: &str, index: Option<u64>, name: &str) -> Option<usize> {
        if !id.is_empty() {
            return self.call_by_id.get(id).copied();
        }

        let indexed = index.and_then(|index| self.call_by_index.get(&index).copied());
        let latest = self.calls.len().checked_sub(1);
        match (name, indexed) {
            ("", _) => indexed.or(latest),
            (_, None) if index.is_some() => None,
            // A server that sends no ids marks a new call only by naming it after a whole one.
            _ => indexed.or(latest).filter(|&at| {
                let call = &self.calls[at];
                !call.id.is_empty() || serde_json::from_str::<Value>(&call.arguments).is_err()
            }),
        }
    }

    fn extend_details(&mut self, fragment: &Map<String, Value>) {
        let continues = |detail: &&mut Map<String, Value>| {
            ["index", "type", "id"].iter().all(|&key| detail.get(key) == fragment.get(key))
        };
        let Some(detail) = self.details.last_mut().filter(continues) else {
            return self.details.push(fragment.clone());
        };

        for (key, value) in fragment {
            match (key.as_str(), value) {
                ("text" | "summary" | "data", Value::String(more)) => append(detail, key, more),
                (_, Value::Null) => {}
                _ => drop(detail.insert(key.clone(), value.clone())),
            }
        }
    }
}

fn counts(usage: &Value) -> TokenCounts {
    let input = usage["prompt_tokens"].as_u64();
    // Gemini counts its thinking only in the total.
    let rest = usage["total_tokens"].as_u64().and_then(|all| Some(all.saturating_sub(input?)));
    TokenCounts {
        input,
        cached: usage["prompt_tokens_details"]["cached_tokens"].as_u64(),
        output: usage["completion_tokens"].as_u64().max(rest),
    }
}
