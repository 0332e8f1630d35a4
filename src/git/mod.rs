//! History, read through libgit2's object store with walks of our own, which can be stopped.
//!
//! Invariants: nothing here fetches, runs anything, or writes outside the cache. A file's name or text
//! leaves only through `gate.rs`, and text only as a masked `Document`.

mod ancestry;
mod blame;
mod changes;
mod commit;
mod departures;
mod error;
mod file_diff;
mod filtered;
mod gate;
mod hunks;
mod ignored_commits;
mod large_folders;
mod line_log;
mod log;
mod move_cache;
mod moves;
mod pair;
mod past;
mod path_walk;
mod pushed;
mod references;
mod releases;
mod renames;
mod repo;
mod report;
mod revision;
mod revisit;
mod story;
mod text_log;
mod tree;
mod uncommitted;
mod version;
mod walk;

use std::collections::HashMap;

use tokio_util::sync::CancellationToken;

pub use blame::{Blame, LineOrigin};
pub use changes::{Change, Changes};
pub use commit::Commit;
pub use departures::{Departure, departures, new_files};
pub use error::{Gap, HistoryError};
pub use file_diff::FileDiff;
pub use hunks::{Hunk, touch};
pub use log::{Log, LogEntry, LogPage};
pub use past::{Birth, CommitId, Lineage, Loss, Past, Read, Recent};
pub use pushed::Remote;
pub use repo::Repo;
pub use report::{ChangeReport, ChangedFile, Edit, EditKind, Reach, Reached};
pub use revision::{Comparison, RefKind, Revisions};
pub use revisit::{FormerHome, PastEdit, PastFile};
pub use story::{Angle, Extent, Story, StoryCommit, StoryPart, Topic};
pub use version::{read_at, view_at};

use crate::workspace::View;

/// Which of some files, each a workspace path with the revision at which it was read, git knows
/// to have been moved to a hidden path since.
pub fn moved_to_hidden<'a>(
    view: &View,
    files: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
) -> Vec<(&'a str, Option<&'a str>)> {
    let mut repos = HashMap::new();
    let mut was_moved = |path, revision| {
        let disk = view.locate(path).ok().filter(|place| !place.read_only)?.disk;
        let open = || Repo::open(view, Some(path), CancellationToken::new()).ok();
        let repo = repos.entry(view.repository_of(&disk)?.to_owned()).or_insert_with(open);
        repo.as_ref()?.was_read_before_a_move(&disk, revision).ok()
    };

    let mut known = view.moved_to_hidden.lock();
    let is_hidden = |&(path, revision): &(&'a str, Option<&'a str>)| {
        let verdict = known.entry((path.to_owned(), revision.map(String::from)));
        *verdict.or_insert_with(|| was_moved(path, revision) == Some(true))
    };
    files.into_iter().filter(is_hidden).collect()
}
