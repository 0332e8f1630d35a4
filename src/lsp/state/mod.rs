//! All that the server remembers.
//!
//! Invariant: nothing here knows a handler or sends a message.

pub mod disk_watch;
pub mod documents;
mod line_edit;
pub mod pages;
pub mod recent_answers;
pub mod runs;
pub mod setup;

use std::path::PathBuf;

use tower_lsp_server::ls_types::DidChangeTextDocumentParams;

use documents::Documents;
use recent_answers::RecentAnswers;

/// What a keystroke changes, and what hover and code actions read. It is never locked across
/// slow work.
#[derive(Default)]
pub struct EditingState {
    pub documents: Documents,
    pub answers: RecentAnswers,
    pub sent: Vec<SentProposal>,
    /// The file of the note that a panel fetched last.
    pub walked: Option<PathBuf>,
}

/// A proposal that the editor was asked to apply, and that has not been seen to land.
#[derive(Clone, PartialEq)]
pub struct SentProposal {
    pub thread: String,
    pub id: String,
    pub path: String,
    pub file: PathBuf,
}

impl EditingState {
    /// Edits a document, and moves the lines that answers and notes cite in it.
    pub fn edit(&mut self, params: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.begin_edit(&params.text_document) else { return };
        for change in params.content_changes {
            let Some(edit) = line_edit::apply(&mut document.text, change) else { continue };
            document.claims.iter_mut().for_each(|claim| edit.shift(&mut claim.span));
            self.answers.shift(&document.file, edit);
        }
    }
}
