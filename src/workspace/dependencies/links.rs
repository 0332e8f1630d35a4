//! Which links from a project's store to another place are followed.
//!
//! A link that came with the project could open whatever it points at. So it must be one that git
//! does not track, and lead to a store of the same kind.

use std::path::{Path, PathBuf};

use super::ecosystem::{names_in, real, real_within};
use crate::workspace::repository::{IndexCache, Repository};
use crate::workspace::work_tree;

const STORE_NAMES: [&str; 3] = ["node_modules", "deps", "vendor"];

/// Where a store such as `node_modules` really is.
pub fn own_store(folder: &Path) -> Option<PathBuf> {
    let is_users_twin =
        |target: &Path| target.file_name() == folder.file_name() && is_users_link(folder);
    real(folder).filter(|target| target == folder || is_users_twin(target))
}

/// Where a project's folder really is, if it is a Python environment.
pub fn own_environment(project: &Path, name: &str) -> Option<PathBuf> {
    let folder = Some(project.join(name)).filter(|it| is_environment(it))?;
    real_within(project, name).or_else(|| real(&folder).filter(|_| is_users_link(&folder)))
}

/// The name of a store of the project's that is a link, and is not followed.
pub fn unfollowed(project: &Path) -> Option<String> {
    names_in(project).into_iter().find(|name| {
        let link = project.join(name);
        link.is_symlink()
            && match STORE_NAMES.contains(&name.as_str()) {
                true => own_store(&link).is_none(),
                false => is_environment(&link) && own_environment(project, name).is_none(),
            }
    })
}

fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

fn is_users_link(link: &Path) -> bool {
    // Git says nothing of a path that lies behind another link.
    let top = link.parent().filter(|it| real(it).as_deref() == Some(it)).and_then(work_tree);
    top.is_some_and(|top| Repository::at(top).tracks(link, &IndexCache::default()) == Ok(false))
}
