//! Bare clones, in the user's cache, of the repositories that are named by URL.
//!
//! Invariant: nothing is checked out or run, and a URL's credentials reach only git's environment.

mod failure;
mod git;
mod slot;
mod transfer;
mod url;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow};
use git2::{BranchType, Oid, Repository};
use indicatif::HumanDuration;

use self::slot::{Slot, URL_FILE};
pub use self::slot::{age_of, is_clone, root_name};
use self::transfer::MAX_LOCAL_SILENCE;
pub use self::transfer::Transfer;
pub use self::url::RepositoryUrl;
use crate::config::cache;

/// How long a server may say nothing. With a copy at hand, a long wait is worse than old files.
const MAX_SILENCE_CLONING: Duration = Duration::from_secs(45);
const MAX_SILENCE_REFRESHING: Duration = Duration::from_secs(15);

pub struct CachedClone {
    /// The bare repository.
    pub folder: PathBuf,
    /// Why it could not be refreshed, and how old it is.
    pub warning: Option<String>,
}

/// Clones a repository, or refreshes the clone that the cache has. It is kept while this process runs.
pub fn clone_or_refresh(transfer: &Transfer<'_>) -> Result<CachedClone> {
    let url = transfer.url;
    let cannot_clone = || format!("cannot clone {url}");
    let slot = Slot::take(transfer).with_context(cannot_clone)?;
    let folder = slot.path.join(url.folder_name());

    let mut warning = None;
    if !has_head(&folder) {
        let advised = |why| match url.advice_for_page() {
            Some(advice) => anyhow!("{advice} ({why:#})"),
            None => why,
        };
        clone(transfer, &slot.path).map_err(advised).with_context(cannot_clone)?;
    } else if let Err(why) = refresh(transfer, &folder) {
        if transfer.cancel.is_cancelled() || !has_head(&folder) {
            return Err(why.context(format!("cannot refresh {url}")));
        }
        let age = HumanDuration(cache::age(&slot.path.join(URL_FILE)));
        warning =
            Some(format!("using {url} as it was {age} ago, since it cannot be refreshed: {why:#}"));
    }

    cache::mark_used(&slot.path).ok();
    slot.evict_others();
    Ok(CachedClone { folder, warning })
}

fn clone(transfer: &Transfer<'_>, slot: &Path) -> Result<()> {
    let draft = cache::draft_of(slot)?;
    transfer.run(git::clone, draft.path(), MAX_SILENCE_CLONING)?;
    point_head(&draft.path().join(transfer.url.folder_name()), "HEAD")?;
    fs::write(draft.path().join(URL_FILE), transfer.url.to_string())?;

    // It may be there but damaged, as by a program that cleans caches.
    if slot.exists() {
        cache::remove(slot)?;
    }
    Ok(fs::rename(draft.path(), slot)?)
}

fn refresh(transfer: &Transfer<'_>, clone: &Path) -> Result<()> {
    remove_leftovers(clone);
    let fetched = transfer.run(git::fetch, clone, MAX_SILENCE_REFRESHING);
    fetched.inspect_err(|_| remove_leftovers(clone))?;
    point_head(clone, git::SERVERS_HEAD)?;
    let url_file =
        File::options().append(true).create(true).open(clone.with_file_name(URL_FILE))?;
    url_file.set_modified(SystemTime::now())?;

    // Packs that stay apart only make reading slower.
    transfer.run(git::tidy, clone, MAX_LOCAL_SILENCE).ok();
    transfer.check_cancel()
}

/// Removes the locks and half-written packs of a git that was stopped.
fn remove_leftovers(clone: &Path) {
    for entry in ignore::WalkBuilder::new(clone).standard_filters(false).build().flatten() {
        let name = entry.file_name().to_string_lossy();
        let is_draft = name.starts_with("tmp_") && entry.path().starts_with(clone.join("objects"));
        if is_draft || name.ends_with(".lock") {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Points `HEAD` at the branch that is where the server's is, or else at the likeliest default.
fn point_head(clone: &Path, servers_head: &str) -> Result<()> {
    let git = Repository::open_bare(clone)?;
    let wanted = git.refname_to_id(servers_head).ok();

    let mut branches: Vec<(Oid, bool, String)> = Vec::new();
    for (branch, _) in git.branches(Some(BranchType::Local))?.flatten() {
        let name = String::from_utf8_lossy(branch.get().name_bytes()).into_owned();
        branches.extend(branch.get().target().map(|commit| (commit, branch.is_head(), name)));
    }
    branches.retain(|(commit, ..)| wanted.is_none_or(|wanted| wanted == *commit));
    let is_usual = |name: &str| ["refs/heads/main", "refs/heads/master"].contains(&name);
    let best = branches.iter().max_by_key(|(_, is_head, name)| (*is_head, is_usual(name)));

    match best {
        Some((_, true, _)) => {}
        Some((_, _, name)) => git.set_head(name)?,
        None => git.set_head_detached(wanted.context("it has no commits yet: push some first")?)?,
    }
    Ok(())
}

fn has_head(clone: &Path) -> bool {
    Repository::open_bare(clone)
        .is_ok_and(|git| git.head().is_ok_and(|it| it.peel_to_tree().is_ok()))
}
