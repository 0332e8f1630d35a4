//! Prints commits, and records them as seen.

use super::patch;
use crate::git::{Commit, FileDiff, Gap, LogEntry, Repo};
use crate::sourced::{Sourced, from_no_file, sourced};
use crate::text::clip;
use crate::tools::Page;

/// A message can be one long line.
const MAX_HEADLINE_BYTES: usize = 200;

/// In a list, a message's first paragraph or two usually give its reason.
pub const LISTED_BODY_BYTES: usize = 700;

/// Prints `id date author: subject (remark)`.
pub fn headline(page: &mut Page, commit: &Commit, remark: Option<Sourced>) {
    let remark = remark.map(|it| sourced!(" ({})", it)).unwrap_or_default();
    page.say(sourced!("{}{}", from_no_file(clip(&commit.to_string(), MAX_HEADLINE_BYTES)), remark));
    page.commit(&commit.id);
}

/// The same for an entry of a log, with its release.
pub fn listed(page: &mut Page, repo: &Repo, entry: &LogEntry) {
    let note = repo.with_release(&entry.commit, entry.note.as_deref());
    headline(page, &entry.commit, note.map(from_no_file));
}

/// A note may give the names that some code had in these files.
pub fn note_on(diffs: &[FileDiff], note: &str) -> Sourced {
    let sides = diffs.iter().flat_map(|it| it.old.iter().chain(&it.new));
    sides.fold(from_no_file(note), |note, it| note.also_from(&it.path, it.revision.as_deref()))
}

/// Prints the rest of the message, and records the commits that it names.
pub fn body(page: &mut Page, repo: &Repo, commit: &Commit, max_bytes: usize) {
    let shown = message(page, commit, max_bytes);
    repo.commits_named_in(&shown).into_iter().for_each(|id| page.commit(id));
}

/// Prints the rest of the message, indented, and returns what it printed.
pub fn message(page: &mut Page, commit: &Commit, max_bytes: usize) -> String {
    let lines = commit.explanation().map(|line| format!("    {}", line.trim_end()));
    let text = lines.collect::<Vec<_>>().join("\n");
    let shown = clip(&text, max_bytes.min(page.room()));
    if !shown.kept.is_empty() {
        page.say(from_no_file(&shown));
    }
    shown.kept.to_owned()
}

/// Prints a commit with its message and the changes that it is listed for.
pub fn entry(page: &mut Page, repo: &Repo, entry: &LogEntry) {
    page.say("");
    listed(page, repo, entry);
    body(page, repo, &entry.commit, LISTED_BODY_BYTES);
    for diff in &entry.diffs {
        patch::print_excerpt(page, patch::EXCERPT_BYTES, diff);
    }
}

/// Says where a walk stopped short: the newest place for each reason.
pub fn gaps(page: &mut Page, gaps: &[Gap]) {
    for (index, gap) in gaps.iter().enumerate() {
        if gaps[..index].iter().all(|earlier| earlier.why != gap.why) {
            page.say(from_no_file(gap));
            page.commit(&gap.commit.id);
        }
    }
}
