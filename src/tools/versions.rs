//! The versions of the files that one run can read: today's, and those of any revision.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::answer::{Revision, RootCommits};
use crate::git;
use crate::search::Index;
use crate::workspace::{Root, View};

/// Stands for the files as the user has them, wherever a revision can be named.
pub const TODAY: &str = "today";

/// One version of the files, with its index.
#[derive(Clone)]
pub struct Version {
    pub view: Arc<View>,
    pub index: Arc<Index>,
}

impl Version {
    /// Empty unless the version's own revision cannot say it all.
    pub fn root_commits(&self) -> RootCommits {
        let roots = self.view.roots();
        let is_needed = roots.len() > 1 && self.view.revision().is_some();
        let commit =
            |root: &Root| (root.prefix.clone(), root.revision().map(|it| it.commit.clone()));
        roots.iter().filter(|_| is_needed).map(commit).collect()
    }
}

pub struct Versions {
    pub today: Version,
    /// Each is opened once, so a branch that moves meanwhile does not change under the run.
    opened: Mutex<Vec<Version>>,
}

impl Versions {
    pub fn new(today: Version) -> Self {
        Self { today, opened: Mutex::default() }
    }

    /// The version that a branch, a tag, an id or [`TODAY`] names.
    pub fn named(&self, name: &str, cancel: &CancellationToken) -> Result<Version> {
        if name == TODAY { Ok(self.today.clone()) } else { self.open(name, None, cancel) }
    }

    /// The version that an earlier answer was about, even if its branch has moved on.
    pub fn reopen(
        &self,
        revision: &Revision,
        of_roots: &RootCommits,
        cancel: &CancellationToken,
    ) -> Result<Version> {
        let of_only_root = [(String::new(), Some(revision.commit.clone()))].into();
        let commits = if of_roots.is_empty() { &of_only_root } else { of_roots };
        self.open(&revision.name, Some(commits), cancel)
    }

    fn open(
        &self,
        name: &str,
        earlier: Option<&RootCommits>,
        cancel: &CancellationToken,
    ) -> Result<Version> {
        let mut opened = self.opened.lock();
        let is_it = |it: &Revision| earlier.is_none() && (it.name == name || it.commit == name);
        if let Some(known) = opened.iter().rfind(|it| it.view.revision().is_some_and(is_it)) {
            return Ok(known.clone());
        }

        let view = git::view_at(&self.today.view, name, earlier, cancel)?;
        let version =
            Version { index: self.today.index.of_revision(&view).into(), view: view.into() };
        opened.push(version.clone());
        Ok(version)
    }
}
