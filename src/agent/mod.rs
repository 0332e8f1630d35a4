//! Turns a question into an Answer: locally from the evidence, or through a model and its tools.
//!
//! Invariant: once a run has started it ends in an Answer, whatever fails, and in a thread that can
//! go on: every stored call has its result.

mod blocking;
mod briefing;
mod calls;
mod compaction;
mod compose;
mod conclusion;
mod conversation;
mod journal;
mod local;
mod meter;
pub mod partial;
mod pause;
mod prompt;
mod run;
mod second_try;
mod streamed;
mod window;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::answer::{Answer, AnswerKind, Event, Events, Question};
use crate::model::Model;
use crate::redaction::RedactedThread;
use crate::store::Recording;
use crate::tools::Context;
use blocking::{STOPPED, blocking};
pub use calls::call_summary;
use conclusion::Conclusion;
use conversation::Conversation;
use journal::Journal;
pub use local::NAME_A_MODEL;
use meter::Meter;
use run::{Agent, SharedRun};

/// A question, and all that answering it needs.
pub struct Job {
    pub question: Question,
    pub model: Option<Arc<dyn Model>>,
    pub context: Context,
    /// The thread so far.
    pub thread: RedactedThread,
    /// What is known before the run, such as its thread and question.
    pub answer: Answer,
    /// The hold on the thread, or why this run cannot be stored.
    pub begun: Result<(Recording, File)>,
    pub events: Events,
}

pub async fn answer(job: Job) -> Answer {
    let Job { question, model, mut context, thread, answer, begun, events } = job;
    events(Event::Started { thread: answer.thread.clone(), index: answer.index });

    let steps = thread.into_steps();
    let has_renamed_paths = steps.iter().any(|step| step.has_renamed_paths);
    let (mut conversation, paused) = Conversation::resume(steps);
    if has_renamed_paths {
        conversation.news.push(renamed_paths_news(&conversation));
    }

    let spent = paused.as_ref().map(|paused| paused.spent).unwrap_or_default();
    let meter = Arc::new(Meter::new(context.settings.clone(), spent, context.cancel));
    context.cancel = meter.run_cancel.clone();
    // Blocking work outlives its future, so it is told when the run is over.
    let _stop_tools = context.cancel.clone().drop_guard();

    let mut journal = Journal::new(answer, begun, meter.clone(), context.clone());
    let events = journal.listen(events);
    let failed = |error| Conclusion::stopped(meter.explain_failure(error));

    // A question that only asks where a name is defined needs no model.
    let mut definition = None;
    if local::named_symbol(&question).is_some() {
        let asked = question.clone();
        let work = move |context: &_, events: &_| local::definition(&asked, context, events);
        definition = blocking(&context, &events, work).await.transpose();
    }

    let model = match (definition, model) {
        (None, Some(model)) => model,
        (definition, _) => {
            let asked = question.clone();
            let evidence = move |context: &_, events: &_| local::evidence(&asked, context, events);
            let end = match definition {
                Some(end) => end,
                None => blocking(&context, &events, evidence).await,
            };
            let end = end.unwrap_or_else(failed);
            journal.answer.model = None;
            conversation.tell_of_local_answer(&question.text, &end.checked);
            return journal.finish(conversation, end);
        }
    };

    journal.answer.kind = AnswerKind::Model;
    let Some(profile) = context.cancel.run_until_cancelled(model.profile()).await else {
        conversation.step.paused = paused;
        return journal.finish(conversation, failed(anyhow!(STOPPED)));
    };
    meter.start_clock(profile.local);

    let run = SharedRun { model, profile, context, meter, events };
    let mut agent = Agent::new(&run, question, conversation, Some(&mut journal));
    agent.conversation.note_decisions(run.context.staging.news());
    let end = agent.work(paused).await;
    let conversation = agent.conversation;
    journal.finish(conversation, end)
}

/// The thread's earlier messages spell paths as they were before a folder was added or removed.
fn renamed_paths_news(conversation: &Conversation) -> String {
    const MAX_EXAMPLES: usize = 8;

    let in_workspace = conversation.ledger.paths().filter(|path| Path::new(path).is_relative());
    let examples: Vec<_> = in_workspace.take(MAX_EXAMPLES).collect();
    format!(
        "The workspace's folders have changed, so earlier paths may now begin differently. Today's paths include: {}.",
        examples.join(", ")
    )
}
