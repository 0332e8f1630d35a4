//! Starts a run: all that can refuse a question is done here, before anything is sent or stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use tokio_util::sync::CancellationToken;

use super::{Service, check_question};
use crate::agent::{self, Job};
use crate::answer::{Answer, Earlier, Events, Intent, Question, Selections, Stop};
use crate::citation::follow::anchor;
use crate::redaction::{RedactedThread, UnredactedThread, redact_diff};
use crate::store::{Busy, new_thread_id};
use crate::tools::git_history::change;
use crate::tools::{Context, TODAY, Version};
use crate::workspace::{View, secrets};

impl Service {
    /// An error means that the run could not start. Any later failure is an Answer.
    pub async fn ask(
        self: &Arc<Self>,
        question: Question,
        events: Events,
        cancel: CancellationToken,
    ) -> Result<Answer> {
        let service = self.clone();
        let prepare = move || service.prepare_job(question, events, cancel);
        let job = tokio::task::spawn_blocking(prepare).await??;

        let (view, index) = (job.context.view.clone(), job.context.index.clone());
        let mut answer = agent::answer(job).await;

        tokio::task::block_in_place(|| self.warn_of_edits(&mut answer, view.today()));
        answer.warnings.extend(view.warnings().cloned().chain(index.warning()));
        answer.proposals.iter_mut().for_each(|proposal| redact_diff(view.today(), proposal));
        Ok(answer)
    }

    /// Warns of each cited file that has changed since the run read it, in the view `then`.
    fn warn_of_edits(&self, answer: &mut Answer, then: &View) {
        let now = self.workspace.view_with(&answer.selections);
        let version = |view: &View, path| view.read_unstaged(path).ok().map(|it| it.version());

        let cited = answer.citations.iter().filter(|citation| citation.anchor.is_some());
        let paths: BTreeSet<_> = cited.map(|citation| citation.span.path.as_str()).collect();
        let edited = paths.into_iter().filter(|path| version(then, path) != version(&now, path));
        let warning = |path| format!("{path} changed while this was being answered.");
        answer.warnings.extend(edited.map(warning));
    }

    fn prepare_job(
        &self,
        mut question: Question,
        events: Events,
        cancel: CancellationToken,
    ) -> Result<Job> {
        if let Some(implied) = question.implied_text() {
            (question.text, question.typed) = (implied.into(), None);
        }
        check_question(&question.text)?;
        // A pasted log has colours, and may have a token.
        for text in [&mut question.text].into_iter().chain(&mut question.typed) {
            *text = secrets::mask(console::strip_ansi_codes(text).trim()).replace("\r\n", "\n");
        }

        let model = self.model()?;
        let stored = self.thread_so_far(&question)?;
        let old_selection = question.selection.take_if(|_| question.is_selection_old);
        let (view, selections) = self.view_for(&mut question, stored.selections())?;
        let mut answer = Answer {
            thread: question.thread.clone().unwrap_or_else(new_thread_id),
            index: stored.answers.len(),
            question: question.text.clone(),
            selection: question.selection.clone(),
            selection_anchor: question.selection.as_ref().and_then(|span| {
                let document = view.read_unstaged(&span.path).ok()?;
                Some(anchor(&document, span.start_line, span.end_line))
            }),
            model: model.as_ref().and(self.settings.model.clone()),
            selections,
            stop: Stop::Running,
            ..Answer::default()
        };

        let staging = self.staging(&answer.thread, &stored.answers, &view, model.is_some())?;
        let thread = RedactedThread::new(stored, &view, &self.settings);
        let earlier = thread.answers();
        ensure!(
            model.is_some() || thread.steps().last().is_none_or(|step| step.paused.is_none()),
            "this thread waits to go on with a model: name one with ASKBASE_MODEL"
        );

        let today = Context { cancel, ..self.tool_context(view, staging) };
        let version = subject(&question, earlier.last(), &today)?;
        let context = today.with(&version);
        (answer.revision, answer.root_commits) =
            (version.view.revision().cloned(), version.root_commits());
        if old_selection.is_some() {
            question.selection = old_selection;
            fit_selection(&mut question, &version.view)?;
            answer.selection.clone_from(&question.selection);
        }

        question.earlier = earlier.iter().rev().find_map(|answer| {
            let first_cited = answer.citations.iter().find(|it| it.is_checked())?.span.clone();
            Some(Earlier { question: answer.question.clone(), first_cited })
        });
        let was_at_revision = earlier.last().is_some_and(|last| last.revision.is_some());
        if was_at_revision && answer.revision.is_none() {
            question.revision = Some(TODAY.into());
        }

        // Listing refuses a workspace that is too large. A question on history needs no listing.
        if question.intent != Intent::History {
            context.view.listing()?;
        }

        let begun = match self.store().and_then(|store| store.begin_run(&answer)) {
            Err(error) if error.is::<Busy>() => return Err(error),
            begun => begun,
        };
        Ok(Job { question, model, context, thread, answer, begun, events })
    }

    /// The thread that a question follows. If another run begins after it is read, the store
    /// notices its further answer, and refuses this one.
    fn thread_so_far(&self, question: &Question) -> Result<UnredactedThread> {
        let Some(thread) = &question.thread else { return Ok(UnredactedThread::default()) };
        let earlier = self.unredacted(thread)?;

        if let Some(last) = earlier.answers.last() {
            let is_in_turn = question.reply_to.is_none_or(|index| index == last.index);
            ensure!(is_in_turn, "this thread has gone on since, so the reply was not sent");
            ensure!(last.stop != Stop::Running, Busy(thread.clone()));
        }
        Ok(earlier)
    }

    /// The files that a run may see, which include whatever the user has selected in its thread.
    fn view_for(
        &self,
        question: &mut Question,
        earlier: Selections,
    ) -> Result<(Arc<View>, Selections)> {
        let path = question.selection.iter().map(|span| span.path.clone());
        let view = self.workspace.view_with(&Selections::of(earlier.paths().cloned().chain(path)));
        fit_selection(question, &view)?;

        let place = question.selection.iter().flat_map(|span| view.locate(&span.path));
        let uncovered = place.filter(|place| place.read_only).map(|place| place.path);
        let selections = Selections::of(earlier.paths().cloned().chain(uncovered));
        Ok((view.into(), selections))
    }
}

/// The version that a run reads unless a call names another. Only a fact decides it, never a word.
fn subject(question: &Question, last: Option<&Answer>, today: &Context) -> Result<Version> {
    let Context { versions, cancel, .. } = today;
    if let Some(range) = &question.diff {
        return change::end_of(range, today);
    } else if let Some(name) = &question.revision {
        return versions.named(name, cancel);
    }

    // A selection is in today's files, so it leaves the thread's version.
    match last.filter(|last| question.selection.is_none() || last.stop == Stop::NeedsInput) {
        Some(Answer { revision: Some(revision), root_commits, .. }) => {
            versions.reopen(revision, root_commits, cancel).with_context(|| {
                format!("this thread is about {} (give `--rev {TODAY}` to leave it)", revision.name)
            })
        }
        _ => Ok(versions.today.clone()),
    }
}

/// Checks the selection against the policy, and keeps it within its file.
fn fit_selection(question: &mut Question, view: &View) -> Result<()> {
    let Some(span) = &mut question.selection else { return Ok(()) };
    let document = view.read_unstaged(&span.path)?;

    let last = document.line_count().max(1);
    span.path.clone_from(&document.path);
    span.start_line = span.start_line.clamp(1, last);
    span.end_line = span.end_line.clamp(span.start_line, last);
    Ok(())
}
