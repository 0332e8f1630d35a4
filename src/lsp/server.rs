//! What every handler is given: the state, the service, and the ways to reach the user.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{
    ConfigurationItem, MessageType, Range, ShowDocumentParams, ShowMessageParams, Uri,
};

use super::editor::Editor;
use super::editor_model::EditorModels;
use super::error;
use super::state::EditingState;
use super::state::pages::Pages;
use super::state::runs::Runs;
use super::state::setup::{Inputs, Setup, SetupStatus};
use super::transport::Outbox;
use crate::service::Service;
use crate::text::one_line;

/// Commands wait for the editor's settings, but not for ever.
const PULL_TIME_LIMIT: Duration = Duration::from_secs(5);

/// The parameters of `askbase/changed`: what a panel should fetch again.
#[derive(Serialize, JsonSchema)]
pub struct Changed<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    thread: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

pub struct Server {
    pub client: Client,
    pub outbox: Outbox,
    pub editor: OnceLock<Editor>,
    pub models: Arc<EditorModels>,
    /// Lock it before `state`, if both are needed.
    pub setup: Mutex<Setup>,
    pub state: Mutex<EditingState>,
    pub runs: Runs,
    pub pages: Pages,
    /// How many requests for the editor's settings are unanswered.
    pulls: watch::Sender<usize>,
    /// Says that there is something to catch up with.
    pub changed: Notify,
    /// Says that the roots or the settings have changed.
    pub reconfigured: Notify,
    /// Says that slow work has ended, and may have left memory to give back.
    pub worked: Notify,
    /// Held from the check of an edit until the editor has replied, so that none is sent twice.
    pub editing: tokio::sync::Mutex<()>,
    /// Held while proposals are compared with the text. A slower look at older text would undo them.
    pub refreshing: Mutex<()>,
    pub shut_down: AtomicBool,
    pub ended: CancellationToken,
}

impl Server {
    pub fn new(client: Client, outbox: Outbox) -> Self {
        Self {
            models: Arc::new(EditorModels::new(client.clone(), outbox.clone())),
            client,
            outbox,
            editor: OnceLock::new(),
            setup: Mutex::default(),
            state: Mutex::default(),
            runs: Runs::default(),
            pages: Pages::default(),
            pulls: watch::Sender::default(),
            changed: Notify::new(),
            reconfigured: Notify::new(),
            worked: Notify::new(),
            editing: tokio::sync::Mutex::default(),
            refreshing: Mutex::default(),
            shut_down: AtomicBool::new(false),
            ended: CancellationToken::new(),
        }
    }

    pub fn editor(&self) -> &Editor {
        self.editor.get().expect("the router passes nothing on before `initialize`")
    }

    /// Does slow work on the blocking pool, with the latest settings and all that has been typed.
    pub async fn with_service<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self, &Arc<Service>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (server, service) = (self.clone(), self.service().await?);
        let task = tokio::task::spawn_blocking(move || {
            server.state.lock().documents.sync_buffers();
            let done = work(&server, &service);
            server.worked.notify_one();
            done
        });
        task.await.map_err(|_| anyhow!(error::internal().message))?
    }

    /// The service for a request, once the editor's settings have come.
    pub async fn service(&self) -> Result<Arc<Service>> {
        let _ = self.pulls.subscribe().wait_for(|&pulls| pulls == 0).await;
        // `git pull` may have changed a settings file, and the editor would not say so.
        if self.configure(|_| {}) {
            self.report_setup();
        }

        let setup = self.setup.lock();
        setup.service.clone().ok_or_else(|| anyhow!(setup.error.clone().unwrap_or_default()))
    }

    /// Changes what the editor has said, and tells whether that or a settings file made a change.
    pub fn configure(&self, change: impl FnOnce(&mut Inputs)) -> bool {
        let mut setup = self.setup.lock();
        change(&mut setup.inputs);

        let buffers = self.state.lock().documents.buffers.clone();
        let has_changed = setup.reload(buffers);
        if has_changed {
            self.state.lock().documents.changes.has_new_setup = true;
            self.changed.notify_one();
            self.reconfigured.notify_one();
        }
        has_changed
    }

    /// Asks the editor for its settings. Commands that arrive meanwhile wait for them.
    pub async fn pull_settings(&self) {
        self.pulls.send_modify(|pulls| *pulls += 1);
        let item = ConfigurationItem { scope_uri: None, section: Some("askbase".into()) };
        let reply = timeout(PULL_TIME_LIMIT, self.client.configuration(vec![item])).await;
        if let Some(section) = reply.into_iter().flatten().flatten().find(Value::is_object) {
            self.configure(|inputs| inputs.section = section);
        }
        self.pulls.send_modify(|pulls| *pulls -= 1);
    }

    /// Tells the user what is newly wrong with the setup, and a panel how it stands.
    pub fn report_setup(&self) {
        for (kind, problem) in self.setup.lock().take_new_problems() {
            self.tell(kind, &problem);
        }
        if self.editor().has_panel {
            self.outbox.notify("askbase/status", self.status());
        }
    }

    pub fn status(&self) -> SetupStatus {
        self.setup.lock().status(self.runs.names())
    }

    pub fn tell(&self, typ: MessageType, message: &str) {
        let message = one_line(&format!("askbase: {message}"), error::MAX_MESSAGE_CHARS);
        self.outbox.notify("window/showMessage", ShowMessageParams { typ, message });
    }

    pub fn tell_error(&self, error: &anyhow::Error) {
        self.tell(MessageType::ERROR, &error::describe(error));
    }

    /// Drops all that the server holds of a deleted thread.
    pub fn forget_thread(&self, thread: &str) {
        self.state.lock().answers.forget(thread);
        self.pages.forget(thread);
    }

    /// Has a panel fetch a thread again.
    pub fn tell_changed(&self, thread: &str) {
        self.tell_panel(Changed { thread: Some(thread), note: None });
    }

    pub fn tell_note_changed(&self, path: &str) {
        self.tell_panel(Changed { thread: None, note: Some(path) });
    }

    fn tell_panel(&self, changed: Changed) {
        if self.editor().has_panel {
            self.outbox.notify("askbase/changed", changed);
        }
    }

    pub async fn show_document(&self, uri: Uri, selection: Option<Range>) -> Result<()> {
        let name = uri.as_str().to_owned();
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
        if !self.editor().shows_documents || self.client.show_document(params).await != Ok(true) {
            bail!("this editor did not open {name}: open it yourself");
        }
        Ok(())
    }
}
