//! What only an editor asks for. It names files by their real paths, and keeps what it shows up
//! to date while they change.

mod answers;
mod commits;
mod documents;
mod places;
mod selection;
mod versions;

pub use documents::DocumentChecks;
pub use places::{Excerpt, FileLines, NamedPlace, places_named, quoted};
pub use selection::{Pointer, SelectedIn, Selection};
pub use versions::{OldFile, Revisions};
