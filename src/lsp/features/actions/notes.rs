//! Actions on the citations in a document.

use tower_lsp_server::ls_types::{Command, Range};

use super::action::action;
use crate::answer::State;
use crate::lsp::commands::{OnNote, Walking};
use crate::lsp::state::documents::OpenDocument;
use crate::service::documents::CheckedCitation;

/// Quick fixes for the stale citations in a range, or, when the user asks, anywhere in the document.
pub fn fixes(document: &OpenDocument, range: Range, invoked: bool) -> Vec<Command> {
    let (first, last) = document.text.file_lines(range);
    let is_here = |citation: &CheckedCitation| (first..=last).contains(&citation.line);
    let stale = document.citations().iter().filter(|it| it.state != State::Current);
    let stale: Vec<_> = stale.filter(|citation| invoked || is_here(citation)).collect();

    let mut actions = Vec::new();
    if stale.iter().any(|citation| citation.mend.is_some()) {
        actions.push(fix(document, "Update the citations that moved", None));
    }
    if document.is_note && stale.iter().any(|citation| citation.state != State::Moved) {
        actions.push(action("Refresh this note", "askbase.refreshNote", argument(document, None)));
    }
    if let Some(citation) = stale.iter().find(|it| it.confirm.is_some() && is_here(it)) {
        let title = "This line is still right: accept the changed code";
        actions.push(fix(document, title, Some(citation.line)));
    }
    actions
}

pub fn walk(document: &OpenDocument) -> Option<Command> {
    let walking = Walking { path: None, uri: Some(document.uri.clone()), show: true };
    document.is_note.then(|| action("Walk this note", "askbase.note", walking))
}

/// Citations that were typed by hand are not stale, so giving them anchors is no quick fix.
pub fn anchor(document: &OpenDocument) -> Option<Command> {
    let is_typed = |it: &CheckedCitation| it.state == State::Current && it.mend.is_some();
    let has_typed = document.citations().iter().any(is_typed);
    has_typed.then(|| fix(document, "Track the citations in this note", None))
}

fn fix(document: &OpenDocument, title: &str, confirm_line: Option<u32>) -> Command {
    action(title, "askbase.fixNote", argument(document, confirm_line))
}

fn argument(document: &OpenDocument, confirm_line: Option<u32>) -> OnNote {
    OnNote { uri: document.uri.clone(), confirm_line, run: None }
}
