//! `textDocument/codeAction`. In an editor with no plugin, these are the whole interface.
//!
//! Invariant: an action carries a command that returns at once, and never an edit.

mod action;
mod answers;
mod notes;
mod questions;

use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse,
    CodeActionTriggerKind, Command,
};

use crate::lsp::server::Server;
use crate::lsp::state::EditingState;
use crate::lsp::state::pages::Topic;
use action::action;

pub fn code_actions(server: &Server, params: &CodeActionParams) -> Option<CodeActionResponse> {
    let only = params.context.only.as_deref().unwrap_or_default();
    let wants_all = only.is_empty() || only.contains(&CodeActionKind::EMPTY);
    let wants_fixes = wants_all || only.contains(&CodeActionKind::QUICKFIX);
    // An editor that asks by itself turns any reply into a lightbulb.
    let invoked = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);

    let state = server.state.lock();
    let document = state.documents.get(&params.text_document.uri).filter(|_| wants_fixes);
    let fixes = document.into_iter().flat_map(|it| notes::fixes(it, params.range, invoked));
    let others = wants_all.then(|| other_actions(server, &state, params, invoked)).flatten();

    let for_editor = |command: Command, kind| match server.editor().takes_action_literals {
        true => {
            let title = command.title.clone();
            CodeAction { title, kind, command: Some(command), ..Default::default() }.into()
        }
        false => CodeActionOrCommand::Command(command),
    };
    let fixes = fixes.map(|fix| for_editor(fix, Some(CodeActionKind::QUICKFIX)));
    let all: Vec<_> =
        fixes.chain(others.into_iter().flatten().map(|it| for_editor(it, None))).collect();
    (!all.is_empty()).then_some(all)
}

/// The actions that are no quick fixes, in the menu's order.
fn other_actions(
    server: &Server,
    state: &EditingState,
    params: &CodeActionParams,
    invoked: bool,
) -> Option<Vec<Command>> {
    let (uri, range) = (&params.text_document.uri, params.range);
    let document = state.documents.get(uri);
    let (file, line) = state.documents.file_and_line(uri, range.start)?;
    let mut actions = Vec::new();

    if let Some(text) = document.and_then(|document| questions::written(document, range, invoked)) {
        actions.push(questions::ask_written(uri, range, text));
        actions.extend(answers::with_text(&state.answers, text));
    }

    actions.extend(document.filter(|_| invoked).and_then(notes::walk));

    let page = server.pages.topic_of(&file);
    let is_code = !server.pages.holds(&file) || matches!(page, Some(Topic::Version(_)));
    if (invoked || range.start != range.end) && is_code {
        actions.extend(questions::on_code(params, !server.editor().has_panel));
    }

    if invoked {
        actions.extend(answers::waiting(&state.answers));
        let here = match &page {
            Some(Topic::Answer(id)) => state.answers.find(&id.thread, id.index),
            _ => state.answers.asked_at(&file, line),
        };
        actions.extend(here.into_iter().flat_map(|live| answers::on_answer(live, page.is_none())));
        actions.extend(document.and_then(notes::anchor));
    }
    if invoked && !server.runs.names().is_empty() {
        actions.push(action("Cancel what is running", "askbase.cancel", ()));
    }
    Some(actions)
}
