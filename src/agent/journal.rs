//! Writes a run into its thread turn by turn, and builds its Answer.
//!
//! Invariant: a failure to store never costs the user the answer. It becomes a warning.

use std::mem;
use std::sync::Arc;

use super::compose;
use super::conversation::Conversation;
use super::meter::Meter;
use super::outcome::End;
use crate::answer::{Answer, Kind, Stop};
use crate::citation::follow::anchor_all;
use crate::proposal::Proposal;
use crate::store::{Cursor, Store};
use crate::tools::Context;

/// What the thread shows of a run until its end is written.
const UNFINISHED: &str = "This run has not ended, or was interrupted. Follow up to go on.";

pub struct Journal {
    pub(super) answer: Answer,
    store: Option<Arc<Store>>,
    cursor: Cursor,
}

impl Journal {
    /// `answer` holds what is known before the run: its thread, question and warnings.
    pub fn new(answer: Answer, store: anyhow::Result<Arc<Store>>, cursor: Cursor) -> Self {
        let answer = Answer { stop: Stop::Cancelled, text: UNFINISHED.into(), ..answer };
        let mut journal = Self { answer, store: None, cursor };
        journal.store = store.map_err(|error| journal.warn(&error)).ok();
        journal
    }

    /// Stores what is new in the conversation, with the answer as it stands.
    pub(super) fn save(
        &mut self,
        conversation: &mut Conversation,
        meter: &Meter,
        context: &Context,
    ) {
        let tally = meter.tally.lock().clone();
        let proposals = context.staging.changed();
        let answer = &mut self.answer;
        (answer.usage, answer.trace, answer.links, answer.ms) =
            (tally.usage, tally.trace, tally.links, meter.elapsed_ms());
        answer.proposals =
            proposals.iter().filter(|it| it.is_pending()).map(Proposal::summary).collect();
        let step = mem::take(&mut conversation.step);
        let Some(store) = &self.store else { return };
        let stored = tokio::task::block_in_place(|| {
            store.record(&mut self.cursor, &step, answer, &proposals)
        });
        if let Err(error) = stored {
            // A later step would follow a gap.
            self.store = None;
            self.warn(&error);
        }
    }

    pub(super) fn finish(
        mut self,
        mut conversation: Conversation,
        end: End,
        meter: &Meter,
        context: &Context,
    ) -> Answer {
        let End { mut checked, halt, pending, nothing_found } = end;
        let answer = &mut self.answer;
        let has_text = !checked.text.trim().is_empty();
        if answer.kind == Kind::Model
            && has_text
            && checked.citations.is_empty()
            && checked.commits.is_empty()
        {
            answer
                .warnings
                .push("This answer has no citation, so nothing in it was checked.".into());
        }
        if let Some(halt) = &halt {
            compose::paragraph(&mut checked, halt.why.trim_end());
            if matches!(
                halt.stop,
                Stop::TurnLimit | Stop::TokenBudget | Stop::TimeLimit | Stop::RepeatedCall
            ) {
                checked.text.push_str(" Follow up in this thread to continue.");
            }
            if checked.citations.is_empty() && pending.is_none() {
                compose::found_so_far(&mut checked, &conversation.found, &context.view);
            }
        }
        tokio::task::block_in_place(|| anchor_all(&context.view, &mut checked.citations));
        answer.stop = halt.map_or(Stop::Complete, |halt| halt.stop);
        (answer.text, answer.citations, answer.commits) =
            (checked.text, checked.citations, checked.commits);
        (answer.pending, answer.nothing_found) = (pending, nothing_found);
        self.save(&mut conversation, meter, context);
        self.answer
    }

    fn warn(&mut self, error: &anyhow::Error) {
        self.answer.warnings.push(format!("This answer was not saved: {error:#}"));
    }
}
