//! `textDocument/hover`.

use std::sync::Arc;

use anyhow::Result;
use tower_lsp_server::ls_types::{
    Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams,
};

use super::links::lines_named_at;
use crate::lsp::answers;
use crate::lsp::server::Server;
use crate::service::display::{Links, LiveAnswer, TrackedLines, hover};
use crate::service::editor::Excerpt;

/// From answers, and as many from notes. A hover shares its window with the language's own server.
const MAX_CLAIMS: usize = 3;

pub async fn hover(server: &Arc<Server>, at: TextDocumentPositionParams) -> Option<Hover> {
    let editor = server.editor();
    let (range, value) = match lines_named_at(server, &at).await {
        Some((range, excerpt)) => (Some(range), code(&excerpt, editor.links())),
        None => {
            hide_what_is_hidden(server, &at).await.ok()?;
            (None, said_of_line(server, &at)?)
        }
    };

    let kind = if editor.shows_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range })
}

fn code(excerpt: &Excerpt, links: Links) -> String {
    let Excerpt { span, revision, file, .. } = excerpt;
    let link = links.zip(file.as_ref()).map(|(link, file)| link(file, span.start_line));
    hover::code(&span.label(revision.as_deref()), link.as_deref(), &span.path, &excerpt.preview())
}

/// A file may have been hidden since the answers about a line were put in memory.
async fn hide_what_is_hidden(server: &Arc<Server>, at: &TextDocumentPositionParams) -> Result<()> {
    let here: Vec<_> = {
        let state = server.state.lock();
        let place = state.documents.file_and_line(&at.text_document.uri, at.position);
        let Some((file, line)) = place else { return Ok(()) };
        let is_here = |live: &&LiveAnswer| live.tracked_lines().any(|it| it.holds(&file, line));
        state.answers.with_restored().filter(is_here).map(|live| live.answer.clone()).collect()
    };
    if here.is_empty() {
        return Ok(());
    }

    let reloaded = server.with_service(move |server, service| {
        // Each goes to the front, so the newest is read last.
        for answer in here.iter().rev().filter(|answer| service.cites_hidden_file(answer)) {
            answers::load(server, service, &answer.thread, Some(answer.index))?;
        }
        Ok(())
    });
    reloaded.await
}

/// What notes say of a line. Then the answer that was asked about it, or else what answers claim.
fn said_of_line(server: &Server, at: &TextDocumentPositionParams) -> Option<String> {
    let (state, editor, uri) = (server.state.lock(), server.editor(), &at.text_document.uri);
    let (file, line) = state.documents.file_and_line(uri, at.position)?;
    let mut said = hover::Said::new(editor.hover_detail(), editor.links());

    let of_notes = state.documents.get(uri).into_iter().flat_map(|document| &document.claims);
    let here = of_notes.filter(|it| (it.span.start_line..=it.span.end_line).contains(&line));
    here.take(MAX_CLAIMS).for_each(|claim| said.add_note(claim));

    let is_here = |lines: &Option<TrackedLines>| lines.iter().any(|it| it.holds(&file, line));
    let citing = state
        .answers
        .with_restored()
        .filter_map(|it| Some((it, it.cited.iter().position(is_here)?)));
    match state.answers.asked_at(&file, line) {
        Some(live) => said.add_answer(live),
        None => citing.take(MAX_CLAIMS).for_each(|(live, at)| said.add_claim(live, at)),
    }
    said.markdown()
}
