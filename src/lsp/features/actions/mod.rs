//! `textDocument/codeAction`. In an editor with no plugin, these are the whole interface.
//!
//! Invariant: an action carries a command that returns at once, and never an edit.

mod answers;
mod notes;
mod questions;

use serde_json::Value;
use tower_lsp_server::ls_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind,
    Command,
};

use crate::lsp::server::Server;
use crate::text::one_line;

/// It must fit a menu.
const MAX_QUOTED_CHARS: usize = 70;

struct Action {
    title: String,
    command: &'static str,
    argument: Value,
}

pub fn code_actions(
    server: &Server,
    params: &CodeActionParams,
) -> Option<Vec<CodeActionOrCommand>> {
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

    let mut fixes = Vec::new();
    if wants(&CodeActionKind::QUICKFIX) {
        fixes.extend(
            document.into_iter().flat_map(|document| notes::fixes(document, range, invoked)),
        );
    }
    let mut others = Vec::new();
    if wants(&CodeActionKind::EMPTY) {
        let written = document.and_then(|document| questions::written(document, range, invoked));
        if let Some(text) = written {
            others.push(questions::ask_written(uri, range, text));
            others.extend(answers::with_text(&state.board, text));
        }
        if invoked {
            others.extend(answers::waiting(&state.board));
            let page = server.pages.subject(&file);
            let here = match &page {
                Some(page) => state.board.find(&page.thread, page.index),
                None => state.board.asked_at(&file, line),
            };
            others.extend(
                here.into_iter().flat_map(|shown| answers::on_answer(shown, page.is_none())),
            );
            others.extend(document.and_then(notes::anchor));
        }
        if (invoked || range.start != range.end) && !server.pages.holds(&file) {
            others.extend(questions::on_code(document, params, !server.editor().has_panel));
        }
        if invoked && server.runs.any() {
            others.push(Action::new(
                "Cancel what is running",
                "askbase.cancel",
                serde_json::json!({}),
            ));
        }
    }
    drop(state);

    let literals = server.editor().takes_action_literals;
    let fixes =
        fixes.into_iter().map(|action| action.into_lsp(Some(CodeActionKind::QUICKFIX), literals));
    let all: Vec<_> =
        fixes.chain(others.into_iter().map(|action| action.into_lsp(None, literals))).collect();
    (!all.is_empty()).then_some(all)
}

impl Action {
    fn new(title: impl Into<String>, command: &'static str, argument: Value) -> Self {
        Self { title: title.into(), command, argument }
    }

    fn into_lsp(mut self, kind: Option<CodeActionKind>, as_literal: bool) -> CodeActionOrCommand {
        self.argument["background"] = true.into();
        let title = format!("askbase: {}", self.title);
        let command = Command::new(title.clone(), self.command.into(), Some(vec![self.argument]));
        match as_literal {
            true => CodeAction { title, kind, command: Some(command), ..Default::default() }.into(),
            false => command.into(),
        }
    }
}

fn short(text: &str) -> String {
    one_line(text, MAX_QUOTED_CHARS)
}
