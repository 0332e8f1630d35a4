//! Ollama's own protocol, the only one through which its context window can be set.

use serde_json::{Value, json};

use super::{
    Counts, Flow, OUTPUT_LIMIT, Outgoing, Reader, Reading, arguments_object, function_tool,
    items_of, natural_ending, object, text_of, tool_call, tool_list,
};
use crate::model::fault::Fault;
use crate::model::{Ending, Message, ToolCall, Turn};

pub(super) fn body(outgoing: Outgoing<'_>) -> Value {
    let system = json!({"role": "system", "content": outgoing.system});
    let history = outgoing.messages.into_iter().flat_map(messages);
    // There is no `tool_choice`: withholding the tools is the only way to forbid calls.
    let tools = if outgoing.may_call { outgoing.tools } else { &[] };
    let think = outgoing.effort.map(|effort| match effort {
        "none" => json!(false),
        level => json!(level),
    });
    object([
        ("model", outgoing.model.into()),
        ("stream", true.into()),
        // By default the server drops the oldest messages, the question first, and says nothing.
        ("truncate", false.into()),
        ("shift", false.into()),
        (
            "options",
            json!({"num_ctx": outgoing.context_tokens, "num_predict": outgoing.output_tokens}),
        ),
        ("think", think.into()),
        ("tools", tool_list(tools, function_tool)),
        ("messages", std::iter::once(system).chain(history).collect()),
    ])
}

fn messages(message: Message) -> Vec<Value> {
    match message {
        Message::User { results, text } => {
            super::chat::user_messages(results, text, Some("tool_name"))
        }
        Message::Assistant(Turn { native: Some(native), .. }) => vec![native.json],
        Message::Assistant(Turn { text, calls, .. }) => vec![assistant(&text, "", &calls)],
    }
}

fn assistant(text: &str, thinking: &str, calls: &[ToolCall]) -> Value {
    let spell = |call: &ToolCall| json!({"id": call.id, "function": {"name": call.name, "arguments": arguments_object(call)}});
    object([
        ("role", "assistant".into()),
        ("content", text.into()),
        ("thinking", (!thinking.is_empty()).then_some(thinking).into()),
        (
            "tool_calls",
            (!calls.is_empty()).then(|| Value::from_iter(calls.iter().map(spell))).into(),
        ),
    ])
}

#[derive(Default)]
pub(super) struct Events {
    thinking: String,
    calls: Vec<ToolCall>,
    last: Option<Value>,
}

impl Reader for Events {
    fn event(&mut self, event: Value, text: &mut String) -> Result<Flow, Fault> {
        let message = &event["message"];
        text.push_str(text_of(&message["content"]));
        self.thinking.push_str(text_of(&message["thinking"]));
        self.calls.extend(items_of(&message["tool_calls"]).iter().map(|call| {
            let function = &call["function"];
            tool_call(text_of(&call["id"]), text_of(&function["name"]), &function["arguments"])
        }));
        if event["done"] != true {
            return Ok(Flow::More);
        }
        self.last = Some(event);
        Ok(Flow::Done)
    }

    fn finish(self: Box<Self>, text: String) -> Result<Reading, Fault> {
        let last = self.last.ok_or_else(Fault::unfinished)?;
        let ending = match text_of(&last["done_reason"]) {
            "stop" | "" if text.is_empty() && self.calls.is_empty() => return Err(Fault::empty()),
            "stop" | "" => natural_ending(&self.calls),
            "length" => Ending::CutOff(OUTPUT_LIMIT.to_owned()),
            reason => return Err(Fault::unknown_stop(reason)),
        };
        let counts = Counts {
            input: last["prompt_eval_count"].as_u64(),
            cached: None,
            output: last["eval_count"].as_u64(),
        };
        let native = assistant(&text, &self.thinking, &self.calls);
        Ok(Reading { text, calls: self.calls, native, ending, counts })
    }
}
