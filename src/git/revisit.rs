//! Single steps back through history, for a caller that reads the code and decides where it came from.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use anyhow::{Context, Result};
use memchr::memmem;

use super::hunks::{self, Ties};
use super::pair::{DiffSide, FilePair};
use super::walk::{PathChange, PathVersion};
use super::{Commit, Gap, HistoryError, LogEntry, Repo, Revisions};
use crate::workspace::Document;

/// A commit can move thousands of files, and the caller parses each one that it gets.
const MAX_FORMER_HOMES: usize = 12;

/// From the commit that removes some code to the one that puts it back.
const MAX_COMMITS_IN_MOVE: usize = 4;

/// A file in a commit, which the policy shows.
#[derive(Clone)]
pub struct PastFile {
    side: DiffSide,
    pub document: Arc<Document>,
}

/// A commit that changed some lines, in a way that none of its parents had.
pub struct PastEdit {
    pub commit: Commit,
    pub file: PastFile,
    /// The lines that were asked about, as this commit numbers them.
    pub lines: Range<u32>,
    /// The file in each parent, if it has one.
    pub parents: Vec<Option<PastFile>>,
}

/// A file that a commit took text out of.
pub struct FormerHome {
    pub before: PastFile,
    /// None if the commit deleted it.
    pub after: Option<Arc<Document>>,
}

