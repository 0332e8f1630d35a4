//! The installed source of the workspace's dependencies, found without running anything.
//!
//! Invariant: the workspace's files can only choose among packages in the user's own stores. Every
//! path is resolved before it is trusted, so no link or lock file leads anywhere else.
//!
//! For a new ecosystem, copy `elixir.rs` and add it to `ecosystems`. Name its manifest in
//! `projects.rs`, its import statements in `imports.rs`, and any folder that it installs into the
//! project in `stores.rs`. Name its language in the error of `find` and in MCP's `read_dependency`.

mod cargo;
mod composer;
mod ecosystem;
mod elixir;
mod files;
mod go;
mod imports;
mod jvm;
mod links;
mod locked;
mod node;
mod projects;
mod python;
mod ruby;
mod stores;
#[cfg(test)]
mod tests;
mod user;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};

pub use ecosystem::Package;
use ecosystem::{Ecosystem, real};
use imports::ImportSyntax;
pub use stores::store_rules;
use user::UserFolders;

/// Looks at nothing until it is asked, then keeps what it found: make one for each question.
pub struct Dependencies {
    roots: Vec<PathBuf>,
    user: UserFolders,
    projects: OnceLock<Vec<PathBuf>>,
    ecosystems: OnceLock<[(ImportSyntax, Box<dyn Ecosystem>); 8]>,
}

/// A package that is in use, though its source may not be there.
pub struct KnownPackage<'a> {
    pub package: Package,
    ecosystem: &'a dyn Ecosystem,
}

impl KnownPackage<'_> {
    /// The package with its files ready to read, or why it has none and what to do.
    pub fn open(&self) -> Result<&Package> {
        let Self { package, ecosystem } = self;
        ensure!(!package.paths.is_empty(), "{} {}", package.label(), ecosystem.no_source());
        ecosystem.unpack(package)?;
        Ok(package)
    }
}

impl Dependencies {
    /// `roots` have their links resolved.
    pub fn new(roots: Vec<PathBuf>) -> Self {
        let user = UserFolders(Box::new(|name| std::env::var_os(name)));
        Self { roots, user, projects: OnceLock::new(), ecosystems: OnceLock::new() }
    }

    /// Whether a path, with its links resolved, lies in an installed dependency.
    pub fn holds(&self, real_path: &Path) -> bool {
        self.ecosystems().any(|(_, ecosystem)| ecosystem.holds(real_path))
    }

    /// The package with this published or imported name. `name@version` picks one of several.
    pub fn find(&self, request: &str) -> Result<Package> {
        let request = request.trim();
        let (name, version) = match request.rsplit_once('@') {
            Some((name, version)) if !name.is_empty() => (name, Some(version)),
            _ => (request, None),
        };

        let mut known = self.known(|_, ecosystem| ecosystem.packages(name));
        if known.is_empty() {
            known = self.known(|_, ecosystem| ecosystem.providers(name));
        }
        if known.is_empty()
            && let Some(link) = self.projects().iter().find_map(|it| links::unfollowed(it))
        {
            bail!(
                "`{name}` was not found, but may be in `{link}`, which is a link. A link is followed \
                 only in a git work tree that does not track it, and only to a store of its own kind"
            );
        }
        ensure!(
            !known.is_empty(),
            "no dependency named `{name}` is installed: looked for the workspace's Python, \
             JavaScript, Rust, Go, Ruby, Elixir, PHP, Maven and Gradle packages"
        );

        let choices = known.iter().map(|it| it.package.label()).collect::<Vec<_>>().join(", ");
        let plain = |version: &str| version.trim_start_matches('v').to_owned();
        known.retain(|it| version.is_none_or(|wanted| plain(wanted) == plain(&it.package.version)));
        match known.as_slice() {
            [] => bail!("`{request}` is not installed; the workspace has {choices}"),
            [only] => only.open().cloned(),
            _ => bail!("`{name}` is in use more than once; ask for one of {choices}"),
        }
    }

    /// The packages from which some files, each a path with its text, may have a name.
    pub fn imported_by(&self, files: &[(&str, &str)], name: &str) -> Vec<KnownPackage<'_>> {
        self.known(|language, ecosystem| {
            let files = files.iter().filter(|(path, _)| ImportSyntax::of(path) == Some(language));
            let modules: BTreeSet<_> =
                files.flat_map(|(_, text)| language.modules_of(text, name)).collect();
            modules.into_iter().flat_map(|module| ecosystem.providers(module)).collect()
        })
    }

    /// The installed files that a stack frame may name. The frame may come from another machine.
    pub fn by_suffix(&self, frame_path: &str) -> Vec<PathBuf> {
        let frame_path = frame_path.replace('\\', "/");
        let mut files = Vec::new();
        for (_, ecosystem) in self.ecosystems() {
            for file in ecosystem.frame_files(&frame_path).iter().filter_map(|it| real(it)) {
                if file.is_file() && ecosystem.holds(&file) && !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        files
    }

    /// What `look` finds in any ecosystem, with each release once.
    fn known(
        &self,
        look: impl Fn(ImportSyntax, &dyn Ecosystem) -> Vec<Package>,
    ) -> Vec<KnownPackage<'_>> {
        let mut known: Vec<KnownPackage> = Vec::new();
        for (language, ecosystem) in self.ecosystems() {
            for package in look(language, ecosystem) {
                match known.iter_mut().find(|other| other.package.label() == package.label()) {
                    Some(other) if other.package.paths.is_empty() => other.package = package,
                    Some(_) => {}
                    None => known.push(KnownPackage { package, ecosystem }),
                }
            }
        }
        known
    }

    fn projects(&self) -> &[PathBuf] {
        self.projects.get_or_init(|| projects::find(&self.roots))
    }

    fn ecosystems(&self) -> impl Iterator<Item = (ImportSyntax, &dyn Ecosystem)> {
        let all = self.ecosystems.get_or_init(|| {
            let (projects, user) = (self.projects(), &self.user);
            [
                (ImportSyntax::Python, Box::new(python::Environments::new(projects, user))),
                (ImportSyntax::JavaScript, Box::new(node::Modules::new(projects))),
                (ImportSyntax::Rust, Box::new(cargo::crates(projects, user))),
                (ImportSyntax::Go, Box::new(go::modules(projects, user))),
                (ImportSyntax::Ruby, Box::new(ruby::gems(projects, user))),
                (ImportSyntax::Elixir, Box::new(elixir::packages(projects))),
                (ImportSyntax::Php, Box::new(composer::packages(projects))),
                (ImportSyntax::Jvm, Box::new(jvm::Libraries::new(projects, user))),
            ]
        });
        all.iter().map(|(language, ecosystem)| (*language, &**ecosystem))
    }
}
