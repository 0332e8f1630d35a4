//! Looks into trees, never opening a folder that is the same on both sides.
//!
//! libgit2 opens every folder, which takes 140 ms for a one-file commit in the Linux sources. A log
//! by text compares thousands of commits.

use std::collections::{BTreeMap, BTreeSet};

use git2::{ObjectType, Oid};

use super::pair::{DiffSide, FilePair};
use super::repo::is_within;
use super::{HistoryError, Repo};

/// Comparing recurses, and no checkout has folders this deep.
const MAX_FOLDER_DEPTH: usize = 256;

/// What a tree holds under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub id: Oid,
    mode: i32,
}

/// What lies along a path in one commit: the top tree, then each part of the path that exists.
#[derive(Clone, Debug)]
pub struct PathEntries {
    items: Vec<TreeEntry>,
    is_complete: bool,
}

impl TreeEntry {
    fn of(entry: &git2::TreeEntry<'_>) -> Self {
        Self { id: entry.id(), mode: entry.filemode() }
    }

    fn folder(id: Oid) -> Self {
        Self { id, mode: git2::FileMode::Tree.into() }
    }

    fn kind(self) -> ObjectType {
        match self.mode {
            mode if mode == i32::from(git2::FileMode::Tree) => ObjectType::Tree,
            mode if mode == i32::from(git2::FileMode::Commit) => ObjectType::Commit,
            _ => ObjectType::Blob,
        }
    }

    pub fn blob(self) -> Option<Oid> {
        (self.kind() == ObjectType::Blob).then_some(self.id)
    }

    /// This entry as a file or a submodule at a path of a commit. None for a folder.
    pub fn at(self, commit: Option<Oid>, path: &str) -> Option<DiffSide> {
        self.tree().is_none().then(|| DiffSide {
            path: path.to_owned(),
            id: self.id,
            is_submodule: self.blob().is_none(),
            is_link: self.mode == i32::from(git2::FileMode::Link),
            commit,
        })
    }

    fn tree(self) -> Option<Oid> {
        (self.kind() == ObjectType::Tree).then_some(self.id)
    }
}

impl PathEntries {
    /// What is at the path itself.
    pub fn end(&self) -> Option<TreeEntry> {
        self.items.last().copied().filter(|_| self.is_complete)
    }
}

impl Repo<'_> {
    /// Follows a path down a commit's tree, and reuses the rest of `child` once a folder is the same.
    pub(super) fn entries_along(
        &self,
        commit: &git2::Commit<'_>,
        path: &str,
        child: Option<&PathEntries>,
    ) -> Result<PathEntries, HistoryError> {
        let mut items = Vec::with_capacity(child.map_or(1, |it| it.items.len()));
        let mut item = TreeEntry::folder(commit.tree_id());
        for (depth, name) in path.split_terminator('/').enumerate() {
            if let Some(child) = child.filter(|it| it.items.get(depth) == Some(&item)) {
                items.extend(&child.items[depth..]);
                return Ok(PathEntries { items, is_complete: child.is_complete });
            }
            items.push(item);
            match item.tree().map(|id| self.entry_in(id, name)).transpose()?.flatten() {
                Some(entry) => item = entry,
                None => return Ok(PathEntries { items, is_complete: false }),
            }
        }
        items.push(item);
        Ok(PathEntries { items, is_complete: true })
    }

    fn entry_in(&self, folder: Oid, name: &str) -> Result<Option<TreeEntry>, HistoryError> {
        let entry = self.large_folders.borrow_mut().entry(&self.git, folder, name)?;
        Ok(entry.map(|(id, mode)| TreeEntry { id, mode }))
    }

    /// The file at a path in a commit, if there is one.
    pub(super) fn file_in(
        &self,
        commit: Oid,
        path: &str,
    ) -> Result<Option<DiffSide>, HistoryError> {
        let entries = self.entries_along(&self.git.find_commit(commit)?, path, None)?;
        Ok(entries.end().and_then(|it| it.at(Some(commit), path)).filter(|it| !it.is_submodule))
    }

    /// The files within `folder` that differ between two commits, with renames not yet paired.
    pub(super) fn changes_between_ids(
        &self,
        old: Option<Oid>,
        new: Oid,
        folder: &str,
    ) -> Result<Vec<FilePair>, HistoryError> {
        let old = old.map(|id| self.git.find_commit(id)).transpose()?;
        self.changes_between(old.as_ref(), &self.git.find_commit(new)?, folder)
    }

    /// The same, for commits that are already read.
    pub(super) fn changes_between(
        &self,
        old: Option<&git2::Commit<'_>>,
        new: &git2::Commit<'_>,
        folder: &str,
    ) -> Result<Vec<FilePair>, HistoryError> {
        let is_wanted = |path: &str| is_within(path, folder) || is_within(folder, path);
        let mut pairs = self.changes_where(old, new, &is_wanted)?;
        pairs.retain(|pair| is_within(pair.path(), folder));
        Ok(pairs)
    }

    /// The same, looking only at the files and into the folders that are wanted.
    pub(super) fn changes_where(
        &self,
        old: Option<&git2::Commit<'_>>,
        new: &git2::Commit<'_>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<FilePair>, HistoryError> {
        let sides = [old, Some(new)];
        let commits = sides.map(|side| side.map(git2::Commit::id));
        let mut compare = TreeDiff { repo: self, commits, is_wanted, pairs: Vec::new() };
        compare.items("", sides.map(|side| side.map(|it| TreeEntry::folder(it.tree_id()))), 0)?;
        Ok(compare.pairs)
    }
}

