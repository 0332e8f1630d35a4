//! `askbase.open`: a citation or a commit that an answer names, or a step of a note.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::{Location, Range};

use crate::answer::{Span, State};
use crate::lsp::error::BadArguments;
use crate::lsp::schema::standard;
use crate::lsp::server::Server;
use crate::lsp::versions::{self, Past};
use crate::lsp::{answers, location};
use crate::service::Service;
use crate::service::display::LiveAnswer;

const COMMIT_PREVIEW_LINES: usize = 30;

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct Opening {
    pub thread: Option<String>,
    pub answer: Option<usize>,
    /// A note's path, in place of `thread` and `answer`.
    pub note: Option<String>,
    pub citation: Option<usize>,
    pub commit: Option<String>,
    #[serde(default)]
    pub show: bool,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Place")]
pub struct PlaceReply {
    #[serde(flatten)]
    #[schemars(with = "standard::Location")]
    location: Location,
    #[serde(flatten)]
    span: Span,
    label: String,
    state: Option<State>,
    read_only: bool,
    text: String,
}

pub async fn open(server: &Arc<Server>, opening: Opening) -> Result<PlaceReply> {
    let Opening { thread, answer, note, citation, commit, show } = opening;
    let opened = server.with_service(move |server, service| {
        let load = || match (note, thread) {
            (Some(note), _) => service.note(&note, &server.ended),
            (None, Some(thread)) => answers::load(server, service, &thread, answer),
            _ => bail!(BadArguments("askbase.open needs a `thread` or a `note`".into())),
        };
        match (citation, commit) {
            (Some(position), _) => cited_place(server, service, &load()?, position),
            (None, Some(id)) => commit_page(server, service, &load()?, &id),
            _ => bail!(BadArguments("askbase.open needs a `citation` or a `commit`".into())),
        }
    });
    let place = opened.await?;

    if show {
        server.show_document(place.location.uri.clone(), Some(place.location.range)).await?;
    }
    Ok(place)
}

fn cited_place(
    server: &Server,
    service: &Service,
    live: &LiveAnswer,
    position: usize,
) -> Result<PlaceReply> {
    let excerpt = service.open_citation(live, position)?;
    let citation = &live.answer.citations[position];
    Ok(PlaceReply {
        location: location::of(server, &excerpt)?,
        span: citation.span.clone(),
        label: citation.label(),
        state: citation.state,
        read_only: citation.revision.is_some(),
        text: excerpt.preview(),
    })
}

fn commit_page(
    server: &Server,
    service: &Service,
    live: &LiveAnswer,
    id: &str,
) -> Result<PlaceReply> {
    let is_checked = live.answer.checked_commits().any(|checked| checked == id);
    ensure!(is_checked, "that answer has no checked commit {id}");

    let text = service.open_commit(id)?;
    let uri = versions::uri_of(server, Past::Commit(id.to_owned()), &text)?;
    Ok(PlaceReply {
        location: Location::new(uri, Range::default()),
        span: Span::new(format!("{id}.diff"), 1, 1),
        label: format!("commit {id}"),
        state: None,
        read_only: true,
        text: text.split_inclusive('\n').take(COMMIT_PREVIEW_LINES).collect(),
    })
}
