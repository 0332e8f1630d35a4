//! Anthropic's Messages protocol.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::reply::{EventReader, RawReply, TokenCounts, append, ending};
use super::request::{WireRequest, arguments_object, cache_mark, into_items, object, tool_list};
use crate::model::fault::{Cause, Fault};
use crate::model::json::text_of;
use crate::model::{Ending, Message, ToolCall, ToolResult, Turn};

pub(super) fn body(request: WireRequest<'_>) -> Value {
    let WireRequest { system, tools, .. } = request;
    let cached = Value::from(request.marks_cache.then(cache_mark));
    let system = object([
        ("type", "text".into()),
        ("text", system.into()),
        ("cache_control", cached.clone()),
    ]);
    let forbids_calls = !request.may_call && !tools.is_empty();
    // Not `strict`, in which Claude cannot go back to an optional argument that it has skipped.
    let tools = tool_list(tools, |tool| {
        object([
            ("name", json!(tool.name)),
            ("description", json!(tool.description)),
            ("input_schema", tool.schema.clone()),
        ])
    });

    object([
        ("model", request.model.into()),
        ("stream", true.into()),
        // At the top level it marks the last block, so no message changes as the mark moves on.
        ("cache_control", cached),
        ("output_config", request.effort.map(|effort| json!({"effort": effort})).into()),
        ("tools", tools),
        ("system", vec![system].into()),
        ("messages", request.messages.into_iter().map(message).collect()),
        ("tool_choice", forbids_calls.then(|| json!({"type": "none"})).into()),
        ("max_tokens", request.output_tokens.into()),
    ])
}

fn message(message: Message) -> Value {
    let (role, content): (_, Vec<_>) = match message {
        Message::User { results, text } => {
            ("user", results.into_iter().map(result_block).chain(text_block(text.into())).collect())
        }
        Message::Assistant(Turn { native: Some(native), .. }) => {
            ("assistant", into_items(native.json))
        }
        Message::Assistant(Turn { text, calls, .. }) => {
            let calls = calls.iter().map(|call| {
                let input = arguments_object(call);
                json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
            });
            ("assistant", text_block(text).into_iter().chain(calls).collect())
        }
    };
    object([("role", role.into()), ("content", content.into())])
}

/// The server refuses a blank text block.
fn text_block(text: String) -> Option<Value> {
    (!text.trim().is_empty()).then(|| object([("type", "text".into()), ("text", text.into())]))
}

fn result_block(result: ToolResult) -> Value {
    object([
        ("type", "tool_result".into()),
        ("tool_use_id", result.call_id.into()),
        ("content", String::from(result.text).into()),
        ("is_error", result.is_error.then_some(true).into()),
    ])
}

#[derive(Default)]
pub(super) struct AnthropicReader {
    blocks: BTreeMap<u64, Block>,
    /// Each later count replaces an earlier one.
    usage: BTreeMap<&'static str, u64>,
    /// The fields of `message_delta`, or of a reply that was not streamed.
    stop: Value,
}

struct Block {
    fields: Map<String, Value>,
    arguments: String,
}

const UNCACHED: &str = "input_tokens";
const CACHE_WRITE: &str = "cache_creation_input_tokens";
const CACHE_READ: &str = "cache_read_input_tokens";
const OUTPUT: &str = "output_tokens";

impl EventReader for AnthropicReader {
    fn event(&mut self, mut event: Value, text: &mut String) -> Result<bool, Fault> {
        let index = event["index"].as_u64().unwrap_or_default();
        match text_of(&event["type"]) {
            "message_start" => self.count(&event["message"]["usage"]),
            "content_block_start" => self.start_block(index, event["content_block"].take(), text),
            "content_block_delta" => {
                // Some gateways send text with no start.
                if event["delta"]["text"].is_string() && !self.blocks.contains_key(&index) {
                    self.start_block(index, json!({"type": "text", "text": ""}), text);
                }
                let no_start = || Fault::new(Cause::Broken, "a block had no start");
                self.blocks.get_mut(&index).ok_or_else(no_start)?.extend(&event["delta"], text);
            }
            "message_delta" => {
                self.count(&event["usage"]);
                if !event["delta"]["stop_reason"].is_null() {
                    self.stop = event["delta"].take();
                }
            }
            "message_stop" => return Ok(true),
            _ if event["content"].is_array() => {
                for (index, block) in (0..).zip(into_items(event["content"].take())) {
                    self.start_block(index, block, text);
                }
                self.count(&event["usage"]);
                self.stop = event;
            }
            _ => {}
        }
        Ok(false)
    }

    fn has_ended(&self) -> bool {
        !self.stop["stop_reason"].is_null()
    }

    fn finish(self: Box<Self>, text: String) -> Result<RawReply, Fault> {
        let counts = self.counts();
        let (mut calls, mut content) = (Vec::new(), Vec::new());
        for Block { fields, arguments } in self.blocks.into_values() {
            let mut block = Value::Object(fields);
            if block["type"] == "tool_use" {
                let input =
                    if arguments.is_empty() { block["input"].take() } else { arguments.into() };
                let call = ToolCall::new(text_of(&block["id"]), text_of(&block["name"]), &input);
                block["id"] = json!(call.id);
                block["input"] = arguments_object(&call);
                calls.push(call);
            }
            if block["type"] != "text" || !text_of(&block["text"]).trim().is_empty() {
                content.push(block);
            }
        }

        let ending = match text_of(&self.stop["stop_reason"]) {
            "refusal" => Ending::Refused(reason_for_refusal(&self.stop["stop_details"])),
            reason => ending(reason, &text, &calls)?,
        };
        Ok(RawReply { text, calls, native: content.into(), ending, counts })
    }
}

fn reason_for_refusal(details: &Value) -> String {
    let explanation = details["explanation"].as_str().unwrap_or("no reason was given");
    match text_of(&details["category"]) {
        category if explanation.contains(category) => explanation.to_owned(),
        category => format!("{explanation} (category: {category})"),
    }
}

impl AnthropicReader {
    fn start_block(&mut self, index: u64, block: Value, text: &mut String) {
        text.push_str(text_of(&block["text"]));
        if let Value::Object(fields) = block {
            self.blocks.insert(index, Block { fields, arguments: String::new() });
        }
    }

    fn count(&mut self, usage: &Value) {
        let keys = [UNCACHED, CACHE_WRITE, CACHE_READ, OUTPUT].into_iter();
        self.usage.extend(keys.filter_map(|key| Some((key, usage[key].as_u64()?))));
    }

    fn counts(&self) -> TokenCounts {
        let count = |key: &str| self.usage.get(key).copied();
        let prompt_parts = [UNCACHED, CACHE_WRITE, CACHE_READ].into_iter().filter_map(count);
        TokenCounts {
            input: prompt_parts.reduce(u64::saturating_add),
            cached: count(CACHE_READ),
            output: count(OUTPUT),
        }
    }
}

impl Block {
    fn extend(&mut self, delta: &Value, text: &mut String) {
        match text_of(&delta["type"]).strip_suffix("_delta") {
            Some("input_json") => self.arguments.push_str(text_of(&delta["partial_json"])),
            Some(field @ ("text" | "thinking" | "signature")) => {
                append(&mut self.fields, field, text_of(&delta[field]));
                text.push_str(text_of(&delta["text"]));
            }
            _ => {}
        }
    }
}
