//! Commands on notes: list, walk, save, mend and refresh.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::Uri;

use super::ask::{self, Prepare, RunReply};
use super::edit::{self, FileEdit};
use super::review::{ToReview, review};
use super::threads::OnAnswer;
use crate::lsp::answers::{self, AnswerReply};
use crate::lsp::panel::{self, Shown};
use crate::lsp::proposals::ReviewReply;
use crate::lsp::run::RunHandle;
use crate::lsp::schema::Nothing;
use crate::lsp::server::Server;
use crate::lsp::state::documents::file_of;
use crate::service::documents::{CheckedCitation, RenameCache, is_markdown};
use crate::service::notes::Saved;
use crate::service::{NoteSummary, Service};

/// The argument of `askbase.fixNote` and `askbase.refreshNote`.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct OnNote {
    #[schemars(with = "String")]
    pub uri: Uri,
    /// The line whose changed citations the user finds still right.
    pub confirm_line: Option<u32>,
    pub run: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveNote {
    #[serde(flatten)]
    on: OnAnswer,
    path: Option<String>,
    #[serde(default)]
    whole_thread: bool,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Walking {
    /// The note's name or workspace path, unless there is a `uri`.
    pub path: Option<String>,
    #[schemars(with = "Option<String>")]
    pub uri: Option<Uri>,
    #[serde(default)]
    pub show: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Notes {
    notes: Vec<NoteSummary>,
}

pub async fn list(server: &Arc<Server>, _: Nothing) -> Result<Notes> {
    Ok(Notes { notes: server.with_service(|server, service| service.notes(&server.ended)).await? })
}

pub async fn walk(
    server: &Arc<Server>,
    Walking { path, uri, show }: Walking,
) -> Result<AnswerReply> {
    let loaded = server.with_service(move |server, service| {
        let path = uri.map(|uri| note_at(service, &uri)).or(path.map(Ok));
        let path = path.context("askbase.note needs a `path` or a `uri`")??;
        let live = service.note(&path, &server.ended)?;
        Ok((answers::reply(server, service, &live), live))
    });
    let (reply, live) = loaded.await?;

    if server.editor().has_panel {
        server.state.lock().walked = live.note.map(|note| note.file);
        server.changed.notify_one();
        if show {
            panel::show(server, Shown::Note { note: &reply });
        }
    } else if show {
        answers::show_page(server, &live).await;
    }
    Ok(reply)
}

pub async fn save(server: &Arc<Server>, argument: SaveNote) -> Result<ReviewReply> {
    let SaveNote { on: OnAnswer { thread, answer, show }, path, whole_thread } = argument;
    let answers = if whole_thread { Saved::WholeThread } else { Saved::Answer(answer) };
    let saved = server.with_service(move |server, service| {
        let proposal = service.save_as_note(&thread, answers, path.as_deref())?;
        server.state.lock().answers.add_proposal(&thread, proposal.clone());
        server.tell_changed(&thread);
        Ok(ToReview { thread, proposal: proposal.id, show })
    });
    review(server, saved.await?).await
}

pub async fn fix(server: &Arc<Server>, OnNote { uri, confirm_line, .. }: OnNote) -> Result<()> {
    let _alone = server.editing.lock().await;
    let edit = server.with_service(move |server, service| {
        let path = file_of(&uri).and_then(|file| service.path_of(&file));
        let path = path.filter(|path| is_markdown(path));
        let paths @ [path] =
            &[path.with_context(|| format!("{} is no Markdown file", uri.as_str()))?];
        let report = service.check_documents(paths, &RenameCache::default(), &server.ended)?;
        let document = report.documents.get(path).with_context(|| format!("cannot read {path}"))?;

        let wanted = |citation: &CheckedCitation| match confirm_line {
            Some(line) => citation.confirm.clone().filter(|_| citation.line == line),
            None => citation.mend.clone(),
        };
        let edits: Vec<_> = document.citations.iter().filter_map(wanted).collect();
        ensure!(!edits.is_empty(), "there is nothing to mend in {path}");
        FileEdit::new(server, &service.edit_note(document, edits)?)
    });
    edit::send(server, "askbase: update citations", &[edit.await?]).await.map(drop)
}

pub async fn refresh(server: &Arc<Server>, OnNote { uri, run, .. }: OnNote) -> Result<RunReply> {
    let run = RunHandle::begin(server, run, "Refresh this note", None)?;
    let cancel = run.cancel.clone();
    let prepare: Prepare = Box::new(move |service| {
        Ok((service.refresh_question(&note_at(service, &uri)?, &cancel)?, None))
    });
    Ok(ask::in_background(server, run, prepare))
}

fn note_at(service: &Service, uri: &Uri) -> Result<String> {
    let path = file_of(uri).and_then(|file| service.path_of(&file));
    let (name, folder) = (uri.as_str(), &service.settings().notes_dir);
    path.filter(|path| service.is_note(path))
        .with_context(|| format!("{name} is no note: notes are the .md files in {folder}"))
}
