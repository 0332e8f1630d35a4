//! Files that git knows and this checkout lacks, or holds only a stand-in for. They are not missing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::Absence;
use super::repository::Repository;
use super::{FileError, GitConfig, Skip, Skipped, View, work_tree};

impl View {
    /// Tells a file that is not checked out from one that does not exist.
    pub(super) fn explain(&self, error: FileError, disk: &Path) -> FileError {
        let (FileError::Missing(path), Some(top)) = (&error, work_tree(disk)) else { return error };
        let absent = self.absent_in(top);
        let below = absent.range(disk.to_owned()..).next().filter(|(it, _)| it.starts_with(disk));
        let why = disk.ancestors().find_map(|it| absent.get(it)).or(below.map(|(_, why)| why));
        why.map(|why| FileError::NotHere(path.clone(), *why)).unwrap_or(error)
    }

    /// Counts what a sweep of the disk cannot have seen, each whole folder once.
    pub(super) fn add_absent(&self, skipped: &mut Skipped) {
        for root in self.roots().iter().filter(|root| root.tree().is_none()) {
            let Some(absent) = work_tree(&root.path).map(|top| self.absent_in(top)) else {
                continue;
            };
            let mut last = None;
            for (disk, why) in absent.iter().filter(|(disk, _)| disk.starts_with(&root.path)) {
                if last.is_some_and(|last| disk.starts_with(last)) {
                    continue;
                }
                let highest = disk.ancestors().take_while(|it| !it.exists()).last().unwrap_or(disk);
                let slash = if highest != disk || *why == Absence::Submodule { "/" } else { "" };
                if let Ok(place) = self
                    .locate(&disk.to_string_lossy())
                    .and(self.locate(&highest.to_string_lossy()))
                {
                    skipped.add(Skip::NotHere, &(place.path + slash));
                    last = Some(highest);
                }
            }
        }
    }

    fn absent_in(&self, top: &Path) -> Arc<BTreeMap<PathBuf, Absence>> {
        let find = || {
            let modules = GitConfig::of_file(&top.join(".gitmodules")).unwrap_or_default();
            let modules = modules.values("submodule", "path").map(|path| top.join(path));
            let is_empty =
                |folder: &PathBuf| folder.read_dir().is_ok_and(|mut it| it.next().is_none());
            let modules = modules.filter(is_empty).map(|it| (it, Absence::Submodule));
            let sparse = Repository::left_out(top).into_iter().map(|it| (it, Absence::Sparse));
            Arc::new(modules.chain(sparse).collect())
        };
        self.absent.lock().entry(top.to_owned()).or_insert_with(find).clone()
    }
}
