//! The packages that `mix.lock` names, in the project's `deps`.

use std::path::{Path, PathBuf};

use super::ecosystem::{Package, modules_in_lib, read_manifest, real_within};
use super::links::own_store;
use super::locked::{Locked, LockedPackage};
use crate::text::pattern;

pub fn packages(projects: &[PathBuf]) -> Locked {
    Locked {
        entries: projects.iter().flat_map(|project| entries(project)).collect(),
        goes_by: |name, asked| name == asked.trim_start_matches(':'),
        no_source: "is in mix.lock but not in deps: run `mix deps.get`",
    }
}

fn entries(project: &Path) -> Vec<LockedPackage> {
    // A Hex package's version, or the start of a commit.
    pattern!(
        ENTRY,
        r#"(?-u)"(\w+)"(?::| =>) \{(?::hex, :\w+, "([\w.+-]+)|:git, "[!#-~]+", "(\w{7}))"#
    );
    pattern!(INSTALLED_VERSION, r#"(?-u)\{<<"version">>,\s*<<"([\w.+-]+)">>\}"#);

    let Some(lock) = read_manifest(project, "mix.lock") else { return Vec::new() };
    let deps = own_store(&project.join("deps"));
    let entry = |found: regex::Captures<'_>| {
        let (_, [name, locked_version]) = found.extract();
        let paths = Vec::from_iter(deps.as_ref().and_then(|deps| real_within(deps, name)));

        // After a pull, `deps` lags behind the lock file until `mix deps.get`.
        let metadata = paths.first().and_then(|it| read_manifest(it, "hex_metadata.config"));
        let installed = metadata.as_ref().and_then(|text| INSTALLED_VERSION.captures(text));
        let version = installed.as_ref().map_or(locked_version, |it| &it[1]).to_owned();

        // A frame's path starts inside the package.
        LockedPackage {
            modules: modules_in_lib(&paths),
            package: Package { name: name.to_owned(), version, paths },
            in_frames: String::new(),
        }
    };
    ENTRY.captures_iter(&lock).map(entry).collect()
}
