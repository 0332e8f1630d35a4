//! Packages in `node_modules`, as npm, Yarn, pnpm and Bun lay them out.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::ecosystem::{Ecosystem, Package, matching, names_in, read_manifest, real, real_within};
use super::links::own_store;
use crate::text::pattern;
use crate::workspace::with_slashes;

/// Where pnpm, Bun, and npm or Yarn in their linked modes, keep the packages that links lead to.
const LINK_STORES: [&str; 3] = [".pnpm", ".bun", ".store"];

pub struct Modules {
    folders: Vec<PathBuf>,
    shared: OnceLock<BTreeSet<PathBuf>>,
}

impl Modules {
    pub fn new(projects: &[PathBuf]) -> Self {
        let folders =
            projects.iter().filter_map(|project| own_store(&project.join("node_modules")));
        Self { folders: folders.collect(), shared: OnceLock::new() }
    }

    /// The folders of pnpm's global store that the project's links lead to, directly or not.
    fn shared(&self) -> &BTreeSet<PathBuf> {
        self.shared.get_or_init(|| {
            let (mut shared, mut pending) = (BTreeSet::new(), self.folders.clone());
            while let Some(folder) = pending.pop() {
                let entries =
                    with_scopes(&folder).into_iter().flat_map(|it| matching(&it.join("*")));
                let targets = entries.filter(|it| it.is_symlink()).filter_map(|it| real(&it));
                let reached = targets.filter_map(|it| shared_folder_of(&it));
                pending.extend(reached.filter(|it| shared.insert(it.clone())));
            }
            shared
        })
    }

    /// The folders that packages sit in: the top ones, then those kept for a single package.
    fn package_folders(&self) -> impl Iterator<Item = PathBuf> {
        let stores = self
            .folders
            .iter()
            .flat_map(|top| LINK_STORES.iter().map(|store| top.join(store)).chain([top.clone()]));
        let groups = stores.flat_map(|store| with_scopes(&store));
        let nested = groups.flat_map(|group| matching(&group.join("*/node_modules")));
        self.folders.iter().cloned().chain(nested).chain(self.shared().iter().cloned())
    }

    fn package(&self, folder: &Path, name: &str) -> Option<Package> {
        let folder = real(folder)?;
        if !self.holds(&folder) {
            return Some(Package {
                name: name.into(),
                version: "linked".into(),
                paths: Vec::new(),
            });
        }
        let manifest: serde_json::Value =
            serde_json::from_str(&read_manifest(&folder, "package.json")?).ok()?;
        let version = manifest["version"].as_str().unwrap_or("unknown").to_owned();
        Some(Package { name: name.to_owned(), version, paths: vec![folder] })
    }
}

impl Ecosystem for Modules {
    fn packages(&self, name: &str) -> Vec<Package> {
        // `lodash/fp` is imported from the package `lodash`.
        let parts: Vec<&str> =
            name.split('/').take(1 + usize::from(name.starts_with('@'))).collect();
        if parts
            .iter()
            .any(|part| part.is_empty() || part.starts_with('.') || part.contains(['\\', ':']))
        {
            return Vec::new();
        }
        let name = parts.join("/");
        self.package_folders()
            .filter_map(|folder| self.package(&folder.join(&name), &name))
            .collect()
    }

    fn no_source(&self) -> &'static str {
        "is a link that leads out of node_modules, to a place that is not read: if it is part of \
         the workspace, search that"
    }

    fn holds(&self, real_path: &Path) -> bool {
        let shared = shared_folder_of(real_path).filter(|it| self.shared().contains(it));
        self.folders.iter().chain(&shared).flat_map(|top| real_path.strip_prefix(top)).any(
            |inside| {
                // The files at the top of a store are its records, which can hold a registry's token.
                let mut stored = LINK_STORES.iter().flat_map(|store| inside.strip_prefix(store));
                let inside = stored.find(|it| it.iter().count() > 1).unwrap_or(inside);

                // Dot-folders hold build caches, which can have the project's secrets compiled in.
                let package = inside.iter().rev().take_while(|part| *part != "node_modules").last();
                let is_shown = |part: &OsStr| !part.as_encoded_bytes().starts_with(b".");
                package.is_some_and(is_shown) && inside.iter().next().is_some_and(is_shown)
            },
        )
    }

    fn frame_files(&self, frame_path: &str) -> Vec<PathBuf> {
        let Some((_, as_laid_out)) = frame_path.split_once("node_modules/") else {
            return Vec::new();
        };
        let same: Vec<PathBuf> =
            self.folders.iter().filter_map(|top| real_within(top, as_laid_out)).collect();
        if !same.is_empty() {
            return same;
        }
        let in_package = as_laid_out.rsplit("node_modules/").next().unwrap_or(as_laid_out);
        self.package_folders().map(|folder| folder.join(in_package)).collect()
    }
}

/// A folder of packages, after its `@scope` folders.
fn with_scopes(folder: &Path) -> Vec<PathBuf> {
    let scopes = names_in(folder).into_iter().filter(|name| name.starts_with('@'));
    scopes.map(|scope| folder.join(scope)).chain([folder.to_owned()]).collect()
}

/// The `node_modules` of pnpm's global store that holds a path. The store can be anywhere, so it is
/// known by its layout.
fn shared_folder_of(real_path: &Path) -> Option<PathBuf> {
    pattern!(SHARED, r"^.*?/v[0-9]+/links/(?:[^/]+/){3,4}node_modules/");
    SHARED.find(&with_slashes(real_path)).map(|found| found.as_str().into())
}
