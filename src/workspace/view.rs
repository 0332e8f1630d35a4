//! One run's view of the files: staged text over unsaved buffers over the disk, or else a revision.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;
use rayon::slice::ParallelSliceMut;

use super::buffers::Texts;
use super::dependencies::Dependencies;
use super::error::Absence;
use super::policy::FolderRules;
use super::{
    CommitTree, Document, FileEntry, FileError, Listing, MAX_FILE_BYTES, Root, disk, walk,
};
use crate::answer::{Revision, Selections};

pub struct View {
    roots: Arc<[Root]>,
    /// For the view of a revision, that of today's files.
    pub(super) today: Option<Arc<View>>,
    /// A sentence on each root that lacks the revision.
    roots_left_out: Vec<String>,
    pub(super) buffers: Arc<Texts>,
    pub(super) folder_rules: Mutex<HashMap<PathBuf, FolderRules>>,
    /// For each work tree, what git knows and the disk lacks.
    pub(super) absent: Mutex<HashMap<PathBuf, Arc<BTreeMap<PathBuf, Absence>>>>,
    dependencies: Dependencies,
    listing: OnceLock<Result<Listing, String>>,
    documents: Mutex<HashMap<String, Arc<Document>>>,
    staged: Mutex<BTreeMap<String, Arc<Document>>>,
    selected: HashSet<PathBuf>,
    /// What git has said of each path and revision. A search of threads asks again and again.
    pub(crate) moved_to_hidden: Mutex<HashMap<(String, Option<String>), bool>>,
}

/// A path that passed the file policy. Nothing need exist there.
#[derive(Clone, Debug)]
pub struct Place {
    /// The workspace path, with links resolved.
    pub path: String,
    /// The real path; for a buffer with no file, its name.
    pub disk: PathBuf,
    /// It lies in a dependency, or is visible only as the user's selection.
    pub read_only: bool,
}

impl View {
    pub(super) fn new(roots: Arc<[Root]>, buffers: Arc<Texts>) -> Self {
        let folders = roots.iter().filter(|root| !root.is_bare()).map(|root| root.path.clone());
        Self {
            dependencies: Dependencies::new(folders.collect()),
            roots,
            today: None,
            roots_left_out: Vec::new(),
            buffers,
            folder_rules: Mutex::default(),
            absent: Mutex::default(),
            listing: OnceLock::new(),
            documents: Mutex::default(),
            staged: Mutex::default(),
            selected: HashSet::new(),
            moved_to_hidden: Mutex::default(),
        }
    }

    /// The view of a revision, from this one's roots as that has them.
    pub fn with_roots(self: &Arc<Self>, roots: Vec<Root>, roots_left_out: Vec<String>) -> Self {
        let view = Self::new(roots.into(), self.buffers.clone());
        Self { today: Some(self.clone()), roots_left_out, ..view }
    }

    /// A view that only judges paths, by today's rules and those in `rules`. It follows no link.
    pub fn under_rules(&self, rules: CommitTree) -> Self {
        let (rules, mut roots) = (Arc::new(rules), self.roots.to_vec());
        roots.iter_mut().for_each(|root| root.policy.revision = Some(rules.clone()));
        Self::new(roots.into(), self.buffers.clone())
    }

    /// A view of the same roots and buffers that has read nothing yet.
    pub fn fresh(&self) -> Self {
        Self::new(self.roots.clone(), self.buffers.clone())
    }

    /// The revision that this view shows in place of today's files.
    pub fn revision(&self) -> Option<&Revision> {
        self.roots.iter().find_map(|root| Some(&root.policy.revision.as_ref()?.revision))
    }

    /// The view of today's files, which is this one unless it shows a revision.
    pub fn today(&self) -> &Self {
        self.today.as_deref().unwrap_or(self)
    }

    /// Whether there is anywhere that a change could be proposed.
    pub fn is_writable(&self) -> bool {
        let all_are_bare = !self.roots.is_empty() && self.roots.iter().all(Root::is_bare);
        self.today.is_none() && !all_are_bare
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    pub fn dependencies(&self) -> &Dependencies {
        &self.dependencies
    }

    /// The visible files, swept on the first call. Staged text is apart: see [`Self::staged`].
    pub fn listing(&self) -> Result<&Listing> {
        let listing = self.listing.get_or_init(|| {
            walk::on_own_threads(|| self.sweep()).map_err(|error| error.to_string())
        });
        listing.as_ref().map_err(|error| anyhow!("{error}"))
    }

    /// The rules that the sweep, if there has been one, could not apply in full.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.listing.get().into_iter().flatten().flat_map(|listing| &listing.skipped.warnings)
    }

