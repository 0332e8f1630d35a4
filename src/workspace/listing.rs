//! The visible files at one moment, and an account of the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use git2::Oid;

use super::paths::complete_path;

pub const MAX_FILES: usize = 1_000_000;

#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<FileEntry>,
    pub skipped: Skipped,
}

impl Listing {
    pub fn get(&self, path: &str) -> Option<&FileEntry> {
        let at = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&self.files[at])
    }

    /// The files whose path starts with `prefix`.
    pub fn under(&self, prefix: &str) -> &[FileEntry] {
        let rest = &self.files[self.files.partition_point(|file| file.path.as_str() < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(prefix))]
    }

    /// The files that a partly written path may mean: see [`complete_path`].
    pub fn complete(&self, written: &str) -> Vec<&str> {
        complete_path(written, self.files.iter().map(|file| file.path.as_str()))
    }
}

#[derive(Clone, Debug)]
pub struct FileEntry {
    pub path: String,
    /// None when the text is an editor's buffer.
    pub stamp: Option<Stamp>,
}

/// What a file's metadata says about its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub size: u64,
    pub modified_ns: u64,
    /// The inode's change time, which a program cannot set back.
    pub changed_ns: u64,
    pub inode: u64,
    /// The id of a file in a commit, which has no times.
    pub blob: Option<Oid>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified_ns = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (changed_ns, inode) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = (metadata.ctime() as u64).wrapping_mul(1_000_000_000);
            (seconds.wrapping_add(metadata.ctime_nsec() as u64), metadata.ino())
        };
        // Windows has no inode, so the time of creation tells a replaced file, as it does for git.
        #[cfg(not(unix))]
        let (changed_ns, inode) = (modified_ns, metadata.created().map_or(0, nanoseconds));
        Self { size: metadata.len(), modified_ns, changed_ns, inode, blob: None }
    }

    pub(super) fn of_blob(id: Oid, size: u64) -> Self {
        Self { size, modified_ns: 0, changed_ns: 0, inode: 0, blob: Some(id) }
    }

    /// Whether the file was written, created or renamed at that time or later.
    pub fn changed_since(&self, time: SystemTime) -> bool {
        self.changed_ns >= nanoseconds(time)
    }

    /// Whether a write just after `read_at` could leave this stamp as it is. What was read from
    /// such a file must not be trusted later on the stamp alone.
    pub fn is_racy(&self, read_at: SystemTime) -> bool {
        // A time in whole seconds comes from a file system that may count in steps of two.
        let tick = match self.changed_ns % 1_000_000_000 {
            0 => Duration::from_secs(2),
            _ => Duration::from_millis(20),
        };
        self.changed_since(read_at - tick)
    }
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// Why a file or a whole folder was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Ignored,
    Excluded,
    Secret,
    /// In a revision, a file that has since been moved to a hidden path.
    Moved,
    Link,
    /// In a revision, whose commit does not hold a submodule's files.
    Submodule,
    /// Git knows it, and the checkout lacks it or holds only a stand-in.
    NotHere,
    Binary,
    /// Text in another encoding. At most its ASCII parts can be found.
    NotUtf8,
    TooLarge,
    Unreadable,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ignored => "ignored",
            Self::Excluded => "excluded by settings",
            Self::Secret => "secret",
            Self::Moved => "since moved to a hidden path",
            Self::Link => "linked",
            Self::Submodule => "in another repository",
            Self::NotHere => "not checked out",
            Self::Binary => "binary",
            Self::NotUtf8 => "not UTF-8",
            Self::TooLarge => "over 64 MB",
            Self::Unreadable => "unreadable",
        })
    }
}

/// What was left out, so that "no matches" can be honest. It displays as one line.
#[derive(Clone, Debug, Default)]
pub struct Skipped {
    tallies: BTreeMap<Skip, Tally>,
    /// Rules that could not be applied in full.
    pub warnings: BTreeSet<String>,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    count: usize,
    /// By depth, then name: a top-level `build/` tells more than a deep `__pycache__/`.
    examples: BTreeSet<(usize, String)>,
}

const EXAMPLES: usize = 3;

impl Skipped {
    /// A folder's path ends with `/`, and counts once.
    pub fn add(&mut self, reason: Skip, path: &str) {
        let depth = path.trim_end_matches('/').matches('/').count();
        self.count(reason, 1, [(depth, path.to_owned())]);
    }

    pub fn merge(&mut self, other: Self) {
        for (reason, tally) in other.tallies {
            self.count(reason, tally.count, tally.examples);
        }
        self.warnings.extend(other.warnings);
    }

    /// A sentence on the files that a reader would take to have been searched, if any were not.
    /// Nobody expects that of ignored files, links or images.
    pub fn caveat(&self) -> Option<String> {
        self.caveat_on(|reason| !matches!(reason, Skip::Ignored | Skip::Link | Skip::Binary))
    }

    /// The same for only those that the policy shows. The user knows which files it hides.
    pub fn caveat_on_visible(&self) -> Option<String> {
        self.caveat_on(|reason| {
            matches!(
                reason,
                Skip::Submodule | Skip::NotHere | Skip::NotUtf8 | Skip::TooLarge | Skip::Unreadable
            )
        })
    }

    fn caveat_on(&self, is_wanted: fn(Skip) -> bool) -> Option<String> {
        let mut tallies = self.tallies.clone();
        tallies.retain(|&reason, _| is_wanted(reason));
        let wanted = Self { tallies, warnings: BTreeSet::new() };
        (!wanted.is_empty()).then(|| format!("Not searched: {wanted}."))
    }

    pub fn is_empty(&self) -> bool {
        self.tallies.is_empty() && self.warnings.is_empty()
    }

    fn count(
        &mut self,
        reason: Skip,
        count: usize,
        more: impl IntoIterator<Item = (usize, String)>,
    ) {
        let tally = self.tallies.entry(reason).or_default();
        tally.count += count;
        tally.examples.extend(more);
        while tally.examples.len() > EXAMPLES {
            tally.examples.pop_last();
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        let tallies = self.tallies.iter().map(|(reason, Tally { count, examples })| {
            let names: Vec<_> = examples.iter().map(|(_, path)| path.as_str()).collect();
            let more = if *count > names.len() { ", …" } else { "" };
            format!("{count} {reason} ({}{more})", names.join(", "))
        });
        f.write_str(&tallies.chain(self.warnings.iter().cloned()).collect::<Vec<_>>().join("; "))
    }
}
