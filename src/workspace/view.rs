//! One run's view of the files: staged text over unsaved buffers over the disk.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;

use anyhow::{Result, anyhow};
use encoding_rs::Encoding;
use parking_lot::Mutex;
use rayon::slice::ParallelSliceMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::buffers::Texts;
use super::dependencies::{Dependencies, Package};
use super::policy::Scope;
use super::{
    Decoded, Document, FileEntry, FileError, Hidden, Listing, MAX_FILE_BYTES, Root, Skip, Stamp,
    walk,
};

pub struct View {
    roots: Arc<[Root]>,
    pub(super) buffers: Arc<Texts>,
    pub(super) scopes: Mutex<HashMap<PathBuf, Scope>>,
    dependencies: Dependencies,
    listing: OnceLock<Result<Listing, String>>,
    documents: Mutex<HashMap<String, Arc<Document>>>,
    staged: Mutex<BTreeMap<String, Arc<Document>>>,
    granted: Mutex<HashSet<PathBuf>>,
}

/// A file's text as it really is, for making and applying edits. It is never shown to a model.
#[derive(Clone, Debug)]
pub struct Original {
    /// The buffer's if there is one; never staged text. It has no byte order mark.
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_bom: bool,
    pub lossy: bool,
}

impl View {
    pub(super) fn new(roots: Arc<[Root]>, buffers: Arc<Texts>) -> Self {
        Self {
            dependencies: Dependencies::new(roots.iter().map(|root| root.path.clone()).collect()),
            roots,
            buffers,
            scopes: Mutex::default(),
            listing: OnceLock::new(),
            documents: Mutex::default(),
            staged: Mutex::default(),
            granted: Mutex::default(),
        }
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    pub fn dependencies(&self) -> &Dependencies {
        &self.dependencies
    }

    /// An installed dependency, and those of its files that the policy lets through.
    pub fn package_files(&self, name: &str) -> Result<(Package, Listing)> {
        let package = self.dependencies.find(name)?;
        let listing = self.dependency_files(&package.paths);
        Ok((package, listing))
    }

    /// The files at or under real paths in a dependency, which the sweep never lists.
    pub fn dependency_files<'a>(&self, tops: impl IntoIterator<Item = &'a PathBuf>) -> Listing {
        let mut listing = Listing::default();
        for top in tops {
            // A package inside this one is a dependency of its own.
            let is_own = |entry: &ignore::DirEntry| entry.file_name() != "node_modules";
            let walk =
                ignore::WalkBuilder::new(top).standard_filters(false).filter_entry(is_own).build();
            for entry in walk.flatten().take(super::MAX_FILES) {
                let Some(found) = entry.metadata().ok().filter(|found| found.is_file()) else {
                    continue;
                };
                let path = self.name(entry.path());
                match self.locate(&path) {
                    Ok(_) => listing.files.push(FileEntry { path, stamp: Some(Stamp::of(&found)) }),
                    Err(FileError::Hidden(_, Hidden::Secret)) => {
                        listing.skipped.add(Skip::Secret, &path)
                    }
                    Err(_) => listing.skipped.add(Skip::Excluded, &path),
                }
            }
        }
        listing.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing
    }

    /// The visible files, swept on the first call. Staged text is apart: see [`Self::staged`].
    pub fn listing(&self) -> Result<&Listing> {
        let listing = self
            .listing
            .get_or_init(|| on_own_threads(|| self.sweep()).map_err(|error| error.to_string()));
        listing.as_ref().map_err(|error| anyhow!("{error}"))
    }

    /// The text that a run sees at a path: what it staged, or else [`Self::read_unstaged`].
    pub fn read(&self, path: &str) -> Result<Arc<Document>, FileError> {
        let place = self.locate(path)?;
        let staged = self.staged.lock().get(&place.path).cloned();
        staged.map_or_else(|| self.cached(&place.path, &place.disk), Ok)
    }

    /// The text that the user has. It is read once, so a view never sees two versions of a file.
    pub fn read_unstaged(&self, path: &str) -> Result<Arc<Document>, FileError> {
        let place = self.locate(path)?;
        self.cached(&place.path, &place.disk)
    }

    /// A listed file's buffer or disk text. It is not kept, which suits a pass over many files.
    pub fn load(&self, file: &FileEntry) -> Result<Document, FileError> {
        Document::decode(&file.path, self.raw(file, &mut Vec::new())?)
    }

