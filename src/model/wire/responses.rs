//! OpenAI's Responses protocol.

use serde_json::{Value, json};

use super::{
    Counts, FILTERED, Flow, OUTPUT_LIMIT, Outgoing, Reader, Reading, arguments_object,
    flagged_text, into_items, items_of, natural_ending, object, text_of, tool_call, tool_list,
};
use crate::model::fault::Fault;
use crate::model::{Ending, Message, Turn};

pub(super) fn body(outgoing: Outgoing<'_>) -> Value {
    let strict = !outgoing.dialect.no_strict_tools;
    let forbids_calls = !outgoing.may_call && !outgoing.tools.is_empty();
    let tools = tool_list(outgoing.tools, |tool| {
        let parameters = if strict { strict_schema(&tool.schema) } else { tool.schema.clone() };
        json!({
            "type": "function", "name": tool.name, "description": tool.description,
            "parameters": parameters, "strict": strict,
        })
    });
    object([
        ("model", outgoing.model.into()),
        ("stream", true.into()),
        // The default keeps the user's code at the provider.
        ("store", false.into()),
        ("include", json!(["reasoning.encrypted_content"])),
        ("reasoning", outgoing.effort.map(|effort| json!({"effort": effort})).into()),
        ("tools", tools),
        ("instructions", outgoing.system.into()),
        ("input", outgoing.messages.into_iter().flat_map(items).collect()),
        ("tool_choice", forbids_calls.then_some("none").into()),
        ("max_output_tokens", outgoing.output_tokens.into()),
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
    let said = |role: &str, text: String| {
        (!text.is_empty()).then(|| object([("role", role.into()), ("content", text.into())]))
    };
    match message {
        Message::User { results, text } => {
            let results = results.into_iter().map(|result| {
                object([
                    ("type", "function_call_output".into()),
                    ("call_id", json!(result.call_id)),
                    ("output", flagged_text(result).into()),
                ])
            });
            results.chain(said("user", text)).collect()
        }
        Message::Assistant(Turn { native: Some(native), .. }) => into_items(native.json),
        Message::Assistant(Turn { text, calls, .. }) => {
            let calls = calls.iter().map(|call| {
                let arguments = arguments_object(call).to_string();
                json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments})
            });
            said("assistant", text).into_iter().chain(calls).collect()
        }
    }
}

#[derive(Default)]
pub(super) struct Events {
    items: Vec<Value>,
    /// The item whose text is streaming.
    speaking: Option<u64>,
    last: Option<Value>,
}

impl Reader for Events {
    fn event(&mut self, mut event: Value, text: &mut String) -> Result<Flow, Fault> {
        match text_of(&event["type"]) {
            "response.output_text.delta" => {
                let index = event["output_index"].as_u64().unwrap_or_default();
                if self.speaking.replace(index).is_some_and(|before| before != index) {
                    text.push_str("\n\n");
                }
                text.push_str(text_of(&event["delta"]));
            }
            "response.output_item.done" => self.items.push(event["item"].take()),
            "response.failed" => return Err(Fault::in_stream(&event["response"])),
            "response.completed" | "response.incomplete" => {
                self.last = Some(event);
                return Ok(Flow::Done);
            }
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>, streamed: String) -> Result<Reading, Fault> {
        let last = self.last.ok_or_else(Fault::unfinished)?;
        let response = &last["response"];
        let mut items = self.items;
        if items.is_empty() {
            items = items_of(&response["output"]).to_vec();
        }
        let mut calls = Vec::new();
        for item in items.iter_mut().filter(|item| item["type"] == "function_call") {
            let call =
                tool_call(text_of(&item["call_id"]), text_of(&item["name"]), &item["arguments"]);
            item["call_id"] = json!(call.id);
            if !serde_json::from_str(text_of(&item["arguments"]))
                .is_ok_and(|v: Value| v.is_object())
            {
                item["arguments"] = arguments_object(&call).to_string().into();
            }
            calls.push(call);
        }
        let refusal = spoken(items.iter(), "refusal");
        let ending = match text_of(&response["incomplete_details"]["reason"]) {
            "max_output_tokens" => Ending::CutOff(OUTPUT_LIMIT.to_owned()),
            "content_filter" => Ending::Refused(FILTERED.to_owned()),
            reason if last["type"] == "response.incomplete" => {
                Ending::CutOff(format!("the provider ended the reply early ({reason})"))
            }
            _ if !refusal.is_empty() => Ending::Refused(refusal),
            _ => natural_ending(&calls),
        };
        // Progress remarks are not part of an answer.
        let answer = spoken(items.iter().filter(|item| item["phase"] != "commentary"), "text");
        let text = if answer.is_empty() { streamed } else { answer };
        let usage = &response["usage"];
        let counts = Counts {
            input: usage["input_tokens"].as_u64(),
            cached: usage["input_tokens_details"]["cached_tokens"].as_u64(),
            output: usage["output_tokens"].as_u64(),
        };
        Ok(Reading { text, calls, native: items.into(), ending, counts })
    }
}

/// One field of the messages' parts, a paragraph for each message.
fn spoken<'a>(items: impl Iterator<Item = &'a Value>, field: &str) -> String {
    let of_message = |item: &Value| -> String {
        items_of(&item["content"]).iter().map(|part| text_of(&part[field])).collect()
    };
    let messages = items.filter(|item| item["type"] == "message").map(of_message);
    messages.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
