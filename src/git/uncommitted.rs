//! How today's files, on disk and in unsaved buffers, differ from a commit.

use std::path::Path;

use anyhow::Result;
use git2::{DiffOptions, FileMode, IndexEntryExtendedFlag, Oid};
use rustc_hash::FxHashSet;

use super::hunks::Ties;
use super::pair::{DiffSide, FilePair};
use super::{HistoryError, Repo};
use crate::workspace::{with_slashes, work_tree};

impl Repo<'_> {
    /// New files count, unless git ignores them.
    pub(super) fn uncommitted_changes(
        &self,
        base: Option<Oid>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<FilePair>> {
        let index = self.git.index().map_err(HistoryError::from)?;
        // A sparse checkout leaves files off the disk without deleting them.
        let is_left_out = |pair: &FilePair| {
            index.get_path(Path::new(pair.path()), 0).is_some_and(|entry| {
                IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
            })
        };

        let mut pairs = self.changes_on_disk(base, &self.root_folder)?;
        pairs.retain(|pair| !is_left_out(pair));
        warnings.extend(self.drop_touched_filtered(&mut pairs, &index));
        if let Ok(head) = self.git.refname_to_id("HEAD") {
            pairs.extend(
                self.changes_between_ids(base, head, &self.root_folder)?
                    .into_iter()
                    .filter(is_left_out),
            );
        }
        self.add_unsaved(&mut pairs, base)?;
        Ok(pairs)
    }

    pub(super) fn changes_on_disk(
        &self,
        base: Option<Oid>,
        folder: &str,
    ) -> Result<Vec<FilePair>, HistoryError> {
        let tree = base.map(|id| self.git.find_commit(id)?.tree()).transpose()?;
        let mut options = DiffOptions::new();
        options.update_index(false).include_untracked(true).recurse_untracked_dirs(true);
        options.include_typechange(true).disable_pathspec_match(true);
        if !folder.is_empty() {
            options.pathspec(folder)?;
        }
        let diff = self.git.diff_tree_to_workdir_with_index(tree.as_ref(), Some(&mut options))?;

        let side = |file: git2::DiffFile<'_>, commit| {
            let path = String::from_utf8_lossy(file.path_bytes()?).trim_end_matches('/').to_owned();
            let is_submodule = matches!(file.mode(), FileMode::Commit | FileMode::Tree);
            let is_link = file.mode() == FileMode::Link;
            file.exists().then(|| DiffSide { path, id: file.id(), is_submodule, is_link, commit })
        };
        let pair = |delta: git2::DiffDelta<'_>| FilePair {
            old: side(delta.old_file(), base),
            new: side(delta.new_file(), None),
        };
        Ok(diff.deltas().map(pair).collect())
    }

    fn add_unsaved(&self, pairs: &mut Vec<FilePair>, base: Option<Oid>) -> Result<()> {
        let known: FxHashSet<String> = pairs.iter().map(|pair| pair.path().to_owned()).collect();
        for entry in self.view.listing()?.files.iter().filter(|entry| entry.stamp.is_none()) {
            let disk = self.view.locate(&entry.path)?.disk;
            let path = with_slashes(disk.strip_prefix(&self.top).unwrap_or(&disk));
            if known.contains(&path) || work_tree(&disk) != Some(&self.top) {
                continue;
            }

            let old = base.map(|base| self.file_in(base, &path)).transpose()?.flatten();
            let pair = FilePair { old, new: Some(DiffSide::today(&path)) };
            // An open buffer need not have been edited.
            if self.diff_of(&pair, Ties::ByIndentation).is_ok_and(|diff| !diff.hunks.is_empty()) {
                pairs.push(pair);
            }
        }
        Ok(())
    }
}
