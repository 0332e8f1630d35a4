//! The one walk through history: newest first, with a path in each commit, and it can be stopped.
//!
//! Each step chooses the parents to go on to, and what is carried to them, such as the lines that
//! are still to be explained.
//!
//! libgit2's own blame cannot be stopped, and it has no log of lines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::rc::Rc;

use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::DiffSide;
use super::tree::{PathEntries, TreeEntry};
use super::{Gap, HistoryError, Repo};

/// A path in a commit.
pub struct PathVersion<'r> {
    pub commit: git2::Commit<'r>,
    pub path: Rc<str>,
    entries: PathEntries,
}

/// A commit that changed or renamed the path, with the path's version in each parent.
pub struct PathChange<'a, 'r> {
    pub version: &'a PathVersion<'r>,
    pub parents: &'a [PathVersion<'r>],
}

impl PathVersion<'_> {
    pub fn entry(&self) -> Option<TreeEntry> {
        self.entries.end()
    }

    pub fn blob(&self) -> Option<Oid> {
        self.entry().and_then(TreeEntry::blob)
    }

    pub fn file(&self) -> Option<DiffSide> {
        self.blob().and(self.entry())?.at(Some(self.commit.id()), &self.path)
    }
}

impl Repo<'_> {
    /// The same path in each of a commit's parents.
    pub(super) fn in_parents<'r>(
        &'r self,
        version: &PathVersion<'r>,
    ) -> Result<impl Iterator<Item = Result<PathVersion<'r>, HistoryError>>, HistoryError> {
        self.check_time()?;
        if self.shallow.contains(&version.commit.id()) {
            return Err(HistoryError::Shallow);
        }
        let in_parent =
            move |id| self.path_version(self.git.find_commit(id)?, &version.path, Some(version));
        Ok(version.commit.parent_ids().map(in_parent))
    }

    pub(super) fn path_version<'r>(
        &self,
        commit: git2::Commit<'r>,
        path: &Rc<str>,
        child: Option<&PathVersion<'_>>,
    ) -> Result<PathVersion<'r>, HistoryError> {
        let entries = self.entries_along(&commit, path, child.map(|child| &child.entries))?;
        Ok(PathVersion { commit, path: path.clone(), entries })
    }
}

type VersionId = (Oid, Rc<str>);

/// The versions still to visit. One that is reached twice gets what both ways carried.
pub struct Walk<'r, T> {
    repo: &'r Repo<'r>,
    order: BinaryHeap<(i64, Reverse<usize>, VersionId)>,
    waiting: FxHashMap<VersionId, (PathVersion<'r>, Vec<T>)>,
    /// Where commits' dates are out of order, a version is reached again after its visit.
    reached: FxHashSet<VersionId>,
    only: Option<&'r FxHashSet<Oid>>,
}

/// Where a walk had to stop short, each place with what had been carried to it.
pub type Stops<T> = Vec<(Gap, Vec<T>)>;

impl<'r, T> Walk<'r, T> {
    /// With `only`, it goes to no other commit.
    pub fn new(repo: &'r Repo<'r>, only: Option<&'r FxHashSet<Oid>>) -> Self {
        let (order, waiting, reached) = Default::default();
        Self { repo, order, waiting, reached, only }
    }

    pub fn start(&mut self, commit: Oid, path: &str, carried: Vec<T>) -> Result<(), HistoryError> {
        let commit = self.repo.git.find_commit(commit)?;
        self.push(self.repo.path_version(commit, &path.into(), None)?, carried);
        Ok(())
    }

    /// Takes a step from each version until none is left. One that fails ends only its own branch.
    pub fn run(
        mut self,
        mut step: impl FnMut(
            &mut Self,
            &PathVersion<'r>,
            &mut Vec<T>,
        ) -> Result<ControlFlow<()>, HistoryError>,
    ) -> Result<Stops<T>, HistoryError> {
        let mut stops = Vec::new();
        while let Some((version, mut carried)) =
            self.order.pop().and_then(|it| self.waiting.remove(&it.2))
        {
            match step(&mut self, &version, &mut carried) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(HistoryError::Cancelled) => return Err(HistoryError::Cancelled),
                Err(why) => {
                    stops.push((Gap { commit: self.repo.describe(&version.commit), why }, carried))
                }
            }
        }
        Ok(stops)
    }

    pub fn push(&mut self, version: PathVersion<'r>, carried: Vec<T>) {
        let key = (version.commit.id(), version.path.clone());
        let is_new = self.reached.insert(key.clone()) || !carried.is_empty();
        if !is_new || self.only.is_some_and(|only| !only.contains(&key.0)) {
            return;
        }

        match self.waiting.entry(key.clone()) {
            Entry::Occupied(mut entry) => entry.get_mut().1.extend(carried),
            Entry::Vacant(entry) => {
                let time = version.commit.time().seconds();
                self.order.push((time, Reverse(self.reached.len()), key));
                entry.insert((version, carried));
            }
        }
    }

    pub fn all_carry_something(&self) -> bool {
        self.waiting.values().all(|(_, carried)| !carried.is_empty())
    }

    /// The commits of the waiting versions, in the order of their visits.
    pub fn commits(&self) -> Vec<git2::Commit<'r>> {
        let order = self.order.clone().into_sorted_vec();
        order.iter().rev().map(|(_, _, key)| self.waiting[key].0.commit.clone()).collect()
    }
}
