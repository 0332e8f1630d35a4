//! A root's files as one commit has them, read from git with no checkout.
//!
//! Each has the path that it would have in a checkout, so the file policy judges it as it judges a
//! file on disk. No link or submodule is followed.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use git2::{ErrorCode, FileMode, Oid, Repository};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::objects::{Blobs, MISSING_OBJECTS, abbreviated};
use super::paths::{MAX_PATH_BYTES, folders_down, without_dots};
use super::{FileError, MAX_FILE_BYTES, MAX_FILES, Stamp, with_slashes};
use crate::answer::Revision;
use crate::config::WORKSPACE_FILE;

pub struct CommitTree {
    pub revision: Revision,
    /// The root, the folders in it, and those above it, whose rules count too.
    folders: FxHashMap<PathBuf, Vec<TreeItem>>,
    pub(super) blobs: Blobs,
}

#[derive(Hash)]
pub struct TreeItem {
    pub name: String,
    /// None if no checkout could have that name.
    pub kind: Option<EntryKind>,
    id: Oid,
}

/// What a folder holds under one name, on disk or in a commit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    Submodule,
}

impl CommitTree {
    /// Reads the names in `root`. `top` is the folder of the whole repository, and `name` is what
    /// the user calls the commit.
    pub fn read(
        git: &Repository,
        commit: Oid,
        name: &str,
        top: &Path,
        root: &Path,
    ) -> Result<Self> {
        let unreadable = |error: git2::Error| match error.code() {
            ErrorCode::NotFound => anyhow!("cannot read {name}: {MISSING_OBJECTS}"),
            _ => anyhow!("cannot read {name}: {}", error.message()),
        };
        let top_tree = git.find_commit(commit).map_err(unreadable)?.tree_id();

        let (mut folders, mut count) = (FxHashMap::default(), 0);
        let mut unread = vec![(top.to_owned(), top_tree)];
        while let Some((folder, id)) = unread.pop() {
            let tree = git.find_tree(id).map_err(unreadable)?;
            let mut items: Vec<_> = tree.iter().map(|entry| TreeItem::of(&entry)).collect();
            items.sort_by(|a, b| a.name.cmp(&b.name));
            items.dedup_by(|later, first| later.name == first.name);

            count += items.len();
            ensure!(count <= MAX_FILES, "{name} is over the limit of 1,000,000 files");
            ensure!(folder.as_os_str().len() <= MAX_PATH_BYTES, "{name} nests folders too deep");

            let inner = items.iter().filter(|item| item.kind == Some(EntryKind::Folder));
            let inner = inner.map(|item| (folder.join(&item.name), item.id));
            unread.extend(inner.filter(|(it, _)| it.starts_with(root) || root.starts_with(it)));
            folders.insert(folder, items);
        }

        ensure!(
            folders.contains_key(root),
            "{name} has no folder {}: give a --root above it",
            with_slashes(root.strip_prefix(top)?)
        );
        let revision = Revision { name: name.to_owned(), commit: abbreviated(commit) };
        Ok(Self { revision, folders, blobs: Blobs::of(git) })
    }

    /// Only the files of rules that a commit has in a folder and above it, and those that they link to.
    pub fn rules_down_to(
        git: &Repository,
        commit: Oid,
        top: &Path,
        folder: &Path,
    ) -> Result<Self, git2::Error> {
        let whole = git.find_commit(commit)?.tree()?;
        let (mut tree, mut folders) = (whole.clone(), FxHashMap::<_, Vec<_>>::default());
        let mut keep = |file: &Path, item| {
            let items = folders.entry(file.parent().unwrap_or(top).to_owned()).or_default();
            items.push(item);
            items.sort_by(|a: &TreeItem, b| a.name.cmp(&b.name));
        };

        for step in folders_down(top, folder) {
            if let Some(name) = step.file_name().filter(|_| step != top) {
                match tree.get_name_bytes(name.as_encoded_bytes()).map(|it| TreeItem::of(&it)) {
                    Some(TreeItem { kind: Some(EntryKind::Folder), id, .. }) => {
                        tree = git.find_tree(id)?
                    }
                    // Rules see a submodule as a folder.
                    _ => {
                        folders.entry(step.to_owned()).or_default();
                        break;
                    }
                }
            }

            for entry in [WORKSPACE_FILE, ".ignore"].iter().filter_map(|it| tree.get_name(it)) {
                let item = TreeItem::of(&entry);
                if item.kind == Some(EntryKind::Link) {
                    let link = git.find_blob(item.id)?;
                    let target =
                        without_dots(&step.join(&*String::from_utf8_lossy(link.content())));
                    let entry =
                        target.strip_prefix(top).ok().and_then(|it| whole.get_path(it).ok());
                    entry.iter().for_each(|entry| keep(&target, TreeItem::of(entry)));
                }
                keep(&step.join(&item.name), item);
            }
        }

        let revision = Revision { name: abbreviated(commit), commit: abbreviated(commit) };
        Ok(Self { revision, folders, blobs: Blobs::of(git) })
    }

