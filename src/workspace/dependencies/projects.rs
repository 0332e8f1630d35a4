//! The folders that may have dependencies of their own.

use std::env;
use std::path::{Path, PathBuf};

const MANIFESTS: [&str; 14] = [
    "Cargo.toml",
    "go.mod",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "Pipfile",
    "environment.yml",
    "Gemfile",
    "mix.exs",
    "composer.json",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];

/// The roots, the folders below them that have a manifest, and those above them in the same work
/// tree, where a monorepo keeps its lock file and shared packages. The nearest come first.
pub fn find(roots: &[PathBuf]) -> Vec<PathBuf> {
    let mut projects = roots.to_vec();
    for folder in roots.iter().flat_map(|root| above(root).into_iter().chain(below(root))) {
        if !projects.contains(&folder) {
            projects.push(folder);
        }
    }
    projects
}

fn above(root: &Path) -> Vec<PathBuf> {
    let home = env::home_dir();
    let ancestors = root.ancestors().take_while(|folder| Some(*folder) != home.as_deref());
    let top = ancestors.clone().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    ancestors.skip(1).take(top).map(Path::to_path_buf).collect()
}

fn below(root: &Path) -> Vec<PathBuf> {
    let is_store = |entry: &ignore::DirEntry| match entry.file_name().to_str() {
        Some("deps") => entry.path().with_file_name("mix.exs").exists(),
        name => name == Some("node_modules"),
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.parents(false).require_git(false).filter_entry(move |entry| !is_store(entry));

    let is_manifest =
        |entry: &ignore::DirEntry| MANIFESTS.iter().any(|it| entry.file_name() == *it);
    let manifests = walk.build().flatten().filter(is_manifest);
    let mut folders: Vec<_> =
        manifests.filter_map(|it| Some(it.path().parent()?.to_owned())).collect();
    folders.sort_by_cached_key(|folder| (folder.iter().count(), folder.clone()));
    folders
}
