//! Actions in a note.

use serde_json::json;
use tower_lsp_server::ls_types::Range;

use super::Action;
use crate::answer::State;
use crate::lsp::documents::OpenDocument;
use crate::notes::NoteCitation;

/// Quick fixes for the stale citations in a range, or, when the user asks, anywhere in the note.
pub fn fixes(document: &OpenDocument, range: Range, invoked: bool) -> Vec<Action> {
    let Some(note) = &document.note else { return Vec::new() };
    let (first, last) = document.text.file_lines(range);
    let is_here = |citation: &NoteCitation| (first..=last).contains(&citation.line);
    let stale =
        note.citations.iter().filter(|it| it.state != State::Current && (invoked || is_here(it)));
    let argument = json!({"uri": document.uri});
    let mut actions = Vec::new();
    if stale.clone().any(|citation| citation.mend.is_some()) {
        actions.push(Action::new(
            "Update the citations that moved",
            "askbase.fixNote",
            argument.clone(),
        ));
    }
    if stale.clone().any(|citation| citation.state != State::Moved) {
        actions.push(Action::new("Refresh this note", "askbase.refreshNote", argument));
    }
    if let Some(citation) =
        stale.clone().find(|citation| citation.confirm.is_some() && is_here(citation))
    {
        let argument = json!({"uri": document.uri, "confirm_line": citation.line});
        actions.push(Action::new(
            "This line is still right: accept the changed code",
            "askbase.fixNote",
            argument,
        ));
    }
    actions
}

/// Citations that were typed by hand are not stale, so giving them anchors is no quick fix.
pub fn anchor(document: &OpenDocument) -> Option<Action> {
    let mut citations = document.note.as_ref()?.citations.iter();
    citations.any(|citation| citation.state == State::Current && citation.mend.is_some()).then(
        || {
            Action::new(
                "Track the citations in this note",
                "askbase.fixNote",
                json!({"uri": document.uri}),
            )
        },
    )
}
