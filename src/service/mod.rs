//! The only door to the core. Front ends call the [`Service`], and take the core's plain data from here.
//!
//! Invariant: nothing here knows LSP types or prints. Opening a service scans nothing and opens no
//! connection.

mod ask;
mod current_folder;
pub mod display;
mod doctor;
pub mod documents;
pub mod editor;
mod export;
pub mod notes;
mod prompt;
mod refresh;
pub mod review;
mod search;
mod session;
mod thread_list;
mod thread_projects;
mod threads;
mod tour;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use parking_lot::Mutex;

pub use self::display::NoteSummary;
pub use self::doctor::{Finding, Level};
pub use self::prompt::Completions;
pub use self::search::{MatchedLine, Passages};
pub use self::session::ToolSession;
pub use self::thread_list::{ThreadList, ThreadQuery, ThreadSummary};
pub use crate::clones::{CachedClone, RepositoryUrl, Transfer, clone_or_refresh};
use crate::config::{Settings, Sources};
pub use crate::model::wire::TokenCounts;
pub use crate::model::{
    Delta, Ending, Failure, Message, Model, OnDelta, Profile, Provider, Reply, Request, ToolCall,
    ToolSpec, Turn, providers,
};
use crate::model::{connect, with_repairs};
use crate::proposal::{Staging, Unsaved};
use crate::search::Index;
pub use crate::search::{Budget, Completion, CompletionKind, Query};
use crate::store::Store;
pub use crate::store::{Busy, threads_file};
use crate::tools::{Context, Version, Versions};
pub use crate::workspace::{
    Buffers, URL_ESCAPED, file_url, has_cr_lines, implied_root, is_too_broad, path_of_url,
    real_path,
};
use crate::workspace::{View, Workspace};

pub const MAX_QUESTION_BYTES: usize = 100 * 1024;

pub struct Service {
    workspace: Workspace,
    settings: Arc<Settings>,
    index: Arc<Index>,
    /// Kept between questions, so that its connections are.
    model: Mutex<Option<Arc<dyn Model>>>,
    store: Mutex<Option<Arc<Store>>>,
    unsaved: Unsaved,
}

impl Service {
    pub fn open(roots: &[PathBuf], settings: Settings, buffers: Buffers) -> Result<Arc<Self>> {
        let workspace = Workspace::open(roots, &settings, buffers)?;
        let index = Arc::new(Index::new(&workspace).with_notes(&settings.notes_dir));
        Ok(Arc::new(Self {
            workspace,
            settings: Arc::new(settings),
            index,
            model: Mutex::default(),
            store: Mutex::default(),
            unsaved: Unsaved::default(),
        }))
    }

    /// Opens a service on the files on disk, with the user's settings and these `flags` over them.
    pub fn load(roots: &[PathBuf], flags: serde_json::Value) -> Result<Arc<Self>> {
        let settings = Settings::load(Sources { flags, roots, ..Sources::default() })?;
        Self::open(roots, settings, Buffers::default())
    }

    /// Opens a service on the caller's own model, which answers will name as `name`.
    pub fn open_with_model(
        roots: &[PathBuf],
        mut settings: Settings,
        buffers: Buffers,
        name: &str,
        model: Arc<dyn Model>,
    ) -> Result<Arc<Self>> {
        settings.model = Some(name.to_owned());
        let service = Self::open(roots, settings, buffers)?;
        *service.model.lock() = Some(with_repairs(model));
        Ok(service)
    }

    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.workspace.roots().iter().map(|root| root.path.as_path())
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether both have the same roots and settings.
    pub fn has_same_setup(&self, other: &Self) -> bool {
        let commits = |it: &Self| -> Vec<_> {
            let trees = it.workspace.roots().iter().filter_map(|root| root.tree());
            trees.map(|tree| tree.revision.commit.clone()).collect()
        };
        self.roots().eq(other.roots())
            && commits(self) == commits(other)
            && self.settings == other.settings
    }

    /// Fails if the settings name a model that cannot be used, as when its key is missing.
    pub fn check_model(&self) -> Result<()> {
        self.model().map(drop)
    }

    /// The caller's own model, or else the one that the settings name.
    fn model(&self) -> Result<Option<Arc<dyn Model>>> {
        let mut model = self.model.lock();
        if model.is_none() {
            *model = connect(&self.settings)?;
        }
        Ok(model.clone())
    }

    /// A failure is not remembered: the user may mend the cause while the server runs.
    fn store(&self) -> Result<Arc<Store>> {
        let mut store = self.store.lock();
        match &*store {
            Some(open) => Ok(open.clone()),
            None => Ok(store.insert(Arc::new(Store::open(self.workspace.roots())?)).clone()),
        }
    }

    fn versions(&self, today: Arc<View>) -> Versions {
        Versions::new(Version { view: today, index: self.index.clone() })
    }

    /// What the tools work with before anything has been shown.
    fn tool_context(&self, view: Arc<View>, staging: Staging) -> Context {
        Context {
            versions: Arc::new(self.versions(view.clone())),
            view,
            index: self.index.clone(),
            settings: self.settings.clone(),
            ledger: Arc::default(),
            in_window: Arc::default(),
            in_reply: Arc::default(),
            staging: Arc::new(staging),
            cancel: Default::default(),
            max_bytes: 0,
        }
    }
}

pub fn check_question(question: &str) -> Result<()> {
    ensure!(
        question.len() <= MAX_QUESTION_BYTES,
        "the question is over the limit of 100 KB: for a log, send just its end, as with `| tail -n 200`"
    );
    ensure!(!question.trim().is_empty(), "the question is empty: say what you want to know");
    Ok(())
}
