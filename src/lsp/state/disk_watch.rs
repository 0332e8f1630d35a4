//! Notices changes to cited files on disk. Editors cannot be relied on to report them: Neovim
//! watches nothing on Linux, and Helix reports only its own writes.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

/// Each file's time and size at the last look; `None` if it was missing.
#[derive(Default)]
pub struct DiskWatch(HashMap<PathBuf, Option<(SystemTime, u64)>>);

#[derive(Default)]
pub struct DiskChanges {
    pub files: HashSet<PathBuf>,
    /// Some file differs from an earlier look, and is not merely new here.
    pub has_writes: bool,
    /// A file has come or gone.
    pub may_be_rename: bool,
}

impl DiskWatch {
    /// A file that is new here counts as changed, since it may have been written after it was read.
    pub fn look_at(&mut self, files: HashSet<PathBuf>) -> DiskChanges {
        let mut changes = DiskChanges::default();
        for file in files {
            let now = file.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
            let before = self.0.insert(file.clone(), now);
            if before != Some(now) {
                changes.files.insert(file);
            }
            changes.has_writes |= before.is_some_and(|it| it != now);
            changes.may_be_rename |= before.is_some_and(|it| it.is_some() != now.is_some());
        }
        changes
    }
}
