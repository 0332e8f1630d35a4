//! `askbase.apply`.
//!
//! Invariant: a proposal counts as accepted when the text shows it, never on the editor's word.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Serialize;
use tower_lsp_server::ls_types::{MessageType, Uri};

use super::edit::{self, FileEdit};
use super::review::OnProposals;
use crate::answer::ProposalStatus;
use crate::lsp::proposals::{refresh, refresh_changed};
use crate::lsp::server::Server;
use crate::lsp::state::SentProposal;
use crate::service::Service;

/// Each is looked for after every pause in typing, and one that was undone never lands.
const MAX_SENT: usize = 64;

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    proposals: Vec<AppliedProposal>,
}

#[derive(Serialize, JsonSchema)]
struct AppliedProposal {
    id: String,
    path: String,
    #[schemars(with = "String")]
    uri: Uri,
    status: Option<ProposalStatus>,
}

pub async fn apply(server: &Arc<Server>, decision: OnProposals) -> Result<Applied> {
    let _alone = server.editing.lock().await;
    let thread = decision.thread.clone();
    let prepared = server.with_service(move |server, service| {
        prepare(server, service, &decision.thread, &decision.ids()?)
    });
    let (sent, edits) = prepared.await?;
    let paths = sent.iter().map(|sent| sent.path.as_str()).collect::<Vec<_>>().join(", ");

    // Recorded first, since this request may be cancelled while the editor goes on with the edit.
    remember(server, &sent);
    let applied = edit::send(server, &format!("askbase: change {paths}"), &edits).await;
    let stored = server.with_service(move |server, service| refresh(server, service, &thread));
    let stored = stored.await?;

    if !matches!(applied, Ok(true)) {
        server.state.lock().sent.retain(|known| !sent.contains(known));
    }
    if applied? && !server.editor().has_panel {
        reveal(server, &edits, &paths);
    }

    let outcome = |(SentProposal { id, path, .. }, FileEdit { uri, .. })| {
        let status = stored.iter().find(|stored| stored.id == id).map(|stored| stored.status);
        AppliedProposal { id, path, uri, status }
    };
    Ok(Applied { proposals: sent.into_iter().zip(edits).map(outcome).collect() })
}

/// Checks every proposal before anything is made for any of them.
fn prepare(
    server: &Server,
    service: &Service,
    thread: &str,
    ids: &[String],
) -> Result<(Vec<SentProposal>, Vec<FileEdit>)> {
    refresh_changed(server, service, &[]);
    let all = service.prepare(thread, ids)?;

    let (mut sent, mut edits) = (Vec::new(), Vec::new());
    for (id, prepared) in &all {
        let (path, file) = (prepared.path.clone(), prepared.disk.clone());
        if let Some(earlier) = sent_unseen(server, &file) {
            bail!(
                "{earlier} was sent to the editor already: save {path}, or open it and apply again"
            );
        }
        edits.push(FileEdit::new(server, prepared)?);
        sent.push(SentProposal { thread: thread.to_owned(), id: id.clone(), path, file });
    }

    all.iter().try_for_each(|(_, prepared)| prepared.create_folder())?;
    Ok((sent, edits))
}

/// The id of a proposal that the editor may hold in a buffer that this server does not see.
fn sent_unseen(server: &Server, file: &Path) -> Option<String> {
    let state = server.state.lock();
    let earlier = state.sent.iter().find(|earlier| earlier.file == file)?;
    state.documents.of_file(file).is_none().then(|| earlier.id.clone())
}

fn remember(server: &Server, sent: &[SentProposal]) {
    let known = &mut server.state.lock().sent;
    known.retain(|known| !sent.contains(known));
    known.drain(..known.len().saturating_sub(MAX_SENT));
    known.extend_from_slice(sent);
}

/// Helix and Neovim edit a hidden buffer, and no editor saves it.
fn reveal(server: &Arc<Server>, edits: &[FileEdit], paths: &str) {
    let uris: Vec<_> = edits.iter().map(|edit| edit.uri.clone()).collect();
    let (server, message) = (server.clone(), format!("save {paths} to keep the change"));
    tokio::spawn(async move {
        for uri in uris {
            let _ = server.show_document(uri, None).await;
        }
        server.tell(MessageType::INFO, &message);
    });
}
