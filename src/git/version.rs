//! The workspace's files as a revision has them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use tokio_util::sync::CancellationToken;

use super::{Commit, Repo};
use crate::answer::RootCommits;
use crate::workspace::{CommitTree, Document, FileError, Hidden, Root, View};

/// For the search through later commits, without which nothing of the revision can be shown.
const TIME_LIMIT: Duration = Duration::from_secs(300);

/// Reads each root from the commit that `name` is in its repository. A root whose repository has no
/// such commit stays as it is today. `earlier` has the ids that the name had before, which still count.
pub fn view_at(
    today: &Arc<View>,
    name: &str,
    earlier: Option<&RootCommits>,
    cancel: &CancellationToken,
) -> Result<View> {
    let (mut roots, mut failures) = (Vec::new(), Vec::new());
    for root in today.roots() {
        let found = Repo::of_root(today, root, cancel).and_then(|repo| {
            let own = earlier.and_then(|commits| commits.get(&root.prefix));
            ensure!(own != Some(&None), "it had no `{name}` when this thread began");

            // A root's prefix changes when others come and go.
            let ids = own.into_iter().chain(earlier.into_iter().flat_map(RootCommits::values));
            let earlier = ids.flatten().find_map(|id| repo.resolve(id).ok());
            Ok((earlier.map_or_else(|| repo.resolve(name), Ok)?, repo))
        });
        match found {
            Ok((commit, repo)) => roots.push(repo.root_at(root, &commit, name)?),
            Err(why) => {
                roots.push(root.clone());
                failures.push((root, why));
            }
        }
    }

    if failures.len() == roots.len() {
        let first = failures.into_iter().next();
        return Err(first.map_or_else(|| anyhow!("no folder is open"), |(_, why)| why));
    }
    let warning = |(root, why): (&Root, _)| format!("{} is as it is today: {why:#}", root.prefix);
    Ok(today.with_roots(roots, failures.into_iter().map(warning).collect()))
}

/// A file as it was at a revision, to open a `path@revision:line` citation.
pub fn read_at(view: &View, path: &str, revision: &str) -> Result<Arc<Document>> {
    let cancel = CancellationToken::new();
    let is_link_today = match view.locate(path) {
        Ok(place) => place.path != path,
        Err(error) => matches!(error, FileError::Hidden(_, Hidden::Outside)),
    };
    // It may have been a file then, which only the revision's own view can tell.
    if is_link_today
        && let Ok(then) = view_at(&view.today().fresh().into(), revision, None, &cancel)
        && let Ok(document) = then.read(path)
        && document.revision.is_some()
    {
        return Ok(document);
    }

    let repo = Repo::open(view, Some(path), cancel)?;
    repo.file_at(&repo.resolve(revision)?)
}

impl Repo<'_> {
    fn root_at(&self, root: &Root, commit: &Commit, name: &str) -> Result<Root> {
        let tree = CommitTree::read(&self.git, commit.oid, name, &self.top, &root.path)?;

        self.set_time_limit(TIME_LIMIT);
        let hidden =
            self.hidden_since(commit.oid).with_context(|| format!("cannot read {name}"))?;
        Ok(root.at_revision(tree, hidden.iter().map(|path| self.top.join(path)).collect()))
    }
}
