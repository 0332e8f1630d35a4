//! Reviewing, applying and declining a thread's proposals.
//!
//! Wherever a method takes `ids`, none means all that are pending.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Service;
use crate::answer::{Answer, ProposalStatus, ProposalSummary, Question, Stop};
pub use crate::proposal::{Edit, Prepared};
use crate::proposal::{Proposal, ProposalStorage, Proposals, Rebased, Staging, unified_diff};
use crate::redaction::{is_hidden, redact_diff};
use crate::store::Busy;
use crate::workspace::View;

/// A proposal as the user reads it.
pub struct Review {
    pub id: String,
    pub path: String,
    pub disk: PathBuf,
    pub status: ProposalStatus,
    /// Masked, with LF line ends.
    pub diff: String,
    /// The file today, if it exists, and once edited. With a conflict, the masked texts that were
    /// proposed.
    pub before: Option<String>,
    pub after: String,
    /// Why it cannot be applied now.
    pub conflict: Option<String>,
}

pub struct Rejected {
    pub proposals: Vec<ProposalSummary>,
    /// If the user gave a comment, the question that has the agent try again.
    pub retry: Option<Question>,
}

impl Service {
    /// A thread's proposals, oldest first, with the status that the files show now.
    pub fn proposals(&self, thread: &str) -> Result<Vec<ProposalSummary>> {
        let proposals = self.proposals_of(thread);
        Ok(summaries(&proposals.current()?, proposals.view()))
    }

    /// The changes as applying them now would make them.
    pub fn reviews(&self, thread: &str, ids: &[String]) -> Result<Vec<Review>> {
        let proposals = self.proposals_of(thread);
        proposals.choose(ids)?.into_iter().map(|it| review(it, proposals.view())).collect()
    }

    pub fn review(&self, thread: &str, id: &str) -> Result<Review> {
        Ok(self.reviews(thread, &[id.to_owned()])?.remove(0))
    }

    /// Each proposal's id, with edits for an editor to make. It counts as accepted once they are made.
    pub fn prepare(&self, thread: &str, ids: &[String]) -> Result<Vec<(String, Prepared)>> {
        let proposals = self.proposals_of(thread);
        let chosen = proposals.choose(ids)?;
        let files = proposals.prepare(&chosen)?;
        Ok(chosen.into_iter().map(|proposal| proposal.id).zip(files).collect())
    }

    /// Writes proposals to disk, all or none.
    pub fn apply(&self, thread: &str, ids: &[String]) -> Result<Vec<ProposalSummary>> {
        let proposals = self.proposals_of(thread);
        Ok(summaries(&proposals.accept(&proposals.choose(ids)?)?, proposals.view()))
    }

    /// Writes an answer's pending proposals for `--yes`, and updates their statuses. Nothing is
    /// written if the run did not complete, or if the user has undone or put off one of the changes.
    pub fn apply_unasked(&self, answer: &mut Answer) -> Result<()> {
        if answer.stop != Stop::Complete || answer.proposals.is_empty() {
            return Ok(());
        }
        let proposals = self.proposals_of(&answer.thread);
        let ids: Vec<_> = answer.proposals.iter().map(|summary| summary.id.clone()).collect();
        let mut pending = proposals.choose(&ids)?;
        pending.retain(Proposal::is_pending);

        match pending.iter().find(|proposal| proposal.is_put_off) {
            Some(Proposal { id, path, .. }) => answer.warnings.push(format!(
                "Nothing was written: {id} includes a change to {path} that you undid or put off."
            )),
            None => drop(proposals.accept(&pending)?),
        }
        answer.proposals = summaries(&proposals.choose(&ids)?, proposals.view());
        Ok(())
    }

    /// Declines proposals, all or none.
    pub fn reject(&self, thread: &str, ids: &[String], comment: Option<&str>) -> Result<Rejected> {
        let comment = comment.map(str::trim).filter(|comment| !comment.is_empty());
        // The retry could not start, and the comment would be lost with the proposal.
        if comment.is_some() {
            let is_running = |answer: &Answer| answer.stop == Stop::Running;
            ensure!(
                !self.unredacted(thread)?.answers.iter().any(is_running),
                Busy(thread.to_owned())
            );
        }

        let proposals = self.proposals_of(thread);
        let declined = proposals.decline(&proposals.choose(ids)?, comment)?;

        let paths: Vec<_> = declined.iter().map(|proposal| proposal.path.as_str()).collect();
        let retry = comment.map(|comment| Question {
            text: format!(
                "I declined your change to {}. Propose it again with this in mind: {comment}",
                paths.join(", ")
            ),
            thread: Some(thread.to_owned()),
            ..Question::default()
        });
        Ok(Rejected { proposals: summaries(&declined, proposals.view()), retry })
    }

