//! The files that a commit, a branch or the working tree changed, as far as the policy shows them.

use anyhow::Result;

use super::hunks::Ties;
use super::pair::FilePair;
use super::repo::is_within;
use super::{Commit, Comparison, FileDiff, HistoryError, Repo};
use crate::workspace::abbreviated;

/// The changes within the target.
pub struct Changes {
    /// By path.
    pub files: Vec<Change>,
    /// How many more files changed, that the policy hides.
    pub hidden: usize,
    /// What could not be looked at, and why.
    pub warnings: Vec<String>,
}

pub struct Change {
    /// The workspace path: the new one, unless the file is deleted.
    pub path: String,
    pub renamed_from: Option<String>,
    pair: FilePair,
}

impl Change {
    /// Git's letter for it: added, deleted, renamed or modified.
    pub fn letter(&self) -> char {
        match (&self.pair.old, &self.pair.new) {
            (None, _) => 'A',
            (_, None) => 'D',
            _ if self.renamed_from.is_some() => 'R',
            _ => 'M',
        }
    }

    /// For a submodule or a nested repository, what happened to it.
    pub fn submodule(&self) -> Option<String> {
        let ids = self.pair.files().filter(|file| file.is_submodule).map(|file| file.id);
        match ids.collect::<Vec<_>>()[..] {
            [] => None,
            [old, new] if old == new => Some("submodule with uncommitted changes".into()),
            [old, new] => Some(format!("submodule {}..{}", abbreviated(old), abbreviated(new))),
            _ => Some("submodule".into()),
        }
    }
}

impl Repo<'_> {
    /// What a commit changed, against its first parent.
    pub fn changes_in(&self, commit: &Commit) -> Result<Changes, HistoryError> {
        if self.shallow.contains(&commit.oid) {
            return Err(HistoryError::Shallow);
        }
        let parent = self.git.find_commit(commit.oid)?.parent_ids().next();
        self.visible_changes(
            self.changes_between_ids(parent, commit.oid, &self.root_folder)?,
            Vec::new(),
        )
    }

    pub fn changes(&self, comparison: &Comparison) -> Result<Changes> {
        let base = comparison.base.as_ref().map(|commit| commit.oid);
        let mut warnings = Vec::new();
        let pairs = match &comparison.tip {
            Some(tip) => self.changes_between_ids(base, tip.oid, &self.root_folder)?,
            None => self.uncommitted_changes(base, &mut warnings).or_else(|why| {
                warnings.push(format!(
                    "Uncommitted work is left out, as libgit2 cannot read it: {why}."
                ));
                anyhow::Ok(self.changes_between_ids(
                    base,
                    self.resolve("HEAD")?.oid,
                    &self.root_folder,
                )?)
            })?,
        };
        Ok(self.visible_changes(pairs, warnings)?)
    }

    pub fn diff(&self, change: &Change) -> Result<FileDiff, HistoryError> {
        self.check_time()?;
        self.diff_of(&change.pair, Ties::ByIndentation)
    }

    /// Renames are paired first, so that a file moved to or from a hidden path is hidden as well.
    fn visible_changes(
        &self,
        mut pairs: Vec<FilePair>,
        mut warnings: Vec<String>,
    ) -> Result<Changes, HistoryError> {
        if let Err(why) = self.pair_renames(&mut pairs) {
            warnings.push(format!("Some renames may show as a deletion and an addition: {why}."));
        }
        pairs.retain(|pair| pair.files().any(|file| is_within(&file.path, &self.target)));

        let mut changes = Changes { files: Vec::new(), hidden: 0, warnings };
        for pair in pairs {
            if self.check_time() == Err(HistoryError::Cancelled) {
                return Err(HistoryError::Cancelled);
            }
            if !self.shows(&pair)? {
                changes.hidden += 1;
                continue;
            }

            let mut names: Vec<_> =
                pair.files().filter_map(|file| self.name_of(file).ok()).collect();
            names.dedup();
            let path = names.pop().unwrap_or_default();
            changes.files.push(Change { path, renamed_from: names.pop(), pair });
        }

        changes.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }
}
