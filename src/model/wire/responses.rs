//! OpenAI's Responses protocol.

use serde_json::{Value, json};

use super::reply::{EventReader, FILTERED, OUTPUT_LIMIT, RawReply, TokenCounts, natural_ending};
use super::request::{WireRequest, arguments_object, into_items, object, text_message, tool_list};
use crate::model::fault::Fault;
use crate::model::json::{items_of, text_of};
use crate::model::{Ending, Message, ToolCall, Turn};

pub(super) fn body(request: WireRequest<'_>) -> Value {
    let strict = request.strict_tools;
    let forbids_calls = !request.may_call && !request.tools.is_empty();
    let tools = tool_list(request.tools, |tool| {
        let parameters = if strict { strict_schema(&tool.schema) } else { tool.schema.clone() };
        json!({
            "type": "function", "name": tool.name, "description": tool.description,
            "parameters": parameters, "strict": strict,
        })
    });

    object([
        ("model", request.model.into()),
        ("stream", true.into()),
        // The default keeps the user's code at the provider.
        ("store", false.into()),
        ("include", json!(["reasoning.encrypted_content"])),
        ("reasoning", request.effort.map(|effort| json!({"effort": effort})).into()),
        ("tools", tools),
        ("instructions", request.system.into()),
        ("input", request.messages.into_iter().flat_map(items).collect()),
        ("tool_choice", forbids_calls.then_some("none").into()),
        ("max_output_tokens", request.output_tokens.into()),
    ])
}

/// Strict mode requires every property, so the optional ones become nullable.
fn strict_schema(schema: &Value) -> Value {
    let mut properties = schema["properties"].as_object().cloned().unwrap_or_default();
    for (name, property) in &mut properties {
        if !items_of(&schema["required"]).iter().any(|required| required == name) {
            if property["type"].is_string() {
                property["type"] = json!([property["type"], "null"]);
            }
            if let Some(Value::Array(choices)) = property.get_mut("enum") {
                choices.push(Value::Null);
            }
        }
    }

    let required: Vec<_> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn items(message: Message) -> Vec<Value> {
    match message {
        Message::User { results, text } => {
            let results = results.into_iter().map(|result| {
                json!({"type": "function_call_output", "call_id": result.call_id, "output": result.flagged_text()})
            });
            results.chain(text_message("user", text.into())).collect()
        }
        Message::Assistant(Turn { native: Some(native), .. }) => into_items(native.json),
        Message::Assistant(Turn { text, calls, .. }) => {
            let calls = calls.iter().map(|call| {
                let arguments = arguments_object(call).to_string();
                json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
            });
            text_message("assistant", text).into_iter().chain(calls).collect()
        }
    }
}

#[derive(Default)]
pub(super) struct ResponsesReader {
    items: Vec<Value>,
    /// The item whose text is streaming.
    streaming_item: Option<u64>,
    /// The whole response, which comes last.
    response: Value,
}

impl EventReader for ResponsesReader {
    fn event(&mut self, mut event: Value, text: &mut String) -> Result<bool, Fault> {
        match text_of(&event["type"]) {
            "response.output_text.delta" => {
                let index = event["output_index"].as_u64().unwrap_or_default();
                if self.streaming_item.replace(index).is_some_and(|before| before != index) {
                    text.push_str("\n\n");
                }
                text.push_str(text_of(&event["delta"]));
            }
            "response.output_item.done" => self.items.push(event["item"].take()),
            "response.failed" => return Err(Fault::in_stream(&event["response"])),
            kind @ ("response.completed" | "response.done" | "response.incomplete") => {
                let is_incomplete = kind == "response.incomplete";
                let fields = event["response"].as_object_mut().map(std::mem::take);
                self.response = fields.unwrap_or_default().into();
                if is_incomplete {
                    self.response["status"] = "incomplete".into();
                }
            }
            _ if event["output"].is_array() => self.response = event,
            _ => {}
        }
        Ok(!self.response.is_null())
    }

    fn has_ended(&self) -> bool {
        let is_answer =
            |item: &Value| item["phase"] == "final_answer" && item["status"] == "completed";
        !self.response.is_null() || self.items.last().is_some_and(is_answer)
    }

    fn finish(self: Box<Self>, streamed: String) -> Result<RawReply, Fault> {
        let response = &self.response;
        let mut items = self.items;
        if items.is_empty() {
            items = items_of(&response["output"]).to_vec();
        }

        let mut calls = Vec::new();
        for item in items.iter_mut().filter(|item| item["type"] == "function_call") {
            let call = ToolCall::new(
                text_of(&item["call_id"]),
                text_of(&item["name"]),
                &item["arguments"],
            );
            item["call_id"] = json!(call.id);
            let arguments = serde_json::from_str::<Value>(text_of(&item["arguments"]));
            if !arguments.is_ok_and(|it| it.is_object()) {
                item["arguments"] = arguments_object(&call).to_string().into();
            }
            calls.push(call);
        }

        let refusal = joined_field(items.iter(), "refusal");
        let ending = match text_of(&response["incomplete_details"]["reason"]) {
            "max_output_tokens" => Ending::CutOff(OUTPUT_LIMIT.to_owned()),
            "content_filter" => Ending::Refused(FILTERED.to_owned()),
            reason if response["status"] == "incomplete" => {
                Ending::CutOff(format!("the provider ended the reply early ({reason})"))
            }
            _ if !refusal.is_empty() => Ending::Refused(refusal),
            _ => natural_ending(&calls),
        };

        // Progress remarks are not part of an answer.
        let answer =
            joined_field(items.iter().filter(|item| item["phase"] != "commentary"), "text");
        // Where the text came only as deltas, the items would replay the turn without it.
        let is_replayable = streamed.is_empty() || items.iter().any(|it| it["type"] == "message");
        let native = is_replayable.then_some(items).into();
        let text = if answer.is_empty() { streamed } else { answer };
        let usage = &response["usage"];
        let counts = TokenCounts {
            input: usage["input_tokens"].as_u64(),
            cached: usage["input_tokens_details"]["cached_tokens"].as_u64(),
            output: usage["output_tokens"].as_u64(),
        };
        Ok(RawReply { text, calls, native, ending, counts })
    }
}

/// One field of the messages' parts, a paragraph for each message.
fn joined_field<'a>(items: impl Iterator<Item = &'a Value>, field: &str) -> String {
    let of_message = |item: &Value| -> String {
        items_of(&item["content"]).iter().map(|part| text_of(&part[field])).collect()
    };
    let messages = items.filter(|item| item["type"] == "message").map(of_message);
    messages.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
