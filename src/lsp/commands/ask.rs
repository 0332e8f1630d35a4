//! `askbase.ask` and `askbase.cancel`.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use futures::FutureExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{MessageActionItem, MessageType};

use super::asking::{Asking, PreparedQuestion};
use crate::answer::{Answer, Pending};
use crate::lsp::answers::{self, AnswerReply};
use crate::lsp::error::{self, MAX_MESSAGE_CHARS, describe};
use crate::lsp::proposals;
use crate::lsp::run::{RunEvent, RunHandle};
use crate::lsp::server::Server;
use crate::service::Service;
use crate::service::display::LiveAnswer;
use crate::text::one_line;

/// Makes a run's question, on the blocking pool.
pub type Prepare = Box<dyn FnOnce(&Service) -> Result<PreparedQuestion> + Send>;

/// The result of a command that may start a run.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum RunReply {
    Started { run: Option<String> },
    Answered(Box<AnswerReply>),
}

#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    run: Option<String>,
    thread: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cancelled {
    cancelled: usize,
}

pub async fn ask(server: &Arc<Server>, mut asking: Asking) -> Result<RunReply> {
    let selection = asking.selection(server);
    let background = asking.background;
    // A request's own token ends with its response.
    let token = asking.progress.take().filter(|_| !background);
    let title = asking.question.as_deref().unwrap_or("asking");
    let run = RunHandle::begin(server, asking.run.clone(), title, token)?;
    let prepare: Prepare = Box::new(move |service| asking.prepare(selection, service));
    if background {
        return Ok(in_background(server, run, prepare));
    }

    // `$/cancelRequest` drops this future. The run goes on to a clean end, and is stored.
    let _cancel_on_drop = run.cancel.clone().drop_guard();
    let (_, reply) = tokio::spawn(run_to_end(server.clone(), run, prepare)).await??;
    Ok(RunReply::Answered(reply.into()))
}

pub async fn cancel(server: &Arc<Server>, Cancel { run, thread }: Cancel) -> Result<Cancelled> {
    let cancelled = match thread.map(|thread| server.runs.of_thread(&thread)) {
        Some(None) => 0,
        of_thread => server.runs.cancel(of_thread.flatten().or(run).as_deref()),
    };
    Ok(Cancelled { cancelled })
}

/// Starts a run whose outcome the server shows, unless a panel does.
pub fn in_background(server: &Arc<Server>, run: RunHandle, prepare: Prepare) -> RunReply {
    let (server, name, cancel) = (server.clone(), run.name.clone(), run.cancel.clone());
    tokio::spawn(async move {
        match run_to_end(server.clone(), run, prepare).await {
            _ if server.editor().has_panel => {}
            Ok(_) if cancel.is_cancelled() => server.tell(MessageType::INFO, "cancelled"),
            Ok((live, _)) => {
                answers::show_page(&server, &live).await;
                let Some(reply) = prompt_for_reply(&server, &live.answer).await else { return };
                let asking = Asking::follow_up(&live.answer, reply.clone());
                match RunHandle::begin(&server, None, &reply, None) {
                    Ok(run) => {
                        _ = in_background(&server, run, Box::new(|it| asking.prepare(None, it)))
                    }
                    Err(error) => server.tell_error(&error),
                }
            }
            Err(error) => server.tell_error(&error),
        }
    });
    RunReply::Started { run: Some(name) }
}

/// Runs a question, and sends its last event however it ends.
async fn run_to_end(
    server: Arc<Server>,
    run: RunHandle,
    prepare: Prepare,
) -> Result<(LiveAnswer, AnswerReply)> {
    let outcome = AssertUnwindSafe(answer(&server, &run, prepare)).catch_unwind().await;
    let outcome = outcome.unwrap_or_else(|_panic| Err(anyhow!(error::internal().message)));
    run.end(match &outcome {
        Ok((_, answer)) => RunEvent::Answer { answer },
        Err(error) => RunEvent::Failed { message: describe(error) },
    });

    if let Ok((live, _)) = &outcome
        && live.answer.index > 0
    {
        proposals::after_follow_up(&server, &live.answer).await;
    }
    outcome
}

async fn answer(
    server: &Arc<Server>,
    run: &RunHandle,
    prepare: Prepare,
) -> Result<(LiveAnswer, AnswerReply)> {
    let prepared = server.with_service(|_, service| Ok((prepare(service)?, service.clone())));
    let ((question, asked), service) = prepared.await?;
    run.send(RunEvent::Asked {
        question: question.implied_text().unwrap_or(&question.text),
        thread: question.thread.as_deref(),
        selection: question.selection.as_ref(),
        revision: question.revision.as_deref(),
    });

    let answer = service.ask(question, run.events(), run.cancel.clone()).await?;

    // The settings may have changed meanwhile, and the answer belongs to the service that gave it.
    let server = server.clone();
    let finished = tokio::task::spawn_blocking(move || {
        let live = answers::remember(&server, &service, answer, asked);
        let reply = answers::reply(&server, &service, &live);
        (live, reply)
    });
    Ok(finished.await?)
}

/// Has the user pick a paused run's reply, where the editor can. The code actions offer it too.
async fn prompt_for_reply(server: &Server, answer: &Answer) -> Option<String> {
    let (prompt, replies) = match answer.pending.clone()? {
        Pending::Question { question, options } => (question, options),
        Pending::Web { query } => {
            (format!("Search the web for “{query}”?"), vec!["yes".into(), "no".into()])
        }
    };
    // The user must see all that they agree to.
    let fits = prompt.chars().count() <= MAX_MESSAGE_CHARS;
    if !fits || replies.is_empty() || !server.editor().shows_choices {
        return None;
    }

    let title = |text: &String| one_line(text, MAX_MESSAGE_CHARS);
    let item = |reply| MessageActionItem { title: title(reply), properties: Default::default() };
    let (prompt, items) =
        (format!("askbase: {}", title(&prompt)), replies.iter().map(item).collect());
    let picked = server.client.show_message_request(MessageType::INFO, prompt, Some(items));
    let picked = picked.await.ok()??;
    replies.into_iter().find(|reply| title(reply) == picked.title)
}
