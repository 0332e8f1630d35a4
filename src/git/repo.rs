//! The repository that holds a workspace path.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio_util::sync::CancellationToken;

use super::large_folders::LargeFolders;
use super::{Commit, HistoryError};
use crate::workspace::{
    Decoded, GitConfig, Root, View, normal_path, open_repository, with_slashes,
};

/// One diff cannot be interrupted, so its input is bounded.
pub(super) const MAX_BLOB_BYTES: usize = 8 << 20;

/// Half of a tool call's time, so that what was found is returned rather than lost.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// A repository, opened for one request about one file or folder.
pub struct Repo<'v> {
    pub(super) git: git2::Repository,
    pub(super) view: &'v View,
    pub(super) top: PathBuf,
    /// The file or folder asked about, from the top of the work tree. It is empty for all of it.
    pub(super) target: String,
    /// The workspace's root, likewise. It is empty unless the root is below the top.
    pub(super) root_folder: String,
    /// The commits whose parents a shallow clone lacks.
    pub(super) shallow: FxHashSet<Oid>,
    /// The workspace path of the target.
    pub path: String,
    /// The commit that the view reads the target from, if it does not read the work tree.
    pub(super) viewed_commit: Option<&'v str>,
    cancel: CancellationToken,
    deadline: Cell<Instant>,
    pub(super) rules: RefCell<KnownRules>,
    pub(super) large_folders: RefCell<LargeFolders>,
    pub(super) hidden_moves: RefCell<HiddenMoves>,
    /// All that [`Self::rules_hide`] has answered.
    pub(super) verdicts: RefCell<BTreeMap<(Option<Oid>, String), bool>>,
    pub(super) mailmap: OnceCell<Option<git2::Mailmap>>,
    pub(super) ignored_commits: OnceCell<FxHashSet<Oid>>,
    pub(super) release_tags: OnceCell<Vec<ReleaseTag>>,
    pub(super) ancestry: RefCell<FxHashMap<Oid, TimeAndParents>>,
    /// A walk reads each version twice in a row: as the old side, then as the new.
    last_text: RefCell<Option<(Oid, Rc<str>)>>,
}

pub(super) type TimeAndParents = (i64, Rc<[Oid]>);

pub(super) struct ReleaseTag {
    pub name: String,
    pub commit: Oid,
    pub time: i64,
    /// It is a pre-release.
    pub is_early: bool,
}

/// The views by which the gate judges old files. Most commits have the same rules, and share one.
#[derive(Default)]
pub(super) struct KnownRules {
    pub by_folder: FxHashMap<(Oid, PathBuf), Rc<View>>,
    pub by_content: FxHashMap<u128, Rc<View>>,
}

/// What one request has learnt of moves to hidden paths.
#[derive(Default)]
pub(super) struct HiddenMoves {
    /// Each path that led to a hidden one, with the commits that moved it. None is uncommitted work.
    pub moved_by: FxHashMap<String, Vec<Option<Oid>>>,
    pub knows_uncommitted: bool,
    /// The commits whose successors have all been searched.
    pub searched_to: FxHashSet<Oid>,
    /// The last of those that `HEAD` leads to. The next search goes on from there.
    pub frontier: Option<Oid>,
    /// The commits that were searched on the way from `HEAD`, and on other branches.
    pub on_head: FxHashSet<Oid>,
    pub elsewhere: FxHashSet<Oid>,
    /// Hidden files and their earlier names, until the commit that added each one is found.
    pub untraced: Option<BTreeSet<String>>,
}

