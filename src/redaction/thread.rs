//! A thread as it is stored, and the text in it.

use crate::answer::{Answer, Citation, Selections};
use crate::citation::Seen;
use crate::model::Message;
use crate::proposal::Proposal;
use crate::sourced::{Block, Sourced, from_no_file};
use crate::store::Step;

/// It holds what was visible in its day, so it is neither sent nor shown.
#[derive(Default)]
pub struct UnredactedThread {
    pub steps: Vec<Step>,
    pub answers: Vec<Answer>,
    pub proposals: Vec<Proposal>,
}

impl UnredactedThread {
    pub fn selections(&self) -> Selections {
        Selections::of(self.answers.iter().flat_map(|answer| answer.selections.paths()).cloned())
    }

    /// All that askbase has printed for a model or a user.
    pub(super) fn printed(&self) -> Vec<Sourced> {
        let for_model = self.steps.iter().flat_map(Step::texts).cloned();
        for_model.chain(self.answers.iter().map(text_of)).collect()
    }

    /// The user's questions and the model's replies, without the arguments of calls.
    pub(super) fn prose(&self) -> impl Iterator<Item = &str> {
        let messages = self.steps.iter().flat_map(|step| &step.messages);
        let replies = messages.filter_map(|message| match message {
            Message::Assistant(turn) => Some(turn.text.as_str()),
            Message::User { .. } => None,
        });
        replies.chain(self.answers.iter().map(|answer| answer.question.as_str()))
    }

    pub(super) fn seen(&self) -> impl Iterator<Item = &Seen> {
        self.steps.iter().flat_map(|step| &step.shown.lines)
    }
}

/// An answer's text with its sources. The lines of an excerpt come from its citation's file.
pub(super) fn text_of(answer: &Answer) -> Sourced {
    let excerpts = answer.code_blocks.iter().filter_map(|excerpt| {
        let Citation { span, revision, .. } = answer.citations.get(excerpt.citation?)?;
        Some(Block::new(excerpt.code.clone(), &span.path, revision.as_deref()))
    });

    let mut text = from_no_file(&answer.text);
    text.add_blocks(answer.blocks.iter().cloned().chain(excerpts));
    text
}

/// A line without the number that the model was shown before it, which it may have copied too.
pub(super) fn unnumbered(line: &str) -> &str {
    match line.split_once('\t') {
        Some((label, text)) if label.ends_with(|c: char| c.is_ascii_digit()) => {
            text.trim().trim_matches('…')
        }
        _ => line,
    }
}
