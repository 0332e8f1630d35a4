//! Reviewing, applying and declining a thread's proposals.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Service;
use crate::answer::Question;
use crate::proposal::{Decision, Prepared, Proposal, masked, unified_diff};

/// A proposal as the user reads it.
pub struct Review {
    pub id: String,
    pub path: String,
    pub disk: PathBuf,
    /// Masked, with LF line ends.
    pub diff: String,
    /// The file today and once edited. With a conflict, the masked texts that were proposed.
    pub before: String,
    pub after: String,
    pub is_new: bool,
    pub decision: Decision,
    /// Why it cannot be applied now.
    pub conflict: Option<String>,
}

impl Service {
    pub fn proposals(&self, thread: &str) -> Result<Vec<Proposal>> {
        self.store()?.proposals(thread)
    }

    /// The change as applying it now would make it.
    pub fn review(&self, thread: &str, id: &str) -> Result<Review> {
        let (proposal, view) = (self.proposal(thread, id)?, self.workspace().view());
        let prepared = proposal.prepare(&view);
        let Proposal { id, path, decision, before, after } = proposal;
        let (before, after, conflict) = match prepared {
            Ok(prepared) => (prepared.current.clone(), prepared.text(), None),
            Err(conflict) => (before, after, Some(format!("{conflict:#}"))),
        };
        Ok(Review {
            diff: unified_diff(&path, before.as_deref().map(masked).as_deref(), &masked(&after)),
            disk: view
                .disk_path(&path)
                .with_context(|| format!("{path} is no longer in the workspace"))?,
            is_new: before.is_none(),
            before: before.unwrap_or_default(),
            id,
            path,
            after,
            decision,
            conflict,
        })
    }

    /// Edits for an editor to make, or the reason why there can be none. See [`Self::settle`].
    pub fn prepare(&self, thread: &str, id: &str) -> Result<Prepared> {
        // One that is already in the file is recorded as accepted, and then refused.
        self.settle(thread, id)?;
        self.proposal(thread, id)?.prepare(&self.workspace().view())
    }

    /// Whether the buffer or the file holds the change. If it does, the proposal is accepted.
    pub fn settle(&self, thread: &str, id: &str) -> Result<bool> {
        let proposal = self.proposal(thread, id)?;
        let has_landed = proposal.has_landed(&self.workspace().view());
        if has_landed && proposal.is_pending() {
            self.decide(thread, proposal, Decision::Accepted)?;
        }
        Ok(has_landed)
    }

    /// Writes proposals to disk. If any is refused, none is written.
    pub fn apply(&self, thread: &str, ids: &[String]) -> Result<Vec<Proposal>> {
        let mut writes: Vec<(&String, Prepared)> = Vec::new();
        for id in ids {
            let prepared = self.prepare(thread, id)?;
            match writes.iter().find(|(_, earlier)| earlier.path == prepared.path) {
                Some((earlier, _)) => ensure!(
                    *earlier == id,
                    "{earlier} and {id} both write {}: apply one",
                    prepared.path
                ),
                None => writes.push((id, prepared)),
            }
        }
        let mut applied: Vec<Proposal> = Vec::new();
        for (id, prepared) in writes {
            if let Err(error) = prepared.write() {
                let written: String =
                    applied.iter().map(|done| format!("; {} was written", done.path)).collect();
                bail!("{error:#}{written}");
            }
            applied.push(self.decide(thread, self.proposal(thread, id)?, Decision::Accepted)?);
        }
        Ok(applied)
    }

    /// Declines a proposal. With a comment, the result is the question that has the agent try again.
    pub fn reject(
        &self,
        thread: &str,
        id: &str,
        comment: Option<&str>,
    ) -> Result<Option<Question>> {
        self.settle(thread, id)?;
        let proposal = self.proposal(thread, id)?;
        match &proposal.decision {
            Decision::Accepted if proposal.has_landed(&self.workspace().view()) => {
                bail!("{id} has already been applied: undo it in {}", proposal.path)
            }
            Decision::Replaced { by } => bail!("{id} was replaced by {by}: review that one"),
            _ => {}
        }
        let comment = comment.map(str::trim).filter(|comment| !comment.is_empty());
        let proposal = self.decide(
            thread,
            proposal,
            Decision::Declined { comment: comment.map(str::to_owned) },
        )?;
        Ok(comment.map(|comment| Question {
            text: format!(
                "I declined your change to {}. Propose it again with this in mind: {comment}",
                proposal.path
            ),
            thread: Some(thread.to_owned()),
            ..Question::default()
        }))
    }

    fn proposal(&self, thread: &str, id: &str) -> Result<Proposal> {
        let found = self.proposals(thread)?.into_iter().find(|proposal| proposal.id == id);
        found.with_context(|| format!("thread {thread} has no proposal {id:?}: `askbase proposals list {thread}` shows them"))
    }

    pub(super) fn decide(
        &self,
        thread: &str,
        proposal: Proposal,
        decision: Decision,
    ) -> Result<Proposal> {
        let proposal = Proposal { decision, ..proposal };
        self.store()?.save_proposal(thread, &proposal)?;
        Ok(proposal)
    }
}
