//! Reading and deleting stored threads.

use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::Service;
use super::thread_projects::ThreadProjects;
use crate::agent::partial;
use crate::answer::Answer;
use crate::citation::follow::RenameCache;
use crate::proposal::ProposalStorage;
use crate::redaction::{RedactedThread, UnredactedThread};
use crate::store::StoredThread;
use crate::workspace::secrets;

impl Service {
    /// The id of the thread that was last asked in this work tree, and not in another of its
    /// repository.
    pub fn latest_thread(&self) -> Result<Option<String>> {
        self.store()?.latest_thread()
    }

    /// The questions of this workspace's repositories, follow-ups too, newest first.
    pub fn recent_questions(&self, limit: usize) -> Result<Vec<String>> {
        let questions = self.store()?.recent_questions(limit)?;
        Ok(questions.iter().map(|question| secrets::mask(question).into_owned()).collect())
    }

    /// The answers of a thread of this workspace's repositories. That of a run which has not ended
    /// holds its text so far.
    pub fn thread(&self, id: &str) -> Result<Vec<Answer>> {
        let mut thread = self.unredacted(id)?;
        self.list_saved_notes(id, &mut thread.answers)?;
        let view = self.workspace.view_with(&thread.selections());
        Ok(RedactedThread::new(thread, &view, &self.settings).into_answers())
    }

    /// The service of any thread's own project, unless its folders are gone.
    pub fn home_of(self: &Arc<Self>, thread: &str) -> Result<Option<Arc<Self>>> {
        let project = ThreadProjects::new(self).of(thread)?.service.clone();
        Ok(Some(project).filter(|project| project.roots().next().is_some()))
    }

    /// The answers of any thread as its own project would show them, with each citation followed
    /// into today's files.
    pub fn thread_from_anywhere(self: &Arc<Self>, id: &str) -> Result<Vec<Answer>> {
        let mut projects = ThreadProjects::new(self);
        let project = projects.of(id)?;
        let mut answers = project.answers(id)?;

        // With no folder there is nothing to follow them in.
        if project.service.roots().next().is_some() {
            let (renames, cancel) = (RenameCache::default(), CancellationToken::new());
            answers.iter_mut().for_each(|it| project.service.follow_answer(it, &renames, &cancel));
        }
        Ok(answers)
    }

    /// A thread of this workspace's repositories, with a killed run ended.
    #[expect(clippy::disallowed_methods)]
    pub(super) fn unredacted(&self, id: &str) -> Result<UnredactedThread> {
        let store = self.store()?;
        let StoredThread { mut answers, unfinished } = store.thread(id)?;
        let count = answers.len();
        for (index, answer) in answers.iter_mut().enumerate() {
            (answer.index, answer.is_followed_up) = (index, index + 1 < count);
        }
        self.update_proposals(&mut answers)?;

        if let Some((run, answer)) = unfinished.zip(answers.last_mut()) {
            let view = self.workspace.view_with(&answer.selections);
            let last_step = partial::fill_in(answer, &run, store.steps(id)?, &view);
            // The text stays in the run's file until this succeeds, so a failure loses nothing.
            if !run.is_alive
                && let Err(error) = store.end_killed_run(&run.name, &last_step, answer)
            {
                answer.warnings.push(format!("This thread cannot go on yet: {error:#}"));
            }
        }
        Ok(UnredactedThread { answers, steps: store.steps(id)?, proposals: store.load(id)? })
    }

    /// The answers of a thread whose project is gone.
    #[expect(clippy::disallowed_methods)]
    pub(super) fn unredacted_without_home(&self, id: &str) -> Result<UnredactedThread> {
        let StoredThread { mut answers, unfinished } = self.store()?.thread_as_written(id)?;
        if let Some((run, answer)) = unfinished.zip(answers.last_mut()) {
            partial::fill_in_unchecked(answer, &run);
        }
        Ok(UnredactedThread { answers, ..UnredactedThread::default() })
    }

    /// Whether a thread of any repository is stored.
    pub fn has_thread(&self, id: &str) -> Result<bool> {
        self.store()?.has_thread(id)
    }

    /// Deletes any thread.
    pub fn delete_thread(&self, id: &str) -> Result<()> {
        self.store()?.delete(id)
    }
}
