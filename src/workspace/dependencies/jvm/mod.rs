//! The libraries of Maven and Gradle projects, read from their source jars.
//!
//! A jar is unpacked into the cache when it is first asked for, so that editors can open its files.

mod gradle;
mod jar;
mod pom;
mod repositories;
mod resolve;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use self::repositories::{Artifact, Repositories};
use super::ecosystem::{Ecosystem, Package};
use super::imports::ImportSyntax;
use super::user::UserFolders;
use crate::config::cache_dir;
use crate::workspace::paths::real_path;

pub struct Libraries {
    projects: Vec<PathBuf>,
    repositories: Repositories,
    /// Holds one folder for each unpacked jar.
    cache: Option<PathBuf>,
    in_use: OnceLock<Vec<Library>>,
}

struct Library {
    artifact: Artifact,
    /// Its source jar, and the folder that it is unpacked into.
    sources: Option<(PathBuf, PathBuf)>,
    /// The files in its source jar, or else in its binary one.
    files: OnceLock<Vec<String>>,
}

impl Libraries {
    pub fn new(projects: &[PathBuf], user: &UserFolders) -> Self {
        Self {
            projects: projects.to_vec(),
            repositories: Repositories::of(user),
            cache: cache_dir().ok().and_then(|cache| real_path(&cache.join("sources"))),
            in_use: OnceLock::new(),
        }
    }

    fn in_use(&self) -> impl Iterator<Item = &Library> {
        let library = |artifact: Artifact| {
            let jar = self.repositories.file(&artifact, "-sources.jar");
            let folder = jar.as_ref().and_then(|jar| jar::folder_for(jar, self.cache.as_ref()?));
            Library { artifact, sources: jar.zip(folder), files: OnceLock::new() }
        };
        let resolved = || resolve::in_use(&self.projects, &self.repositories);
        self.in_use.get_or_init(|| resolved().into_iter().map(library).collect()).iter()
    }

    fn files<'a>(&self, library: &'a Library) -> &'a [String] {
        library.files.get_or_init(|| {
            let jar = library.sources.as_ref().map(|(jar, _)| jar.clone());
            let jar = jar.or_else(|| self.repositories.binary(&library.artifact));
            jar.and_then(|jar| jar::file_names(&jar).ok()).unwrap_or_default()
        })
    }
}

impl Library {
    fn package(&self) -> Package {
        let Artifact { group, name, version } = &self.artifact;
        let paths = self.sources.iter().map(|(_, folder)| folder.clone()).collect();
        Package { name: format!("{group}:{name}"), version: version.clone(), paths }
    }
}

impl Ecosystem for Libraries {
    fn packages(&self, asked: &str) -> Vec<Package> {
        let is_named = |library: &&Library| {
            let Artifact { group, name, version } = &library.artifact;
            [name, &format!("{group}:{name}"), &format!("{group}:{name}:{version}")]
                .iter()
                .any(|it| *it == asked)
        };
        self.in_use().filter(is_named).map(Library::package).collect()
    }

    fn providers(&self, module: &str) -> Vec<Package> {
        // `a.b.Outer.member` is in `a/b/Outer.java`, and Kotlin's `a.b.function` is in `a/b/`.
        let whole = module.replace('.', "/");
        let ends = whole.match_indices('/').map(|(end, _)| end).chain([whole.len()]);
        let mut paths: Vec<&str> = ends.skip(1).map(|end| &whole[..end]).collect();
        let class = paths.iter().position(|it| it.contains(char::is_uppercase));
        paths.truncate(class.map_or(paths.len(), |at| at + 1));

        let holders = |path: &&str| {
            let is_it = |file: &String| {
                ['.', '/'].iter().any(|&end| file.rsplit_once(end).is_some_and(|it| it.0 == *path))
            };
            let holders = self.in_use().filter(|it| self.files(it).iter().any(is_it));
            Some(holders.map(Library::package).collect::<Vec<_>>()).filter(|it| !it.is_empty())
        };
        paths.iter().rev().take(2).find_map(holders).unwrap_or_default()
    }

    fn no_source(&self) -> &'static str {
        "has no source jar on this machine: run `mvn dependency:sources`, or for Gradle, use your \
         IDE's Download Sources"
    }

    fn unpack(&self, package: &Package) -> Result<()> {
        let mut sources = self.in_use().filter_map(|library| library.sources.as_ref());
        let Some((jar, folder)) = sources.find(|(_, it)| package.paths.contains(it)) else {
            return Ok(());
        };
        jar::unpack(jar, folder).with_context(|| format!("cannot unpack {}", jar.display()))
    }

    fn holds(&self, real_path: &Path) -> bool {
        let is_in_it = |it: &Library| it.sources.iter().any(|(_, it)| real_path.starts_with(it));
        self.cache.iter().any(|cache| real_path.starts_with(cache)) && self.in_use().any(is_in_it)
    }

    fn frame_files(&self, frame_path: &str) -> Vec<PathBuf> {
        if ImportSyntax::of(frame_path) != Some(ImportSyntax::Jvm) {
            return Vec::new();
        }
        let file = |library: &Library| {
            let (jar, folder) = library.sources.as_ref()?;
            self.files(library).iter().find(|file| *file == frame_path)?;
            jar::unpack(jar, folder).ok().map(|()| folder.join(frame_path))
        };
        self.in_use().filter_map(file).collect()
    }
}