    /// The text that a run sees at a path: what it staged, or else [`Self::read_unstaged`].
    pub fn read(&self, path: &str) -> Result<Arc<Document>, FileError> {
        let place = self.locate(path)?;
        let staged = self.staged.lock().get(&place.path).cloned();
        staged.map_or_else(|| self.cached(&place), Ok)
    }

    /// The text that the user has. It is read once, so a view never sees two versions of a file.
    pub fn read_unstaged(&self, path: &str) -> Result<Arc<Document>, FileError> {
        let place = self.locate(path)?;
        self.cached(&place)
    }

    /// A listed file's buffer or disk text. It is not kept, which suits a pass over many files.
    pub fn load(&self, file: &FileEntry) -> Result<Document, FileError> {
        self.decode(file, self.raw(file, &mut Vec::new())?)
    }

    /// A listed file's text, from what [`Self::raw`] gave.
    pub fn decode(&self, file: &FileEntry, raw: &[u8]) -> Result<Document, FileError> {
        let blob = file.stamp.and_then(|stamp| stamp.blob);
        decode(&file.path, raw, blob.and_then(|_| self.tree_at(&self.listed(file).ok()?)))
    }

    /// A listed file's bytes, neither decoded nor masked, in a buffer that serves many files. They
    /// may rule the file out; whatever is shown or kept must come from a [`Document`].
    pub fn raw<'a>(
        &self,
        file: &FileEntry,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8], FileError> {
        let disk = self.listed(file)?;
        if let Some(blob) = file.stamp.and_then(|stamp| stamp.blob)
            && let Some(tree) = self.tree_at(&disk)
        {
            buffer.clear();
            tree.blobs.read(blob, buffer).map_err(|error| FileError::io(&file.path, error))?;
            return Ok(buffer);
        }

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

    /// Makes later reads of a located path see this text, in which the file's secrets must already
    /// be masked. Nothing is written.
    pub fn stage(&self, path: &str, text: &str) {
        let document = Arc::new(Document::staged(path, text));
        self.staged.lock().insert(path.to_owned(), document);
    }

    /// The staged files, by path. A search takes these in place of the listed ones.
    pub fn staged(&self) -> Vec<Arc<Document>> {
        self.staged.lock().values().cloned().collect()
    }

    /// The view of a thread, which also reads what the user has selected in it.
    pub(super) fn with_selections(self, selections: &Selections) -> Self {
        let real = |named: PathBuf| {
            if named.is_relative() { Some(named) } else { super::real_path(&named) }
        };
        let selected = selections.paths().filter_map(|path| real(self.disk_path(path)?)).collect();
        Self { selected, ..self }
    }

    /// Whether the text at a real path is an editor's.
    pub fn is_buffer(&self, disk: &Path) -> bool {
        self.buffers.contains_key(disk)
    }

    pub(super) fn is_selected(&self, disk: &Path) -> bool {
        self.selected.contains(disk)
    }

    fn sweep(&self) -> Result<Listing> {
        let mut listing = walk::walk(&self.roots)?;
        self.add_absent(&mut listing.skipped);
        listing.skipped.warnings.extend(self.roots_left_out.iter().cloned());

        let in_workspace = |disk: &&PathBuf| {
            self.roots.is_empty() || self.root_of(disk).is_some_and(|root| root.tree().is_none())
        };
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

    fn cached(&self, place: &Place) -> Result<Arc<Document>, FileError> {
        let Place { path, disk, .. } = place;
        if let Some(document) = self.documents.lock().get(path) {
            return Ok(document.clone());
        }

        let (tree, mut bytes) = (self.tree_of(place), Vec::new());
        match tree {
            Some(tree) => bytes = tree.bytes(path, disk)?,
            None => self.read_bytes(path, disk, &mut bytes)?,
        }
        let document = Arc::new(decode(path, &bytes, tree)?);
        Ok(self.documents.lock().entry(path.to_owned()).or_insert(document).clone())
    }

    fn read_bytes(&self, path: &str, disk: &Path, bytes: &mut Vec<u8>) -> Result<(), FileError> {
        match self.buffers.get(disk) {
            Some(text) if text.len() as u64 > MAX_FILE_BYTES => {
                return Err(FileError::TooLarge(path.to_owned()));
            }
            Some(text) => bytes.extend_from_slice(text.as_bytes()),
            None => disk::read(path, disk, bytes).map_err(|error| self.explain(error, disk))?,
        }
        Ok(())
    }
}

fn decode(path: &str, bytes: &[u8], tree: Option<&CommitTree>) -> Result<Document, FileError> {
    if disk::is_lfs_pointer(bytes) {
        return Err(FileError::NotHere(path.to_owned(), Absence::Pointer));
    }
    let document = Document::decode(path, bytes)?;
    Ok(match tree {
        Some(tree) => document.at_revision(&tree.revision.commit),
        None => document,
    })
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
