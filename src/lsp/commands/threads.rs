//! Commands on stored threads: list, show, export and delete.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Stop};
use crate::lsp::answers::{self, Thread};
use crate::lsp::panel::{self, Shown};
use crate::lsp::server::Server;
use crate::service::display::streamed_html;
use crate::service::{ThreadList, ThreadQuery};

const DEFAULT_THREADS: usize = 50;
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "ThreadSearch")]
pub struct List {
    limit: Option<usize>,
    search: Option<String>,
    #[serde(default)]
    lookups: bool,
}

/// The argument of each command on a thread or on one of its answers.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct OnAnswer {
    pub thread: String,
    pub answer: Option<usize>,
    #[serde(default)]
    pub show: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct Render {
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Rendered {
    html: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Exported {
    markdown: String,
}

pub async fn list(
    server: &Arc<Server>,
    List { limit, search, lookups }: List,
) -> Result<ThreadList> {
    let query = ThreadQuery {
        limit: limit.unwrap_or(DEFAULT_THREADS),
        search: search.unwrap_or_default(),
        every_workspace: false,
        every_lookup: lookups,
    };
    server.with_service(move |_, service| service.threads(&query)).await
}

pub async fn get(
    server: &Arc<Server>,
    OnAnswer { thread, answer, show }: OnAnswer,
) -> Result<Thread> {
    let loaded = server.with_service(move |server, service| {
        let stored = service.thread(&thread)?.into_iter();
        let all: Vec<_> = stored.map(|it| answers::remember(server, service, it, None)).collect();
        let answers = all.iter().map(|live| answers::reply(server, service, live)).collect();
        Ok((all, Thread { thread, answers }))
    });
    let (all, reply) = loaded.await?;

    if server.editor().has_panel {
        if let Some(running) = all.last().filter(|last| last.answer.stop == Stop::Running) {
            tokio::spawn(watch(server.clone(), running.answer.clone()));
        }
        if show {
            panel::show(server, Shown::Thread(&reply));
        }
    } else if show && let Some(live) = answer.and_then(|index| all.get(index)).or(all.last()) {
        answers::show_page(server, live).await;
    }
    Ok(reply)
}

/// Tells the panel whenever a running answer has grown, and when its run has ended or died. The
/// run may be another process's, so the store is all that there is to go by.
async fn watch(server: Arc<Server>, mut seen: Answer) {
    let thread = seen.thread.clone();
    if !server.runs.watched.lock().insert(thread.clone()) {
        return;
    }

    loop {
        tokio::time::sleep(WATCH_INTERVAL).await;
        let id = thread.clone();
        let last = server.with_service(move |_, service| Ok(service.thread(&id)?.pop())).await;
        let Some(now) = last.ok().flatten().filter(|now| now.stop == Stop::Running) else { break };
        if (&now.text, now.usage) != (&seen.text, seen.usage) {
            server.tell_changed(&thread);
        }
        seen = now;
    }

    server.runs.watched.lock().remove(&thread);
    server.tell_changed(&thread);
}

pub async fn export(server: &Arc<Server>, OnAnswer { thread, .. }: OnAnswer) -> Result<Exported> {
    let markdown = server.with_service(move |_, service| service.export_thread(&thread)).await?;
    Ok(Exported { markdown })
}

pub async fn delete(server: &Arc<Server>, OnAnswer { thread, .. }: OnAnswer) -> Result<()> {
    let deleted = server.with_service(move |server, service| {
        service.delete_thread(&thread)?;
        server.forget_thread(&thread);
        Ok(())
    });
    deleted.await
}

pub async fn render(_: &Arc<Server>, Render { text }: Render) -> Result<Rendered> {
    Ok(Rendered { html: tokio::task::spawn_blocking(move || streamed_html(&text)).await? })
}
