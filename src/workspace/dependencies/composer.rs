//! The PHP packages that Composer has put in a project's `vendor`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::ecosystem::{Package, read_manifest, real_within};
use super::links::own_store;
use super::locked::{Locked, LockedPackage, is_plain};

pub fn packages(projects: &[PathBuf]) -> Locked {
    Locked {
        entries: projects.iter().flat_map(|project| entries(project)).collect(),
        goes_by: |name, asked| name == asked || name.split('/').nth(1) == Some(asked),
        no_source: "is not in vendor: run `composer install`, or if it is a link to a folder of \
                    the workspace, search that",
    }
}

fn entries(project: &Path) -> Vec<LockedPackage> {
    let read =
        |folder: &Path, file| serde_json::from_str::<Value>(&read_manifest(folder, file)?).ok();
    let manifest = read(project, "composer.json").unwrap_or_default();
    let vendor = manifest["config"]["vendor-dir"].as_str().unwrap_or("vendor");
    let vendor = Some(project.join(vendor)).filter(|it| it.starts_with(project));
    let vendor = vendor.as_deref().and_then(own_store);

    let installed = vendor.as_ref().and_then(|it| read(it, "composer/installed.json"));
    let vendor = vendor.filter(|_| installed.is_some());
    let record = installed.or_else(|| read(project, "composer.lock")).unwrap_or_default();

    let entry = |package: &Value| {
        let name = package["name"].as_str().filter(|name| name.split('/').all(is_plain))?;
        let version = package["version"].as_str()?.to_owned();
        let paths = Vec::from_iter(vendor.as_ref().and_then(|it| real_within(it, name)));
        let namespaces = ["psr-4", "psr-0"].map(|kind| package["autoload"][kind].as_object());
        Some(LockedPackage {
            package: Package { name: name.to_owned(), version, paths },
            in_frames: format!("{name}/"),
            modules: namespaces.into_iter().flatten().flat_map(|it| it.keys().cloned()).collect(),
        })
    };
    // Composer 1 recorded a bare list.
    let lists = [&record, &record["packages"], &record["packages-dev"]];
    lists.into_iter().filter_map(Value::as_array).flatten().filter_map(entry).collect()
}
