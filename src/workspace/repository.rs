//! What the file policy needs from git: its extra ignore files, and which files are tracked.
//!
//! The repository is not opened through libgit2, which refuses formats that it does not know:
//! the ignore rules must hold there too.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::git_config::GitConfig;
use super::paths::with_slashes;
use super::{Stamp, git_index};

/// A work tree's own git directory, and the one that all work trees of its repository share.
pub fn git_dirs(top: &Path) -> (PathBuf, PathBuf) {
    let own = pointed_to(top, ".git", "gitdir:").unwrap_or_else(|| top.join(".git"));
    let common = pointed_to(&own, "commondir", "").unwrap_or_else(|| own.clone());
    (own, common)
}

/// Sorted paths, or why the index could not be read.
type TrackedPaths = Arc<Result<Vec<Vec<u8>>, String>>;

/// Keeps each index between questions, for as long as its file is unchanged.
#[derive(Default)]
pub struct IndexCache(Mutex<HashMap<PathBuf, (Stamp, TrackedPaths)>>);

pub struct Repository {
    top: PathBuf,
    git_dir: PathBuf,
    /// The user's global ignore file and `info/exclude`, weakest first.
    pub ignore_files: Vec<PathBuf>,
    pub ignores_case: bool,
    /// It has no files of its own, so the work trees in its folder are no copies.
    pub is_bare: bool,
    /// Why git's configuration, which may name an ignore file, cannot be read.
    pub broken_config: Option<String>,
    id_bytes: usize,
    tracked: OnceLock<TrackedPaths>,
}

impl Repository {
    pub fn at(top: &Path) -> Self {
        let (git_dir, common) = git_dirs(top);
        let config = GitConfig::load(&git_dir, &common);
        let broken_config = config.as_ref().err().map(|why| format!("{why:#}"));
        let config = config.unwrap_or_default();

        let users_file = config.excludes_file().map(|file| top.join(file));
        Self {
            top: top.to_owned(),
            git_dir,
            ignore_files: users_file.into_iter().chain([common.join("info/exclude")]).collect(),
            ignores_case: config.is_on("core.ignorecase"),
            is_bare: config.is_on("core.bare"),
            broken_config,
            id_bytes: if config.get("extensions.objectformat") == Some("sha256") { 32 } else { 20 },
            tracked: OnceLock::new(),
        }
    }

    /// The files and folders that a sparse checkout keeps off the disk.
    pub fn left_out(top: &Path) -> Vec<PathBuf> {
        let (git_dir, _) = git_dirs(top);
        let is_sparse = git_dir.join("info/sparse-checkout").exists();
        let index = is_sparse.then(|| fs::read(git_dir.join("index")).ok()).flatten();
        let paths =
            index.and_then(|index| git_index::left_out(&index, Self::at(top).id_bytes).ok());
        paths.iter().flatten().map(|path| top.join(&*String::from_utf8_lossy(path))).collect()
    }

    /// Whether git tracks a file or a submodule, or anything in a folder. The index is read on
    /// the first call, which comes only when something is ignored.
    pub fn tracks(&self, path: &Path, cache: &IndexCache) -> Result<bool, &str> {
        let tracked = self.tracked.get_or_init(|| self.load(cache));
        let paths = tracked.as_ref().as_ref().map_err(String::as_str)?;
        let mut name = with_slashes(path.strip_prefix(&self.top).unwrap_or(path)).into_bytes();
        if paths.binary_search(&name).is_ok() {
            return Ok(true);
        }

        name.push(b'/');
        let next = paths.get(paths.partition_point(|tracked| tracked < &name));
        Ok(next.is_some_and(|tracked| tracked.starts_with(&name)))
    }

    fn load(&self, cache: &IndexCache) -> TrackedPaths {
        let file = self.git_dir.join("index");
        let Ok(stamp) = fs::metadata(&file).map(|metadata| Stamp::of(&metadata)) else {
            return Arc::new(Ok(Vec::new()));
        };
        if let Some((_, tracked)) = cache.0.lock().get(&file).filter(|(seen, _)| *seen == stamp) {
            return tracked.clone();
        }

        let paths = fs::read(&file)
            .map_err(Into::into)
            .and_then(|index| git_index::paths(&index, self.id_bytes));
        let tracked = Arc::new(paths.map_err(|why| {
            format!("git's index is unreadable ({why}), so tracked files that match an ignore rule are left out")
        }));
        cache.0.lock().insert(file, (stamp, tracked.clone()));
        tracked
    }
}

/// The folder that a one-line file of git's names, as in linked work trees and submodules.
fn pointed_to(folder: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let file = folder.join(file);
    let text = file.is_file().then(|| fs::read_to_string(file))?.ok()?;
    Some(folder.join(text.strip_prefix(label)?.trim()))
}
