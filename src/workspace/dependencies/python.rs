//! Packages in Python environments, by their distribution name (`PyYAML`) or import name (`yaml`).

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::ecosystem::{Ecosystem, Package, names_in, read_manifest, real, real_within};
use super::links::own_environment;
use super::user::UserFolders;

pub struct Environments {
    site_packages: Vec<PathBuf>,
}

impl Environments {
    /// The environments in the projects' folders, and the one that the user has activated.
    pub fn new(projects: &[PathBuf], user: &UserFolders) -> Self {
        let active = ["VIRTUAL_ENV", "CONDA_PREFIX"].iter().find_map(|it| user.named_by(it));
        let own = projects.iter().flat_map(|project| {
            names_in(project).into_iter().filter_map(|name| own_environment(project, &name))
        });
        let environments = own.chain(active.as_deref().and_then(real));
        Self { site_packages: environments.flat_map(|it| site_packages(&it)).collect() }
    }
}

impl Ecosystem for Environments {
    fn packages(&self, name: &str) -> Vec<Package> {
        self.site_packages.iter().flat_map(|site| packages_in(site, name)).collect()
    }

    fn no_source(&self) -> &'static str {
        "has no source in its environment: it is compiled, or an editable install whose source is \
         in its own folder"
    }

    fn holds(&self, real_path: &Path) -> bool {
        // An install's record can hold the URL that it came from, password included.
        let is_record = |inside: &Path| {
            inside.iter().next().is_some_and(|top| top.to_string_lossy().ends_with("-info"))
        };
        let mut insides = self.site_packages.iter().flat_map(|site| real_path.strip_prefix(site));
        insides.any(|inside| !is_record(inside))
    }

    fn frame_files(&self, frame_path: &str) -> Vec<PathBuf> {
        let inside = frame_path.rsplit_once("-packages/").map_or(frame_path, |(_, inside)| inside);
        self.site_packages.iter().map(|site| site.join(inside)).collect()
    }
}

/// `lib/python3.12/site-packages`, or on Windows `Lib/site-packages`.
fn site_packages(environment: &Path) -> BTreeSet<PathBuf> {
    let versions = ["lib", "lib64"].into_iter().flat_map(|lib| {
        names_in(&environment.join(lib)).into_iter().map(move |name| format!("{lib}/{name}"))
    });
    versions
        .chain(["Lib".to_owned()])
        .filter_map(|folder| real_within(environment, format!("{folder}/site-packages")))
        .collect()
}

fn packages_in(site: &Path, name: &str) -> Vec<Package> {
    let records = names_in(site);
    let installs: Vec<Install> = records.iter().filter_map(|it| Install::parse(it)).collect();
    let published = installs.iter().filter(|it| normalised(it.name) == normalised(name));
    let found: Vec<Package> = published.map(|it| it.package(site)).collect();
    if !found.is_empty() {
        return found;
    }

    let import = name.replace('.', "/");
    let top = import.split('/').next().unwrap_or_default();
    if !records.iter().any(|entry| entry.trim_end_matches(".py") == top) {
        return Vec::new();
    }

    let provides = |module: &String| {
        let (module, import) = (Path::new(module.trim_end_matches(".py")), Path::new(&import));
        import.starts_with(module) || module.starts_with(import)
    };
    let providers = installs.iter().filter(|it| it.modules(site).iter().any(provides));
    providers.map(|it| it.package(site)).collect()
}

/// What an installer recorded about one distribution.
struct Install<'a> {
    folder: &'a str,
    name: &'a str,
    version: &'a str,
}

impl<'a> Install<'a> {
    fn parse(folder: &'a str) -> Option<Self> {
        let stem = folder.strip_suffix(".dist-info").or(folder.strip_suffix(".egg-info"))?;
        let mut parts = stem.split('-');
        Some(Self { folder, name: parts.next()?, version: parts.next()? })
    }

    fn package(&self, site: &Path) -> Package {
        let modules = self.modules(site);
        Package {
            name: self.name.to_owned(),
            version: self.version.to_owned(),
            paths: modules.iter().filter_map(|module| real_within(site, module)).collect(),
        }
    }

    /// Its outermost packages and modules. A namespace such as `google/` is shared, so is not one.
    fn modules(&self, site: &Path) -> BTreeSet<String> {
        let read = |file: &str| read_manifest(site, Path::new(self.folder).join(file));
        let Some(record) = read("RECORD") else {
            let names = read("top_level.txt").unwrap_or_default();
            return names.lines().flat_map(|it| [it.to_owned(), format!("{it}.py")]).collect();
        };
        let sources: BTreeSet<&str> = record
            .lines()
            .filter_map(|row| row.split(',').next())
            .filter(|file| file.ends_with(".py") || file.ends_with(".pyi"))
            .filter(|file| !file.starts_with("__editable__"))
            .collect();

        let is_package = |folder: &&str| sources.contains(format!("{folder}/__init__.py").as_str());
        let outermost = |file: &&str| {
            let mut folders = file.match_indices('/').map(|(end, _)| &file[..end]);
            folders.find(is_package).unwrap_or(file).to_owned()
        };
        sources.iter().map(outermost).collect()
    }
}

/// Package indexes treat case, `-`, `_` and `.` alike.
fn normalised(name: &str) -> String {
    name.to_lowercase().replace(['-', '.'], "_")
}
