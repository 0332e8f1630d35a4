//! Decides whether a path is visible. The walk and reading by path both ask here, so they agree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::repository::{self, IndexCache, Repository};
use super::roots::with_slashes;
use super::rules::{RuleCache, RuleFile, ignores};
use super::{Hidden, Skipped, secrets};
use crate::config::Settings;

/// The rules of one root that come from settings.
pub struct Policy {
    root: PathBuf,
    include: Gitignore,
    /// The fixed start of each `include` pattern, to tell which ignored folders to enter.
    include_starts: Vec<String>,
    /// Apart, so that a `!` in the workspace's list cannot undo the user's.
    excludes: [Gitignore; 2],
    indexes: IndexCache,
    rules: RuleCache,
}

/// The rules in force inside one folder.
#[derive(Clone, Default)]
pub struct Scope {
    /// Git's ignore files, weakest first.
    git_rules: Vec<Arc<Gitignore>>,
    /// `.ignore` files, which hide tracked files too.
    own_rules: Vec<Arc<Gitignore>>,
    repository: Option<Arc<Repository>>,
    marks: Marks,
}

/// What the rules say of a path. A folder's marks pass to all that it holds.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    git_ignored: bool,
    /// Ignored by git, and not tracked in spite of it.
    untracked: bool,
    own_ignored: bool,
    included: bool,
}

impl Policy {
    pub fn new(root: &Path, settings: &Settings, own_excludes: &[String]) -> Result<Self> {
        let compile = |key: &str, patterns: &[String]| {
            let mut builder = GitignoreBuilder::new(root);
            let added = patterns.iter().try_for_each(|pattern| {
                let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
                builder.add_line(None, anchored.unwrap_or(pattern)).map(drop)
            });
            added
                .and_then(|()| builder.build())
                .map_err(|error| anyhow!("mend the {key} setting: {error}"))
        };
        Ok(Self {
            root: root.to_owned(),
            include: compile("include", &settings.include)?,
            include_starts: settings.include.iter().map(|pattern| fixed_start(pattern)).collect(),
            excludes: [compile("exclude", &settings.exclude)?, compile("exclude", own_excludes)?],
            indexes: IndexCache::default(),
            rules: RuleCache::default(),
        })
    }

    /// The rules inside the root, with those of the work tree above it.
    pub fn root_scope(&self, skipped: &mut Skipped) -> Scope {
        let top = repository::work_tree(&self.root).unwrap_or(&self.root);
        let mut folders: Vec<_> =
            self.root.ancestors().take_while(|folder| folder.starts_with(top)).collect();
        folders.reverse();
        let mut scope = Scope::default();
        for folder in folders {
            // A root that was named inside an ignored folder stands alone, or it would be empty.
            let git_ignored = scope.marks.git_ignored || ignores(&scope.git_rules, folder, true);
            if git_ignored && !self.tracks(&scope, folder, skipped) {
                return self.enter(
                    &Scope::default(),
                    &self.root,
                    Marks::default(),
                    |_| true,
                    skipped,
                );
            }
            scope = self.enter(
                &scope,
                folder,
                Marks { git_ignored, ..Marks::default() },
                |_| true,
                skipped,
            );
        }
        scope
    }

    /// Judges an entry of the folder that `scope` belongs to. A folder passes if anything in it may.
    pub fn judge(
        &self,
        scope: &Scope,
        path: &Path,
        is_dir: bool,
        skipped: &mut Skipped,
    ) -> Result<Marks, Hidden> {
        if let Some(hidden) = never_read(path, is_dir) {
            return Err(hidden);
        }
        if self.excludes.iter().any(|rules| rules.matched(path, is_dir).is_ignore()) {
            return Err(Hidden::Excluded);
        }
        let include = self.include.matched(path, is_dir);
        let git_ignored = scope.marks.git_ignored || ignores(&scope.git_rules, path, is_dir);
        let marks = Marks {
            git_ignored,
            untracked: git_ignored && !self.tracks(scope, path, skipped),
            own_ignored: scope.marks.own_ignored || ignores(&scope.own_rules, path, is_dir),
            included: include.is_ignore() || (scope.marks.included && include.is_none()),
        };
        let visible = marks.included
            || !(marks.own_ignored || marks.untracked)
            || (is_dir && self.may_include_below(path));
        if visible { Ok(marks) } else { Err(Hidden::Ignored) }
    }

    /// Whether `exclude` hides a path below the root, or a folder above it.
    pub fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        let mut parts = path.ancestors().take_while(|part| *part != self.root);
        parts.any(|part| {
            self.excludes
                .iter()
                .any(|rules| rules.matched(part, is_dir || part != path).is_ignore())
        })
    }

    fn tracks(&self, scope: &Scope, path: &Path, skipped: &mut Skipped) -> bool {
        let Some(repository) = &scope.repository else { return false };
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

    /// The scope inside a folder. `may_hold` spares a look for names that the folder is known to lack.
    pub fn enter(
        &self,
        outer: &Scope,
        folder: &Path,
        marks: Marks,
        may_hold: impl Fn(&str) -> bool,
        skipped: &mut Skipped,
    ) -> Scope {
        let mut scope = Scope { marks, ..outer.clone() };
        let mut read = |file: PathBuf, ignores_case| {
            self.rules.read(RuleFile { folder: folder.into(), file, ignores_case }, skipped)
        };
        if may_hold(".git") && folder.join(".git").exists() {
            // A submodule or nested repository has rules of its own, and none of its parent's.
            let repository = Repository::at(folder);
            let files = repository.ignore_files.iter().cloned();
            scope.git_rules =
                files.filter_map(|file| read(file, repository.ignores_case)).collect();
            scope.repository = Some(Arc::new(repository));
            scope.marks.own_ignored |= marks.untracked;
            scope.marks.git_ignored = false;
        }
        let ignores_case = scope.repository.as_ref().is_some_and(|it| it.ignores_case);
        for (name, rules) in
            [(".gitignore", &mut scope.git_rules), (".ignore", &mut scope.own_rules)]
        {
            if may_hold(name) {
                rules.extend(read(folder.join(name), ignores_case));
            }
        }
        scope
    }
}

/// The rule, if any, that hides an entry by its own name, whatever the settings say.
pub fn never_read(path: &Path, is_dir: bool) -> Option<Hidden> {
    let name = path.file_name()?.to_string_lossy();
    if name.eq_ignore_ascii_case(".git") {
        return Some(Hidden::GitInternal);
    }
    let secret =
        if is_dir { secrets::is_secret_folder(&name) } else { secrets::is_secret_file(path) };
    secret.then_some(Hidden::Secret)
}

/// What every path that a pattern matches starts with.
fn fixed_start(pattern: &str) -> String {
    if !pattern.trim_end_matches('/').contains('/') {
        return String::new();
    }
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default().to_owned()
}
