//! Turns a path that a model, a note or an editor names into a place that the policy allows.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::normal_path::remote_host;
use super::paths::{
    MAX_PATH_BYTES, composed, folders_down, real_path, with_slashes, without_dots, work_tree,
};
use super::policy::{FolderRules, never_read};
use super::{CommitTree, EntryKind, FileError, Hidden, Place, Root, Skipped, View};

impl View {
    /// Applies the file policy to a workspace path or an absolute one.
    pub fn locate(&self, path: &str) -> Result<Place, FileError> {
        let hidden = |why| FileError::Hidden(path.to_owned(), why);
        let named = match self.disk_path(path) {
            Some(named) if path.len() <= MAX_PATH_BYTES => named,
            None if Path::new(path).is_absolute() => return Err(hidden(Hidden::Outside)),
            _ => return Err(FileError::Missing(path.to_owned())),
        };
        if named.is_relative() {
            let place = Place { path: path.to_owned(), disk: named, read_only: true };
            return if self.is_selected(&place.disk) {
                Ok(place)
            } else {
                Err(hidden(Hidden::Outside))
            };
        }

        // Today's links say nothing of where a path leads in a commit.
        let in_commit = Some(without_dots(&named)).filter(|it| self.tree_at(it).is_some());
        let disk =
            in_commit.or_else(|| real_path(&named)).ok_or_else(|| hidden(Hidden::Outside))?;
        let (root, tree) = (self.root_of(&disk), self.tree_at(&disk));
        let is_dir =
            tree.map_or_else(|| disk.is_dir(), |it| it.kind(&disk) == Some(EntryKind::Folder));
        // A link is held to the rules for its own name as well as its target's.
        let never = never_read_below(root.map(|root| &*root.path), &disk, is_dir);
        if let Some(why) = never.or_else(|| never_read(&named, is_dir)) {
            return Err(hidden(why));
        }

        let verdict = match root {
            Some(root) => self.judge(root, &disk, is_dir),
            None if self.roots().is_empty() && self.buffers.contains_key(&disk) => Ok(()),
            None => Err(Hidden::Outside),
        };
        let read_only = match verdict {
            Ok(()) => false,
            // A dependency is in no commit, so it is read as it is installed today.
            Err(Hidden::Ignored) if tree.is_some() => {
                let today = self.today.as_ref().and_then(|today| today.locate(path).ok());
                return today
                    .filter(|place| place.read_only)
                    .ok_or_else(|| hidden(Hidden::Ignored));
            }
            Err(Hidden::Ignored) if self.is_selected(&disk) => true,
            Err(Hidden::Ignored | Hidden::Outside) if self.dependencies().holds(&disk) => true,
            Err(why) => return Err(hidden(why)),
        };
        Ok(Place { path: self.name(&disk), disk, read_only })
    }

