//! What each way of installing packages provides, and the careful reading that they share.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::normal_path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// Its folders and single-file modules, with links resolved.
    pub paths: Vec<PathBuf>,
}

/// One language's way of installing packages.
pub trait Ecosystem: Send + Sync {
    /// The packages that go by `name`. One that is known but has no source has no paths.
    fn packages(&self, name: &str) -> Vec<Package>;
    /// The packages that may hold a module, as code names it in an import.
    fn providers(&self, module: &str) -> Vec<Package> {
        self.packages(module)
    }
    /// Puts a package's files at its paths, if they are in an archive.
    fn unpack(&self, _: &Package) -> Result<()> {
        Ok(())
    }
    /// Why a package that is known has no source, and what to do.
    fn no_source(&self) -> &'static str;
    fn holds(&self, real_path: &Path) -> bool;
    /// Where a stack frame's file would be, if it is in one of these packages.
    fn frame_files(&self, frame_path: &str) -> Vec<PathBuf>;
}

impl Package {
    pub fn label(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }
}

pub fn real(path: &Path) -> Option<PathBuf> {
    normal_path(path).ok()
}

/// `folder/relative` with its links resolved, if that exists and is still below `folder`.
pub fn real_within(folder: &Path, relative: impl AsRef<Path>) -> Option<PathBuf> {
    real(&folder.join(relative)).filter(|path| path.starts_with(folder) && path != folder)
}

/// The paths that fit a pattern, in which a part that starts with `*` is any name that ends so.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    pattern.iter().fold(vec![PathBuf::new()], |folders, part| {
        let below = |folder: PathBuf| match part.to_str().and_then(|it| it.strip_prefix('*')) {
            Some(end) => {
                let names = names_in(&folder).into_iter().filter(|name| name.ends_with(end));
                names.map(|name| folder.join(name)).collect()
            }
            None => vec![folder.join(part)],
        };
        folders.into_iter().flat_map(below).collect()
    })
}

/// The folder of one package in a git checkout that may hold several.
pub fn folder_declaring(
    checkout: &Path,
    manifest: &str,
    is_it: impl Fn(&Path) -> bool,
) -> Option<PathBuf> {
    const MAX_MANIFEST_DEPTH: usize = 4;

    ignore::WalkBuilder::new(checkout)
        .standard_filters(false)
        .max_depth(Some(MAX_MANIFEST_DEPTH))
        .build()
        .flatten()
        .filter(|entry| entry.file_name() == manifest)
        .filter_map(|entry| entry.path().parent().map(Path::to_path_buf))
        .find(|folder| is_it(folder))
}

/// The outermost modules of a gem or an Elixir package, which are named as what its `lib` holds.
pub fn modules_in_lib(folders: &[PathBuf]) -> Vec<String> {
    let names = folders.iter().flat_map(|folder| names_in(&folder.join("lib")));
    names.filter_map(|name| Some(name.split('.').next()?.to_owned())).collect()
}

/// The names in a folder, sorted. A folder that cannot be read has none.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The text of a manifest or lock file in `folder`.
pub fn read_manifest(folder: &Path, relative: impl AsRef<Path>) -> Option<String> {
    /// Ten times the largest lock files in the wild.
    const MAX_MANIFEST_BYTES: u64 = 16_000_000;

    let path = real_within(folder, relative)?;
    fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= MAX_MANIFEST_BYTES)?;
    Some(encoding_rs::UTF_8.decode(&fs::read(path).ok()?).0.into_owned())
}
