//! The files that a commit, a branch or the working tree changed, as far as the policy shows them.

use anyhow::Result;
use git2::{Delta, DiffOptions, FileMode, IndexEntryExtendedFlag, Oid};
use rustc_hash::FxHashSet;

use super::commit::abbreviated;
use super::repo::is_within;
use super::tree::{File, Pair};
use super::{Commit, Comparison, FileDiff, Halt, Repo};
use crate::workspace::{with_slashes, work_tree};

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
    pair: Pair,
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

    /// For a submodule, the commits that it moved between, as a range.
    pub fn submodule(&self) -> Option<String> {
        let ids = self.pair.files().filter(|file| file.is_submodule).map(|it| abbreviated(it.id));
        Some(ids.collect::<Vec<_>>().join("..")).filter(|range| !range.is_empty())
    }
}

impl Repo<'_> {
    /// What a commit changed, against its first parent.
    pub fn changes_in(&self, commit: &Commit) -> Result<Changes, Halt> {
        if self.shallow.contains(&commit.oid) {
            return Err(Halt::Shallow);
        }
        let parent = self.git.find_commit(commit.oid)?.parent_ids().next();
        self.shown(self.differing(parent, commit.oid, &self.scope)?, Vec::new())
    }

    pub fn changes(&self, comparison: &Comparison) -> Result<Changes> {
        let base = comparison.base.as_ref().map(|commit| commit.oid);
        let mut warnings = Vec::new();
        let pairs = match &comparison.tip {
            Some(tip) => self.differing(base, tip.oid, &self.scope)?,
            None => self.differing_today(base).or_else(|why| {
                warnings.push(format!(
                    "Uncommitted work is left out, as libgit2 cannot read it: {why}."
                ));
                anyhow::Ok(self.differing(base, self.resolve("HEAD")?.oid, &self.scope)?)
            })?,
        };
        Ok(self.shown(pairs, warnings)?)
    }

    pub fn diff(&self, change: &Change) -> Result<FileDiff, Halt> {
        self.check()?;
        self.diff_of(&change.pair)
    }

    /// The file in `head` that the target was renamed from, in work that is not committed.
    pub(super) fn uncommitted_source(&self, head: &Commit) -> Option<File> {
        let mut pairs = self.differing_today(Some(head.oid)).ok()?;
        pairs.retain(|pair| pair.new.is_none() || pair.path() == self.target);
        self.pair_renames(&mut pairs).ok()?;
        pairs.into_iter().find(|pair| pair.new.is_some())?.old
    }

    /// Renames are paired first, so that a file moved to or from a hidden path is hidden as well.
    fn shown(&self, mut pairs: Vec<Pair>, mut warnings: Vec<String>) -> Result<Changes, Halt> {
        if let Err(why) = self.pair_renames(&mut pairs) {
            warnings.push(format!("Some renames may show as a deletion and an addition: {why}."));
        }
        pairs.retain(|pair| pair.files().any(|file| is_within(&file.path, &self.target)));
        let mut changes = Changes { files: Vec::new(), hidden: 0, warnings };
        for pair in pairs {
            if self.check() == Err(Halt::Cancelled) {
                return Err(Halt::Cancelled);
            }
            let names: Option<Vec<String>> = pair.files().map(|it| self.name(&it.path)).collect();
            let mut names = names.unwrap_or_default();
            names.dedup();
            match names.pop() {
                Some(path) => changes.files.push(Change { path, renamed_from: names.pop(), pair }),
                None => changes.hidden += 1,
            }
        }
        changes.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// How the disk and unsaved buffers differ from a commit. New files count, unless ignored.
    fn differing_today(&self, base: Option<Oid>) -> Result<Vec<Pair>> {
        let tree = base.map(|id| self.git.find_commit(id)?.tree()).transpose()?;
        let index = self.git.index().map_err(Halt::from)?;
        let mut options = DiffOptions::new();
        options.update_index(false).include_untracked(true).recurse_untracked_dirs(true);
        options.include_typechange(true).disable_pathspec_match(true);
        if !self.scope.is_empty() {
            options.pathspec(&self.scope)?;
        }
        let diff = self.git.diff_tree_to_workdir_with_index(tree.as_ref(), Some(&mut options));
        let mut pairs = Vec::new();
        for delta in diff.map_err(Halt::from)?.deltas() {
            let side = |file: git2::DiffFile<'_>, commit| {
                let path =
                    String::from_utf8_lossy(file.path_bytes()?).trim_end_matches('/').to_owned();
                let is_submodule = file.mode() == FileMode::Commit;
                file.exists().then(|| File { path, id: file.id(), is_submodule, commit })
            };
            // A sparse checkout leaves files off the disk without deleting them.
            let entry = delta.old_file().path().and_then(|path| index.get_path(path, 0));
            let is_left_out = entry.is_some_and(|it| {
                IndexEntryExtendedFlag::from_bits_truncate(it.flags_extended).is_skip_worktree()
            });
            if !(is_left_out && delta.status() == Delta::Deleted) {
                pairs.push(Pair {
                    old: side(delta.old_file(), base),
                    new: side(delta.new_file(), None),
                });
            }
        }
        self.add_unsaved(&mut pairs, base)?;
        Ok(pairs)
    }

    fn add_unsaved(&self, pairs: &mut Vec<Pair>, base: Option<Oid>) -> Result<()> {
        let known: FxHashSet<String> = pairs.iter().map(|pair| pair.path().to_owned()).collect();
        let commit = base.map(|id| self.git.find_commit(id)).transpose()?;
        for entry in self.view.listing()?.files.iter().filter(|entry| entry.stamp.is_none()) {
            let disk = self.view.locate(&entry.path)?.disk;
            let path = with_slashes(disk.strip_prefix(&self.top).unwrap_or(&disk));
            if known.contains(&path) || work_tree(&disk) != Some(&self.top) {
                continue;
            }
            let trail = commit.as_ref().map(|it| self.trail(it, &path, None)).transpose()?;
            let file = |id, commit| File { path: path.clone(), id, is_submodule: false, commit };
            let old = trail.and_then(|it| it.end()?.blob()).map(|id| file(id, base));
            let pair = Pair { old, new: Some(file(Oid::ZERO_SHA1, None)) };
            // An open buffer need not have been edited.
            if self.diff_of(&pair).is_ok_and(|diff| !diff.hunks.is_empty()) {
                pairs.push(pair);
            }
        }
        Ok(())
    }
}
