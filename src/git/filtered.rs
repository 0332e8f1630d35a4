//! Files that git stores through a clean filter, such as LFS. A filter is a program that the
//! repository names, so it is never run, and what it would store has to be inferred.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use aws_lc_rs::digest;
use git2::{AttrCheckFlags, AttrValue};

use super::Repo;
use super::pair::FilePair;
use super::repo::is_within;

/// The longest pointer that LFS stores in place of a file.
const MAX_POINTER_BYTES: usize = 1024;

const MAX_FILES_NAMED: usize = 5;

/// How a file on disk compares with what git has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sameness {
    Unchanged,
    /// It has the size that git last saw, and only the filter could tell more.
    SameSize,
}

impl Repo<'_> {
    /// Removes the filtered files whose time alone changed, which libgit2 takes for rewritten.
    /// Returns a warning if that is not certain of them all.
    pub(super) fn drop_touched_filtered(
        &self,
        pairs: &mut Vec<FilePair>,
        index: &git2::Index,
    ) -> Option<String> {
        let mut unsure = Vec::new();
        pairs.retain(|pair| {
            let sameness = self.judge_filtered(pair, index);
            if sameness == Some(Sameness::SameSize) && is_within(pair.path(), &self.target) {
                unsure.extend(self.name_today(pair.path()));
            }
            sameness.is_none()
        });

        if unsure.len() > MAX_FILES_NAMED {
            unsure.splice(MAX_FILES_NAMED.., ["and more".to_owned()]);
        }
        let names = Some(unsure.join(", ")).filter(|names| !names.is_empty())?;
        Some(format!("Taken as unchanged by size alone, as git's filter is not run: {names}."))
    }

    fn has_filter(&self, path: &str) -> bool {
        let value = self.git.get_attr(Path::new(path), "filter", AttrCheckFlags::FILE_THEN_INDEX);
        matches!(value.map(AttrValue::from_string), Ok(AttrValue::String(_)))
    }

    /// None for a real change.
    fn judge_filtered(&self, pair: &FilePair, index: &git2::Index) -> Option<Sameness> {
        let (old, new) = (pair.old.as_ref()?, pair.new.as_ref()?);
        // With the same content, it is the mode that changed.
        if new.id == old.id || !self.has_filter(&new.path) {
            return None;
        }

        let staged = index.get_path(Path::new(&new.path), 0).filter(|it| it.id == old.id)?;
        let disk = self.top.join(&new.path);
        let size = fs::symlink_metadata(&disk).ok().filter(fs::Metadata::is_file)?.len();
        // The index keeps only the low bits of a size.
        if staged.file_size != size as u32 {
            return None;
        }

        let stored = self.blob(old.id).ok();
        let stored_hash = stored.as_ref().and_then(|blob| lfs_hash(blob.content()));
        match stored_hash.and_then(|stored| Some(stored == self.hash(&disk)?)) {
            Some(is_same) => is_same.then_some(Sameness::Unchanged),
            None => Some(Sameness::SameSize),
        }
    }

    /// None if the file cannot be read in time.
    fn hash(&self, disk: &Path) -> Option<String> {
        let (mut file, mut buffer) = (File::open(disk).ok()?, vec![0; 1 << 16]);
        let mut hash = digest::Context::new(&digest::SHA256);
        while let count @ 1.. = file.read(&mut buffer).ok()? {
            self.check_time().ok()?;
            hash.update(&buffer[..count]);
        }
        Some(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Whether what git stores for a file is no text that the file on disk can be compared with.
    pub(super) fn is_stand_in(&self, path: &str, stored: &str, today: &str) -> bool {
        let shares_line = || {
            let mut lines = stored.lines().filter(|line| !line.trim().is_empty());
            lines.any(|line| today.contains(line))
        };
        self.has_filter(path) && !shares_line()
    }
}

/// The SHA-256 of the file that an LFS pointer stands for.
fn lfs_hash(pointer: &[u8]) -> Option<&str> {
    let text = str::from_utf8(pointer).ok().filter(|text| text.len() <= MAX_POINTER_BYTES)?;
    text.lines().find_map(|line| line.strip_prefix("oid sha256:"))
}
