//! What became of files that are no longer there.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::CommitId;
use super::pair::FilePair;
use super::repo::Repo;
use super::tree::leads_to_any;
use crate::workspace::{View, with_slashes, work_tree};

/// Bounds the search for a file that was renamed again and again, or in a circle.
const MAX_RENAMES: usize = 10;

/// The change that removed a file. It names only paths that the file policy shows.
#[derive(Clone, Debug, Default)]
pub struct Departure {
    /// The file's path today, if git takes the change for a rename.
    pub renamed_to: Option<String>,
    /// The files that the same change created.
    pub added: Vec<String>,
    /// None for uncommitted work.
    pub commit: Option<CommitId>,
}

/// The departure of each missing path that uncommitted work or one of the latest commits removed.
pub fn departures(
    view: &View,
    missing: &[&str],
    max_commits: usize,
    cancel: &CancellationToken,
) -> HashMap<String, Departure> {
    let mut by_repository: HashMap<_, Vec<_>> = HashMap::new();
    for &path in missing {
        let Ok(place) = view.locate(path) else { continue };
        let Some(top) = work_tree(&place.disk) else { continue };
        by_repository.entry(top.to_owned()).or_default().push((path, from_top(&place.disk, top)));
    }

    let mut found = HashMap::new();
    for paths in by_repository.into_values() {
        let Ok(repo) = Repo::open(view, Some(paths[0].0), cancel.clone()) else { continue };
        let removals = repo.removals(paths.iter().map(|(_, path)| path.clone()), max_commits);
        for (named, path) in paths {
            found.extend(repo.last_departure(&path, &removals).map(|it| (named.to_owned(), it)));
        }
    }
    found
}

/// The files near a path that no commit has yet. None outside a repository, or before its first commit.
pub fn new_files(view: &View, near: &str, cancel: &CancellationToken) -> Option<Vec<String>> {
    let repo = Repo::open(view, Some(near), cancel.clone()).ok()?;
    let head = repo.git.refname_to_id("HEAD").ok()?;
    let changes = repo.changes_on_disk(Some(head), &repo.root_folder).unwrap_or_default();
    Some(added(&changes).filter_map(|path| repo.name_today(path)).collect())
}

/// Departures by path, with all paths from the top of the work tree and not yet judged by the policy.
type Removals = HashMap<String, Departure>;

impl Repo<'_> {
    /// Seeks each path, and then each missing path that it was renamed to.
    fn removals(&self, paths: impl Iterator<Item = String>, max_commits: usize) -> Removals {
        let (mut sought, mut found) = (BTreeSet::from_iter(paths), Removals::new());
        let mut tried = BTreeSet::new();
        for _ in 0..MAX_RENAMES {
            tried.extend(sought.iter().cloned());
            // A history that is cut short or too slow still yields what was found up to there.
            if sought.is_empty() || self.seek(sought, max_commits, &mut found).is_err() {
                break;
            }

            let new_names = found.values().filter_map(|it| it.renamed_to.clone());
            sought = new_names.filter(|it| !tried.contains(it) && !self.is_on_disk(it)).collect();
        }
        found
    }

    fn seek(
        &self,
        mut sought: BTreeSet<String>,
        max_commits: usize,
        found: &mut Removals,
    ) -> Result<()> {
        let head = self.resolve(self.tip())?.oid;
        if self.viewed_commit.is_none()
            && sought.iter().any(|path| matches!(self.file_in(head, path), Ok(Some(_))))
        {
            self.record(
                self.changes_on_disk(Some(head), &self.root_folder)?,
                None,
                &mut sought,
                found,
            )?;
        }

        let mut commits = self.git.revwalk()?;
        commits.push(head)?;
        for id in commits.take(max_commits) {
            if sought.is_empty() {
                break;
            }
            self.check_time()?;
            let commit = self.git.find_commit(id?)?;
            // What a merge removes was first removed on one of its sides.
            if commit.parent_count() != 1 || self.shallow.contains(&commit.id()) {
                continue;
            }

            let parent = commit.parent(0)?;
            let changes = self.changes_where(Some(&parent), &commit, &leads_to_any(&sought))?;
            if changes.iter().any(|it| it.new.is_none() && sought.contains(it.path())) {
                self.record(
                    self.changes_between(Some(&parent), &commit, "")?,
                    Some(CommitId(commit.id())),
                    &mut sought,
                    found,
                )?;
            }
        }
        Ok(())
    }

    /// Moves the paths that some changes remove from `sought` to `found`.
    fn record(
        &self,
        mut changes: Vec<FilePair>,
        commit: Option<CommitId>,
        sought: &mut BTreeSet<String>,
        found: &mut Removals,
    ) -> Result<()> {
        changes.retain(|pair| pair.old.is_none() || pair.new.is_none());
        self.pair_renames(&mut changes)?;

        for FilePair { old, new } in &changes {
            if let Some(path) = old.as_ref().and_then(|old| sought.take(&old.path)) {
                let renamed_to = new.as_ref().map(|new| new.path.clone());
                let added = added(&changes).map(str::to_owned).collect();
                found.insert(path, Departure { renamed_to, added, commit });
            }
        }
        Ok(())
    }

    /// Follows a path from rename to rename.
    fn last_departure(&self, path: &str, removals: &Removals) -> Option<Departure> {
        let renames = std::iter::successors(removals.get(path), |departure| {
            removals.get(departure.renamed_to.as_ref()?)
        });
        let last = renames.take(MAX_RENAMES).last()?;

        let today = |path: &String| self.name_today(path).filter(|_| self.is_on_disk(path));
        Some(Departure {
            renamed_to: last.renamed_to.as_ref().and_then(today),
            added: last.added.iter().filter_map(today).collect(),
            commit: removals.get(path)?.commit,
        })
    }

    fn is_on_disk(&self, path: &str) -> bool {
        match self.viewed_commit {
            Some(_) => self.view.has_file(&self.top.join(path).to_string_lossy()),
            None => self.top.join(path).is_file(),
        }
    }
}

fn added(changes: &[FilePair]) -> impl Iterator<Item = &str> {
    changes.iter().filter(|pair| pair.old.is_none()).map(FilePair::path)
}

fn from_top(disk: &Path, top: &Path) -> String {
    with_slashes(disk.strip_prefix(top).unwrap_or(disk))
}
