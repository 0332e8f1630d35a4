//! Opens a git repository, and reads its blobs from many threads at once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};
use git2::{ErrorCode, ObjectFormat, Odb, Oid, Repository};
use parking_lot::Mutex;

use super::paths::with_slashes;

/// Unique in the largest repositories, and so still good in a thread that is opened years later.
const ID_DIGITS: usize = 10;

pub const MISSING_OBJECTS: &str = "git's objects are missing, as in a partial clone (`git fetch --refetch --no-filter` gets them)";

/// Opens a work tree or a bare repository, and never one above it.
pub fn open_repository(folder: &Path) -> Result<Repository> {
    static CONFIGURE: Once = Once::new();
    // SAFETY: only reading an object looks at these settings, and every read comes after this.
    CONFIGURE.call_once(|| unsafe {
        // Git does not hash what it reads either.
        git2::opts::strict_hash_verification(false);
        // A walk reads most objects once: caching them nearly doubles its time, and takes 256 MB.
        git2::opts::enable_caching(false);
    });

    Repository::open(folder).map_err(|error| match error.code() {
        ErrorCode::Owner => anyhow!(
            "another user owns this repository: if you trust it, run \
             `git config --global --add safe.directory {}`",
            shlex::try_quote(&with_slashes(folder)).unwrap_or_default()
        ),
        _ => anyhow!(
            "libgit2 cannot read this repository ({}); use the git command",
            error.message()
        ),
    })
}

/// An id as it is shown and stored.
pub fn abbreviated(id: Oid) -> String {
    id.to_string()[..ID_DIGITS].to_owned()
}

pub struct Blobs {
    folder: PathBuf,
    format: ObjectFormat,
    /// libgit2 locks a store for the whole of a read, so each thread takes one of its own.
    idle_stores: Mutex<Vec<Odb<'static>>>,
    has_missed_one: AtomicBool,
}

impl Blobs {
    pub fn of(git: &Repository) -> Self {
        Self {
            folder: git.commondir().join("objects"),
            format: git.object_format(),
            idle_stores: Mutex::default(),
            has_missed_one: AtomicBool::new(false),
        }
    }

    pub fn size(&self, id: Oid) -> io::Result<u64> {
        self.with_store(|store| Ok(store.read_header(id)?.0 as u64))
    }

    /// Appends a blob to `bytes`. The caller has looked at its size.
    pub fn read(&self, id: Oid, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.with_store(|store| store.read(id).map(|blob| bytes.extend_from_slice(blob.data())))
    }

    /// Whether the repository lacked any that was asked for.
    pub fn has_missed_one(&self) -> bool {
        self.has_missed_one.load(Ordering::Relaxed)
    }

    fn with_store<T>(&self, read: impl FnOnce(&Odb) -> Result<T, git2::Error>) -> io::Result<T> {
        let idle = self.idle_stores.lock().pop();
        let result = idle.map_or_else(|| self.open_store(), Ok).and_then(|store| {
            let result = read(&store);
            self.idle_stores.lock().push(store);
            result
        });

        result.map_err(|error| {
            let is_missing = error.code() == ErrorCode::NotFound;
            self.has_missed_one.fetch_or(is_missing, Ordering::Relaxed);
            io::Error::other(if is_missing { MISSING_OBJECTS } else { error.message() })
        })
    }

    fn open_store(&self) -> Result<Odb<'static>, git2::Error> {
        let store = Odb::new_ext(self.format)?;
        store.add_disk_alternate(&self.folder.to_string_lossy())?;
        Ok(store)
    }
}
