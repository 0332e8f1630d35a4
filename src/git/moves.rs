//! Hides a file under the names that it had before it was moved to a hidden path.
//!
//! A version in commit C is hidden if a later commit, or uncommitted work, moved its path to a
//! hidden one, or to a path that was moved there in turn. A new file under an old name is visible.

use std::collections::BTreeSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use git2::{ObjectType, Oid};
use rustc_hash::FxHashSet;

use super::pair::{DiffSide, FilePair};
use super::repo::HiddenMoves;
use super::tree::leads_to_any;
use super::walk::{PathChange, Walk};
use super::{HistoryError, Repo};
use crate::workspace::with_slashes;

/// With no `exclude` in force, only so many commits are compared whole. Older ones are searched
/// just for the sources of hidden files that git tracks, which keeps history quick.
const RECENT_COMMITS: usize = 200;

/// For each file of a stored thread. One that git never had is sought through all of history.
const LOOKUP_TIME_LIMIT: Duration = Duration::from_secs(3);

impl Repo<'_> {
    /// Whether a version belongs to a file that has since been moved to a hidden path.
    pub(super) fn was_moved_to_hidden(&self, file: &DiffSide) -> Result<bool, HistoryError> {
        let Some(commit) = file.commit else { return Ok(false) };
        let head = self.git.refname_to_id("HEAD").ok();
        let moves = &mut *self.hidden_moves.borrow_mut();
        self.search_uncommitted(head, moves)?;

        let in_head = || head.and_then(|head| self.file_in(head, &file.path).ok()?);
        if moves.moved_by.get(&file.path).is_some_and(|by| by.contains(&None)) {
            return Ok(true);
        } else if in_head().is_some_and(|latest| latest.id == file.id) {
            return Ok(false);
        }

        self.search_back_to(commit, head, moves).map_err(explain_deadline)?;
        let holds = |tip: Option<Oid>, id| {
            tip.is_some_and(|tip| tip == id || self.git.graph_descendant_of(tip, id) == Ok(true))
        };
        // What another branch moved counts only for versions that `HEAD` never had.
        let is_later =
            |by: &Oid| !holds(Some(commit), *by) && (holds(head, *by) || !holds(head, commit));
        Ok(moves.moved_by.get(&file.path).is_some_and(|by| by.iter().flatten().any(is_later)))
    }

    /// The paths of all the files of a commit of which that is true.
    pub(super) fn hidden_since(&self, commit: Oid) -> Result<Vec<String>, HistoryError> {
        let head = self.git.refname_to_id("HEAD").ok();
        let known = || BTreeSet::from_iter(self.hidden_moves.borrow().moved_by.keys().cloned());
        self.search_uncommitted(head, &mut self.hidden_moves.borrow_mut())?;

        let shallow = BTreeSet::from_iter(&self.shallow);
        let inputs = (commit, head, self.branch_tips()?, shallow, self.has_excludes(), known());
        self.cached_moves(inputs, || {
            self.search_back_to(commit, head, &mut self.hidden_moves.borrow_mut())
                .map_err(explain_deadline)?;
            let mut hidden = Vec::new();
            for path in known() {
                let file = self.file_in(commit, &path)?;
                if file.map_or(Ok(false), |file| self.was_moved_to_hidden(&file))? {
                    hidden.push(path);
                }
            }
            Ok(hidden)
        })
    }

    /// Whether a file that was read at `revision`, or else from the work tree, has since been moved
    /// to a hidden path. `disk` is where it was.
    pub(super) fn was_read_before_a_move(
        &self,
        disk: &Path,
        revision: Option<&str>,
    ) -> Result<bool> {
        self.set_time_limit(LOOKUP_TIME_LIMIT);
        let path = with_slashes(disk.strip_prefix(&self.top)?);
        let mut file = self.file_in(self.resolve(revision.unwrap_or("HEAD"))?.oid, &path)?;

        // A file that was read from the work tree may be gone by now: take its last version.
        if file.is_none() {
            self.walk::<()>(&self.revisions(None)?, &path, Vec::new(), |step, _| {
                file = step.parents.iter().find_map(|parent| parent.file());
                Ok(ControlFlow::Break(()))
            })?;
        }
        Ok(file.map_or(Ok(false), |file| self.was_moved_to_hidden(&file))?)
    }

    /// Whether a step's commit moved the file to a hidden path, and put a new one in its place.
    pub(super) fn replaces_hidden_file(
        &self,
        step: &PathChange<'_, '_>,
    ) -> Result<bool, HistoryError> {
        let moves = &mut HiddenMoves::default();
        self.examine(&step.version.commit, true, moves)?;
        Ok(moves.moved_by.contains_key(&*step.version.path))
    }

    fn has_excludes(&self) -> bool {
        self.view.today().has_excludes(&self.top.join(&self.root_folder))
    }

    fn branch_tips(&self) -> Result<Vec<Oid>, HistoryError> {
        let branches = self.git.branches(None)?.flatten();
        Ok(branches.filter_map(|(branch, _)| branch.get().target()).collect())
    }

    fn search_uncommitted(
        &self,
        head: Option<Oid>,
        moves: &mut HiddenMoves,
    ) -> Result<(), HistoryError> {
        if moves.knows_uncommitted {
            return Ok(());
        }
        // A sparse or split index cannot be read, and then no uncommitted work is shown either.
        let index = self.git.index().ok().filter(|_| !self.git.is_bare());
        let Some(index) = index else { return Ok(()) };
        let mut pairs = self.changes_on_disk(head, "")?;

        // Git has no id for an untracked file. One that was only moved has kept its size.
        let store = self.git.odb()?;
        let old_files = pairs.iter().filter_map(|pair| pair.old.as_ref());
        let sizes: FxHashSet<u64> =
            old_files.flat_map(|old| store.read_header(old.id)).map(|it| it.0 as u64).collect();
        let hash = |path: &str| {
            let disk = self.top.join(path);
            fs::symlink_metadata(&disk)
                .ok()
                .filter(|it| it.is_file() && sizes.contains(&it.len()))?;
            Oid::hash_file_ext(ObjectType::Blob, disk, self.git.object_format()).ok()
        };
        for new in pairs.iter_mut().filter(|it| it.old.is_none()).flat_map(|it| &mut it.new) {
            let staged = index.get_path(Path::new(&new.path), 0).map(|entry| entry.id);
            new.id = staged.or_else(|| hash(&new.path)).unwrap_or(new.id);
        }

        self.record_moves(pairs, None, moves)?;
        moves.knows_uncommitted = true;
        Ok(())
    }

    /// Searches the commits that came after `base`, as far as no earlier search has.
    fn search_back_to(
        &self,
        base: Oid,
        head: Option<Oid>,
        moves: &mut HiddenMoves,
    ) -> Result<(), HistoryError> {
        if moves.searched_to.contains(&base) {
            return Ok(());
        }

        let from = Vec::from_iter(moves.frontier.or(head));
        if self.search(base, &from, head, true, moves)? || moves.on_head.contains(&base) {
            moves.frontier = Some(base);
        } else {
            // The later commits of a revision that `HEAD` does not lead to are on other branches.
            self.search(base, &self.branch_tips()?, head, false, moves)?;
            // A shallow clone may lack the commits between the two, but the outcome shows.
            if let Some(head) = head.filter(|_| !self.shallow.is_empty()) {
                let changes = self.changes_between_ids(Some(base), head, "")?;
                self.record_moves(changes, Some(head), moves)?;
            }
        }
        moves.searched_to.insert(base);
        Ok(())
    }

    /// Examines the commits that `tips` have and `base` lacks, newest first, and tells whether they
    /// led to `base`. libgit2's own walk would read all of them before it gave the first.
    fn search(
        &self,
        base: Oid,
        tips: &[Oid],
        head: Option<Oid>,
        is_on_head: bool,
        moves: &mut HiddenMoves,
    ) -> Result<bool, HistoryError> {
        // What is carried is only the mark of a commit that `base` has.
        let mut walk = Walk::new(self, None);
        walk.start(base, "", vec![()])?;
        tips.iter().try_for_each(|tip| walk.start(*tip, "", Vec::new()))?;

        let (has_excludes, mut led_to_base, mut count) =
            (self.has_excludes(), tips.contains(&base), 0);
        let stops = walk.run(|walk, version, in_base| {
            if !in_base.is_empty() && walk.all_carry_something() {
                return Ok(ControlFlow::Break(()));
            }

            let (commit, id) = (&version.commit, version.commit.id());
            count += usize::from(in_base.is_empty());
            if in_base.is_empty() && !moves.on_head.contains(&id) {
                let recent = if is_on_head { moves.on_head.len() } else { count };
                let is_whole = recent < RECENT_COMMITS || has_excludes;
                if !is_whole && self.untraced(head, moves)?.is_empty() {
                    return Ok(ControlFlow::Break(()));
                }
                if !moves.elsewhere.contains(&id) {
                    self.examine(commit, is_whole, moves)?;
                }
                if is_on_head { &mut moves.on_head } else { &mut moves.elsewhere }.insert(id);
            }

            for parent in self.in_parents(version)? {
                let parent = parent?;
                led_to_base |= parent.commit.id() == base;
                walk.push(parent, Vec::from_iter(in_base.first().copied()));
            }
            Ok(ControlFlow::Continue(()))
        })?;

        let mut causes = stops.into_iter().map(|(gap, _)| gap.why);
        causes.find(|why| *why != HistoryError::Shallow).map_or(Ok(led_to_base), Err)
    }

    fn untraced<'a>(
        &self,
        head: Option<Oid>,
        moves: &'a mut HiddenMoves,
    ) -> Result<&'a BTreeSet<String>, HistoryError> {
        if let (None, Some(head)) = (&moves.untraced, head) {
            let tracked = self.changes_between_ids(None, head, "")?;
            let paths = tracked.iter().map(|pair| pair.path().to_owned());
            let hidden = paths.filter(|path| self.rules_hide(None, path));
            moves.untraced = Some(hidden.chain(moves.moved_by.keys().cloned()).collect());
        }
        Ok(moves.untraced.get_or_insert_default())
    }

    /// Records what a commit moved to hidden paths. A merge is compared with its first parent.
    fn examine(
        &self,
        commit: &git2::Commit<'_>,
        is_whole: bool,
        moves: &mut HiddenMoves,
    ) -> Result<(), HistoryError> {
        if commit.parent_count() == 0 || self.shallow.contains(&commit.id()) {
            return Ok(());
        }
        let parent = commit.parent(0)?;

        if let Some(untraced) = moves.untraced.as_mut().filter(|_| !is_whole) {
            let changed = self.changes_where(Some(&parent), commit, &leads_to_any(untraced))?;
            let added: Vec<_> = changed.iter().filter(|pair| pair.old.is_none()).collect();
            if added.is_empty() {
                return Ok(());
            }
            // What a merge adds was first added on its other side.
            if commit.parent_count() == 1 {
                untraced.retain(|path| added.iter().all(|pair| pair.path() != path));
            }
        }

        let pairs = self.changes_between(Some(&parent), commit, "")?;
        self.record_moves(pairs, Some(commit.id()), moves)
    }

    /// Records the old paths of those changed files that went to a hidden path, or to one that did later.
    fn record_moves(
        &self,
        pairs: Vec<FilePair>,
        commit: Option<Oid>,
        moves: &mut HiddenMoves,
    ) -> Result<(), HistoryError> {
        let is_hidden =
            |path: &str| moves.moved_by.contains_key(path) || self.rules_hide(commit, path);
        let (mut hidden, existing): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|pair| pair.old.is_none());
        hidden.retain(|pair| !existing.is_empty() && is_hidden(pair.path()));
        if hidden.is_empty() {
            return Ok(());
        }

        // If another file took the old name at once, git sees an edit where there was a move.
        let hidden_ids: FxHashSet<Oid> =
            hidden.iter().flat_map(FilePair::files).map(|it| it.id).collect();
        let (deleted, edited): (Vec<_>, Vec<_>) =
            existing.into_iter().partition(|pair| pair.new.is_none());
        let replaced =
            edited.into_iter().flat_map(|it| it.old).filter(|it| hidden_ids.contains(&it.id));

        let mut pairs = [hidden, deleted].concat();
        match self.pair_renames(&mut pairs) {
            Ok(()) => pairs.retain(|pair| pair.new.is_some()),
            // A partial clone cannot tell which deleted file it was, so all of them count.
            Err(HistoryError::Missing) => {}
            Err(why) => return Err(why),
        }

        for DiffSide { path, .. } in pairs.into_iter().flat_map(|it| it.old).chain(replaced) {
            moves.untraced.iter_mut().for_each(|untraced| untraced.extend([path.clone()]));
            moves.moved_by.entry(path).or_default().push(commit);
        }
        Ok(())
    }
}

fn explain_deadline(why: HistoryError) -> HistoryError {
    match why {
        HistoryError::Deadline => HistoryError::Unreadable(
            "there was no time to check that no later commit moved its files to a hidden path"
                .into(),
        ),
        why => why,
    }
}
