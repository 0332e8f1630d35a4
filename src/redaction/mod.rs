//! Passes a stored thread through today's file policy and masks, before it is sent again or shown.
//!
//! What askbase printed knows its sources, and loses the blocks of hidden files. What a model wrote
//! is matched against those files' words.
//!
//! Invariants: only copies in memory change, so a file that is visible again is back in its
//! threads. A thread that needs no change stays the same byte for byte, so that the provider's
//! cache and signatures hold.

mod hidden_files;
mod hidden_text;
mod new_masks;
mod thread;

use std::ops::Range;

use serde_json::Value;

use hidden_files::HiddenFiles;
pub use hidden_files::is_hidden;
use hidden_text::{HiddenText, LEFT_OUT};
use new_masks::NewMasks;
pub use thread::UnredactedThread;

use crate::answer::{Answer, Citation, Pending, ProposalSummary};
use crate::config::Settings;
use crate::model::{Message, ToolCall, ToolResult};
use crate::sourced::{Sourced, from_no_file};
use crate::store::{CallState, Step};
use crate::tools::path_argument;
use crate::workspace::View;

/// Arguments that name a place and quote nothing.
const PLACE_ARGUMENTS: [&str; 5] = ["path", "directory", "glob", "action", "revision"];

/// A thread under today's policy and masks. No other may be sent or shown.
#[derive(Default)]
pub struct RedactedThread {
    steps: Vec<Step>,
    answers: Vec<Answer>,
}

struct Redaction {
    files: HiddenFiles,
    hidden: HiddenText,
    masks: NewMasks,
}

impl RedactedThread {
    /// Leaves out of a thread, and of the proposals that `view` has staged, the text of files that
    /// are hidden by now, and masks the secrets that are recognised by now. The view is the
    /// thread's own: it has the thread's selections.
    pub fn new(thread: UnredactedThread, view: &View, settings: &Settings) -> Self {
        let (printed, selections) = (thread.printed(), thread.selections());
        let files = HiddenFiles::of(&thread, &printed, view, settings);
        let hidden = HiddenText::of(&thread, &printed, &files);
        let redaction = Redaction { files, hidden, masks: NewMasks::of(&thread, &printed, view) };

        let UnredactedThread { mut steps, mut answers, .. } = thread;
        answers.iter_mut().for_each(|answer| answer.selections = selections.clone());
        if !redaction.files.is_empty() || !redaction.masks.is_empty() {
            let mut has_changed = false;
            steps.iter_mut().for_each(|step| redaction.step(step, &mut has_changed));
            answers.iter_mut().for_each(|answer| redaction.answer(answer));
            for staged in view.staged() {
                let mut text = from_no_file(staged.text());
                replace_lines(&mut text, |line| redaction.hidden.remove_from(line));
                view.stage(&staged.path, &text);
            }
        }
        Self { steps, answers }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// What the model is sent.
    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    /// What the user is shown. Each answer carries the whole thread's selections.
    pub fn into_answers(self) -> Vec<Answer> {
        self.answers
    }
}

/// Leaves out the diff of a proposal whose file is hidden by now.
pub fn redact_diff(view: &View, proposal: &mut ProposalSummary) {
    if is_hidden(view, &proposal.path) {
        proposal.diff = LEFT_OUT.into();
    }
}

impl Redaction {
    /// `has_changed` tells whether any message of the thread has been changed so far.
    fn step(&self, step: &mut Step, has_changed: &mut bool) {
        for message in &mut step.messages {
            let stored = message.clone();
            self.message(message);
            *has_changed |= *message != stored;

            // Its reasoning may quote what was left out, and its signature covers all before it.
            if let (Message::Assistant(turn), true) = (message, *has_changed) {
                turn.native = None;
            }
        }

        step.delegated.clear();
        step.shown.lines.retain(|seen| !self.files.hides(&seen.path, seen.revision.as_deref()));
        for line in step.shown.lines.iter_mut().flat_map(|seen| &mut seen.lines) {
            *line = self.masks.apply(line);
        }

        let Some(paused) = &mut step.paused else { return };
        self.text(&mut paused.question);
        for state in &mut paused.calls {
            match state {
                CallState::Done(result) => self.result(result),
                CallState::Waiting { call, pending } => {
                    self.call(call);
                    self.pending(pending);
                }
            }
        }
    }

    fn message(&self, message: &mut Message) {
        match message {
            Message::User { results, text } => {
                results.iter_mut().for_each(|result| self.result(result));
                self.sourced(text);
            }
            Message::Assistant(turn) => {
                turn.calls.iter_mut().for_each(|call| self.call(call));
                self.text(&mut turn.text);
            }
        }
    }

    fn result(&self, result: &mut ToolResult) {
        // A report says what the sub-agent read, and may be all about a hidden file.
        if result.name == "delegate" && self.files.any_was_quoted() {
            result.text = LEFT_OUT.into();
        }
        self.sourced(&mut result.text);
    }

    fn call(&self, call: &mut ToolCall) {
        let Ok(stored) = serde_json::from_str::<Value>(&call.arguments) else {
            return self.text(&mut call.arguments);
        };
        let mut arguments = stored.clone();
        self.arguments(&mut arguments);
        if arguments != stored {
            call.arguments = arguments.to_string();
        }
    }