    /// What is at a path, if anything is and the policy shows it.
    pub fn kind_of(&self, path: &str) -> Option<EntryKind> {
        let place = self.locate(path).ok()?;
        match self.tree_of(&place) {
            Some(tree) => tree.kind(&place.disk),
            None if place.disk.is_dir() => Some(EntryKind::Folder),
            None => place.disk.is_file().then_some(EntryKind::File),
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.kind_of(path) == Some(EntryKind::File)
    }

    /// The commit that a place is read from, if its text is not the user's own.
    pub fn tree_of(&self, place: &Place) -> Option<&CommitTree> {
        self.tree_at(&place.disk).filter(|_| !place.read_only)
    }

    pub(super) fn tree_at(&self, real: &Path) -> Option<&CommitTree> {
        self.root_of(real)?.tree()
    }

    /// The work tree or the bare repository that has the history of a real path.
    pub fn repository_of<'a>(&'a self, real: &'a Path) -> Option<&'a Path> {
        match self.root_of(real) {
            Some(root) if root.is_bare() => Some(&root.path),
            Some(root) if root.tree().is_some() => work_tree(&root.path),
            _ => work_tree(real),
        }
    }

    /// Whether a rule hides a file of a root's work tree, which may lie outside the root. The
    /// file is judged by its name alone, so it need not exist.
    pub fn rules_hide(&self, file: &Path) -> bool {
        self.root_in_work_tree_of(file).is_some_and(|root| {
            never_read_below(Some(&root.policy.top), file, false).is_some()
                || self.judge(root, file, false).is_err()
        })
    }

    /// Whether any `exclude` pattern is in force in a folder of a root's work tree.
    pub fn has_excludes(&self, folder: &Path) -> bool {
        self.root_in_work_tree_of(folder)
            .is_some_and(|root| self.rules_in(root, folder).has_excludes())
    }

    /// The workspace path of an editor's file, whether or not the policy shows it.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        match file.is_absolute() {
            true => Some(self.name(&real_path(file)?)),
            false => self.buffers.contains_key(file).then(|| with_slashes(file)),
        }
    }

    /// Where a workspace path leads, before links and the policy are looked at.
    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        if Path::new(path).is_absolute() || self.buffers.contains_key(Path::new(path)) {
            return self.reachable(path.into());
        }
        let path = path.trim_start_matches("./");
        if self.roots().is_empty() {
            return self.only_buffer_named(path.as_ref()).cloned();
        }
        self.roots().iter().find_map(|root| match path.strip_prefix(&root.prefix) {
            Some(rest) => self.reachable(root.path.join(rest)),
            None => (root.prefix.strip_suffix('/') == Some(path)).then(|| root.path.clone()),
        })
    }

    /// None on another machine, unless the user works there: a model or a document may name any.
    fn reachable(&self, path: PathBuf) -> Option<PathBuf> {
        let is_in_use = |host: String| {
            let home = std::env::home_dir();
            let roots = self.roots().iter().map(|root| &root.path);
            let mut in_use = roots.chain(self.buffers.keys()).chain(&home);
            in_use.any(|it| remote_host(it).as_ref() == Some(&host))
        };
        remote_host(&path).is_none_or(is_in_use).then(|| self.as_stored(path))
    }

    /// A path with each accent encoded as the disk or the commit has it.
    fn as_stored(&self, path: PathBuf) -> PathBuf {
        let is_there = |path: &Path| match self.tree_at(path) {
            Some(tree) => tree.kind(path).is_some(),
            None => path.symlink_metadata().is_ok(),
        };
        if path.as_os_str().is_ascii() || path.as_os_str().len() > MAX_PATH_BYTES || is_there(&path)
        {
            return path;
        }

        let mut stored = PathBuf::new();
        for name in &path {
            let is_same = |it: &OsString| {
                composed(&it.to_string_lossy()) == composed(&name.to_string_lossy())
            };
            let is_in_doubt = !name.is_ascii() && !is_there(&stored.join(name));
            let twin = is_in_doubt.then(|| self.names_in(&stored).into_iter().find(is_same));
            stored.push(twin.flatten().as_deref().unwrap_or(name));
        }
        stored
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        match self.tree_at(folder) {
            Some(tree) => tree.items(folder).iter().map(|item| (&item.name).into()).collect(),
            None => fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.file_name())
                .collect(),
        }
    }

    /// The innermost root that holds a real path.
    pub fn root_of(&self, real: &Path) -> Option<&Root> {
        let holding = self.roots().iter().filter(|root| real.starts_with(&root.path));
        holding.max_by_key(|root| root.path.as_os_str().len())
    }

    pub(super) fn name(&self, real: &Path) -> String {
        let lone_file = || {
            let name = real.file_name().filter(|_| self.roots().is_empty())?;
            (self.only_buffer_named(name.as_ref())? == real)
                .then(|| name.to_string_lossy().into_owned())
        };
        let in_root = self.root_of(real).and_then(|root| root.name(real));
        in_root.or_else(lone_file).unwrap_or_else(|| with_slashes(real))
    }

    fn only_buffer_named(&self, name: &Path) -> Option<&PathBuf> {
        let mut named = self.buffers.keys().filter(|file| file.ends_with(name));
        named.next().filter(|_| named.next().is_none())
    }

    fn root_in_work_tree_of(&self, real: &Path) -> Option<&Root> {
        let shares_work_tree = |root: &&Root| real.starts_with(&root.policy.top);
        self.root_of(real).or_else(|| self.roots().iter().find(shares_work_tree))
    }

    fn judge(&self, root: &Root, path: &Path, is_dir: bool) -> Result<(), Hidden> {
        let Some(folder) = path.parent().filter(|_| path != root.path) else { return Ok(()) };
        let in_force = self.rules_in(root, folder);
        root.policy.judge(&in_force, path, is_dir, &mut Skipped::default()).map(drop)
    }

    /// The rules inside a folder, entered step by step as the walk does.
    fn rules_in(&self, root: &Root, folder: &Path) -> FolderRules {
        let (policy, skipped) = (&root.policy, &mut Skipped::default());
        let mut folder_rules = self.folder_rules.lock();
        if let Some(in_force) = folder_rules.get(folder) {
            return in_force.clone();
        }

        let start = if folder.starts_with(&root.path) { &root.path } else { &policy.top };
        let mut in_force = FolderRules::default();
        for step in folders_down(start, folder) {
            let inner = folder_rules.entry(step.to_owned()).or_insert_with(|| {
                if step == root.path {
                    return policy.root_rules(skipped);
                }
                let flags = policy.flags(&in_force, step, true, skipped);
                policy.enter(&in_force, step, flags, |_| true, skipped)
            });
            in_force = inner.clone();
        }
        in_force
    }
}

/// The rule, if any, that hides a path by its own name or that of a folder between it and `top`.
fn never_read_below(top: Option<&Path>, path: &Path, is_dir: bool) -> Option<Hidden> {
    let mut parts = path.ancestors().take_while(|part| Some(*part) != top);
    parts.find_map(|part| never_read(part, is_dir || part != path))
}
