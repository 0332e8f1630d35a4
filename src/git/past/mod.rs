//! What history says of the things that documents mention: when each was written, which files held
//! it then, and which commit took it away.
//!
//! Invariant: the callers' closures see unmasked text only to match it. Whatever is returned has
//! passed the gate.

mod births;
mod holders;
mod loss;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio_util::sync::CancellationToken;

pub use births::{Birth, Lineage};
pub use holders::Read;

use super::pair::{DiffSide, FilePair};
use super::{Commit, HistoryError, Repo};
use crate::workspace::{Document, View, with_slashes};

/// Long, so that a check gives the same verdict on a slow machine.
const TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CommitId(pub(super) Oid);

/// The history that leads to a view's files, in one repository. All paths are workspace paths.
pub struct Past<'v> {
    repo: Repo<'v>,
    tip: Oid,
    cancel: CancellationToken,
    uncommitted: OnceCell<Rc<[FilePair]>>,
    known: RefCell<Known>,
    gap: RefCell<Option<HistoryError>>,
}

/// The change that took something from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loss {
    /// The last commit that had it.
    pub before: CommitId,
    /// None for uncommitted work.
    pub commit: Option<CommitId>,
}

/// Many things are lost from the same files in the same commits, so these are read once.
#[derive(Default)]
struct Known {
    lines: FxHashMap<(Oid, Oid), Rc<[Oid]>>,
    /// With renames paired.
    changes: FxHashMap<Loss, Rc<[FilePair]>>,
    texts: FxHashMap<Oid, Rc<str>>,
    text_bytes: usize,
}

/// What has happened since a merge base.
pub struct Recent {
    pub base: CommitId,
    commits: FxHashSet<Oid>,
    /// The name of each file that differs from the base, and of each folder above it.
    pub changed_names: FxHashSet<String>,
    /// The same for only those files that have left their path.
    pub removed_names: FxHashSet<String>,
}

impl Recent {
    /// None stands for uncommitted work.
    pub fn holds(&self, commit: Option<CommitId>) -> bool {
        commit.is_none_or(|commit| self.commits.contains(&commit.0))
    }
}

impl<'v> Past<'v> {
    /// Opens the repository that holds a path.
    pub fn open(view: &'v View, path: &str, cancel: &CancellationToken) -> Result<Self> {
        let repo = Repo::open(view, Some(path), cancel.clone())?;
        repo.set_time_limit(TIME_LIMIT);
        let tip = repo.resolve(repo.tip())?.oid;
        Ok(Self {
            repo,
            tip,
            cancel: cancel.clone(),
            uncommitted: OnceCell::new(),
            known: RefCell::default(),
            gap: RefCell::default(),
        })
    }

    pub fn tip(&self) -> CommitId {
        CommitId(self.tip)
    }

    /// Why some of the history that was needed so far could not be read.
    pub fn gap(&self) -> Option<HistoryError> {
        self.gap.borrow().clone()
    }

    pub fn commit(&self, id: CommitId) -> Option<Commit> {
        self.repo.commit(id.0).ok()
    }

    /// The commits and changes since the merge base with a revision, uncommitted work included.
    pub fn since(&self, revision: &str) -> Result<Recent> {
        let tip = self.repo.commit(self.tip)?;
        let fork = format!("{}...{}", self.repo.resolve(revision)?.whole_id(), tip.whole_id());
        let base = self.repo.comparison(Some(&fork)).ok().and_then(|it| it.base);
        let base = base.with_context(|| match self.repo.shallow.is_empty() {
            true => format!("there is no merge base with {revision}"),
            false => format!(
                "this shallow clone lacks the merge base with {revision}: fetch the whole history"
            ),
        })?;

        let committed = self.repo.changes_between_ids(Some(base.oid), self.tip, "")?;
        let uncommitted = self.uncommitted();
        let pairs = || committed.iter().chain(&*uncommitted);
        let names = |file: &DiffSide| Vec::from_iter(file.path.split('/').map(String::from));
        let removed = pairs().filter_map(|it| {
            it.old.as_ref().filter(|old| it.new.as_ref().is_none_or(|new| new.path != old.path))
        });
        Ok(Recent {
            base: CommitId(base.oid),
            changed_names: pairs().flat_map(FilePair::files).flat_map(names).collect(),
            removed_names: removed.flat_map(names).collect(),
            commits: self.repo.between(&base, tip)?.only.unwrap_or_default(),
        })
    }

    /// A file as a commit had it, or with no commit, as the view has it.
    pub fn file(&self, commit: Option<CommitId>, path: &str) -> Option<Arc<Document>> {
        match commit {
            Some(commit) => self.or_gap(self.repo.read(&self.or_gap(self.side(commit.0, path))??)),
            None => self.repo.view.read_unstaged(path).ok(),
        }
    }

    /// Whether a commit had a file, or a folder if the path ends with `/`.
    pub fn has(&self, commit: CommitId, path: &str) -> bool {
        let folder = || {
            let path = self.inner_path(path)?;
            let commit = self.repo.git.find_commit(commit.0).ok()?;
            self.repo.entries_along(&commit, &path, None).ok()?.end()?;
            let inside = DiffSide::today(&format!("{}/_", path.trim_end_matches('/')));
            self.repo.name_of(&DiffSide { commit: Some(commit.id()), ..inside }).ok()
        };
        let file = || self.repo.admit(&self.side(commit.0, path).ok()??).ok();
        if path.ends_with('/') { folder() } else { file() }.is_some()
    }

    pub fn is_file_now(&self, path: &str) -> bool {
        self.repo.view.has_file(path)
    }

    /// A commit counts as its own descendant.
    pub fn descends_from(&self, commit: CommitId, ancestor: CommitId) -> bool {
        commit == ancestor || self.repo.git.graph_descendant_of(commit.0, ancestor.0) == Ok(true)
    }

    /// A check goes on past what it cannot read, but must not pass for a whole one.
    fn or_gap<T>(&self, read: Result<T, HistoryError>) -> Option<T> {
        read.map_err(|why| self.note_gap(why)).ok()
    }

    fn note_gap(&self, why: HistoryError) {
        let mut gap = self.gap.borrow_mut();
        match why {
            HistoryError::Missing | HistoryError::Deadline => *gap = Some(why),
            HistoryError::Shallow if !self.repo.shallow.is_empty() => _ = gap.get_or_insert(why),
            // These are one file's own, and no other clone would have more of it.
            _ => {}
        }
    }

    fn side(&self, commit: Oid, path: &str) -> Result<Option<DiffSide>, HistoryError> {
        self.inner_path(path).map_or(Ok(None), |path| self.repo.file_in(commit, &path))
    }

    /// A workspace path from the top of the repository.
    fn inner_path(&self, path: &str) -> Option<String> {
        let disk = self.repo.view.disk_path(path)?;
        Some(with_slashes(disk.strip_prefix(&self.repo.top).ok()?))
    }

    /// The reverse. The policy has not judged it, so it is only for matching.
    fn outer_path(&self, path: &str) -> String {
        let disk = self.repo.top.join(path);
        let named = self.repo.view.root_of(&disk).and_then(|root| root.name(&disk));
        named.unwrap_or_else(|| path.to_owned())
    }

    /// How the view's files differ from the tip.
    fn uncommitted(&self) -> Rc<[FilePair]> {
        let read = || match self.repo.viewed_commit {
            Some(_) => Vec::new(),
            None => {
                self.repo.uncommitted_changes(Some(self.tip), &mut Vec::new()).unwrap_or_default()
            }
        };
        self.uncommitted.get_or_init(|| read().into()).clone()
    }
}
