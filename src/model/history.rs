//! Turns a stored conversation into one that any server accepts.
//!
//! Invariant: a message comes out the same whatever follows its reply, so caches keep hitting.

use std::collections::{HashMap, HashSet};

use super::wire::flagged_text;
use super::{Message, Native, ToolResult, Turn};

/// OpenAI's Chat Completions takes no longer call id.
const MAX_ID_BYTES: usize = 40;

/// Keeps the native form only of turns that `replays` accepts, and makes the sides alternate.
/// Without tools, calls and results become text: such a server may refuse them even in history.
pub(super) fn prepare(
    messages: &[Message],
    has_tools: bool,
    replays: impl Fn(&Native) -> bool,
) -> Vec<Message> {
    let mut prepared = Vec::with_capacity(messages.len());
    let mut ids = Ids::default();
    for message in messages {
        match message.clone() {
            Message::User { mut results, text } if has_tools => {
                results.iter_mut().for_each(|result| ids.follow(result));
                push_user(&mut prepared, results, text);
            }
            Message::User { results, text } => {
                let told = |result: ToolResult| {
                    format!("Result of {}:\n{}", result.name.clone(), flagged_text(result))
                };
                push_user(
                    &mut prepared,
                    Vec::new(),
                    paragraphs(results.into_iter().map(told).chain([text])),
                );
            }
            Message::Assistant(turn) if turn.text.trim().is_empty() && turn.calls.is_empty() => {}
            Message::Assistant(mut turn) if has_tools => {
                turn.native = turn.native.filter(&replays);
                ids.admit(&mut turn);
                prepared.push(Message::Assistant(turn));
            }
            Message::Assistant(Turn { text, calls, native }) => {
                let told = calls
                    .iter()
                    .map(|call| format!("(I ran {} with {}.)", call.name, call.arguments));
                let text = paragraphs([text].into_iter().chain(told));
                let native = native.filter(|native| calls.is_empty() && replays(native));
                prepared.push(Message::Assistant(Turn { text, calls: Vec::new(), native }));
            }
        }
    }
    prepared
}

/// The bytes of text in a conversation.
pub(super) fn size(messages: &[Message]) -> usize {
    let of_message = |message: &Message| match message {
        Message::User { results, text } => {
            text.len() + results.iter().map(|result| result.text.len()).sum::<usize>()
        }
        Message::Assistant(Turn { text, calls, .. }) => {
            text.len() + calls.iter().map(|call| call.arguments.len()).sum::<usize>()
        }
    };
    messages.iter().map(of_message).sum()
}

/// Many chat templates refuse two user messages in a row.
fn push_user(prepared: &mut Vec<Message>, results: Vec<ToolResult>, text: String) {
    match prepared.last_mut() {
        Some(Message::User { results: earlier_results, text: earlier }) => {
            earlier_results.extend(results);
            *earlier = paragraphs([std::mem::take(earlier), text].into_iter());
        }
        _ => prepared.push(Message::User { results, text }),
    }
}

fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Renames calls from other servers where this one would refuse their ids: odd ones, and those
/// that start again from `call_0` in every turn.
#[derive(Default)]
struct Ids {
    used: HashSet<String>,
    /// The ids that the last turn's calls go by, last call first.
    sent_as: HashMap<String, Vec<String>>,
}

impl Ids {
    fn admit(&mut self, turn: &mut Turn) {
        self.sent_as.clear();
        for call in &mut turn.calls {
            let original = call.id.clone();
            let is_plain = (1..=MAX_ID_BYTES).contains(&original.len())
                && original
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            if turn.native.is_none() && (!is_plain || self.used.contains(&original)) {
                call.id = format!("call{:05}", self.used.len());
            }
            self.used.insert(call.id.clone());
            self.sent_as.entry(original).or_default().insert(0, call.id.clone());
        }
    }

    fn follow(&mut self, result: &mut ToolResult) {
        if let Some(id) = self.sent_as.get_mut(&result.call_id).and_then(Vec::pop) {
            result.call_id = id;
        }
    }
}