impl<'v> Repo<'v> {
    /// Opens the innermost repository that holds `path`, which need not exist today.
    pub fn open(view: &'v View, path: Option<&str>, cancel: CancellationToken) -> Result<Self> {
        let place = view.locate(path.map_or_else(|| only_root(view), Ok)?)?;
        let named = if place.path.is_empty() { "the workspace" } else { &place.path };
        if place.read_only {
            bail!("{named} has no history here: it is a dependency, or git ignores it");
        }

        let top = view
            .repository_of(&place.disk)
            .with_context(|| format!("{named} is not in a git repository, so it has no history"))?;
        let git = open_repository(top)?;
        let is_bare = view.root_of(top).is_some_and(Root::is_bare);
        let work_tree = git.workdir().and_then(|folder| normal_path(folder).ok());
        if !is_bare && work_tree.as_deref() != Some(top) {
            bail!("this repository's work tree is elsewhere (core.worktree or core.bare is set)");
        }

        let from_top = |path: &Path| path.strip_prefix(top).map(with_slashes).unwrap_or_default();
        let boundary = fs::read_to_string(git.commondir().join("shallow")).unwrap_or_default();
        let format = git.object_format();

        Ok(Self {
            view,
            top: top.to_owned(),
            target: from_top(&place.disk),
            root_folder: from_top(view.root_of(&place.disk).map_or(&place.disk, |root| &root.path)),
            shallow: boundary.lines().flat_map(|id| Oid::from_str_ext(id, format)).collect(),
            viewed_commit: view.tree_of(&place).map(|tree| tree.revision.commit.as_str()),
            path: place.path,
            cancel,
            deadline: Cell::new(Instant::now() + DEFAULT_TIME_LIMIT),
            rules: RefCell::default(),
            large_folders: RefCell::default(),
            hidden_moves: RefCell::default(),
            verdicts: RefCell::default(),
            mailmap: OnceCell::new(),
            ignored_commits: OnceCell::new(),
            release_tags: OnceCell::new(),
            ancestry: RefCell::default(),
            last_text: RefCell::default(),
            git,
        })
    }

    pub fn of_root(view: &'v View, root: &Root, cancel: &CancellationToken) -> Result<Self> {
        Self::open(view, Some(&root.path.to_string_lossy()), cancel.clone())
    }

    /// The revision that history starts from unless a call names another.
    pub fn tip(&self) -> &str {
        self.viewed_commit.unwrap_or("HEAD")
    }

    /// Sets how long the work may take from now on.
    pub fn set_time_limit(&self, time: Duration) {
        self.deadline.set(Instant::now() + time);
    }

    /// Fails if the request is cancelled or out of time.
    pub fn check_time(&self) -> Result<(), HistoryError> {
        match self.cancel.is_cancelled() {
            true => Err(HistoryError::Cancelled),
            false if Instant::now() >= self.deadline.get() => Err(HistoryError::Deadline),
            false => Ok(()),
        }
    }

    pub(super) fn describe(&self, commit: &git2::Commit<'_>) -> Commit {
        Commit::of(commit, self.mailmap.get_or_init(|| self.git.mailmap().ok()).as_ref())
    }

    pub(super) fn config(&self) -> Result<GitConfig> {
        // libgit2 ends the path with a `/`, which an `includeIf` pattern would not match.
        GitConfig::load(self.git.path().components().as_path(), self.git.commondir())
    }

    /// Unmasked text, to match lines by. A version that is binary has no lines.
    pub(super) fn text(&self, blob: Oid) -> Result<Rc<str>, HistoryError> {
        let mut last = self.last_text.borrow_mut();
        if let Some((_, text)) = last.as_ref().filter(|(id, _)| *id == blob) {
            return Ok(text.clone());
        }
        let text: Rc<str> =
            Decoded::new(self.blob(blob)?.content()).map_or("".into(), |it| it.text.into());
        *last = Some((blob, text.clone()));
        Ok(text)
    }

    pub(super) fn blob(&self, id: Oid) -> Result<git2::Blob<'_>, HistoryError> {
        match self.git.odb()?.read_header(id)? {
            (size, _) if size > MAX_BLOB_BYTES => Err(HistoryError::TooLarge),
            _ => Ok(self.git.find_blob(id)?),
        }
    }
}

fn only_root(view: &View) -> Result<&str> {
    match view.roots() {
        [] => bail!("no folder is open, so give the path of a file"),
        [_] => Ok("."),
        roots => {
            let names: Vec<&str> = roots.iter().map(|root| root.prefix.as_str()).collect();
            bail!("the workspace has several roots, so give a path: {}", names.join(", "))
        }
    }
}

/// Whether a path in a repository is `folder` or lies below it. Every path is below the empty one.
pub(super) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|it| it.is_empty() || it.starts_with('/'))
}
