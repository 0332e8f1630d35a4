//! Writes that wait for the user's review.
//!
//! Invariant: applying a proposal makes exactly the reviewed change or is refused with the cause.
//! A proposal holds masked text only, so threads never store a secret.

mod edit;
mod prepared;
mod rebase;
mod staging;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

pub use edit::{Edit, apply, with_lf};
pub use prepared::{Prepared, Target};
pub use staging::{Staged, Staging};

use crate::answer::ProposalSummary;
use crate::workspace::{View, secrets};

/// A thread stores the file twice for each proposal, and each review compares it line by line.
const MAX_PROPOSAL_BYTES: usize = 8 << 20;

/// A change to one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub id: String,
    pub path: String,
    pub decision: Decision,
    /// The text that the change was made on, masked and with LF line ends. None for a new file.
    pub before: Option<String>,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Decision {
    Pending,
    Accepted,
    Declined {
        comment: Option<String>,
    },
    /// A later proposal for the same file took its place, under an id that nobody has reviewed yet.
    Replaced {
        by: String,
    },
}

impl Decision {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Accepted => "accepted",
            Self::Declined { .. } => "declined",
            Self::Replaced { .. } => "replaced",
        }
    }
}

impl Proposal {
    /// Refuses a change that could not be applied to the file as it is now.
    pub fn new(
        view: &View,
        id: String,
        path: &str,
        before: Option<String>,
        after: &str,
    ) -> Result<Self> {
        let after = with_lf(after.trim_start_matches('\u{feff}'));
        ensure!(!path.contains(char::is_control), "a path cannot hold control characters");
        ensure!(
            !after.contains('\0'),
            "the text holds a NUL character, which would make {path} a binary file"
        );
        ensure!(before.as_ref() != Some(&after), "that would leave {path} as it is");
        let largest = after.len().max(before.as_ref().map_or(0, String::len));
        ensure!(largest <= MAX_PROPOSAL_BYTES, "{path} is over the limit of 8 MB for a proposal");
        let proposal =
            Self { id, path: path.to_owned(), decision: Decision::Pending, before, after };
        proposal.prepare(view)?;
        Ok(proposal)
    }

    pub fn is_pending(&self) -> bool {
        self.decision == Decision::Pending
    }

    pub fn summary(&self) -> ProposalSummary {
        let diff = unified_diff(&self.path, self.before.as_deref(), &self.after);
        ProposalSummary { id: self.id.clone(), path: self.path.clone(), diff }
    }

    /// What the model should know about it at the start of the next turn.
    pub fn news(&self) -> Option<String> {
        let Self { id, path, .. } = self;
        match &self.decision {
            Decision::Pending | Decision::Replaced { .. } => None,
            Decision::Accepted => {
                Some(format!("The user accepted {id}: {path} now has the change."))
            }
            Decision::Declined { comment } => {
                let comment = comment
                    .as_ref()
                    .map(|text| format!(" Their comment: {text}"))
                    .unwrap_or_default();
                Some(format!("The user declined {id}: nothing was written to {path}.{comment}"))
            }
        }
    }

    /// Checks the file again and rebases the change on it. Nothing is written.
    pub fn prepare(&self, view: &View) -> Result<Prepared> {
        let Self { id, path, .. } = self;
        match &self.decision {
            Decision::Declined { .. } => {
                bail!("{id} was declined, so {path} stays as it is: ask again for a new proposal")
            }
            Decision::Replaced { by } => bail!("{id} was replaced by {by}: review that one"),
            Decision::Pending | Decision::Accepted => {}
        }
        let target = Target::open(view, path)?;
        let current = target.text().map(masked);
        // An accepted change that the user has wholly undone may be applied again.
        let is_undone = current.as_deref().unwrap_or("") == self.before.as_deref().unwrap_or("");
        let is_done =
            self.is_in(current.as_deref()) || (self.decision == Decision::Accepted && !is_undone);
        ensure!(!is_done, "{id} has already been applied to {path}");
        let hunks = match (&self.before, &current) {
            (Some(_), None) => bail!("{path} has been deleted since {id} was proposed: ask again"),
            // Editors create the file before they add its text, and leave it if that is declined.
            (None, Some(text)) if !text.is_empty() => {
                bail!("{path} has appeared since {id} proposed creating it: ask again")
            }
            _ => rebase::rebase(
                self.before.as_deref().unwrap_or(""),
                &self.after,
                current.as_deref().unwrap_or(""),
            ),
        };
        let Ok(hunks) = hunks else {
            bail!(
                "{path} has changed at the lines that {id} edits, so nothing was written: ask again"
            );
        };
        let (real, current) = (target.text().unwrap_or(""), current.unwrap_or_default());
        let (edits, masked_edits) = (rebase::edits(&hunks, real), rebase::edits(&hunks, &current));
        let has_mask = |edit: &Edit| {
            edit.text.contains(secrets::MASK) || current[edit.range.clone()].contains(secrets::MASK)
        };
        // The comparison also catches an edit that adds a secret, or that would unmask one.
        let keeps_masks = !masked_edits.iter().any(has_mask)
            && masked(&apply(real, &edits)) == apply(&current, &masked_edits);
        ensure!(
            keeps_masks,
            "the change to {path} touches or contains a masked secret: the user must make it by hand"
        );
        Ok(target.with(edits))
    }

    /// Whether the file holds the change. An editor's word that it applied an edit proves nothing.
    pub fn has_landed(&self, view: &View) -> bool {
        Target::open(view, &self.path)
            .is_ok_and(|target| self.is_in(target.text().map(masked).as_deref()))
    }

    fn is_in(&self, current: Option<&str>) -> bool {
        let Some(current) = current else { return false };
        let (before, after) = (self.before.as_deref().unwrap_or(""), self.after.as_str());
        let can_only_be_undone = || {
            rebase::rebase(before, after, current).is_err()
                && rebase::rebase(after, before, current).is_ok()
        };
        current == after || (!after.is_empty() && can_only_be_undone())
    }
}

/// A text as proposals hold it. Its lines keep their numbers.
pub fn masked(text: &str) -> String {
    secrets::mask(&with_lf(text)).into_owned()
}

/// The change as `git diff` would print it. `before` is None for a new file.
pub fn unified_diff(path: &str, before: Option<&str>, after: &str) -> String {
    let (old, new) = (rebase::lines(before.unwrap_or("")), rebase::lines(after));
    let diff = similar::TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    let old_name = before.map_or("/dev/null".to_owned(), |_| format!("a/{path}"));
    format!("--- {old_name}\n+++ b/{path}\n{}", diff.unified_diff())
}
