//! The messages that the model sees, and the ledger of the lines in them.
//!
//! Invariant: messages are only appended, until a restart replaces them all. So the provider's
//! cached prefix holds, and so do its signatures.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use crate::answer::Span;
use crate::citation::{Checked, Ledger, Shown};
use crate::model::{BYTES_PER_TOKEN, Message};
use crate::sourced::{Sourced, from_no_file, sourced};
use crate::store::{Paused, Step};

#[derive(Default)]
pub struct Conversation {
    pub messages: Vec<Message>,
    /// All that the model has been shown in this thread.
    pub ledger: Arc<Ledger>,
    /// The part of that which it can still see.
    pub in_window: Arc<Ledger>,
    /// What the newest messages show. It counts as seen once a request with them gets a reply.
    pub unsent: Shown,
    /// The lines that this run's briefing and calls turned up, in order, with their revisions.
    pub found: Vec<(Span, Option<String>)>,
    /// What has happened since the thread's last turn. The next message tells the model.
    pub news: Vec<String>,
    /// What is not stored yet.
    pub step: Step,
    /// The decisions on proposals that the model has heard of.
    told: HashSet<String>,
    /// How many messages the last request held, and the provider's count of its tokens.
    last_request: (usize, usize),
}

impl Conversation {
    /// Replays a stored thread, and returns the pause that it ends in, if any.
    pub fn resume(steps: Vec<Step>) -> (Self, Option<Paused>) {
        let mut conversation = Self::default();
        let mut paused = None;
        for step in without_refused_questions(steps) {
            if step.restart {
                conversation.forget();
            }
            conversation.mark_as_seen();
            conversation.messages.extend(step.messages);
            conversation.unsent = step.shown;
            conversation.told.extend(step.told);
            paused = step.paused;
        }
        conversation.mark_as_seen();
        (conversation, paused)
    }

    pub fn push(&mut self, message: Message, shown: Shown) {
        self.step.messages.push(message.clone());
        self.messages.push(message);
        self.show(shown);
    }

    pub fn show(&mut self, shown: Shown) {
        self.found.extend(shown.lines.iter().filter(|seen| !seen.staged).map(|seen| {
            let last = seen.start_line + seen.lines.len() as u32 - 1;
            (Span::new(&seen.path, seen.start_line, last), seen.revision.clone())
        }));
        self.step.shown.extend(shown.clone());
        self.unsent.extend(shown);
    }

    /// Takes note of a reply, whose request had this size.
    pub fn replied(&mut self, prompt_tokens: u64) {
        self.last_request = (self.messages.len(), prompt_tokens as usize);
        self.mark_as_seen();
    }

    /// Starts again from one message. Lines that were never sent count as seen only if `shown` has them.
    pub fn restart(&mut self, text: Sourced, shown: Shown) {
        self.forget();
        let (delegated, told) = (self.unstored_texts(), mem::take(&mut self.step.told));
        self.step = Step { restart: true, delegated, told, ..Step::default() };
        self.push(Message::user(text), shown);
    }

    /// The text from files that no stored step holds. For a sub-agent, that is all it was shown.
    pub fn unstored_texts(&self) -> Vec<Sourced> {
        self.step.texts().filter(|text| !text.blocks().is_empty()).cloned().collect()
    }

    /// An estimate of the next request's size that errs on the high side.
    pub fn tokens(&self, fixed_bytes: usize) -> usize {
        let (count, tokens) = self.last_request;
        let all = fixed_bytes + bytes(&self.messages);
        match count {
            0 => all / BYTES_PER_TOKEN,
            // A server that drops old messages silently reports only what it kept.
            _ => (tokens + bytes(&self.messages[count..]) / BYTES_PER_TOKEN)
                .max(all / (BYTES_PER_TOKEN + 1)),
        }
    }

    /// Adds to the news each decision on a proposal that the model has not heard of.
    pub fn note_decisions(&mut self, decisions: Vec<String>) {
        let news = decisions.into_iter();
        self.news.extend(news.filter(|news| self.told.insert(news.clone())));
    }

    /// Marks the news as told, once a message holds it.
    pub fn news_told(&mut self) {
        self.step.told.extend(self.news.iter().cloned());
    }

    /// Keeps a local answer, so that a model can take the thread up later.
    pub fn tell_of_local_answer(&mut self, question: &str, answer: &Checked) {
        let text = sourced!(
            "# Earlier question\n{}\n\nIt was answered by a local search, with this:\n{}",
            from_no_file(question),
            answer.sourced_text()
        );
        self.push(Message::user(text), Shown::default());
    }

    fn mark_as_seen(&mut self) {
        let shown = mem::take(&mut self.unsent);
        Arc::make_mut(&mut self.in_window).record(shown.clone());
        Arc::make_mut(&mut self.ledger).record(shown);
    }

    fn forget(&mut self) {
        self.messages.clear();
        (self.in_window, self.unsent, self.last_request) = Default::default();
    }
}

/// A provider that declined a question declines any conversation that still holds it.
fn without_refused_questions(steps: Vec<Step>) -> Vec<Step> {
    let (mut kept, mut question_start) = (Vec::new(), 0);
    for step in steps {
        if step.opens_question {
            question_start = kept.len();
        }
        if step.refused { kept.truncate(question_start) } else { kept.push(step) }
    }
    kept
}

fn bytes(messages: &[Message]) -> usize {
    /// A message's, call's or result's JSON, without its text.
    const WRAPPING: usize = 80;

    let parts = |message: &Message| match message {
        Message::User { results, .. } => 1 + results.len(),
        Message::Assistant(turn) => 1 + turn.calls.len(),
    };
    messages.iter().map(|message| message.bytes() + parts(message) * WRAPPING).sum()
}
