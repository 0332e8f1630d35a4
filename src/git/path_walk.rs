//! The two ways in which a walk follows a path from commit to commit, across renames.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::walk::{PathChange, PathVersion, Stops, Walk};
use super::{HistoryError, Repo, Revisions};

/// What to carry to each parent, in order. None leaves that parent out.
pub type Carried<T> = ControlFlow<(), Vec<Option<Vec<T>>>>;

impl Repo<'_> {
    /// Visits the commits that explain how a path came to be as it is, as blame does.
    pub(super) fn walk<T>(
        &self,
        revisions: &Revisions,
        path: &str,
        carried: Vec<T>,
        mut visit: impl FnMut(PathChange<'_, '_>, &[T]) -> Result<Carried<T>, HistoryError>,
    ) -> Result<Stops<T>, HistoryError> {
        let mut walk = Walk::new(self, revisions.only.as_ref());
        walk.start(revisions.tip.oid, path, carried)?;
        walk.run(|walk, version, carried| {
            let mut parents = Vec::new();
            for parent in self.in_parents(version)? {
                let parent = parent?;
                // As in git, a merge that took one side's version is explained by that side alone,
                // but the log of everything leaves nothing out.
                if parent.entry() == version.entry() && !version.path.is_empty() {
                    walk.push(parent, std::mem::take(carried));
                    return Ok(ControlFlow::Continue(()));
                }
                parents.push(parent);
            }
            // The first commit, from before the path existed.
            if parents.is_empty() && version.entry().is_none() {
                return Ok(ControlFlow::Continue(()));
            }

            let lacks_file =
                |parent: &&mut PathVersion| version.blob().is_some() && parent.blob().is_none();
            for parent in parents.iter_mut().filter(lacks_file) {
                if let Some(source) = self.rename_source(version, parent)? {
                    *parent = self.path_version(parent.commit.clone(), &source.into(), None)?;
                }
            }

            Ok(visit(PathChange { version, parents: &parents }, carried)?.map_continue(|onward| {
                let onward = parents.into_iter().zip(onward).filter_map(|(to, it)| Some((to, it?)));
                onward.for_each(|(parent, carried)| walk.push(parent, carried));
            }))
        })
    }

    /// Visits every commit that changed the target file, through copies too.
    ///
    /// It finds all that `git log --follow` does. Git looks for one name at a time, on every branch at
    /// once, so it misses a branch that knows the file by another name. Here each branch keeps its
    /// own names too.
    pub(super) fn walk_every_branch(
        &self,
        revisions: &Revisions,
        mut visit: impl FnMut(PathChange<'_, '_>) -> Result<ControlFlow<()>, HistoryError>,
    ) -> Result<Stops<()>, HistoryError> {
        let mut earliest_name: Rc<str> = self.target.as_str().into();
        let mut walk = Walk::new(self, revisions.only.as_ref());
        walk.start(revisions.tip.oid, &self.target, Vec::new())?;
        walk.run(|walk, version, _| {
            if version.entry().is_none() && version.path != earliest_name {
                return Ok(ControlFlow::Continue(()));
            }

            let mut parents = self.in_parents(version)?.collect::<Result<Vec<_>, _>>()?;
            let is_change = match parents.as_slice() {
                [] => version.entry().is_some(),
                parents => parents.iter().all(|parent| parent.entry() != version.entry()),
            };

            let is_merge = parents.len() > 1;
            for parent in &mut parents {
                if version.blob().is_none() || parent.blob().is_some() {
                    continue;
                }
                let source = match is_merge {
                    true => self.rename_source(version, parent)?,
                    false => self.copy_or_rename_source(version, parent)?,
                };
                let Some(source) = source else { continue };

                let source = self.path_version(parent.commit.clone(), &source.into(), None)?;
                walk.push(std::mem::replace(parent, source), Vec::new());
                if !is_merge && version.path == earliest_name {
                    earliest_name = parent.path.clone();
                    for commit in walk.commits() {
                        walk.push(self.path_version(commit, &earliest_name, None)?, Vec::new());
                    }
                }
            }

            if is_change && visit(PathChange { version, parents: &parents })?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            parents.into_iter().for_each(|parent| walk.push(parent, Vec::new()));
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The name that a file had in a parent which lacks it under its own.
    fn rename_source(
        &self,
        version: &PathVersion<'_>,
        parent: &PathVersion<'_>,
    ) -> Result<Option<String>, HistoryError> {
        let changes = self.changes_between(Some(&parent.commit), &version.commit, "")?;
        Ok(self.renamed_to(&version.path, changes)?.map(|source| source.path))
    }

    /// In git's order: an identical file, then one that was deleted, then the most alike of all.
    fn copy_or_rename_source(
        &self,
        version: &PathVersion<'_>,
        parent: &PathVersion<'_>,
    ) -> Result<Option<String>, HistoryError> {
        let Some(file) = version.file() else { return Ok(None) };
        let all = self.changes_between(None, &parent.commit, "")?;
        let mut others: Vec<_> = all.into_iter().filter_map(|pair| pair.new).collect();

        let renamed = self.rename_source(version, parent)?;
        let is_identical = |path: &str| others.iter().any(|it| it.path == path && it.id == file.id);
        if renamed.as_deref().is_some_and(is_identical) {
            return Ok(renamed);
        } else if others.iter().any(|other| other.id == file.id) {
            others.retain(|other| other.id == file.id);
        } else if renamed.is_some() {
            return Ok(renamed);
        }

        match self.most_alike(&file, &others) {
            // The commit that added the file is listed even so.
            Err(HistoryError::Missing | HistoryError::Deadline) => Ok(None),
            found => Ok(found?.map(|source| source.path.clone())),
        }
    }
}
