//! Read-only files for an editor to open: answers, diffs and old versions.
//!
//! They lie in a private folder of the cache that goes when the server ends.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use crate::config::{cache, cache_dir, create_private_dir};
use crate::service::editor::OldFile;
use crate::service::real_path;

const MAX_PAGES: usize = 100;
/// The age at which a folder is taken to be that of a server that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Default)]
pub struct Pages {
    folder: OnceLock<PathBuf>,
    /// Newest first.
    written: Mutex<VecDeque<(PathBuf, Option<Topic>)>>,
}

#[derive(Clone)]
pub enum Topic {
    Answer(AnswerId),
    Version(OldFile),
}

/// The answer that a page shows, or whose proposal it shows.
#[derive(Clone)]
pub struct AnswerId {
    pub thread: String,
    pub index: Option<usize>,
}

impl Pages {
    /// Other text gets another path, since editors do not reload a file that they have open.
    pub fn write(&self, name: &str, text: &str, topic: Option<Topic>) -> Result<PathBuf> {
        let version = xxhash_rust::xxh3::xxh3_64([name, text].concat().as_bytes());
        let page = self.folder()?.join(format!("{version:016x}")).join(name);
        let mut written = self.written.lock();
        // Some editors let the user write over a read-only file.
        if !fs::read(&page).is_ok_and(|bytes| bytes == text.as_bytes()) {
            remove(&page);
            write_read_only(&page, text)
                .with_context(|| format!("cannot write {}", page.display()))?;
        }

        written.retain(|(other, _)| *other != page);
        written.push_front((page.clone(), topic));
        if written.len() > MAX_PAGES {
            written.pop_back().inspect(|(oldest, _)| remove(oldest));
        }
        Ok(page)
    }

    pub fn holds(&self, file: &Path) -> bool {
        self.folder.get().is_some_and(|folder| file.starts_with(folder))
    }

    pub fn topic_of(&self, file: &Path) -> Option<Topic> {
        self.written.lock().iter().find(|(page, _)| page == file)?.1.clone()
    }

    pub fn forget(&self, thread: &str) {
        let is_about = |topic: &Topic| matches!(topic, Topic::Answer(it) if it.thread == thread);
        let written = self.written.lock();
        let pages = written.iter().filter(|(_, topic)| topic.as_ref().is_some_and(is_about));
        pages.for_each(|(page, _)| remove(page));
    }

    pub fn remove_all(&self) {
        self.written.lock().iter().for_each(|(page, _)| remove(page));
        let _ = self.folder.get().map(fs::remove_dir_all);
    }

    fn folder(&self) -> Result<&Path> {
        if let Some(folder) = self.folder.get() {
            return Ok(folder);
        }

        let all = cache_dir()?.join("pages");
        let all = real_path(&all).unwrap_or(all);
        for other in cache::entries(&all).filter(|it| cache::age(it) > ABANDONED_AFTER) {
            let _ = fs::remove_dir_all(other);
        }
        Ok(self.folder.get_or_init(|| all.join(format!("{:08x}", fastrand::u32(..)))))
    }
}

fn write_read_only(page: &Path, text: &str) -> std::io::Result<()> {
    page.parent().map_or(Ok(()), create_private_dir)?;
    fs::write(page, text).inspect_err(|_| remove(page))?;
    set_read_only(page, true)
}

fn remove(page: &Path) {
    // Windows may refuse to delete a read-only file.
    let _ = set_read_only(page, false);
    let _ = page.parent().map(fs::remove_dir_all);
}

fn set_read_only(page: &Path, read_only: bool) -> std::io::Result<()> {
    let mut permissions = fs::metadata(page)?.permissions();
    permissions.set_readonly(read_only);
    fs::set_permissions(page, permissions)
}
