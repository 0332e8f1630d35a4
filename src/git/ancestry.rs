//! Whether and how one commit descends from another. Unlike libgit2's test, it can be stopped.

use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::iter::successors;

use git2::Oid;
use rustc_hash::{FxHashMap, FxHashSet};

use super::repo::TimeAndParents;
use super::{HistoryError, Repo};

/// The searches for one commit among the ancestors of others.
pub struct Descent<'r> {
    repo: &'r Repo<'r>,
    ancestor: Oid,
    /// No search goes past a commit that is older.
    since: i64,
    /// The commits that are known not to descend from it.
    unrelated: FxHashSet<Oid>,
}

impl<'r> Descent<'r> {
    pub fn new(repo: &'r Repo<'r>, ancestor: Oid, since: i64) -> Self {
        Self { repo, ancestor, since, unrelated: FxHashSet::default() }
    }

    /// Commits from the ancestor to `end`, each a parent of the next.
    pub fn line_to(&mut self, end: Oid) -> Result<Option<Vec<Oid>>, HistoryError> {
        let (mut children, mut queue) = (FxHashMap::default(), BinaryHeap::from([(0, end)]));
        while self.ancestor != end && !children.contains_key(&self.ancestor) {
            let Some((_, commit)) = queue.pop() else {
                self.unrelated.extend(children.into_keys().chain([end]));
                return Ok(None);
            };

            let (time, parents) = self.repo.time_and_parents(commit)?;
            for &parent in
                parents.iter().filter(|it| time >= self.since && !self.unrelated.contains(it))
            {
                if let Entry::Vacant(entry) = children.entry(parent) {
                    self.repo.check_time()?;
                    entry.insert(commit);
                    queue.push((self.repo.time_and_parents(parent)?.0, parent));
                }
            }
        }
        Ok(Some(successors(Some(self.ancestor), |it| children.get(it).copied()).collect()))
    }
}

impl Repo<'_> {
    /// Where a shallow clone ends, there are no parents.
    pub(super) fn time_and_parents(&self, id: Oid) -> Result<TimeAndParents, HistoryError> {
        Ok(match self.ancestry.borrow_mut().entry(id) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(entry) => {
                let commit = self.git.find_commit(id)?;
                let parents = commit.parent_ids().filter(|_| !self.shallow.contains(&id));
                entry.insert((commit.time().seconds(), parents.collect())).clone()
            }
        })
    }
}
