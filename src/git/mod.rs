//! History, read through libgit2's object store with walks of our own, which can be stopped.
//!
//! Invariants: nothing here writes, fetches or runs anything. A name from history leaves only
//! through [`Repo::name`], and text only as a masked [`Document`] of a path that the policy shows.

mod blame;
mod changes;
mod commit;
mod file_diff;
mod halt;
mod hunks;
mod line_log;
mod log;
mod renames;
mod repo;
mod revision;
mod today;
mod tree;
mod walk;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

pub use blame::{Blame, Origin};
pub use changes::{Change, Changes};
pub use commit::Commit;
pub use file_diff::FileDiff;
pub use halt::{Gap, Halt};
pub use hunks::{Hunk, touch};
pub use log::{Entry, Log};
pub use repo::Repo;
pub use revision::{Comparison, Revisions};

use crate::workspace::{Document, View};

/// A file as it was at a revision, to open a `path@revision:line` citation.
pub fn read_at(view: &View, path: &str, revision: &str) -> Result<Document> {
    let repo = Repo::open(view, Some(path), CancellationToken::new())?;
    repo.file_at(&repo.resolve(revision)?)
}
