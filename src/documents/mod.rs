//! Checks the places that documents name. A note is a document whose citations are links that
//! carry their own anchors.
//!
//! A check finds the `references`, decides which files they mean (`resolve`), follows those with an
//! anchor and judges the `unanchored` ones, and words the `findings`.
//!
//! Invariant: a document and the workspace are all that checking needs. `docs/anchors.md` has the format.

mod check;
mod compose;
mod findings;
mod folder;
mod link;
mod model_links;
mod paths;
mod references;
mod report;
mod resolve;
mod saved;
#[cfg(test)]
mod tests;
mod unanchored;
mod wording;

pub use check::{check, check_text, staleness};
pub use compose::{Composed, compose};
pub use folder::{NotesFolder, is_markdown, markdown_below, visible_folder};
pub use report::{CheckReport, CheckedCitation, CheckedDocument};
pub use resolve::{DocumentKind, Unchecked};
pub use saved::from_answers;
