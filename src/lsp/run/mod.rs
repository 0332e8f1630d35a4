//! A run, and how the editor hears of it.

mod progress;

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use tower_lsp_server::ls_types::ProgressToken;

use super::activity::{Activity, ActivityUpdate};
use super::answers::AnswerReply;
use super::server::Server;
use super::transport::Outbox;
use crate::answer::{Event, Events, Span};
use progress::ProgressReporter;
pub use progress::run_of;

/// It ends when this is dropped.
pub struct RunHandle {
    pub name: String,
    pub cancel: CancellationToken,
    /// Whether the editor is sent `askbase/event`.
    pub sends_events: bool,
    server: Arc<Server>,
    progress: Arc<ProgressReporter>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RunEvent<'a> {
    Asked {
        question: &'a str,
        thread: Option<&'a str>,
        selection: Option<&'a Span>,
        revision: Option<&'a str>,
    },
    Answer {
        answer: &'a AnswerReply,
    },
    Failed {
        message: String,
    },
    #[serde(untagged)]
    Progress(&'a Event),
}

/// The parameters of `askbase/event`.
#[derive(Serialize, JsonSchema)]
pub struct EventParams<'a> {
    run: &'a str,
    event: RunEvent<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    activity: Option<ActivityUpdate<'a>>,
}

impl RunHandle {
    pub fn begin(
        server: &Arc<Server>,
        name: Option<String>,
        title: &str,
        token: Option<ProgressToken>,
    ) -> Result<Self> {
        let sends_events = name.is_some() || server.editor().has_panel;
        let (name, cancel) = server.runs.add(name)?;
        let progress = ProgressReporter::begin(server, &name, title, token);
        Ok(Self { name, cancel, sends_events, server: server.clone(), progress })
    }

    /// Where the service sends its events.
    pub fn events(&self) -> Events {
        let (run, outbox, progress) = (self.name.clone(), self.outbox(), self.progress.clone());
        let (activity, server) = (Mutex::new(Activity::default()), self.server.clone());
        Arc::new(move |event| {
            if let Event::Started { thread, .. } = &event {
                server.runs.set_thread(&run, thread);
            }
            progress.report(&event);
            let mut activity = activity.lock();
            send(&outbox, &run, RunEvent::Progress(&event), activity.fold(&event));
        })
    }

    pub fn send(&self, event: RunEvent) {
        send(&self.outbox(), &self.name, event, None);
    }

    /// Ends the run, and then says so: a client may start another of this name at once.
    pub fn end(self, last_event: RunEvent) {
        let (name, outbox) = (self.name.clone(), self.outbox());
        drop(self);
        send(&outbox, &name, last_event, None);
    }

    fn outbox(&self) -> Option<Outbox> {
        self.sends_events.then(|| self.server.outbox.clone())
    }
}

impl Drop for RunHandle {
    fn drop(&mut self) {
        self.progress.end();
        self.server.worked.notify_one();
        self.server.runs.remove(&self.name);
    }
}

fn send(outbox: &Option<Outbox>, run: &str, event: RunEvent, activity: Option<ActivityUpdate>) {
    if let Some(outbox) = outbox {
        outbox.notify("askbase/event", EventParams { run, event, activity });
    }
}
