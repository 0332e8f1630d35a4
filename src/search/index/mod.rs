//! The cache that narrows down which files a search or a question has to read.
//!
//! Invariant: results never come from the index. It holds only hashes of masked text, and a file
//! that it lacks, or that may have changed, is read from the workspace.
//!
//! Unlike tantivy's, its segments need no lock, open in milliseconds, and serve exact search too.

mod blocks;
pub mod declared;
mod folder;
mod grams;
pub mod postings;
mod segment;
mod snapshot;
mod update;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::blocks::Storage;
use self::folder::CacheFolder;
use self::segment::Segment;
use self::snapshot::FileVersion;
pub(super) use self::snapshot::Snapshot;
use self::update::Update;
use super::check;
use super::outline::{Outline, OutlineCache};
use crate::workspace::{Document, View, Workspace};

/// How soon a question that waits for another's refresh notices that it is cancelled.
const CANCEL_CHECK: Duration = Duration::from_millis(20);
/// How often a process that uses the index says so in the cache.
const MARK_USED_EVERY: Duration = Duration::from_secs(3600);

/// One workspace's index, through which it is searched and ranked.
pub struct Index {
    /// None when there is no cache folder, or the workspace is only the editor's buffers.
    folder: Option<CacheFolder>,
    loaded: Mutex<Loaded>,
    /// Held for a whole refresh. It guards when the folder was last marked as used.
    refreshing: Mutex<Option<Instant>>,
    outlines: OutlineCache,
    pub(super) notes_dir: Option<String>,
}

#[derive(Default)]
struct Loaded {
    /// By id, so that all processes agree on which of two copies of a file counts.
    segments: BTreeMap<u64, Arc<Segment>>,
    latest: Option<Arc<Snapshot>>,
    write_error: Option<String>,
}

impl Index {
    /// Touches nothing until it is used.
    pub fn new(workspace: &Workspace) -> Self {
        let roots = workspace.roots();
        Self::in_folder(CacheFolder::of_workspace(roots).ok().filter(|_| !roots.is_empty()))
    }

    /// A revision has an index of its own, so that it never slows or displaces this one.
    pub fn of_revision(&self, view: &View) -> Self {
        let folder = CacheFolder::of_revision(view.roots()).ok();
        Self { notes_dir: self.notes_dir.clone(), ..Self::in_folder(folder) }
    }

    fn in_folder(folder: Option<CacheFolder>) -> Self {
        Self {
            folder,
            loaded: Mutex::default(),
            refreshing: Mutex::default(),
            outlines: OutlineCache::default(),
            notes_dir: None,
        }
    }

    /// Makes the notes in this folder of each root rank as source does.
    pub fn with_notes(self, notes_dir: &str) -> Self {
        Self { notes_dir: Some(format!("{}/", notes_dir.trim_end_matches('/'))), ..self }
    }

    /// A document's outline, parsed at most once while it is in use.
    pub fn outline(&self, document: &Document) -> Arc<Outline> {
        self.outlines.of(document)
    }

    /// Indexes what has changed, reporting files done and files in all. Questions that arrive
    /// meanwhile wait, and then find nothing left to do.
    pub fn refresh(
        &self,
        view: &View,
        progress: &(dyn Fn(usize, usize) + Sync),
        cancel: &CancellationToken,
    ) -> Result<()> {
        self.refreshed(view, progress, cancel).map(drop)
    }

    /// One line for `doctor`: how much is indexed, and where.
    pub fn summary(&self, view: &View) -> Result<String> {
        let snapshot = self.snapshot(view)?;
        let total = snapshot.keys.len();
        let counts = format!("{} of {total} files", total - snapshot.unindexed().count());

        let Some(folder) = &self.folder else { return Ok(format!("{counts}, in memory")) };
        let (megabytes, path) = (folder.bytes() as f64 / 1e6, folder.path.display());
        let line = format!("{counts}, {megabytes:.1} MB in {path}");
        Ok(match folder.mark_used() {
            Ok(()) => line,
            Err(error) => format!("{line}, which cannot be written: {error}"),
        })
    }

