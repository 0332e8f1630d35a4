//! The text of the editor's open files.
//!
//! An edited buffer wins over the disk. An unedited one is the file on disk, so it stops counting
//! when another program changes or removes that file.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use xxhash_rust::xxh3::Xxh3;

use super::{Decoded, disk, real_path};

/// Open files by their real path. A relative path, such as `Untitled-1`, is a buffer with no file.
pub(super) type Texts = BTreeMap<PathBuf, Arc<str>>;

/// A shared handle: clones see the same buffers.
#[derive(Clone, Default)]
pub struct Buffers(Arc<Mutex<BTreeMap<PathBuf, Buffer>>>);

#[derive(Default)]
struct Buffer {
    text: Arc<str>,
    /// This and the next two are a [`fingerprint`] each.
    in_editor: u64,
    on_disk: Option<u64>,
    /// The last text that the editor and the disk both had.
    saved: Option<u64>,
    /// The time and size of the file that `on_disk` was made from.
    stamp: Option<(SystemTime, u64)>,
}

impl Buffers {
    pub fn set(&self, path: PathBuf, text: Arc<str>) {
        // Some editors send the byte order mark as text; the disk's is dropped on decoding.
        let text = text.strip_prefix('\u{feff}').map(Arc::from).unwrap_or(text);
        let (path, mut buffers) = (key(&path), self.0.lock());
        let buffer = buffers.entry(path.clone()).or_default();
        (buffer.in_editor, buffer.text) = (fingerprint(&text), text);
        buffer.look_at_disk(&path);
    }

    pub fn close(&self, path: &Path) {
        self.0.lock().remove(&key(path));
    }

    pub(super) fn snapshot(&self) -> Arc<Texts> {
        let mut buffers = self.0.lock();
        buffers.iter_mut().for_each(|(path, buffer)| buffer.look_at_disk(path));
        let standing = buffers.iter().filter(|(_, buffer)| !buffer.is_left_behind());
        Arc::new(standing.map(|(path, buffer)| (path.clone(), buffer.text.clone())).collect())
    }
}

impl Buffer {
    fn look_at_disk(&mut self, path: &Path) {
        let metadata = path.metadata().ok().filter(|_| path.is_absolute());
        let stamp = metadata.and_then(|it| Some((it.modified().ok()?, it.len())));
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            let mut bytes = Vec::new();
            let read = disk::read("", path, &mut bytes).ok();
            self.on_disk = read.and_then(|()| Some(fingerprint(&Decoded::new(&bytes)?.text)));
        }
        if self.on_disk == Some(self.in_editor) {
            self.saved = self.on_disk;
        }
    }

    fn is_left_behind(&self) -> bool {
        self.saved == Some(self.in_editor) && self.on_disk != self.saved
    }
}

/// Line ends do not count, since an editor changes them, or adds a last one, as it opens a file.
fn fingerprint(text: &str) -> u64 {
    let mut hasher = Xxh3::new();
    text.lines().for_each(|line| line.hash(&mut hasher));
    hasher.finish()
}

fn key(path: &Path) -> PathBuf {
    path.is_absolute().then(|| real_path(path)).flatten().unwrap_or_else(|| path.to_owned())
}
