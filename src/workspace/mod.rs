//! The files that askbase may see.
//!
//! Invariant: every route to a file's text goes through a [`View`], so one policy serves the
//! tools, the briefing, selections, buffers, revisions and history. Nothing here writes.

mod absent;
mod buffers;
mod checkouts;
mod commit_tree;
pub mod dependencies;
mod disk;
mod document;
mod error;
mod file_names;
mod git_config;
mod git_index;
mod listing;
mod locate;
mod normal_path;
pub mod notebook;
mod objects;
mod original;
mod paths;
mod patterns;
mod policy;
mod repository;
mod roots;
pub mod secrets;
mod view;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use buffers::Buffers;
pub use commit_tree::{CommitTree, EntryKind};
pub use disk::{MAX_FILE_BYTES, is_lfs_pointer};
pub use document::{Decoded, Document, has_cr_lines, is_binary};
pub use error::{FileError, Hidden};
pub use file_names::FileNames;
pub use git_config::GitConfig;
pub use listing::{FileEntry, Listing, MAX_FILES, Skip, Skipped, Stamp};
pub use normal_path::{URL_ESCAPED, file_url, normal_path, path_of_url};
pub use objects::{Blobs, MISSING_OBJECTS, abbreviated, open_repository};
pub use original::{Format, Original};
pub use paths::{
    complete_path, ends_with_path, file_name, is_same_entry, is_too_broad, real_path, with_slashes,
    work_tree,
};
pub use repository::git_dirs;
pub use roots::{Root, implied_root, key_of_roots};
pub use view::{Place, View};

use crate::answer::Selections;
use crate::config::Settings;

/// The roots and their rules. It holds no file's text and no listing: a [`View`] does.
pub struct Workspace {
    roots: Arc<[Root]>,
    buffers: Buffers,
}

impl Workspace {
    /// Scans nothing. With no roots, the open buffers are the workspace.
    pub fn open(folders: &[PathBuf], settings: &Settings, buffers: Buffers) -> Result<Self> {
        Ok(Self { roots: roots::open(folders, settings)?.into(), buffers })
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    /// Names this set of roots in the cache.
    pub fn key(&self) -> String {
        key_of_roots(self.roots())
    }

    /// The files as they are now, for one question or request. It is cheap until it is used.
    pub fn view(&self) -> View {
        View::new(self.roots.clone(), self.buffers.snapshot())
    }

    /// The same for a thread, which may also read the files that its user has selected in.
    pub fn view_with(&self, selections: &Selections) -> View {
        self.view().with_selections(selections)
    }
}
