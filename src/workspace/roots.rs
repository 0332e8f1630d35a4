//! The folders of a workspace, and how their files are named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::normal_path::normal_path;
use super::paths::{is_too_broad, with_slashes, work_tree};
use super::policy::Policy;
use super::{CommitTree, open_repository};
use crate::answer::Revision;
use crate::config::Settings;

/// A folder, or a bare repository, which is read from its latest commit.
#[derive(Clone)]
pub struct Root {
    /// The real path, with no link in it.
    pub path: PathBuf,
    /// What this root's workspace paths start with: `name/` if there are several, else nothing.
    pub prefix: String,
    pub(super) policy: Policy,
}

impl Root {
    /// The workspace path of a real path below this root.
    pub fn name(&self, real: &Path) -> Option<String> {
        Some(self.prefix.clone() + &with_slashes(real.strip_prefix(&self.path).ok()?))
    }

    /// The commit that its files are read from, if they are not the disk's.
    pub fn tree(&self) -> Option<&CommitTree> {
        self.policy.revision.as_deref().or(self.policy.bare_head.as_deref())
    }

    pub fn is_bare(&self) -> bool {
        self.policy.bare_head.is_some()
    }

    /// The revision that it is read at, unless that is today's files.
    pub fn revision(&self) -> Option<&Revision> {
        self.policy.revision.as_ref().map(|tree| &tree.revision)
    }

    /// The same root with a commit's files, but for those that were later moved to a hidden path.
    pub fn at_revision(&self, tree: CommitTree, moved_to_hidden: HashSet<PathBuf>) -> Self {
        let mut root = self.clone();
        (root.policy.revision, root.policy.moved_to_hidden) = (Some(tree.into()), moved_to_hidden);
        root
    }
}

/// Names some roots, and any revision that they are at, in the cache.
pub fn key_of_roots(roots: &[Root]) -> String {
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for root in roots {
        hash.update(root.path.as_os_str().as_encoded_bytes());
        hash.update(&[0]);
        root.policy.revision.iter().for_each(|tree| hash.update(tree.revision.commit.as_bytes()));
    }
    format!("{:016x}", hash.digest())
}

pub(super) fn open(folders: &[PathBuf], settings: &Settings) -> Result<Vec<Root>> {
    let mut roots: Vec<Root> = Vec::new();
    for folder in folders {
        let missing = || format!("cannot open the root {}", folder.display());
        let path = normal_path(folder).with_context(missing)?;
        if !path.is_dir() {
            bail!("the root {} is not a folder", folder.display());
        }
        if roots.iter().any(|root| root.path == path) {
            continue;
        }

        let bare_head = bare_head(&path).with_context(missing)?;
        let name = path.file_name().unwrap_or("root".as_ref()).to_string_lossy();
        let name = name.strip_suffix(".git").filter(|_| bare_head.is_some()).unwrap_or(&name);
        let mut prefixes =
            [format!("{name}/")].into_iter().chain((2..).map(|n| format!("{name}-{n}/")));
        let prefix = prefixes.find(|prefix| roots.iter().all(|root| &root.prefix != prefix));
        let policy = Policy::new(&path, bare_head, settings)?;
        roots.push(Root { path, prefix: prefix.unwrap_or_default(), policy });
    }

    if let [only] = &mut roots[..] {
        only.prefix.clear();
    }
    Ok(roots)
}

/// The latest commit of a folder that is a bare repository.
fn bare_head(folder: &Path) -> Result<Option<CommitTree>> {
    let is_git_dir = folder.join("HEAD").is_file() && folder.join("objects").is_dir();
    let git = is_git_dir.then(|| open_repository(folder)).transpose()?;
    let Some(git) = git.filter(git2::Repository::is_bare) else { return Ok(None) };

    let head = git.refname_to_id("HEAD").ok().context("it has no commit on its default branch")?;
    CommitTree::read(&git, head, "HEAD", folder, folder).map(Some)
}

/// The root for a command that names none: the enclosing work tree, else the folder itself.
pub fn implied_root(current: &Path) -> Result<PathBuf> {
    let root = work_tree(current).unwrap_or(current);
    if is_too_broad(root) {
        bail!(
            "{} is too broad to be a workspace: go to a project's folder, or name it with --root",
            root.display()
        );
    }
    Ok(root.to_owned())
}
