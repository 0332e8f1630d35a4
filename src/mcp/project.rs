//! The workspace under today's settings, and the building of its index.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use crate::service::{Service, ToolSession};

type Open = dyn Fn(&[PathBuf]) -> Result<Arc<Service>> + Send + Sync;

pub struct Project {
    open: Box<Open>,
    /// The last that the client gave.
    pub client_roots: Mutex<Vec<PathBuf>>,
    /// Kept while the settings stay the same, since it has the index loaded.
    service: Mutex<Option<Arc<Service>>>,
    /// Calls queue here for the index, where giving up costs nothing.
    indexing: Arc<tokio::sync::Mutex<()>>,
    progress: Mutex<Option<Progress>>,
}

/// How far the running build has come, in files.
#[derive(Clone, Copy)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Project {
    pub fn new(open: impl Fn(&[PathBuf]) -> Result<Arc<Service>> + Send + Sync + 'static) -> Self {
        Self {
            open: Box::new(open),
            client_roots: Mutex::default(),
            service: Mutex::default(),
            indexing: Arc::default(),
            progress: Mutex::default(),
        }
    }

    /// Reads the settings again, so that a file that the user has just excluded is hidden at once.
    pub fn service(&self) -> Result<Arc<Service>> {
        let client_roots = self.client_roots.lock().clone();
        let opened = (self.open)(&client_roots)?;

        let mut kept = self.service.lock();
        kept.take_if(|kept| !kept.has_same_setup(&opened));
        Ok(kept.get_or_insert(opened).clone())
    }

    /// Gets the index ready for the first call, which will report any failure.
    pub async fn build_index(self: Arc<Self>) {
        self.indexed_session(0).await.ok();
    }

    /// A session on the files as they are now, once they are all indexed. If the caller stops
    /// waiting, a build that has begun goes on.
    pub async fn indexed_session(self: Arc<Self>, max_bytes: usize) -> Result<ToolSession> {
        let turn = self.indexing.clone().lock_owned().await;

        let build = move || {
            let _turn = turn;
            let session = self.service()?.tool_session(max_bytes)?;
            let report = |done, total| *self.progress.lock() = Some(Progress { done, total });
            let built = session.refresh_index(&report, &CancellationToken::new());
            *self.progress.lock() = None;
            built.map(|()| session)
        };
        spawn_blocking(build).await?
    }

    /// None between builds, and while the files are still being listed.
    pub fn progress(&self) -> Option<Progress> {
        *self.progress.lock()
    }
}