    /// Equal for trees that hold the same files.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3::new();
        BTreeMap::from_iter(&self.folders).hash(&mut hasher);
        hasher.digest128()
    }

    /// Fails if a partial clone lacked a file that was needed.
    pub(super) fn check_complete(&self) -> Result<()> {
        let name = &self.revision.name;
        ensure!(!self.blobs.has_missed_one(), "cannot read {name}: {MISSING_OBJECTS}");
        Ok(())
    }

    pub(super) fn items(&self, folder: &Path) -> &[TreeItem] {
        self.folders.get(folder).map_or(&[], Vec::as_slice)
    }

    pub(super) fn kind(&self, file: &Path) -> Option<EntryKind> {
        match self.folders.contains_key(file) {
            true => Some(EntryKind::Folder),
            false => self.item(file)?.kind,
        }
    }

    pub(super) fn stamp(&self, item: &TreeItem) -> Option<Stamp> {
        Some(Stamp::of_blob(item.id, self.blobs.size(item.id).ok()?))
    }

    /// The bytes of `file`, which errors call `path`.
    pub(super) fn bytes(&self, path: &str, file: &Path) -> Result<Vec<u8>, FileError> {
        let nearest = file.ancestors().find_map(|part| self.item(part));
        match (nearest.and_then(|item| item.kind), self.item(file)) {
            (Some(EntryKind::Link | EntryKind::Submodule), _) => {
                Err(FileError::NotFollowed(path.to_owned()))
            }
            (Some(EntryKind::File), Some(item)) => self.blob(path, item),
            _ if self.folders.contains_key(file) => Err(FileError::Folder(path.to_owned())),
            _ => Err(FileError::Missing(path.to_owned())),
        }
    }

    /// The bytes of a file of rules, if there is one. It may be a link to another, as `.ignore`
    /// often is, and its rules hold all the same.
    pub(super) fn rule_file(&self, file: &Path) -> Option<Result<Vec<u8>>> {
        let item = self.item(file).filter(|item| item.kind != Some(EntryKind::Folder))?;
        let name = file.display().to_string();
        let read = self.blob(&name, item).and_then(|bytes| match item.kind {
            Some(EntryKind::Link) => {
                let target = file.with_file_name(String::from_utf8_lossy(&bytes).as_ref());
                self.bytes(&name, &without_dots(&target))
            }
            _ => Ok(bytes),
        });
        Some(read.map_err(Into::into))
    }

    fn blob(&self, path: &str, item: &TreeItem) -> Result<Vec<u8>, FileError> {
        let unreadable = |error| FileError::Unreadable(path.to_owned(), error);
        if self.blobs.size(item.id).map_err(unreadable)? > MAX_FILE_BYTES {
            return Err(FileError::TooLarge(path.to_owned()));
        }

        let mut bytes = Vec::new();
        self.blobs.read(item.id, &mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    fn item(&self, file: &Path) -> Option<&TreeItem> {
        let (items, name) = (self.items(file.parent()?), file.file_name()?.to_str()?);
        Some(&items[items.binary_search_by(|item| item.name.as_str().cmp(name)).ok()?])
    }
}

impl TreeItem {
    fn of(entry: &git2::TreeEntry<'_>) -> Self {
        let kind = match entry.filemode() {
            mode if mode == i32::from(FileMode::Tree) => EntryKind::Folder,
            mode if mode == i32::from(FileMode::Link) => EntryKind::Link,
            mode if mode == i32::from(FileMode::Commit) => EntryKind::Submodule,
            _ => EntryKind::File,
        };

        // Git stores any bytes as a name, `..` and `a/b` among them.
        let name = String::from_utf8_lossy(entry.name_bytes()).into_owned();
        let is_plain = name.as_bytes() == entry.name_bytes()
            && Path::new(&name).file_name().is_some_and(|last| last == name.as_str());
        Self { name, kind: is_plain.then_some(kind), id: entry.id() }
    }
}
