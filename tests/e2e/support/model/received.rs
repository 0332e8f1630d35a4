//! A request as the scripted model saw it, read the same way whatever its protocol.

use std::collections::HashSet;

use axum::http::HeaderMap;
use serde_json::Value;

use super::Protocol;

#[derive(Debug)]
pub struct Received {
    /// Its place among the requests, from 0.
    pub index: usize,
    pub protocol: Protocol,
    pub path: String,
    pub headers: HeaderMap,
    pub raw: String,
    pub body: Value,
    /// Requests with the same port came over one connection.
    pub client_port: u16,
}

#[derive(Clone, Debug)]
pub struct SentResult {
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

enum Part {
    User(String),
    Assistant,
    Call(String),
    Result(SentResult),
}

impl Received {
    pub fn system(&self) -> String {
        text_of(match self.protocol {
            Protocol::Anthropic => &self.body["system"],
            Protocol::Responses => &self.body["instructions"],
            Protocol::Chat | Protocol::Ollama => &self.body["messages"][0]["content"],
        })
    }

    pub fn tool_names(&self) -> Vec<String> {
        let name = |tool: &Value| text_of(&tool.get("function").unwrap_or(tool)["name"]);
        list(&self.body["tools"]).iter().map(name).collect()
    }

    /// False when the request asks for an answer without tools.
    pub fn may_call(&self) -> bool {
        let choice = &self.body["tool_choice"];
        !self.tool_names().is_empty() && choice != "none" && choice["type"] != "none"
    }

    /// The history, as the protocol spells it.
    pub fn messages(&self) -> &[Value] {
        list(&self.body[if self.protocol == Protocol::Responses { "input" } else { "messages" }])
    }

    /// The first user message: the question, with its briefing.
    pub fn first_text(&self) -> String {
        self.parts().into_iter().find_map(Part::into_text).unwrap_or_default()
    }

    /// The user's text since the model's last turn.
    pub fn new_text(&self) -> String {
        self.new_parts().into_iter().filter_map(Part::into_text).collect()
    }

    /// The tool results since the model's last turn, in the order sent.
    pub fn results(&self) -> Vec<SentResult> {
        let result = |part| if let Part::Result(result) = part { Some(result) } else { None };
        self.new_parts().into_iter().filter_map(result).collect()
    }

    /// Every string in the request, unescaped, one after another.
    pub fn text(&self) -> String {
        fn gather(value: &Value) -> String {
            match value {
                Value::String(text) => format!("{text}\n"),
                Value::Array(items) => items.iter().map(gather).collect(),
                Value::Object(fields) => fields.values().map(gather).collect(),
                _ => String::new(),
            }
        }
        gather(&self.body)
    }

    /// Whether this begins with the very bytes of an earlier request, to the end of its history.
    pub fn extends(&self, earlier: &Self) -> bool {
        let last = earlier.messages().last().unwrap().to_string();
        self.raw.starts_with(&earlier.raw[..earlier.raw.rfind(&last).unwrap() + last.len()])
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// What a real provider would refuse in this history.
    pub(super) fn violation(&self) -> Option<String> {
        let parts = self.parts();
        let (mut open, mut seen, mut answering) = (Vec::<&String>::new(), HashSet::new(), false);
        for part in &parts {
            match part {
                Part::Result(result) => {
                    let Some(at) = open.iter().position(|id| **id == result.id) else {
                        return Some(format!("result {} has no call", result.id));
                    };
                    open.remove(at);
                    answering = !open.is_empty();
                }
                Part::Call(id) if !seen.insert(id) => return Some(format!("two calls are {id}")),
                Part::Call(id) if !answering => open.push(id),
                Part::Assistant | Part::User(_) if open.is_empty() => {}
                _ => break,
            }
        }
        if let Some(id) = open.first() {
            return Some(format!("call {id} has no result"));
        }
        let ends_well = matches!(parts.last(), Some(Part::User(_) | Part::Result(_)));
        (!ends_well).then(|| "the last message is not the user's".to_owned())
    }

    fn new_parts(&self) -> Vec<Part> {
        let mut parts = self.parts();
        let last = parts.iter().rposition(|part| matches!(part, Part::Assistant | Part::Call(_)));
        parts.split_off(last.map_or(0, |at| at + 1))
    }

    fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        for message in self.messages() {
            let content = &message["content"];
            match message["role"].as_str().or(message["type"].as_str()).unwrap_or_default() {
                "assistant" => {
                    parts.push(Part::Assistant);
                    let blocks = list(content).iter().filter(|block| block["type"] == "tool_use");
                    let calls = blocks.chain(list(&message["tool_calls"]));
                    parts.extend(calls.map(|call| Part::Call(text_of(&call["id"]))));
                }
                "user" if content.is_string() => parts.push(Part::User(text_of(content))),
                "user" => parts.extend(list(content).iter().map(|block| {
                    match block["type"] == "tool_result" {
                        true => Part::Result(SentResult {
                            id: text_of(&block["tool_use_id"]),
                            text: text_of(&block["content"]),
                            is_error: block["is_error"] == true,
                        }),
                        false => Part::User(text_of(&block["text"])),
                    }
                })),
                "tool" => parts.push(unflagged(&message["tool_call_id"], content)),
                "function_call" => parts.push(Part::Call(text_of(&message["call_id"]))),
                "function_call_output" => {
                    parts.push(unflagged(&message["call_id"], &message["output"]));
                }
                _ => {}
            }
        }
        parts
    }
}

impl Part {
    fn into_text(self) -> Option<String> {
        if let Self::User(text) = self { Some(text) } else { None }
    }
}

/// A result in a protocol that has no error flag.
fn unflagged(id: &Value, content: &Value) -> Part {
    let text = text_of(content);
    Part::Result(SentResult { id: text_of(id), is_error: text.starts_with("Error: "), text })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        blocks => list(blocks).iter().map(|block| text_of(&block["text"])).collect(),
    }
}
