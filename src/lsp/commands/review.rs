//! `askbase.review` and `askbase.reject`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::ask;
use crate::lsp::pages::Subject;
use crate::lsp::runs::Run;
use crate::lsp::server::Server;
use crate::lsp::uri;
use crate::service::Service;
use crate::text::one_line;

#[derive(Deserialize)]
pub struct Review {
    pub thread: String,
    pub proposal: String,
    #[serde(default)]
    pub show: bool,
}

#[derive(Deserialize)]
pub struct Reject {
    thread: String,
    proposal: Option<Ids>,
    comment: Option<String>,
    run: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a proposal's id, or a list of ids")]
pub enum Ids {
    One(String),
    Several(Vec<String>),
}

impl Ids {
    pub fn or_pending(ids: Option<Self>, service: &Service, thread: &str) -> Result<Vec<String>> {
        let ids = match ids {
            Some(Self::One(id)) => vec![id],
            Some(Self::Several(ids)) => ids,
            None => service
                .proposals(thread)?
                .into_iter()
                .filter(|it| it.is_pending())
                .map(|it| it.id)
                .collect(),
        };
        ensure!(!ids.is_empty(), "no proposal of thread {thread} waits for a decision");
        Ok(ids)
    }
}

pub async fn review(
    server: &Arc<Server>,
    Review { thread, proposal, show }: Review,
) -> Result<Value> {
    let of_thread = thread.clone();
    let review =
        server.with_service(move |_, service| service.review(&of_thread, &proposal)).await?;
    let uri = server.state.lock().documents.uri_of(&review.disk);
    let json = json!({
        "thread": thread,
        "proposal": review.id,
        "path": review.path,
        "uri": uri,
        "status": review.decision.name(),
        "before": (!review.is_new).then_some(&review.before),
        "after": review.after,
        "diff": review.diff,
        "conflict": review.conflict,
    });
    if show && server.editor().has_panel {
        let mut shown = json.clone();
        shown["type"] = "review".into();
        server.tell_panel("askbase/show", shown);
    } else if show {
        let advice =
            review.conflict.as_deref().unwrap_or("Apply or reject it among the code actions.");
        let text = format!("{}\n\n{}", one_line(advice, usize::MAX), review.diff);
        let name = format!("proposal-{thread}-{}.diff", review.id);
        let page = server.pages.write(&name, &text, Some(Subject { thread, index: None }))?;
        server.show_document(uri::from_path(&page), None).await?;
    }
    Ok(json)
}

pub async fn reject(
    server: &Arc<Server>,
    Reject { thread, proposal, comment, run }: Reject,
) -> Result<Value> {
    let retry = server.with_service(move |server, service| {
        let mut retry = None;
        for id in Ids::or_pending(proposal, service, &thread)? {
            retry = service.reject(&thread, &id, comment.as_deref())?;
            server.state.lock().sent.retain(|sent| (&sent.thread, &sent.id) != (&thread, &id));
            record_status(server, &thread, &id, "declined");
        }
        Ok(retry)
    });
    let Some(question) = retry.await? else { return Ok(json!({"run": null})) };
    let run = Run::begin(server, run, &question.text, None)?;
    Ok(ask::in_background(server, run, |_: &Service| Ok((question, None))))
}

pub fn record_status(server: &Server, thread: &str, id: &str, status: &'static str) {
    server.state.lock().board.set_status(thread, id, status);
    server.tell_panel("askbase/changed", json!({"thread": thread}));
}