/// Wants these files, and the folders that hold them.
pub(super) fn leads_to_any(files: &BTreeSet<String>) -> impl Fn(&str) -> bool {
    |path| files.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
}

/// Each array holds the old side, then the new.
struct TreeDiff<'a> {
    repo: &'a Repo<'a>,
    commits: [Option<Oid>; 2],
    is_wanted: &'a dyn Fn(&str) -> bool,
    pairs: Vec<FilePair>,
}

impl TreeDiff<'_> {
    fn items(
        &mut self,
        path: &str,
        sides: [Option<TreeEntry>; 2],
        depth: usize,
    ) -> Result<(), HistoryError> {
        if !(self.is_wanted)(path) {
            return Ok(());
        }

        let [old, new] = [0, 1].map(|side| sides[side]?.at(self.commits[side], path));
        if old.is_some() || new.is_some() {
            self.pairs.push(FilePair { old, new });
        }

        let trees = sides.map(|item| item.and_then(TreeEntry::tree));
        if trees[0] == trees[1] {
            return Ok(());
        }

        self.repo.check_time()?;
        if depth == MAX_FOLDER_DEPTH {
            return Err(HistoryError::Unreadable(format!(
                "folders nest over {MAX_FOLDER_DEPTH} deep"
            )));
        }
        for (name, sides) in self.differing_entries(trees)? {
            let path = if path.is_empty() { name } else { format!("{path}/{name}") };
            self.items(&path, sides, depth + 1)?;
        }
        Ok(())
    }

    fn differing_entries(
        &self,
        trees: [Option<Oid>; 2],
    ) -> Result<BTreeMap<String, [Option<TreeEntry>; 2]>, HistoryError> {
        let [old, new] = trees.map(|id| id.map(|id| self.repo.git.find_tree(id)).transpose());
        let (old, new) = (old?, new?);
        let mut sides = [&old, &new].map(|tree| tree.iter().flat_map(git2::Tree::iter).peekable());

        let mut differing = BTreeMap::<_, [Option<TreeEntry>; 2]>::new();
        loop {
            // Entries are sorted, so the lesser one has no equal on the other side.
            let [old, new] = &mut sides;
            let side = match (old.peek(), new.peek()) {
                (None, None) => return Ok(differing),
                (Some(a), Some(b))
                    if a.name_bytes() == b.name_bytes() && TreeEntry::of(a) == TreeEntry::of(b) =>
                {
                    old.next();
                    new.next();
                    continue;
                }
                (Some(a), Some(b)) => usize::from(a > b),
                (old, _) => usize::from(old.is_none()),
            };
            if let Some(entry) = sides[side].next() {
                let name = String::from_utf8_lossy(entry.name_bytes()).into_owned();
                differing.entry(name).or_default()[side] = Some(TreeEntry::of(&entry));
            }
        }
    }
}
