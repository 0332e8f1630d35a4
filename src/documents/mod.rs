//! Checks the places and names that documents mention, and writes notes. A note is a document whose
//! citations are links that carry their own anchors.
//!
//! A check reads the `prose`, finds the `references` and `names`, and decides which files they mean
//! (`resolve`). It follows those with an anchor, judges the `unanchored` ones, compares them with the
//! `past`, and words the result (`telling`).
//!
//! Invariant: a mend is made only where it is certain what was meant.

mod check;
mod compose;
mod finding;
mod folder;
mod link;
mod meaning;
mod model_links;
mod names;
mod past;
mod paths;
mod prose;
mod references;
mod report;
mod resolve;
mod saved;
mod since;
mod stray_quote;
mod telling;
#[cfg(test)]
mod tests;
mod today;
mod unanchored;
mod unchecked;
mod wording;

pub use check::{History, check, check_text, outdated, staleness};
pub use compose::compose;
pub use folder::{
    DocumentKind, NotesFolder, documents_below, is_document, is_markdown, visible_folder,
};
pub use past::DocumentPast;
pub use report::{CheckReport, CheckedCitation, CheckedDocument, LostName};
pub use saved::from_answers;
pub use unchecked::Unchecked;
pub use wording::tells_of_other_times;
