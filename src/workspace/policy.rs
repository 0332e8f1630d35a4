//! Decides whether a path is visible. The walk and reading by path both ask here, so they agree.
//!
//! Invariant: rules in files are looked up again for each view, so a change on disk holds at once.
//! A revision's own rules only ever hide more than today's do.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use ignore::gitignore::Gitignore;

use super::dependencies::store_rules;
use super::paths::{folders_down, with_slashes};
use super::patterns::{self, Excludes, ignores};
use super::repository::{IndexCache, Repository};
use super::{CommitTree, Hidden, Skipped, checkouts, secrets};
use crate::config::{self, Settings, WORKSPACE_FILE};

/// The rules of one root.
#[derive(Clone)]
pub struct Policy {
    root: PathBuf,
    /// The highest folder whose rules count: the top of the outermost checkout, or else the root.
    pub top: PathBuf,
    /// The root, and the top of each checkout that holds it.
    starts: Vec<PathBuf>,
    include: Gitignore,
    /// The fixed start of each `include` pattern, to tell which ignored folders to enter.
    include_starts: Vec<String>,
    /// The user's `exclude`, anchored at each of `starts`.
    user_excludes: Vec<Arc<Excludes>>,
    indexes: Arc<IndexCache>,
    /// A bare repository's latest commit, which stands for today's files.
    pub bare_head: Option<Arc<CommitTree>>,
    /// The commit that is read in place of today's files.
    pub revision: Option<Arc<CommitTree>>,
    /// Its files that have since been moved to a hidden path.
    pub moved_to_hidden: HashSet<PathBuf>,
}

/// The rules in force inside one folder.
#[derive(Clone, Default)]
pub struct FolderRules {
    /// Git's ignore files, weakest first.
    git_rules: Vec<Arc<Gitignore>>,
    /// `.ignore` files, which hide tracked files too.
    dot_ignore_rules: Vec<Arc<Gitignore>>,
    /// A revision's own, kept apart so that a `!` in them cannot undo today's.
    revision_ignore_rules: Vec<Arc<Gitignore>>,
    /// Each `exclude` list stands alone, so that a `!` in one cannot undo another.
    excludes: Vec<Arc<Excludes>>,
    /// Why a settings file at or above this folder cannot be used.
    broken_settings: Option<String>,
    repository: Option<Arc<Repository>>,
    flags: PathFlags,
}

/// What the rules say of a path. A folder's flags pass to all that it holds.
#[derive(Clone, Copy, Default)]
pub struct PathFlags {
    git_ignored: bool,
    /// Ignored by git, and not tracked in spite of it.
    untracked: bool,
    dot_ignored: bool,
    included: bool,
    excluded: bool,
}

impl FolderRules {
    pub fn has_excludes(&self) -> bool {
        !self.excludes.is_empty()
    }

    fn ignores_case(&self) -> bool {
        self.repository.as_ref().is_some_and(|it| it.ignores_case)
    }

    /// Takes in a settings file's patterns, or why it cannot be used.
    fn add_excludes(&mut self, rules: Result<Option<Arc<Excludes>>>, skipped: &mut Skipped) {
        match rules {
            Ok(rules) => self.excludes.extend(rules),
            Err(why) => {
                skipped.warnings.insert(format!("{why:#}. Until then, its folder is left out"));
                self.broken_settings = Some(format!("{why:#}"));
            }
        }
    }
}

impl Policy {
    /// Fails if a setting, or a settings file that covers the whole root, cannot be used.
    pub fn new(root: &Path, bare_head: Option<CommitTree>, settings: &Settings) -> Result<Self> {
        let mut starts = vec![root];
        if bare_head.is_none() {
            starts.extend(checkouts::tops(root));
        }
        starts.dedup();
        let top = starts[starts.len() - 1];
        for folder in folders_down(top, root) {
            workspace_excludes(folder, &mut Vec::new())?;
        }

        let user_excludes = starts.iter().map(|start| Excludes::new(start, &settings.exclude));
        Ok(Self {
            root: root.to_owned(),
            top: top.to_owned(),
            include: patterns::of_setting("include", root, &settings.include)?,
            include_starts: settings.include.iter().map(|pattern| fixed_start(pattern)).collect(),
            user_excludes: user_excludes.filter_map(Result::transpose).collect::<Result<_>>()?,
            starts: starts.into_iter().map(Path::to_owned).collect(),
            indexes: Arc::default(),
            bare_head: bare_head.map(Arc::new),
            revision: None,
            moved_to_hidden: HashSet::new(),
        })
    }

