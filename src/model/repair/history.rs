//! Turns a stored conversation into one that any server accepts.
//!
//! Invariant: later messages never change how an answered one is sent, so caches keep hitting.

use std::collections::{HashMap, HashSet};

use crate::model::{Message, Native, ToolResult, Turn};
use crate::sourced::{Sourced, from_no_file};

/// OpenAI's Chat Completions takes no longer call id.
const MAX_ID_BYTES: usize = 40;

/// Keeps the native form only of turns that `replays` accepts, and makes the sides alternate.
/// Without tools, calls and results become text: such a server may refuse them even in history.
pub fn repair(
    messages: &[Message],
    has_tools: bool,
    replays: impl Fn(&Native) -> bool,
) -> Vec<Message> {
    let mut repaired = Vec::with_capacity(messages.len());
    let mut ids = CallIds::default();
    for message in messages {
        match message.clone() {
            Message::User { mut results, text } if has_tools => {
                results.iter_mut().for_each(|result| ids.rename_result(result));
                push_user(&mut repaired, results, text);
            }
            Message::User { results, text } => {
                let as_text = |result: ToolResult| {
                    format!("Result of {}:\n{}", result.name.clone(), result.flagged_text())
                };
                let text = paragraphs(results.into_iter().map(as_text).chain([text.into()]));
                push_user(&mut repaired, Vec::new(), from_no_file(text));
            }
            Message::Assistant(turn) if turn.text.trim().is_empty() && turn.calls.is_empty() => {}
            Message::Assistant(mut turn) if has_tools => {
                turn.native = turn.native.filter(&replays);
                ids.rename_calls(&mut turn);
                repaired.push(Message::Assistant(turn));
            }
            Message::Assistant(Turn { text, calls, native }) => {
                let as_text =
                    calls.iter().map(|it| format!("(I ran {} with {}.)", it.name, it.arguments));
                let text = paragraphs([text].into_iter().chain(as_text));
                let native = native.filter(|native| calls.is_empty() && replays(native));
                repaired.push(Message::Assistant(Turn { text, calls: Vec::new(), native }));
            }
        }
    }
    repaired
}

/// Many chat templates refuse two user messages in a row.
fn push_user(repaired: &mut Vec<Message>, results: Vec<ToolResult>, text: Sourced) {
    match repaired.last_mut() {
        Some(Message::User { results: earlier_results, text: earlier }) => {
            earlier_results.extend(results);
            let both = [std::mem::take(earlier), text].into_iter();
            *earlier = Sourced::join(both.filter(|text| !text.is_empty()), "\n\n");
        }
        _ => repaired.push(Message::User { results, text }),
    }
}

fn paragraphs(texts: impl Iterator<Item = String>) -> String {
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Renames calls from other servers where this one would refuse their ids: odd ones, and those
/// that start again from `call_0` in every turn.
#[derive(Default)]
struct CallIds {
    used: HashSet<String>,
    /// The ids that the last turn's calls go by, last call first.
    sent_as: HashMap<String, Vec<String>>,
}

impl CallIds {
    fn rename_calls(&mut self, turn: &mut Turn) {
        self.sent_as.clear();
        for call in &mut turn.calls {
            let original = call.id.clone();
            let is_plain = (1..=MAX_ID_BYTES).contains(&original.len())
                && original.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            if turn.native.is_none() && (!is_plain || self.used.contains(&original)) {
                call.id = format!("call{:05}", self.used.len());
            }
            self.used.insert(call.id.clone());
            self.sent_as.entry(original).or_default().insert(0, call.id.clone());
        }
    }

    fn rename_result(&mut self, result: &mut ToolResult) {
        if let Some(id) = self.sent_as.get_mut(&result.call_id).and_then(Vec::pop) {
            result.call_id = id;
        }
    }
}