    fn arguments(&self, arguments: &mut Value) {
        let is_on_hidden_file =
            path_argument(arguments).is_some_and(|path| self.files.hides(&path, None));
        match arguments {
            Value::String(text) if is_on_hidden_file || self.hidden.is_quote(text) => {
                *text = LEFT_OUT.into()
            }
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.arguments(item)),
            Value::Object(named) => {
                for (name, value) in named {
                    match value {
                        _ if PLACE_ARGUMENTS.contains(&name.as_str()) => {}
                        Value::String(text) if is_on_hidden_file => *text = LEFT_OUT.into(),
                        _ => self.arguments(value),
                    }
                }
            }
            _ => {}
        }
    }

    fn pending(&self, pending: &mut Pending) {
        match pending {
            Pending::Question { question, options } => {
                options.iter_mut().chain([question]).for_each(|text| self.text(text));
            }
            Pending::Web { query } => self.text(query),
        }
    }

    fn answer(&self, answer: &mut Answer) {
        let stored = thread::text_of(answer);
        let mut text = stored.clone();
        self.sourced(&mut text);
        if text != stored {
            (answer.text, answer.blocks) = (text.to_string(), text.blocks().to_vec());
            find_mentions_again(answer, &stored);
            find_excerpts_again(answer, &stored);
        }

        self.text(&mut answer.question);
        answer.stop_reason.iter_mut().for_each(|reason| self.text(reason));
        let hidden = self.hidden_ranges(&stored);
        for Citation { claim, .. } in &mut answer.citations {
            // In a local answer a claim is the name or the line that stands beside the citation.
            match hidden
                .iter()
                .any(|bytes| !claim.is_empty() && stored[bytes.clone()].contains(&**claim))
            {
                true => *claim = LEFT_OUT.into(),
                false => self.text(claim),
            }
        }
        answer.trace.iter_mut().for_each(|call| self.arguments(&mut call.input));
        answer.pending.iter_mut().for_each(|pending| self.pending(pending));
        for proposal in &mut answer.proposals {
            if self.files.hides(&proposal.path, None) {
                proposal.diff = LEFT_OUT.into();
            }
            self.text(&mut proposal.diff);
        }
    }

    fn text(&self, text: &mut String) {
        let mut prose = from_no_file(&text);
        self.sourced(&mut prose);
        *text = prose.into();
    }

    /// Outside its blocks a text may repeat the model's words, as a summary or a search's pattern.
    fn sourced(&self, text: &mut Sourced) {
        let hidden = self.hidden_ranges(text).into_iter();
        text.replace_ranges(&hidden.map(|bytes| (bytes, LEFT_OUT.into())).collect::<Vec<_>>());
        replace_lines(text, |line| self.masks.apply(&self.hidden.remove_from(line)));
    }

    /// In order, and joined where no word lies between them.
    fn hidden_ranges(&self, text: &Sourced) -> Vec<Range<usize>> {
        let blocks = text.blocks().iter().filter(|block| self.files.hides_block(block));
        let mut ranges: Vec<_> = blocks.map(|block| block.bytes.clone()).collect();
        ranges.sort_by_key(|bytes| bytes.start);
        ranges.dedup_by(|next, bytes| {
            let between = text.get(bytes.end..next.start).unwrap_or_default();
            let joins = between.chars().all(|c| c.is_whitespace() || c == ',');
            if joins {
                bytes.end = bytes.end.max(next.end);
            }
            joins
        });
        ranges
    }
}

/// Lines in a row that are all left out become one.
fn replace_lines(text: &mut Sourced, new_line: impl Fn(&str) -> String) {
    let (mut edits, mut start) = (Vec::<(Range<usize>, String)>::new(), 0);
    for line in text.split('\n') {
        let (bytes, new) = (start..start + line.len(), new_line(line));
        start = bytes.end + 1;
        match edits.last_mut() {
            Some((above, last))
                if new == LEFT_OUT && new == *last && above.end + 1 == bytes.start =>
            {
                above.end = bytes.end
            }
            _ if new != line => edits.push((bytes, new)),
            _ => {}
        }
    }
    text.replace_ranges(&edits);
}

/// Moves each citation's mentions to where they stand in an answer's changed text.
fn find_mentions_again(answer: &mut Answer, stored_text: &str) {
    let mut mentions = Vec::new();
    for (index, citation) in answer.citations.iter_mut().enumerate() {
        mentions.extend(citation.mentions.drain(..).map(|range| (index, range)));
    }
    mentions.sort_by_key(|(_, range)| range.start);

    let mut searched = 0;
    for (index, range) in mentions {
        let Some(spelling) = stored_text.get(range) else { continue };
        let Some(offset) = answer.text[searched..].find(spelling) else { continue };
        let start = searched + offset;
        searched = start + spelling.len();
        answer.citations[index].mentions.push(start..searched);
    }
}

/// The same for its code blocks. One that has changed is dropped, since its lines cannot be numbered.
fn find_excerpts_again(answer: &mut Answer, stored_text: &str) {
    let (text, mut searched) = (&answer.text, 0);
    answer.code_blocks.retain_mut(|block| {
        let spelling = stored_text.get(block.fenced.clone());
        let Some(offset) = spelling.and_then(|it| text[searched..].find(it)) else { return false };

        let (from, to) = (block.fenced.start, searched + offset);
        for bytes in block.ranges_mut() {
            *bytes = bytes.start - from + to..bytes.end - from + to;
        }
        searched = block.fenced.end;
        true
    });
}