    /// A listed file's bytes, neither decoded nor masked, in a buffer that serves many files. They
    /// may rule the file out; whatever is shown or kept must come from a [`Document`].
    pub fn raw<'a>(
        &self,
        file: &FileEntry,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], FileError> {
        let disk = self.listed(file)?;
        if let Some(size) = file.stamp.map(|stamp| stamp.size as usize) {
            buffer.resize(buffer.len().max(size + 1), 0);
            // One call reads a file that still has its size, and the spare byte shows its end.
            let read = File::open(&disk).and_then(|mut open| open.read(&mut buffer[..=size]));
            if read.is_ok_and(|length| length == size) {
                return Ok(&buffer[..size]);
            }
        }
        buffer.clear();
        self.read_bytes(&file.path, &disk, buffer)?;
        Ok(buffer)
    }

    /// The unmasked text at a path as it is now, or None if the path is free.
    pub fn original(&self, path: &str) -> Result<Option<Original>, FileError> {
        let place = self.locate(path)?;
        let buffer = self.buffers.get(&place.disk);
        let mut bytes = Vec::new();
        match (read_disk(path, &place.disk, &mut bytes), buffer) {
            (Err(FileError::Missing(_)), None) => return Ok(None),
            (Err(error), None) => return Err(error),
            _ => {}
        }
        let decoded = Decoded::new(&bytes).ok_or_else(|| FileError::Binary(path.to_owned()))?;
        Ok(Some(Original {
            has_bom: Encoding::for_bom(&bytes).is_some(),
            encoding: decoded.encoding,
            lossy: decoded.lossy,
            text: buffer.map_or_else(|| decoded.text.into_owned(), |text| text.to_string()),
        }))
    }

    /// Makes later reads of a located path see this text. Nothing is written.
    pub fn stage(&self, path: &str, text: &str) {
        let document = Arc::new(Document::new(path, text).into_staged());
        self.staged.lock().insert(path.to_owned(), document);
    }

    /// The staged files, by path. A search takes these in place of the listed ones.
    pub fn staged(&self) -> Vec<Arc<Document>> {
        self.staged.lock().values().cloned().collect()
    }

    /// Lets this view read an ignored file or a buffer with no file, because the user selected in it.
    pub fn grant(&self, path: &str) {
        let real = |named: PathBuf| {
            if named.is_relative() { Some(named) } else { super::real_path(&named) }
        };
        self.granted.lock().extend(self.disk_path(path).and_then(real));
    }

    pub(super) fn is_granted(&self, disk: &Path) -> bool {
        self.granted.lock().contains(disk)
    }

    fn sweep(&self) -> Result<Listing> {
        let mut listing = walk::walk(&self.roots)?;
        let in_workspace = |disk: &&PathBuf| self.roots.is_empty() || self.root_of(disk).is_some();
        let open = self
            .buffers
            .keys()
            .filter(in_workspace)
            .filter_map(|disk| self.locate(disk.to_str()?).ok());
        let open = open.filter(|place| !place.read_only);
        listing.files.extend(open.map(|place| FileEntry { path: place.path, stamp: None }));
        // A buffer sorts before the file that it stands for, and so is the one that stays.
        listing.files.par_sort_unstable_by(|a, b| {
            a.path.cmp(&b.path).then(a.stamp.is_some().cmp(&b.stamp.is_some()))
        });
        listing.files.dedup_by(|later, first| later.path == first.path);
        Ok(listing)
    }

    fn listed(&self, file: &FileEntry) -> Result<PathBuf, FileError> {
        self.disk_path(&file.path).ok_or_else(|| FileError::Missing(file.path.clone()))
    }

    fn cached(&self, path: &str, disk: &Path) -> Result<Arc<Document>, FileError> {
        if let Some(document) = self.documents.lock().get(path) {
            return Ok(document.clone());
        }
        let mut bytes = Vec::new();
        self.read_bytes(path, disk, &mut bytes)?;
        let document = Arc::new(Document::decode(path, &bytes)?);
        Ok(self.documents.lock().entry(path.to_owned()).or_insert(document).clone())
    }

    fn read_bytes(&self, path: &str, disk: &Path, bytes: &mut Vec<u8>) -> Result<(), FileError> {
        match self.buffers.get(disk) {
            Some(text) if text.len() as u64 > MAX_FILE_BYTES => {
                return Err(FileError::TooLarge(path.to_owned()));
            }
            Some(text) => bytes.extend_from_slice(text.as_bytes()),
            None => read_disk(path, disk, bytes)?,
        }
        Ok(())
    }
}

/// Parallel jobs may wait for the sweep, so it must neither need their threads nor, by waiting as
/// one of them, pick up another such job.
fn on_own_threads<T: Send>(sweep: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));
    match rayon::current_thread_index() {
        None => POOL.install(sweep),
        Some(_) => thread::scope(|scope| scope.spawn(|| POOL.install(sweep)).join())
            .unwrap_or_else(|panic| resume_unwind(panic)),
    }
}

/// Looks before it opens, since opening a pipe or a device can block for ever.
fn read_disk(path: &str, disk: &Path, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    match fs::symlink_metadata(disk).map_err(|error| FileError::io(path, error))? {
        found if found.is_dir() => Err(FileError::Folder(path.to_owned())),
        found if !found.is_file() => Err(FileError::Binary(path.to_owned())),
        found if found.len() > MAX_FILE_BYTES => Err(FileError::TooLarge(path.to_owned())),
        found => read_file(path, disk, found.len(), bytes),
    }
}

fn read_file(path: &str, disk: &Path, size: u64, bytes: &mut Vec<u8>) -> Result<(), FileError> {
    bytes.reserve(size as usize + 1);
    let read = File::open(disk).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(bytes));
    match read.map_err(|error| FileError::io(path, error))? as u64 > MAX_FILE_BYTES {
        true => Err(FileError::TooLarge(path.to_owned())),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use crate::workspace::Workspace;

    #[test]
    fn parallel_jobs_can_all_be_the_first_to_list() {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/src").into();
        let workspace = Workspace::open(&[root], &Default::default(), Default::default()).unwrap();
        for _ in 0..20 {
            let view = workspace.view();
            assert!(
                (0..64).into_par_iter().all(|_| view.listing().unwrap().get("lib.rs").is_some())
            );
        }
    }
}