    /// Leaves a proposal for later. It is then written only when the user applies it.
    pub fn put_off(&self, thread: &str, id: &str) -> Result<()> {
        let proposals = self.proposals_of(thread);
        proposals.put_off(proposals.choose(&[id.to_owned()])?.remove(0))
    }

    /// Whether the thread has proposals that could not be stored, and so end with this process.
    pub fn has_unsaved_proposals(&self, thread: &str) -> bool {
        self.proposals_of(thread).has_unsaved()
    }

    /// Gives a thread's answers today's statuses. A proposal that one run left to the
    /// next is listed once, with the later answer.
    pub(super) fn update_proposals(&self, answers: &mut [Answer]) -> Result<()> {
        let Some(answer) = answers.iter().find(|answer| !answer.proposals.is_empty()) else {
            return Ok(());
        };
        let current = self.proposals_of(&answer.thread).current()?;

        let mut listed = HashSet::new();
        for answer in answers.iter_mut().rev() {
            answer.proposals.retain(|summary| listed.insert(summary.id.clone()));
            for summary in &mut answer.proposals {
                if let Some(now) = current.iter().find(|proposal| proposal.id == summary.id) {
                    summary.status = now.status();
                }
            }
        }
        Ok(())
    }

    /// Lists each saved note with the answer that it was saved from.
    pub(super) fn list_saved_notes(&self, thread: &str, answers: &mut [Answer]) -> Result<()> {
        for note in self.proposals_of(thread).current()? {
            if let Some(answer) = note.saved_from.and_then(|index| answers.get_mut(index)) {
                answer.proposals.push(note.summary());
            }
        }
        Ok(())
    }

    /// Where a run puts its proposals. `earlier` are the thread's answers so far.
    pub(super) fn staging(
        &self,
        thread: &str,
        earlier: &[Answer],
        view: &Arc<View>,
        has_model: bool,
    ) -> Result<Staging> {
        let staging = Staging::new(self.proposals_in(thread, view.clone()), earlier)?;
        // A local answer cites all that it shows, so it must not see text that is only proposed.
        if has_model {
            staging.stage_pending();
        }
        Ok(staging)
    }

    pub(super) fn proposals_of(&self, thread: &str) -> Proposals {
        self.proposals_in(thread, Arc::new(self.workspace.view()))
    }

    fn proposals_in(&self, thread: &str, view: Arc<View>) -> Proposals {
        let storage = self.store().map(|store| store as Arc<dyn ProposalStorage>);
        Proposals::new(thread, view, storage, self.unsaved.clone())
    }
}

fn summaries(proposals: &[Proposal], view: &View) -> Vec<ProposalSummary> {
    let mut summaries: Vec<_> = proposals.iter().map(Proposal::summary).collect();
    summaries.iter_mut().for_each(|summary| redact_diff(view, summary));
    summaries
}

fn review(proposal: Proposal, view: &View) -> Result<Review> {
    let (status, rebased) = (proposal.status(), proposal.rebase(view));
    let Proposal { id, path, before, after, .. } = proposal;
    let disk =
        view.disk_path(&path).with_context(|| format!("{path} is no longer in the workspace"))?;

    let conflict = rebased.as_ref().err().map(|conflict| format!("{conflict:#}"));
    let (diff, before, after) = match rebased {
        Ok(Rebased { prepared, before, after }) => {
            let diff = unified_diff(&path, before.as_deref(), &after);
            (diff, prepared.current.clone(), prepared.text())
        }
        Err(_) if is_hidden(view, &path) => Default::default(),
        Err(_) => (unified_diff(&path, before.as_deref(), &after), before, after),
    };
    Ok(Review { id, path, disk, status, diff, before, after, conflict })
}
