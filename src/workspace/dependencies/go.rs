//! The modules that `go.mod` requires, in Go's module cache.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::ecosystem::{Package, read_manifest, real, real_within};
use super::locked::{Locked, LockedPackage, is_plain};
use super::user::UserFolders;

pub fn modules(projects: &[PathBuf], user: &UserFolders) -> Locked {
    let cache = module_cache(user).as_deref().and_then(real);

    let manifests = projects.iter().filter_map(|project| read_manifest(project, "go.mod"));
    Locked {
        entries: manifests.flat_map(|text| entries(&text, cache.as_deref())).collect(),
        goes_by,
        no_source: "is in go.mod but not in the module cache: run `go mod download`, or if go.mod \
                    replaces it with a folder, open that folder",
    }
}

/// A variable counts before what `go env -w` has saved.
fn module_cache(user: &UserFolders) -> Option<PathBuf> {
    let file = user.named_by("GOENV").or_else(|| Some(user.system_config()?.join("go/env")));
    let saved = file.and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let setting = |name: &str| {
        let value = saved.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        user.named_by(name).or(value.filter(|it| !it.is_empty()).map(PathBuf::from))
    };

    let go_path = setting("GOPATH").and_then(|list| env::split_paths(&list).next());
    setting("GOMODCACHE").or_else(|| Some(go_path.or(user.in_home("go"))?.join("pkg/mod")))
}

fn entries(manifest: &str, cache: Option<&Path>) -> Vec<LockedPackage> {
    let replacements = directives(manifest, "replace");
    let entry = |required: &Vec<&str>| {
        let &[name, version] = required.as_slice() else { return None };
        let replacement = replacements.iter().find_map(|words| match words.as_slice() {
            [old, "=>", new @ ..] if *old == name => Some(new),
            [old, only, "=>", new @ ..] if (*old, *only) == (name, version) => Some(new),
            _ => None,
        });
        let (source, version) = match replacement {
            None => (Some(name), version),
            Some(&[source, version]) => (Some(source), version),
            // A folder. It is readable if it is in the workspace, and not otherwise.
            Some(_) => (None, version),
        };

        let in_frames = source
            .filter(|source| source.split('/').chain([version]).all(is_plain))
            .map(|source| escaped(&format!("{source}@{version}/")));
        let folder = cache.zip(in_frames.as_ref()).and_then(|(cache, it)| real_within(cache, it));
        let paths = folder.into_iter().collect();
        let package = Package { name: name.to_owned(), version: version.to_owned(), paths };
        Some(LockedPackage {
            package,
            in_frames: in_frames.unwrap_or_default(),
            modules: Vec::new(),
        })
    };
    directives(manifest, "require").iter().filter_map(entry).collect()
}

/// The words of each use of a directive, whether it stands alone or in a bracketed block.
fn directives<'a>(manifest: &'a str, directive: &str) -> Vec<Vec<&'a str>> {
    let mut found = Vec::new();
    let mut block = None;
    for line in manifest.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().map(|it| it.trim_matches('"')).collect();
        match words.as_slice() {
            [")"] => block = None,
            [opened, "("] => block = Some(*opened),
            _ if block == Some(directive) => found.push(words),
            [first, rest @ ..] if *first == directive => found.push(rest.to_vec()),
            _ => {}
        }
    }
    found
}

/// A module goes by its path, the path of a package in it, or the name that code calls it by:
/// `chi` for `github.com/go-chi/chi/v5`, `yaml` for `gopkg.in/yaml.v3`.
fn goes_by(name: &str, asked: &str) -> bool {
    let is_major =
        |suffix: &str| suffix.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let unversioned = match name.rsplit_once(['/', '.']) {
        Some((base, suffix)) if is_major(suffix) => base,
        _ => name,
    };
    let ends_with = |path: &str| format!("/{path}").ends_with(&format!("/{asked}"));
    ends_with(name) || ends_with(unversioned) || asked.starts_with(&format!("{name}/"))
}

/// The cache spells `Azure` as `!azure`, for file systems that ignore case.
fn escaped(path: &str) -> String {
    let mut escaped = String::new();
    for letter in path.chars() {
        if letter.is_ascii_uppercase() {
            escaped.push('!');
        }
        escaped.push(letter.to_ascii_lowercase());
    }
    escaped
}
