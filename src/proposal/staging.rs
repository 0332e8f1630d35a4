//! A thread's proposals while a run adds to them.

use std::collections::BTreeSet;

use anyhow::Result;
use parking_lot::Mutex;

use super::{Decision, Proposal, masked, with_lf};
use crate::workspace::{FileError, View};

/// Keeps one pending proposal a file, and has the run's view show its text.
#[derive(Default)]
pub struct Staging(Mutex<Proposals>);

#[derive(Default)]
struct Proposals {
    all: Vec<Proposal>,
    /// How many of them earlier runs made.
    earlier: usize,
    changed: BTreeSet<usize>,
}

/// What a tool tells the model about its write.
pub struct Staged {
    pub id: String,
    pub path: String,
    /// The size of the file once the proposal is accepted.
    pub bytes: usize,
}

impl Staging {
    /// Stages again what still awaits review, so that a later run builds on it.
    pub fn resume(mut earlier: Vec<Proposal>, view: &View) -> Self {
        let mut changed = BTreeSet::new();
        for (index, proposal) in
            earlier.iter_mut().enumerate().filter(|(_, proposal)| proposal.is_pending())
        {
            match proposal.prepare(view) {
                Ok(prepared) => view.stage(&proposal.path, &prepared.text()),
                Err(_) if proposal.has_landed(view) => {
                    proposal.decision = Decision::Accepted;
                    changed.insert(index);
                }
                Err(_) => {}
            }
        }
        Self(Mutex::new(Proposals { earlier: earlier.len(), all: earlier, changed }))
    }

    /// The proposals that this run made, and the earlier ones whose decision it changed.
    pub fn changed(&self) -> Vec<Proposal> {
        let proposals = self.0.lock();
        proposals.changed.iter().map(|index| proposals.all[*index].clone()).collect()
    }

    /// Proposes what `rewrite` makes of a file's workspace path and of the text that the run sees
    /// there, which is masked and has LF line ends.
    pub fn propose(
        &self,
        view: &View,
        path: &str,
        rewrite: impl FnOnce(&str, Option<&str>) -> Result<String>,
    ) -> Result<Staged> {
        let path = view.locate(path)?.path;
        let mut proposals = self.0.lock();
        let Proposals { all, earlier, changed } = &mut *proposals;
        let [before, seen] = [view.read_unstaged(&path), view.read(&path)].map(|read| match read {
            Ok(document) => Ok(Some(with_lf(document.text()))),
            Err(FileError::Missing(_)) => Ok(None),
            Err(error) => Err(error),
        });
        let after = rewrite(&path, seen?.as_deref())?;

        let pending =
            all.iter().position(|proposal| proposal.path == path && proposal.is_pending());
        // The user may have read an earlier run's diff, so its id must not come to mean another.
        let index = pending.filter(|index| index >= earlier).unwrap_or(all.len());
        let id = format!(
            "p{}",
            all[..index].iter().filter(|proposal| proposal.id.starts_with('p')).count() + 1
        );
        let proposal = Proposal::new(view, id.clone(), &path, before?, &after)?;
        let prepared = proposal.prepare(view)?;
        // If the file has changed during the run, the run goes on seeing its own version.
        let is_fresh = prepared.current.as_deref().map(masked) == proposal.before;
        view.stage(&path, &if is_fresh { prepared.text() } else { proposal.after.clone() });

        if let Some(replaced) = pending.filter(|pending| *pending != index) {
            all[replaced].decision = Decision::Replaced { by: id.clone() };
            changed.insert(replaced);
        }
        match all.get_mut(index) {
            Some(own) => *own = proposal,
            None => all.push(proposal),
        }
        changed.insert(index);
        Ok(Staged { id, path, bytes: prepared.bytes().len() })
    }
}
