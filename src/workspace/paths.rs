//! Small questions about paths, which know nothing of the file policy.

use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::normal_path::normal_path;

/// No file system takes a longer path, and judging one costs a step for each folder.
pub(super) const MAX_PATH_BYTES: usize = 4096;

/// The top of the work tree that holds a folder. A dotfiles repository at home does not count.
pub fn work_tree(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| top.join(".git").exists()).filter(|top| !is_too_broad(top))
}

/// Whether a folder is `/` or the home folder, which hold far more than one project.
pub fn is_too_broad(folder: &Path) -> bool {
    let real = |path: &Path| normal_path(path).ok();
    let home = etcetera::home_dir().ok().and_then(|home| real(&home));
    real(folder).is_some_and(|folder| folder.parent().is_none() || Some(folder) == home)
}

/// Resolves every link in a path whose last parts need not exist. None if it cannot be told where
/// the path leads, as for a dangling link.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|part| fs::symlink_metadata(part).is_ok())?;
    let mut real = normal_path(existing).ok()?;
    for part in path.strip_prefix(existing).ok()?.components() {
        match part {
            Component::Normal(name) => real.push(name),
            _ => return None,
        }
    }
    Some(real)
}

/// Whether a path and its real path differ only in spelling, as where the disk ignores case, and
/// not by a link.
pub fn is_same_entry(named: &Path, real: &Path) -> bool {
    let folded = |path: &Path| composed(&with_slashes(path)).to_lowercase();
    named == real || folded(named) == folded(real) && !named.ancestors().any(Path::is_symlink)
}

/// Resolves `.` and `..` by the names alone, as if the path had no link in it.
pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}

/// A name as it is typed. macOS may store `é` as `e` and an accent.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

/// The last part of a path that is written with slashes.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The paths that a partly written one may mean: itself if it is among `paths`, or else all that
/// end with it, shallowest first. `pool.py` and `db\pool.py` both complete to `src/db/pool.py`.
pub fn complete_path<'a>(written: &str, paths: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let written = written.replace('\\', "/");
    let written = written.trim_start_matches("./");
    let mut fitting: Vec<_> = paths.into_iter().filter(|it| ends_with_path(it, written)).collect();

    fitting.sort_by_key(|path| path.matches('/').count());
    if fitting.contains(&written) {
        fitting.retain(|path| *path == written);
    }
    if fitting.first().is_some_and(|first| composed(first) == composed(written)) {
        fitting.truncate(1);
    }
    fitting
}

/// Whether `path` is `suffix`, or ends with it after a `/`.
pub fn ends_with_path(path: &str, suffix: &str) -> bool {
    let (path, suffix) = (composed(path), composed(suffix));
    path.strip_suffix(&*suffix).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// `top`, `bottom` and the folders between them, highest first.
pub fn folders_down<'a>(top: &Path, bottom: &'a Path) -> Vec<&'a Path> {
    let mut folders: Vec<_> = bottom.ancestors().take_while(|it| it.starts_with(top)).collect();
    folders.reverse();
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_case_or_accent_is_no_link() {
        let scratch = tempfile::tempdir().unwrap();
        let top = normal_path(scratch.path()).unwrap();
        let same = |named: &str, real: &str| is_same_entry(&top.join(named), &top.join(real));

        assert!(same("Src/Pool.py", "src/pool.py") && same("Été.py", "e\u{301}te\u{301}.py"));
        assert!(!same("pool.py", "src/pool.py") && !same("SECRET~1.PY", "secret_keys.py"));
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("lib", top.join("Lib")).unwrap();
            assert!(!same("Lib/a.py", "lib/a.py"));
        }
    }
}
