//! Finds the project whose file policy a thread obeys, which need not be the open one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::Service;
use crate::answer::Answer;
use crate::redaction::RedactedThread;
use crate::workspace::{Buffers, View};

/// Opens each project once, however many of its threads are read.
pub struct ThreadProjects {
    pub own: ThreadProject,
    others: HashMap<Vec<PathBuf>, ThreadProject>,
}

/// A thread's project. It has no roots if its folders are gone.
pub struct ThreadProject {
    pub service: Arc<Service>,
    pub view: View,
}

impl ThreadProjects {
    pub fn new(service: &Arc<Service>) -> Self {
        Self { own: ThreadProject::new(service.clone()), others: HashMap::new() }
    }

    /// Fails if the project's settings are broken, since they might hide anything.
    pub fn of(&mut self, thread: &str) -> Result<&ThreadProject> {
        let store = self.own.service.store()?;
        if store.is_ours(thread)? {
            return Ok(&self.own);
        }

        let mut roots = store.roots_of(thread)?;
        roots.retain(|root| root.is_dir());
        // Another project may have taken the place of the thread's.
        if !self.open(roots.clone())?.service.store()?.is_ours(thread)? {
            roots.clear();
        }
        self.open(roots)
    }

    fn open(&mut self, roots: Vec<PathBuf>) -> Result<&ThreadProject> {
        Ok(match self.others.entry(roots) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(free) => {
                let service = Service::load(free.key(), serde_json::Value::Null)?;
                free.insert(ThreadProject::new(service))
            }
        })
    }
}

impl ThreadProject {
    fn new(service: Arc<Service>) -> Self {
        Self { view: service.workspace.view(), service }
    }

    /// This project beside the closed folders that a thread cites, if there are any.
    pub fn with_cited_roots(&self, thread: &str) -> Result<Option<Self>> {
        // A path is absolute if it lies under no open root.
        let citations: Vec<_> =
            self.answers(thread)?.into_iter().flat_map(|it| it.citations).collect();
        let is_cited =
            |root: &Path| citations.iter().any(|it| Path::new(&it.span.path).starts_with(root));
        let mut closed = self.service.store()?.roots_of(thread)?;
        closed.retain(|root| root.is_dir() && self.view.root_of(root).is_none() && is_cited(root));
        if closed.is_empty() {
            return Ok(None);
        }

        let roots: Vec<_> = self.service.roots().map(Path::to_owned).chain(closed).collect();
        let service = Service::open(&roots, self.service.settings().clone(), Buffers::default())?;
        Ok(Some(Self::new(service)))
    }

    /// A thread's answers, under today's policy and masks.
    pub fn answers(&self, thread: &str) -> Result<Vec<Answer>> {
        let Self { service, view } = self;
        let thread = match service.store()?.is_ours(thread)? {
            true => service.unredacted(thread)?,
            false => service.unredacted_without_home(thread)?,
        };

        // Most threads have no selections, and share a view that remembers what it has read.
        let selections = thread.selections();
        let own_view = (!selections.is_empty()).then(|| service.workspace.view_with(&selections));
        let view = own_view.as_ref().unwrap_or(view);
        Ok(RedactedThread::new(thread, view, &service.settings).into_answers())
    }
}
