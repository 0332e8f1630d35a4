//! The commits that changed a path, a page at a time.

use std::ops::ControlFlow;

use anyhow::Result;
use git2::Oid;
use rustc_hash::FxHashSet;

use super::walk::{PathChange, PathVersion};
use super::{Commit, FileDiff, Gap, HistoryError, Repo, Revisions};

const FILE_ADDED: &str = "file added";

/// Which part of a log to read.
#[derive(Clone, Copy)]
pub struct LogPage {
    /// How many of the commits that the log considers were dealt with by earlier pages.
    pub skip: usize,
    pub limit: usize,
}

#[derive(Default)]
pub struct Log {
    /// Newest first.
    pub entries: Vec<LogEntry>,
    /// The `skip` of the next page, if there is one.
    pub next_step: Option<usize>,
    pub gaps: Vec<Gap>,
    /// For a log of lines: some of them differ from the last commit.
    pub is_uncommitted: bool,
    pub(super) considered: FxHashSet<Oid>,
}

pub struct LogEntry {
    pub commit: Commit,
    /// What it did to the file besides editing it: "added", "renamed from …".
    pub note: Option<String>,
    /// For a log of lines or of changed text, the hunks that it is listed for.
    pub diffs: Vec<FileDiff>,
    /// The `skip` of a page that starts with this entry.
    pub step: usize,
}

impl LogEntry {
    pub fn adds_file(&self) -> bool {
        self.note.as_deref() == Some(FILE_ADDED)
    }
}

impl LogPage {
    pub const fn first(limit: usize) -> Self {
        Self { skip: 0, limit }
    }
}

impl Log {
    /// Adds a commit's entry, if it has one and belongs on this page. Each commit counts once.
    pub(super) fn consider(
        &mut self,
        repo: &Repo,
        commit: &git2::Commit<'_>,
        page: LogPage,
        entry: impl FnOnce() -> Result<Option<LogEntry>, HistoryError>,
    ) -> Result<ControlFlow<()>, HistoryError> {
        let step = self.considered.len();
        if !self.considered.insert(commit.id()) || step < page.skip {
            return Ok(ControlFlow::Continue(()));
        }

        match entry() {
            Ok(None) => return Ok(ControlFlow::Continue(())),
            Ok(Some(entry)) if self.entries.len() < page.limit => {
                self.entries.push(LogEntry { step, ..entry });
                return Ok(ControlFlow::Continue(()));
            }
            Ok(Some(_)) => self.next_step = Some(step),
            Err(HistoryError::Cancelled) => return Err(HistoryError::Cancelled),
            // The whole walk stops, or a later page would count the steps differently.
            Err(why) => {
                self.considered.remove(&commit.id());
                self.gaps.push(Gap { commit: repo.describe(commit), why });
            }
        }
        Ok(ControlFlow::Break(()))
    }
}

impl Repo<'_> {
    /// The commits that changed the target, through renames.
    pub fn log(&self, revisions: &Revisions, page: LogPage) -> Result<Log> {
        self.filtered_log(revisions, page, |change| Ok(Some(self.entry(change))))
    }

    pub(super) fn filtered_log(
        &self,
        revisions: &Revisions,
        page: LogPage,
        mut entry: impl FnMut(&PathChange<'_, '_>) -> Result<Option<LogEntry>, HistoryError>,
    ) -> Result<Log> {
        let mut log = Log::default();
        let mut visit = |change: PathChange<'_, '_>| {
            log.consider(self, &change.version.commit, page, || entry(&change))
        };

        let tip = self.git.find_commit(revisions.tip.oid)?;
        let target = self.path_version(tip, &self.target.as_str().into(), None)?;
        let is_folder = target.entry().is_some() && target.blob().is_none();
        let stops = if is_folder {
            self.walk::<()>(revisions, &self.target, Vec::new(), |change, _| {
                let to_every_parent = vec![Some(Vec::new()); change.parents.len()];
                Ok(visit(change)?.map_continue(|()| to_every_parent))
            })?
        } else {
            self.walk_every_branch(revisions, visit)?
        };
        log.gaps.extend(stops.into_iter().map(|(gap, _)| gap));
        Ok(log)
    }

    pub(super) fn entry(&self, change: &PathChange<'_, '_>) -> LogEntry {
        let PathChange { version, parents } = change;
        let name = |version: &PathVersion| {
            let name = version.file().and_then(|file| self.name_of(&file).ok());
            name.unwrap_or("a hidden path".to_owned())
        };
        let note = match (parents.iter().find(|parent| parent.blob().is_some()), version.blob()) {
            (None, Some(_)) => Some(FILE_ADDED.to_owned()),
            (Some(_), None) if *version.path == self.target => Some("file deleted".to_owned()),
            (Some(last), None) => Some(format!("deleted {}", name(last))),
            (Some(source), _) if source.path != version.path => {
                let is_kept =
                    matches!(self.file_in(version.commit.id(), &source.path), Ok(Some(_)));
                let how = if is_kept { "copied" } else { "renamed" };
                Some(format!("{how} from {}", name(source)))
            }
            _ => None,
        };
        LogEntry { commit: self.describe(&version.commit), note, diffs: Vec::new(), step: 0 }
    }
}
