//! The folders of a workspace, and how their files are named.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::policy::Policy;
use super::repository;
use crate::config::Settings;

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
}

pub(super) fn open(folders: &[PathBuf], settings: &Settings) -> Result<Vec<Root>> {
    let mut roots: Vec<Root> = Vec::new();
    for folder in folders {
        let missing = || format!("cannot open the root {}", folder.display());
        let path = dunce::canonicalize(folder).with_context(missing)?;
        if !path.is_dir() {
            bail!("the root {} is not a folder", folder.display());
        }
        if roots.iter().any(|root| root.path == path) {
            continue;
        }
        let name = path.file_name().unwrap_or("root".as_ref()).to_string_lossy();
        let mut prefixes =
            [format!("{name}/")].into_iter().chain((2..).map(|n| format!("{name}-{n}/")));
        let prefix = prefixes.find(|prefix| roots.iter().all(|root| &root.prefix != prefix));
        let own_excludes = settings.root_excludes.get(folder).map_or(&[][..], Vec::as_slice);
        let policy = Policy::new(&path, settings, own_excludes)?;
        roots.push(Root { path, prefix: prefix.unwrap_or_default(), policy });
    }
    if let [only] = &mut roots[..] {
        only.prefix.clear();
    }
    Ok(roots)
}

/// The root for a command that names none: the enclosing work tree, else the folder itself.
pub fn implied_root(current: &Path) -> Result<PathBuf> {
    let root = repository::work_tree(current).unwrap_or(current);
    if is_too_broad(root) {
        bail!(
            "{} is too broad to be a workspace: go to a project's folder, or name it with --root",
            root.display()
        );
    }
    Ok(root.to_owned())
}

/// Whether a folder is `/` or the home folder, which hold far more than one project.
pub fn is_too_broad(folder: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let home = etcetera::home_dir().ok().and_then(|home| real(&home));
    real(folder).is_some_and(|folder| folder.parent().is_none() || Some(folder) == home)
}

/// Resolves every link in a path whose last parts need not exist. None if it cannot be told where
/// the path leads, as for a dangling link.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| fs::symlink_metadata(part).is_ok())?;
    let mut real = dunce::canonicalize(existing).ok()?;
    for part in path.strip_prefix(existing).ok()?.components() {
        match part {
            Component::Normal(name) => real.push(name),
            _ => return None,
        }
    }
    Some(real)
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