impl Repo<'_> {
    /// Today's target as it is in the last commit. None if it is new.
    pub fn last_committed(&self) -> Result<Option<PastFile>> {
        let Some(side) = self.committed_target(self.revisions(None)?.tip.oid)? else {
            return Ok(None);
        };
        let pair = FilePair { old: Some(side.clone()), new: None };
        if !self.shows(&pair)? {
            return Ok(None);
        }

        let unread = || format!("cannot read the last commit's {}", self.path);
        let file = self.past_file(side).with_context(unread)?;
        let today = self.view.read_unstaged(&self.path)?;
        if self.is_stand_in(&self.target, file.document.text(), today.text()) {
            return Err(HistoryError::Filtered).with_context(unread);
        }
        Ok(Some(file))
    }

    /// The latest commit, up to the file's own, that changed these lines.
    pub fn last_edit(&self, file: &PastFile, lines: Range<u32>) -> Result<Result<PastEdit, Gap>> {
        let mut found = None;
        let start = self.revisions_to(file)?;
        let stops = self.walk(&start, &file.side.path, vec![lines], |change, lines| {
            let lines = &lines[0];
            let touches = |other: &Range<u32>| hunks::touch(other, lines);
            let diffs = self.hunks_by_parent(&change, Ties::ByIndentation, touches)?;
            let had_them = |(parent, hunks): (&PathVersion, &Vec<_>)| {
                parent.blob().and(hunks::shift(hunks, lines))
            };
            let carried: Vec<_> = change.parents.iter().zip(&diffs).map(had_them).collect();
            let Some(first) = carried.iter().position(Option::is_some) else {
                found = Some(self.past_edit(&change, lines.clone())?);
                return Ok(ControlFlow::Break(()));
            };

            let to_first = carried.into_iter().take(first + 1).map(|it| it.map(|it| vec![it]));
            Ok(ControlFlow::Continue(to_first.collect()))
        })?;

        let gap = stops.into_iter().next().map(|(gap, _)| gap);
        found.map(Ok).or(gap.map(Err)).context("no commit wrote these lines")
    }

    /// The other files in which an edit's commit left fewer of any of these texts than a parent had.
    pub fn former_homes(
        &self,
        edit: &PastEdit,
        parent: usize,
        texts: &[String],
    ) -> Result<Vec<FormerHome>, HistoryError> {
        let parent = self.git.find_commit(edit.commit.oid)?.parent_ids().nth(parent);
        let mut pairs = self.changes_between_ids(parent, edit.commit.oid, &self.root_folder)?;
        pairs.retain(|pair| pair.path() != edit.file.side.path);
        self.homes_among(pairs, edit, texts)
    }

    /// The same for the few commits before the edit's, as one may remove what the next puts back.
    pub fn homes_just_before(
        &self,
        edit: &PastEdit,
        texts: &[String],
    ) -> Result<Vec<FormerHome>, HistoryError> {
        let only_parent = |commit: &git2::Commit<'_>| {
            let has_one = commit.parent_count() == 1 && !self.shallow.contains(&commit.id());
            self.git.find_commit(commit.parent_ids().next().filter(|_| has_one)?).ok()
        };
        let first = only_parent(&self.git.find_commit(edit.commit.oid)?);
        let line: Vec<_> =
            std::iter::successors(first, only_parent).take(MAX_COMMITS_IN_MOVE).collect();

        let mut pairs = Vec::new();
        for (commit, parent) in line.iter().zip(line.iter().skip(1)) {
            pairs.extend(self.changes_between(Some(parent), commit, &self.root_folder)?);
        }
        self.homes_among(pairs, edit, texts)
    }

    fn homes_among(
        &self,
        pairs: Vec<FilePair>,
        edit: &PastEdit,
        texts: &[String],
    ) -> Result<Vec<FormerHome>, HistoryError> {
        let text = |side: &Option<DiffSide>| match side.as_ref().map(|side| self.text(side.id)) {
            None | Some(Err(HistoryError::TooLarge)) => Ok("".into()),
            Some(text) => text,
        };

        let mut homes = Vec::new();
        for pair in pairs {
            let Some(old) = pair.old.clone() else { continue };
            if pair.files().any(|it| it.is_submodule) || ending(&old) != ending(&edit.file.side) {
                continue;
            }

            self.check_time()?;
            let (before, after) = (text(&pair.old)?, text(&pair.new)?);
            let count =
                |text: &str, sought: &str| memmem::find_iter(text.as_bytes(), sought).count();
            let lost = texts.iter().filter(|it| count(&before, it) > count(&after, it)).count();
            homes.extend((lost > 0).then_some((lost, old, pair)));
        }

        homes.sort_by_key(|(lost, ..)| std::cmp::Reverse(*lost));
        let mut shown = Vec::new();
        for (_, old, pair) in homes.into_iter().take(MAX_FORMER_HOMES) {
            if self.shows(&pair)? {
                let after = pair.new.and_then(|new| self.read(&new).ok());
                shown.push(FormerHome { before: self.past_file(old)?, after });
            }
        }
        Ok(shown)
    }

    /// The commits that changed a file under any of its names, newest first, but for merges.
    pub fn commits_of(&self, file: &PastFile) -> Result<(Vec<LogEntry>, Vec<Gap>)> {
        let mut entries = Vec::new();
        let start = self.revisions_to(file)?;
        let stops = self.walk::<()>(&start, &file.side.path, Vec::new(), |change, _| {
            let carried: Vec<_> =
                change.parents.iter().map(|it| it.blob().map(|_| vec![])).collect();
            if carried.len() < 2 || carried.iter().all(Option::is_none) {
                entries.push(self.entry(&change));
            }
            Ok(ControlFlow::Continue(carried))
        })?;
        Ok((entries, stops.into_iter().map(|(gap, _)| gap).collect()))
    }

    fn revisions_to(&self, file: &PastFile) -> Result<Revisions> {
        let commit = file.side.commit.context("the file is in no commit")?;
        Ok(Revisions { tip: self.commit(commit)?, only: None })
    }

    fn past_edit(
        &self,
        change: &PathChange<'_, '_>,
        lines: Range<u32>,
    ) -> Result<PastEdit, HistoryError> {
        let read = |version: &PathVersion| version.file().map(|it| self.past_file(it)).transpose();
        Ok(PastEdit {
            commit: self.describe(&change.version.commit),
            file: read(change.version)?.ok_or(HistoryError::Missing)?,
            lines,
            parents: change.parents.iter().map(read).collect::<Result<_, _>>()?,
        })
    }

    fn past_file(&self, side: DiffSide) -> Result<PastFile, HistoryError> {
        Ok(PastFile { document: self.read(&side)?, side })
    }
}

fn ending(file: &DiffSide) -> Option<&std::ffi::OsStr> {
    std::path::Path::new(&file.path).extension()
}
