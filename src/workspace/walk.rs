//! The parallel sweep that lists a root's visible files with their stamps, from the disk or a commit.
//!
//! It is not `ignore`'s walker, which cannot show a tracked file in an ignored folder and does not
//! say what it left out. The matching of patterns is `ignore`'s.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, bail};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::commit_tree::TreeItem;
use super::policy::{FolderRules, PathFlags};
use super::{
    CommitTree, EntryKind, FileEntry, Hidden, Listing, MAX_FILE_BYTES, MAX_FILES, Root, Skip,
    Skipped, Stamp,
};

/// Lists the roots' files, in no order. No link is followed.
pub fn walk(roots: &[Root]) -> Result<Listing> {
    let walk = Walk { roots, found: Mutex::default(), count: AtomicUsize::new(0) };
    rayon::scope(|tasks| {
        for root in roots {
            let in_force = root.policy.root_rules(&mut walk.found.lock().skipped);
            walk.folder(tasks, root, &root.path, &root.prefix, in_force, None);
        }
    });

    roots.iter().filter_map(Root::tree).try_for_each(CommitTree::check_complete)?;
    if walk.count.into_inner() > MAX_FILES {
        bail!(
            "the workspace is over the limit of 1,000,000 files: choose a smaller root, or set exclude"
        );
    }
    Ok(walk.found.into_inner())
}

/// Runs the sweep in a pool of its own. Jobs in rayon's main pool may be blocked waiting for it, so
/// it would deadlock if it needed their threads, or if its caller took up such a job meanwhile.
pub fn on_own_threads<T: Send>(sweep: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<ThreadPool> =
        LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));
    match rayon::current_thread_index() {
        None => POOL.install(sweep),
        Some(_) => thread::scope(|scope| scope.spawn(|| POOL.install(sweep)).join())
            .unwrap_or_else(|panic| resume_unwind(panic)),
    }
}

struct Walk<'a> {
    roots: &'a [Root],
    found: Mutex<Listing>,
    count: AtomicUsize,
}

impl<'a> Walk<'a> {
    /// Lists one folder. With `flags`, `in_force` is still its parent's.
    fn folder<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        root: &'a Root,
        folder: &Path,
        prefix: &str,
        in_force: FolderRules,
        flags: Option<PathFlags>,
    ) {
        let is_incomplete = root.tree().is_some_and(|tree| tree.blobs.has_missed_one());
        if is_incomplete || self.count.load(Ordering::Relaxed) > MAX_FILES {
            return;
        }
        let Ok(entries) = Entry::all_in(root, folder) else {
            return self.found.lock().skipped.add(Skip::Unreadable, prefix);
        };

        let names: Vec<_> = entries.iter().map(Entry::name).collect();
        let (mut files, mut skipped) = (Vec::with_capacity(entries.len()), Skipped::default());
        // A commit's names do not tell which files of rules the folder has today.
        let holds = |wanted: &str| root.tree().is_some() || names.iter().any(|name| name == wanted);
        let in_force = match flags {
            Some(flags) => root.policy.enter(&in_force, folder, flags, holds, &mut skipped),
            None => in_force,
        };

        for (entry, name) in entries.iter().zip(&names) {
            let mut path = [prefix, &name.to_string_lossy()].concat();
            let (Some(kind), Some(_)) = (entry.kind(), name.to_str()) else {
                skipped.add(Skip::Unreadable, &path);
                continue;
            };
            let is_dir = matches!(kind, EntryKind::Folder | EntryKind::Submodule);
            if is_dir {
                path.push('/');
            }

            let disk = folder.join(name);
            match root.policy.judge(&in_force, &disk, is_dir, &mut skipped) {
                Err(Hidden::Ignored) => skipped.add(Skip::Ignored, &path),
                Err(Hidden::Excluded | Hidden::BrokenSettings(_)) => {
                    skipped.add(Skip::Excluded, &path)
                }
                Err(Hidden::Secret) => skipped.add(Skip::Secret, &path),
                Err(Hidden::Moved) => skipped.add(Skip::Moved, &path),
                Err(Hidden::VersionStore | Hidden::Outside) => {}
                Ok(_) if kind == EntryKind::Link => skipped.add(Skip::Link, &path),
                // A root inside another lists its own files.
                Ok(_) if is_dir && self.roots.iter().any(|root| root.path == disk) => {}
                Ok(_) if kind == EntryKind::Submodule => skipped.add(Skip::Submodule, &path),
                Ok(flags) if is_dir => {
                    let in_force = in_force.clone();
                    tasks.spawn(move |tasks| {
                        self.folder(tasks, root, &disk, &path, in_force, Some(flags))
                    });
                }
                Ok(_) => match entry.stamp() {
                    Some(stamp) if stamp.size > MAX_FILE_BYTES => {
                        skipped.add(Skip::TooLarge, &path)
                    }
                    Some(stamp) => files.push(FileEntry { path, stamp: Some(stamp) }),
                    None => skipped.add(Skip::Unreadable, &path),
                },
            }
        }

        self.count.fetch_add(files.len(), Ordering::Relaxed);
        let mut found = self.found.lock();
        found.files.append(&mut files);
        found.skipped.merge(skipped);
    }
}

enum Entry<'a> {
    OnDisk(DirEntry),
    InCommit(&'a CommitTree, &'a TreeItem),
}

impl<'a> Entry<'a> {
    fn all_in(root: &'a Root, folder: &Path) -> io::Result<Vec<Self>> {
        match root.tree() {
            Some(tree) => {
                Ok(tree.items(folder).iter().map(|it| Self::InCommit(tree, it)).collect())
            }
            None => fs::read_dir(folder)?.map(|entry| entry.map(Self::OnDisk)).collect(),
        }
    }

    fn name(&self) -> OsString {
        match self {
            Self::OnDisk(entry) => entry.file_name(),
            Self::InCommit(_, item) => (&item.name).into(),
        }
    }

    fn kind(&self) -> Option<EntryKind> {
        match self {
            Self::OnDisk(entry) => Some(match entry.file_type().ok()? {
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_symlink() => EntryKind::Link,
                _ => EntryKind::File,
            }),
            Self::InCommit(_, item) => item.kind,
        }
    }

    /// None for a file that cannot be read, such as a pipe.
    fn stamp(&self) -> Option<Stamp> {
        match self {
            Self::OnDisk(entry) => {
                entry.metadata().ok().filter(|it| it.is_file()).map(|it| Stamp::of(&it))
            }
            Self::InCommit(tree, item) => tree.stamp(item),
        }
    }
}
