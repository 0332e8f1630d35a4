//! Makes a turn of what a server sent.
//!
//! Invariant: a turn holds calls only if its reply ended cleanly and was allowed to make them, and
//! keeps its native form only if that says the same.

use std::collections::HashSet;

use super::fault::{Cause, Fault};
use super::wire::{Reading, new_call_id};
use super::{Ending, Native, Request, ToolCall, Turn, printed};

pub(super) struct Tidied {
    pub turn: Turn,
    pub ending: Ending,
    /// Whether the model began calls that cannot be run.
    pub lost_calls: bool,
}

pub(super) fn tidy(reading: Reading, request: Request<'_>, author: &str) -> Result<Tidied, Fault> {
    let Reading { text, calls: sent_calls, native, ending, .. } = reading;
    let may_call = request.may_call && !request.tools.is_empty();
    let words = printed::without_reasoning(&text);
    let printed = sent_calls.is_empty().then(|| printed::calls(words, request.tools)).flatten();
    let tried_to_call = printed.is_some() || !sent_calls.is_empty();
    let (words, calls) = printed.unwrap_or_else(|| (words, sent_calls.clone()));
    let (words, calls, ending) = match ending {
        Ending::Refused(_) => ("", Vec::new(), ending),
        Ending::CutOff(_) => (words, Vec::new(), ending),
        _ if !tried_to_call || !may_call => (words, Vec::new(), Ending::Answer),
        _ if calls.is_empty() => {
            return Err(Fault::new(Cause::Slip, "the model printed a garbled tool call as text"));
        }
        _ => (words, with_distinct_ids(calls), Ending::Calls),
    };
    let is_as_sent = match ending {
        Ending::Answer => !tried_to_call,
        Ending::Calls => calls == sent_calls,
        Ending::CutOff(_) | Ending::Refused(_) => false,
    };
    let lost_calls = tried_to_call && calls.is_empty();
    let native = is_as_sent.then(|| Native { author: author.to_owned(), json: native });
    Ok(Tidied { turn: Turn { text: words.to_owned(), calls, native }, ending, lost_calls })
}

fn with_distinct_ids(mut calls: Vec<ToolCall>) -> Vec<ToolCall> {
    let mut ids = HashSet::new();
    for call in calls.iter_mut().filter(|call| !ids.insert(call.id.clone())) {
        call.id = new_call_id();
    }
    calls
}
