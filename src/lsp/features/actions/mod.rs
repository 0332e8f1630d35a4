//! `textDocument/codeAction`. In an editor with no plugin, these are the whole interface.
//!
//! Invariant: an action carries a command that returns at once, and never an edit.

mod action;
mod answers;
mod notes;
mod questions;

use serde_json::value::{RawValue, to_raw_value};
use tower_lsp_server::ls_types::{CodeActionKind, CodeActionParams, CodeActionTriggerKind};

use crate::lsp::server::Server;
use crate::text::one_line;
use action::{Action, Argument};

/// It must fit a menu.
const MAX_QUOTED_CHARS: usize = 70;

/// The result as JSON text. Building it as a tree of values took longer than all the rest.
pub fn code_actions(server: &Server, params: &CodeActionParams) -> Option<Box<RawValue>> {
    let wants = |kind: &CodeActionKind| {
        let covers = |wanted: &CodeActionKind| wanted == kind || *wanted == CodeActionKind::EMPTY;
        params.context.only.as_ref().is_none_or(|only| only.is_empty() || only.iter().any(covers))
    };
    // An editor that asks by itself turns any reply into a lightbulb.
    let invoked = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let state = server.state.lock();
    let (uri, range) = (&params.text_document.uri, params.range);
    let document = state.documents.get(uri);
    let (file, line) = state.documents.file_and_line(uri, range.start)?;

    let mut actions = Vec::new();
    if let Some(document) = document.filter(|_| wants(&CodeActionKind::QUICKFIX)) {
        actions
            .extend(notes::fixes(document, range, invoked).into_iter().map(Action::into_quick_fix));
    }
    if wants(&CodeActionKind::EMPTY) {
        let written = document.and_then(|document| questions::written(document, range, invoked));
        if let Some(text) = written {
            actions.push(questions::ask_written(uri, range, text));
            actions.extend(answers::with_text(&state.board, text));
        }
        if invoked {
            actions.extend(answers::waiting(&state.board));
            let page = server.pages.subject(&file);
            let here = match &page {
                Some(page) => state.board.find(&page.thread, page.index),
                None => state.board.asked_at(&file, line),
            };
            actions.extend(
                here.into_iter().flat_map(|shown| answers::on_answer(shown, page.is_none())),
            );
            actions.extend(document.and_then(notes::anchor));
        }
        if (invoked || range.start != range.end) && !server.pages.holds(&file) {
            actions.extend(questions::on_code(document, params, !server.editor().has_panel));
        }
        if invoked && server.runs.any() {
            actions.push(Action::new(
                "Cancel what is running",
                "askbase.cancel",
                Argument::Nothing {},
            ));
        }
    }
    let literals = server.editor().takes_action_literals;
    let spelled: Vec<_> = actions.iter().map(|action| action.spell(literals)).collect();
    to_raw_value(&spelled).ok().filter(|_| !actions.is_empty())
}

fn short(text: &str) -> String {
    one_line(text, MAX_QUOTED_CHARS)
}