    /// The rules inside the root, with those of the work tree above it.
    pub fn root_rules(&self, skipped: &mut Skipped) -> FolderRules {
        let mut in_force = FolderRules::default();
        for folder in folders_down(&self.top, &self.root) {
            let PathFlags { mut git_ignored, untracked, excluded, .. } =
                self.flags(&in_force, folder, true, skipped);

            // The user chose this folder although it is ignored, so only exclusions reach into it.
            if untracked && self.starts.iter().any(|start| start == folder) {
                let FolderRules { excludes, broken_settings, .. } = in_force;
                in_force = FolderRules { excludes, broken_settings, ..FolderRules::default() };
                git_ignored = false;
            }

            let flags = PathFlags { git_ignored, excluded, ..PathFlags::default() };
            in_force = self.enter(&in_force, folder, flags, |_| true, skipped);
        }
        in_force
    }

    /// Judges an entry of the folder that `in_force` belongs to. A folder passes if anything in it may.
    pub fn judge(
        &self,
        in_force: &FolderRules,
        path: &Path,
        is_dir: bool,
        skipped: &mut Skipped,
    ) -> Result<PathFlags, Hidden> {
        if let Some(hidden) = never_read(path, is_dir) {
            return Err(hidden);
        }
        if !is_dir && path.strip_prefix(&self.top).is_ok_and(secrets::is_in_secrets_folder) {
            return Err(Hidden::Secret);
        }
        if !is_dir && self.moved_to_hidden.contains(path) {
            return Err(Hidden::Moved);
        }
        if let Some(why) = &in_force.broken_settings {
            return Err(Hidden::BrokenSettings(why.clone()));
        }

        let flags = self.flags(in_force, path, is_dir, skipped);
        if flags.excluded {
            return Err(Hidden::Excluded);
        }

        let is_ignored = flags.dot_ignored || flags.untracked;
        let is_visible = !is_ignored || flags.included || (is_dir && self.may_include_below(path));
        if is_visible { Ok(flags) } else { Err(Hidden::Ignored) }
    }

    /// What the rules say of an entry of the folder that `in_force` belongs to.
    pub fn flags(
        &self,
        in_force: &FolderRules,
        path: &Path,
        is_dir: bool,
        skipped: &mut Skipped,
    ) -> PathFlags {
        let inherited = in_force.flags;
        let include = self.include.matched(path, is_dir);
        let git_ignored = inherited.git_ignored || ignores(&in_force.git_rules, path, is_dir);
        let excludes = |rules: &Arc<Excludes>| rules.hide(path, is_dir);
        PathFlags {
            git_ignored,
            untracked: git_ignored && !self.tracks(in_force, path, skipped),
            dot_ignored: inherited.dot_ignored
                || ignores(&in_force.dot_ignore_rules, path, is_dir)
                || ignores(&in_force.revision_ignore_rules, path, is_dir),
            included: include.is_ignore() || (inherited.included && include.is_none()),
            excluded: inherited.excluded || in_force.excludes.iter().any(excludes),
        }
    }

    /// The rules inside a folder. `may_hold` spares a look for names that the folder is known to lack.
    pub fn enter(
        &self,
        outer: &FolderRules,
        folder: &Path,
        flags: PathFlags,
        may_hold: impl Fn(&str) -> bool,
        skipped: &mut Skipped,
    ) -> FolderRules {
        let mut in_force = FolderRules { flags, ..outer.clone() };
        let holds = |name: &str| may_hold(name) && folder.join(name).exists();
        // A linked work tree's files are copies of those around it, and git does not list them either.
        let is_in_work_tree = || match &outer.repository {
            Some(repository) => !repository.is_bare,
            None => folder != self.top && self.top.join(".jj").exists(),
        };
        if (holds(".git") || holds(".jj")) && is_in_work_tree() && checkouts::is_linked(folder) {
            in_force.flags.dot_ignored = true;
        }
        if holds(".git") {
            Self::enter_repository(&mut in_force, folder, skipped);
        }

        let ignores_case = in_force.ignores_case();
        for (name, rules) in
            [(".gitignore", &mut in_force.git_rules), (".ignore", &mut in_force.dot_ignore_rules)]
        {
            if may_hold(name) {
                rules.extend(patterns::of_file(&folder.join(name), folder, ignores_case, skipped));
            }
        }

        let has_path = |path: &str| {
            path.split('/').next().is_some_and(&may_hold) && folder.join(path).exists()
        };
        in_force.dot_ignore_rules.extend(store_rules(folder, has_path));

        let starts_here = |rules: &&Arc<Excludes>| rules.folder == folder;
        in_force.excludes.extend(self.user_excludes.iter().find(starts_here).cloned());
        if holds(WORKSPACE_FILE) {
            self.add_workspace_file(&mut in_force, folder, skipped);
        }

        if let Some(tree) = &self.bare_head {
            let ignore_file = Self::enter_commit(&mut in_force, tree, folder, skipped);
            in_force.dot_ignore_rules.extend(ignore_file);

            // As in a checkout, this hides what only an older revision tracks.
            let file = folder.join(".gitignore");
            let compile = |read| patterns::of_bytes(&file, read, folder, ignores_case, skipped);
            in_force.git_rules.extend(tree.rule_file(&file).map(compile));
        }
        if let Some(tree) = &self.revision {
            let ignore_file = Self::enter_commit(&mut in_force, tree, folder, skipped);
            in_force.revision_ignore_rules.extend(ignore_file);
        }
        in_force
    }

