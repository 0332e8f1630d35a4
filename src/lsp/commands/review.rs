//! `askbase.review` and `askbase.reject`.

use std::sync::Arc;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ask::{self, RunReply};
use crate::lsp::panel::{self, Shown};
use crate::lsp::proposals::ReviewReply;
use crate::lsp::run::RunHandle;
use crate::lsp::server::Server;
use crate::lsp::state::pages::{AnswerId, Topic};
use crate::lsp::{proposals, uri};
use crate::service::review::Review;
use crate::text::one_line;

#[derive(Deserialize, JsonSchema)]
pub struct ToReview {
    pub thread: String,
    pub proposal: String,
    #[serde(default)]
    pub show: bool,
}

/// The argument of `askbase.apply` and `askbase.reject`. With one id, it suits `askbase.review` too.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct OnProposals {
    pub thread: String,
    pub proposal: Option<Ids>,
    pub comment: Option<String>,
    pub run: Option<String>,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    pub show: bool,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a proposal's id, or a list of ids")]
pub enum Ids {
    One(String),
    Several(Vec<String>),
}

impl OnProposals {
    /// As the service takes them: with none, it chooses all that are pending.
    pub fn ids(&self) -> Result<Vec<String>> {
        Ok(match &self.proposal {
            None => Vec::new(),
            Some(Ids::One(id)) => vec![id.clone()],
            Some(Ids::Several(ids)) if ids.is_empty() => bail!("the list of proposals is empty"),
            Some(Ids::Several(ids)) => ids.clone(),
        })
    }
}

pub async fn review(
    server: &Arc<Server>,
    ToReview { thread, proposal, show }: ToReview,
) -> Result<ReviewReply> {
    let reply = server.with_service(move |server, service| {
        let Review { path, disk, status, diff, before, after, conflict, .. } =
            service.review(&thread, &proposal)?;
        let uri = server.state.lock().documents.uri_of(&disk);
        Ok(ReviewReply { thread, proposal, path, uri, status, before, after, diff, conflict })
    });
    let reply = reply.await?;

    if show && server.editor().has_panel {
        panel::show(server, Shown::Review(&reply));
    } else if show {
        let ReviewReply { thread, proposal, diff, conflict, .. } = &reply;
        let advice = conflict.as_deref().unwrap_or("Apply or reject it among the code actions.");
        let text = format!("{}\n\n{diff}", one_line(advice, usize::MAX));
        let answer = Some(Topic::Answer(AnswerId { thread: thread.clone(), index: None }));
        let page =
            server.pages.write(&format!("proposal-{thread}-{proposal}.diff"), &text, answer)?;
        server.show_document(uri::from_path(&page), None).await?;
    }
    Ok(reply)
}

pub async fn reject(server: &Arc<Server>, decision: OnProposals) -> Result<RunReply> {
    let (ids, OnProposals { thread, comment, run, .. }) = (decision.ids()?, decision);
    let retry = server.with_service(move |server, service| {
        let rejected = service.reject(&thread, &ids, comment.as_deref())?;
        proposals::refresh(server, service, &thread)?;
        Ok(rejected.retry)
    });

    let Some(question) = retry.await? else { return Ok(RunReply::Started { run: None }) };
    let run = RunHandle::begin(server, run, &question.text, None)?;
    Ok(ask::in_background(server, run, Box::new(|_| Ok((question, None)))))
}
