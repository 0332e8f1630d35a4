//! Prints commits, and records them as seen.

use crate::git::{Commit, Gap, LogEntry, Repo};
use crate::sourced::from_no_file;
use crate::tools::Page;

use super::patch::{self, PatchStyle};
use crate::text::clip;

/// A message can be one long line.
const MAX_HEADLINE_BYTES: usize = 200;

/// In a list, a message's first paragraph or two usually give its reason.
pub const LISTED_BODY_BYTES: usize = 700;

/// Prints `id date author: subject (remark)`.
pub fn headline(page: &mut Page, commit: &Commit, remark: Option<&str>) {
    let remark = remark.map(|it| format!(" ({it})")).unwrap_or_default();
    page.say(from_no_file(format!("{}{remark}", clip(&commit.to_string(), MAX_HEADLINE_BYTES))));
    page.commit(&commit.id);
}

/// Prints the rest of the message, and records the commits that it names.
pub fn body(page: &mut Page, repo: &Repo, commit: &Commit, max_bytes: usize) {
    let shown = message(page, commit, max_bytes);
    named_in(repo, &shown).into_iter().for_each(|id| page.commit(id));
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

/// "This reverts commit …" names one that an answer may name too.
pub fn named_in(repo: &Repo, text: &str) -> Vec<String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    let ids = words.filter(|it| it.len() >= 7 && it.bytes().all(|it| it.is_ascii_hexdigit()));
    ids.filter(|id| repo.resolve(id).is_ok()).map(str::to_owned).collect()
}

/// Prints a commit with its message and the changes that it is listed for.
pub fn entry(page: &mut Page, repo: &Repo, entry: &LogEntry) {
    page.say("");
    headline(page, &entry.commit, entry.note.as_deref());
    body(page, repo, &entry.commit, LISTED_BODY_BYTES);
    for diff in &entry.diffs {
        patch::print_within(page, patch::EXCERPT_BYTES, diff, PatchStyle::EXCERPT);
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
