//! The bounds on each area of the cache, whose entries are folders.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

/// Follows the entry's name in that of its draft.
pub const DRAFT_MARK: &str = ".draft-";
const MAX_UNUSED: Duration = Duration::from_secs(30 * 24 * 3600);

/// Gives an entry the present time.
pub fn mark_used(entry: &Path) -> io::Result<()> {
    tempfile::NamedTempFile::new_in(entry)?.close()
}

/// A private folder beside an entry, to be renamed to it once it is whole. Dropping removes it.
pub fn draft_of(entry: &Path) -> io::Result<TempDir> {
    let mut prefix = entry.file_name().unwrap_or_default().to_owned();
    prefix.push(DRAFT_MARK);
    private_folder(entry.parent().unwrap_or(entry), &prefix)
}

/// A new folder that only the user can enter. Dropping removes it.
pub fn private_folder(parent: &Path, prefix: &OsStr) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent)
}

/// Removes an entry so that no half of it is ever found under its name.
pub fn remove(entry: &Path) -> io::Result<()> {
    let draft = draft_of(entry)?;
    fs::rename(entry, draft.path().join("removed"))?;
    draft.close()
}

/// The entries that should go: those long unused, and past either bound, those used longest ago.
pub fn surplus(
    entries: impl IntoIterator<Item = PathBuf>,
    max_bytes: u64,
    max_count: usize,
) -> Vec<PathBuf> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_cached_key(|entry| age(entry));

    let (mut kept_bytes, mut kept_count) = (0, 0);
    entries.retain(|entry| {
        let with_it = kept_bytes + bytes_in(entry);
        let is_surplus = age(entry) > MAX_UNUSED || with_it > max_bytes || kept_count == max_count;
        if !is_surplus {
            (kept_bytes, kept_count) = (with_it, kept_count + 1);
        }
        is_surplus
    });
    entries
}

/// What a folder holds. One that cannot be read holds nothing.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The size of a file, or of all the files below a folder.
pub fn bytes_in(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => entries(path).map(|entry| bytes_in(&entry)).sum(),
        found => found.map_or(0, |found| found.len()),
    }
}

/// How long ago a file or folder was last written.
pub fn age(path: &Path) -> Duration {
    let modified = fs::metadata(path).and_then(|found| found.modified());
    modified.ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}