    /// Adds a commit's settings file in a folder, and returns its `.ignore` there. Its `.gitignore`
    /// hides nothing, since all of its files are tracked.
    fn enter_commit(
        in_force: &mut FolderRules,
        tree: &CommitTree,
        folder: &Path,
        skipped: &mut Skipped,
    ) -> Option<Arc<Gitignore>> {
        if let Some(bytes) = tree.rule_file(&folder.join(WORKSPACE_FILE)) {
            let file = folder.join(format!("{WORKSPACE_FILE}@{}", tree.revision.commit));
            let excludes = bytes.and_then(|bytes| config::committed_excludes(&file, &bytes));
            let rules = excludes.and_then(|it| Excludes::new(folder, &it));
            in_force.add_excludes(rules, skipped);
        }

        let (file, ignores_case) = (folder.join(".ignore"), in_force.ignores_case());
        Some(patterns::of_bytes(&file, tree.rule_file(&file)?, folder, ignores_case, skipped))
    }

    /// A submodule or nested repository has git rules of its own, and none of its parent's.
    fn enter_repository(in_force: &mut FolderRules, top: &Path, skipped: &mut Skipped) {
        let repository = Repository::at(top);
        let read = |file: &PathBuf| patterns::of_file(file, top, repository.ignores_case, skipped);
        in_force.git_rules = repository.ignore_files.iter().filter_map(read).collect();
        if let Some(why) = &repository.broken_config {
            in_force.git_rules.push(patterns::hide_all(top, "git's configuration", why, skipped));
        }

        in_force.repository = Some(Arc::new(repository));
        in_force.flags.dot_ignored |= in_force.flags.untracked;
        in_force.flags.git_ignored = false;
    }

    fn add_workspace_file(&self, in_force: &mut FolderRules, folder: &Path, skipped: &mut Skipped) {
        let mut warnings = Vec::new();
        in_force.add_excludes(workspace_excludes(folder, &mut warnings), skipped);

        // Those of the root's own file are among the settings' warnings.
        if folder != self.root {
            skipped.warnings.extend(warnings);
        }
    }

    fn tracks(&self, in_force: &FolderRules, path: &Path, skipped: &mut Skipped) -> bool {
        if let Some(head) = &self.bare_head {
            return head.kind(path).is_some();
        }
        let Some(repository) = &in_force.repository else { return false };
        repository.tracks(path, &self.indexes).unwrap_or_else(|why| {
            skipped.warnings.insert(why.to_owned());
            false
        })
    }

    fn may_include_below(&self, folder: &Path) -> bool {
        self.include_starts.iter().any(|start| {
            let folder = with_slashes(folder.strip_prefix(&self.root).unwrap_or(folder)) + "/";
            start.starts_with(&folder) || folder.starts_with(start)
        })
    }
}

/// The rule, if any, that hides an entry by its own name, whatever the settings say.
pub fn never_read(path: &Path, is_dir: bool) -> Option<Hidden> {
    let name = path.file_name()?.to_string_lossy();
    if checkouts::is_store(&name) {
        return Some(Hidden::VersionStore);
    }
    let secret =
        if is_dir { secrets::is_secret_folder(&name) } else { secrets::is_secret_file(path) };
    secret.then_some(Hidden::Secret)
}

fn workspace_excludes(folder: &Path, warnings: &mut Vec<String>) -> Result<Option<Arc<Excludes>>> {
    let patterns = config::workspace_excludes(folder, warnings)?;
    Excludes::new(folder, &patterns)
        .with_context(|| format!("cannot use {}", folder.join(WORKSPACE_FILE).display()))
}

/// What every path that a pattern matches starts with.
fn fixed_start(pattern: &str) -> String {
    if !pattern.trim_end_matches('/').contains('/') {
        return String::new();
    }
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default().to_owned()
}
