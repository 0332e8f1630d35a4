//! Ollama's own protocol, the only one through which its context window can be set.

use serde_json::{Value, json};

use super::reply::{EventReader, RawReply, TokenCounts, ending};
use super::request::{WireRequest, arguments_object, function_tool, object, tool_list};
use crate::model::fault::Fault;
use crate::model::json::{items_of, text_of};
use crate::model::{Message, ToolCall, Turn};

pub(super) fn body(request: WireRequest<'_>) -> Value {
    let system = json!({"role": "system", "content": request.system});
    let history = request.messages.into_iter().flat_map(messages);
    // There is no `tool_choice`: withholding the tools is the only way to forbid calls.
    let tools = if request.may_call { request.tools } else { &[] };
    let think = request.effort.map(|effort| match effort {
        "none" => json!(false),
        level => json!(level),
    });
    let options = json!({"num_ctx": request.context_tokens, "num_predict": request.output_tokens});

    object([
        ("model", request.model.into()),
        ("stream", true.into()),
        // By default the server drops the oldest messages, the question first, and says nothing.
        ("truncate", false.into()),
        ("shift", false.into()),
        ("options", options),
        ("think", think.into()),
        ("tools", tool_list(tools, function_tool)),
        ("messages", std::iter::once(system).chain(history).collect()),
    ])
}

fn messages(message: Message) -> Vec<Value> {
    match message {
        Message::User { results, text } => {
            super::chat::user_messages(results, text.into(), Some("tool_name"))
        }
        Message::Assistant(Turn { native: Some(native), .. }) => vec![native.json],
        Message::Assistant(Turn { text, calls, .. }) => vec![assistant(&text, "", &calls)],
    }
}

fn assistant(text: &str, thinking: &str, calls: &[ToolCall]) -> Value {
    let calls = calls.iter().map(|call| {
        json!({"id": call.id, "function": {"name": call.name, "arguments": arguments_object(call)}})
    });
    object([
        ("role", "assistant".into()),
        ("content", text.into()),
        ("thinking", (!thinking.is_empty()).then_some(thinking).into()),
        ("tool_calls", (calls.len() > 0).then(|| Value::from_iter(calls)).into()),
    ])
}

#[derive(Default)]
pub(super) struct OllamaReader {
    thinking: String,
    calls: Vec<ToolCall>,
    latest: Value,
}

impl EventReader for OllamaReader {
    fn event(&mut self, event: Value, text: &mut String) -> Result<bool, Fault> {
        let message = &event["message"];
        text.push_str(text_of(&message["content"]));
        self.thinking.push_str(text_of(&message["thinking"]));
        self.calls.extend(items_of(&message["tool_calls"]).iter().map(|call| {
            let function = &call["function"];
            ToolCall::new(text_of(&call["id"]), text_of(&function["name"]), &function["arguments"])
        }));

        self.latest = event;
        Ok(self.has_ended())
    }

    fn has_ended(&self) -> bool {
        self.latest["done"] == true
    }

    fn finish(self: Box<Self>, text: String) -> Result<RawReply, Fault> {
        let last = self.latest;
        let ending = ending(text_of(&last["done_reason"]), &text, &self.calls)?;

        let counts = TokenCounts {
            input: last["prompt_eval_count"].as_u64(),
            cached: None,
            output: last["eval_count"].as_u64(),
        };
        let native = assistant(&text, &self.thinking, &self.calls);
        Ok(RawReply { text, calls: self.calls, native, ending, counts })
    }
}
