//! Writes a run into its thread turn by turn, and builds its Answer.
//!
//! Invariant: a failure to store never costs the user the answer. It becomes a warning.

use std::fs::File;
use std::mem;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use tokio::task::block_in_place;

use super::compose;
use super::conclusion::Conclusion;
use super::conversation::Conversation;
use super::meter::Meter;
use super::partial;
use super::streamed::StreamedText;
use crate::answer::{Answer, AnswerKind, Events, Stop};
use crate::citation::follow::anchor_all;
use crate::citation::{Checked, Shown};
use crate::store::Recording;
use crate::tools::Context;

/// The stops after which a follow-up can take the work further.
const LIMITS: [Stop; 4] = [Stop::TurnLimit, Stop::TokenBudget, Stop::TimeLimit, Stop::RepeatedCall];

pub struct Journal {
    pub answer: Answer,
    meter: Arc<Meter>,
    context: Context,
    streamed: Arc<Mutex<StreamedText>>,
    /// Keeps other questions off the thread until the run ends, even after a failure to store.
    recording: Option<Recording>,
    has_failed: bool,
}

impl Journal {
    pub fn new(
        answer: Answer,
        begun: Result<(Recording, File)>,
        meter: Arc<Meter>,
        context: Context,
    ) -> Self {
        let streamed = Arc::default();
        let mut journal =
            Self { answer, meter, context, streamed, recording: None, has_failed: false };
        match begun {
            Ok((recording, text_file)) => {
                journal.recording = Some(recording);
                journal.streamed.lock().file = Some(text_file);
            }
            Err(error) => journal.fail(&error),
        }
        journal
    }

    /// Passes events on, each once its text has been kept.
    pub fn listen(&self, events: Events) -> Events {
        let streamed = self.streamed.clone();
        Arc::new(move |event| {
            streamed.lock().take_in(&event);
            events(event);
        })
    }

    /// Stores what is new in the conversation, with the answer as it stands.
    pub fn save(&mut self, conversation: &mut Conversation) {
        let totals = self.meter.totals.lock().clone();
        let answer = &mut self.answer;
        (answer.usage, answer.trace, answer.links, answer.ms) =
            (totals.usage, totals.trace, totals.links, self.meter.elapsed_ms());
        answer.proposals = block_in_place(|| self.context.staging.summaries());

        let step = mem::take(&mut conversation.step);
        // After a failure, a later step would follow a gap.
        let Some(recording) = self.recording.as_ref().filter(|_| !self.has_failed) else { return };
        let stored = block_in_place(|| recording.record(&step, answer));
        if let Err(error) = stored {
            self.fail(&error);
        }
    }

    pub fn finish(mut self, mut conversation: Conversation, end: Conclusion) -> Answer {
        let Conclusion { mut checked, early_stop, pending, nothing_found } = end;
        let stop = early_stop.as_ref().map_or(Stop::Complete, |it| it.stop);
        if checked.text.is_empty() && !matches!(stop, Stop::Complete | Stop::Refused) {
            checked = self.keep_streamed_text(&mut conversation, stop);
        }

        let answer = &mut self.answer;
        let is_unchecked = checked.citations.is_empty() && checked.commits.is_empty();
        let has_answer = !checked.text.trim().is_empty() && pending.is_none();
        if answer.kind == AnswerKind::Model && has_answer && is_unchecked {
            let warning = "This answer has no citation, so nothing in it was checked.";
            answer.warnings.push(warning.into());
        }

        if let Some(revision) = answer.revision.as_ref().filter(|_| has_answer) {
            compose::put_first(&mut checked, &format!("About {revision}, not today's files."));
        }

        if let Some(early_stop) = &early_stop {
            let why = &early_stop.why;
            let mut reason = compose::reason_for_stopping(&mut checked, why, answer.partial);
            if LIMITS.contains(&stop) {
                let remedy = " Follow up in this thread to continue.";
                checked.text.push_str(remedy);
                reason.push_str(remedy);
            }
            answer.stop_reason = pending.is_none().then_some(reason);
            if checked.citations.is_empty() && pending.is_none() {
                compose::found_so_far(&mut checked, &conversation.found, &self.context.view);
            }
        }

        block_in_place(|| anchor_all(self.context.view.today(), &mut checked.citations));
        compose::put_into(answer, checked);
        (answer.stop, answer.pending, answer.nothing_found) = (stop, pending, nothing_found);
        self.save(&mut conversation);
        self.answer
    }

    /// Checks what the user has seen of a run that ends with no answer.
    fn keep_streamed_text(&mut self, conversation: &mut Conversation, stop: Stop) -> Checked {
        let text = self.streamed.lock().text.clone();
        if text.trim().is_empty() {
            return Checked::default();
        }

        // Text before a question back is whole, and already among the messages.
        if stop != Stop::NeedsInput {
            self.answer.partial = true;
            if self.streamed.lock().is_mid_reply() {
                conversation.replied(0);
            }
            conversation.push(partial::as_message(&text), Shown::default());
        }
        let (ledger, view) = (&conversation.ledger, &self.context.view);
        block_in_place(|| {
            partial::check_cut_text(&text, ledger, view, self.answer.model.as_deref())
        })
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.has_failed = true;
        self.answer.warnings.push(format!("This answer was not saved: {error:#}"));
    }
}
