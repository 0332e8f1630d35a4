//! The text of the editor's open files, which wins over the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::real_path;

/// Open files by their real path. A relative path, such as `Untitled-1`, is a buffer with no file.
pub(super) type Texts = BTreeMap<PathBuf, Arc<str>>;

/// A shared handle: clones see the same buffers.
#[derive(Clone, Default)]
pub struct Buffers(Arc<Mutex<Arc<Texts>>>);

impl Buffers {
    pub fn set(&self, path: PathBuf, text: Arc<str>) {
        // Some editors send the byte order mark as text; the disk's is dropped on decoding.
        let text = text.strip_prefix('\u{feff}').map(Arc::from).unwrap_or(text);
        let path = key(&path);
        Arc::make_mut(&mut self.0.lock()).insert(path, text);
    }

    pub fn close(&self, path: &Path) {
        let path = key(path);
        Arc::make_mut(&mut self.0.lock()).remove(&path);
    }

    pub fn get(&self, path: &Path) -> Option<Arc<str>> {
        self.snapshot().get(&key(path)).cloned()
    }

    pub(super) fn snapshot(&self) -> Arc<Texts> {
        self.0.lock().clone()
    }
}

fn key(path: &Path) -> PathBuf {
    path.is_absolute().then(|| real_path(path)).flatten().unwrap_or_else(|| path.to_owned())
}