    /// Why the index could not be saved, if so. Results are right all the same.
    pub fn warning(&self) -> Option<String> {
        self.loaded.lock().write_error.clone()
    }

    pub(super) fn refreshed(
        &self,
        view: &View,
        progress: &(dyn Fn(usize, usize) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Arc<Snapshot>> {
        let files = &view.listing()?.files;
        let mut marked = loop {
            check(cancel)?;
            if let Some(guard) = self.refreshing.try_lock_for(CANCEL_CHECK) {
                break guard;
            }
        };

        if let Some(folder) = &self.folder
            && marked.is_none_or(|at| at.elapsed() > MARK_USED_EVERY)
        {
            *marked = Some(Instant::now());
            folder.prune();
            folder.mark_used().ok();
        }

        let snapshot = self.snapshot(view)?;
        let update = Update::plan(files, &snapshot);
        if update.is_empty() {
            return Ok(snapshot);
        }

        update.build(view, progress, cancel, |bytes, provisional| self.store(bytes, provisional));
        check(cancel)?;
        update.retired.iter().for_each(|&id| self.remove(&mut self.loaded.lock(), id));
        // The earlier keys are kept, since a file's key changes when it stops being provisional.
        Ok(self.snapshot_of(snapshot.keys.clone()))
    }

    /// What is indexed now. It never waits for a refresh.
    pub(super) fn snapshot(&self, view: &View) -> Result<Arc<Snapshot>> {
        Ok(self.snapshot_of(FileVersion::of_each(view, &view.listing()?.files)))
    }

    fn snapshot_of(&self, keys: Vec<FileVersion>) -> Arc<Snapshot> {
        let mut loaded = self.loaded.lock();
        self.reload(&mut loaded);
        if let Some(latest) = &loaded.latest
            && latest.keys == keys
            && latest.parts.iter().map(|part| &part.segment.id).eq(loaded.segments.keys())
        {
            return latest.clone();
        }

        let segments = loaded.segments.values().cloned().collect();
        loaded.latest.insert(Arc::new(Snapshot::new(keys, segments))).clone()
    }

    /// Takes in what other processes have added and removed, and drops what is damaged.
    fn reload(&self, loaded: &mut Loaded) {
        let failed = loaded.segments.values().filter(|segment| segment.has_failed());
        for id in failed.map(|segment| segment.id).collect::<Vec<_>>() {
            self.remove(loaded, id);
        }

        let Some(folder) = &self.folder else { return };
        let ids = folder.segment_ids();
        loaded.segments.retain(|id, segment| {
            matches!(segment.storage, Storage::Memory(_)) || ids.contains(id)
        });
        for id in ids {
            if let Entry::Vacant(slot) = loaded.segments.entry(id) {
                match folder.open(id) {
                    Ok(segment) => _ = slot.insert(Arc::new(segment)),
                    Err(error) if error.kind() == ErrorKind::InvalidData => folder.remove(id),
                    Err(_) => {}
                }
            }
        }
    }

    /// Saves a segment, or else keeps it in memory.
    fn store(&self, bytes: Vec<u8>, provisional: bool) {
        let id = fastrand::u64(..);
        let folder = self.folder.as_ref().filter(|_| !provisional);
        let saved = folder.and_then(|folder| {
            let written = folder.write(id, &bytes).and_then(|storage| Segment::open(id, storage));
            self.loaded.lock().write_error = written.as_ref().err().map(|error| {
                format!(
                    "cannot save the index in {} ({error}), so each run builds it again: \
                     make room there, or set XDG_CACHE_HOME",
                    folder.path.display()
                )
            });
            written.ok()
        });

        if let Some(segment) = saved.or_else(|| Segment::open(id, Storage::Memory(bytes)).ok()) {
            self.loaded.lock().segments.insert(id, Arc::new(segment));
        }
    }

    fn remove(&self, loaded: &mut Loaded, id: u64) {
        loaded.segments.remove(&id);
        self.folder.iter().for_each(|folder| folder.remove(id));
    }
}
