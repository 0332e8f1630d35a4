//! Chooses the commits that answer a question about some code's history.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::trace::{Chapter, Trail};
use crate::git::{Commit, FileDiff, Repo};
use crate::text::counted;

const MAX_CHANGES_EXPLAINED: usize = 4;
const MAX_CHANGES_LISTED: usize = 3;
const MAX_AUTHORS: usize = 3;
/// More runs of line numbers than this are counted instead.
const MAX_RUNS_SPELLED: usize = 4;
/// Tracing the code may have used up its own time.
const RELEASES_TIME_LIMIT: Duration = Duration::from_secs(2);

/// What the question wants to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Angle {
    Origin,
    LastChange,
    /// Why the code is as it is.
    Reasons,
    /// Who wrote it: some lines as they are today, or else the code at first.
    Author,
}

pub struct Story {
    /// Sentences that qualify the rest.
    pub caveats: Vec<String>,
    /// The one that answers the question comes first.
    pub parts: Vec<StoryPart>,
    /// Sentences on the commits that are not shown.
    pub remarks: Vec<String>,
    /// Every commit that is named, in the sentences and messages too.
    pub commit_ids: Vec<String>,
}

pub struct StoryPart {
    pub title: &'static str,
    pub commits: Vec<StoryCommit>,
    /// The commits are given with their messages and changes.
    pub is_detailed: bool,
}

pub struct StoryCommit {
    pub commit: Commit,
    pub note: Option<String>,
    pub diff: Option<FileDiff>,
}

pub fn story(mut trail: Trail, angle: Angle, repo: &Repo) -> Story {
    let caveats = caveats(&trail);
    let (mut changes, origin) = (std::mem::take(&mut trail.changes), trail.origin.take());
    let introduced =
        if changes.is_empty() { "Introduced, and not changed since" } else { "Introduced" };
    let is_origin_wanted = angle != Angle::LastChange || changes.is_empty();
    let origin = part(introduced, Vec::from_iter(origin), is_origin_wanted);

    let mut parts = match angle {
        Angle::Origin | Angle::Author => {
            let weightiest = take_weightiest(&mut changes, &trail.signature, MAX_CHANGES_LISTED);
            vec![origin, part("Main changes since", weightiest, false)]
        }
        Angle::LastChange => {
            let mut take = |count: usize| changes.drain(..count.min(changes.len())).collect();
            let last = part("Last changed", take(1), true);
            vec![last, part("Before that", take(MAX_CHANGES_LISTED - 1), false), origin]
        }
        Angle::Reasons => {
            let weightiest = take_weightiest(&mut changes, &trail.signature, MAX_CHANGES_EXPLAINED);
            vec![part("Main changes", weightiest, true), origin]
        }
    };
    parts.retain(|part| !part.commits.is_empty());
    repo.set_time_limit(RELEASES_TIME_LIMIT);
    for told in parts.iter_mut().flat_map(|part| &mut part.commits) {
        told.note = repo.with_release(&told.commit, told.note.as_deref());
    }

    let told = parts.iter().flat_map(|part| &part.commits).map(|told| &told.commit);
    let in_messages = told.clone().flat_map(|commit| repo.commits_named_in(commit.body()));
    let in_sentences =
        trail.passed_over.first().into_iter().chain(trail.gaps.first().map(|it| &it.commit));
    let commit_ids = told.chain(in_sentences).map(|it| it.id.clone()).chain(in_messages).collect();
    let mut remarks = remarks(&trail, changes.len());
    remarks.extend(repo.remark_on_releases().filter(|_| angle == Angle::Origin).map(String::from));
    Story { caveats, remarks, parts, commit_ids }
}

/// Those that wrote most of today's lines, newest first. The signature only breaks ties, since
/// type annotations rewrite it and change nothing.
fn take_weightiest(
    changes: &mut Vec<Chapter>,
    signature: &Range<u32>,
    count: usize,
) -> Vec<Chapter> {
    let weight =
        |lines: &[u32]| (lines.iter().filter(|it| !signature.contains(it)).count(), lines.len());
    let mut ranked: Vec<_> =
        changes.iter().map(|it| (weight(&it.lines), it.commit.id.clone())).collect();
    ranked.sort_by_key(|(weight, _)| Reverse(*weight));
    ranked.truncate(count);
    changes.extract_if(.., |it| ranked.iter().any(|(_, id)| *id == it.commit.id)).collect()
}

fn part(title: &'static str, chapters: Vec<Chapter>, is_detailed: bool) -> StoryPart {
    let told = |Chapter { commit, mut notes, lines, diff }| {
        notes.extend(spell_lines(lines).map(|lines| format!("wrote {lines}")));
        StoryCommit { commit, note: Some(notes.join("; ")).filter(|it| !it.is_empty()), diff }
    };
    StoryPart { title, commits: chapters.into_iter().map(told).collect(), is_detailed }
}

fn caveats(trail: &Trail) -> Vec<String> {
    let uncommitted = match spell_lines(trail.uncommitted_lines.clone()) {
        Some(lines) => Some(format!("Not committed yet: {lines}.")),
        None => trail
            .has_uncommitted_change
            .then(|| "It has changes that are not committed yet.".into()),
    };
    let cut = trail.gaps.first().map(|gap| {
        let Commit { id, date, .. } = &gap.commit;
        format!(
            "The history is cut at {id} ({date}), so this code's origin is not known: {}.",
            gap.why
        )
    });
    uncommitted.into_iter().chain(cut).collect()
}

fn remarks(trail: &Trail, other_changes: usize) -> Vec<String> {
    let mut left_out = Vec::new();
    if other_changes > 0 && trail.authors.is_empty() {
        left_out.push(counted(other_changes, "other change"));
    }
    if let Some(Commit { id, date, .. }) = trail.passed_over.first() {
        let (count, latest) = (trail.passed_over.len(), format!("{id}, {date}"));
        let latest = if count == 1 { latest } else { format!("the latest: {latest}") };
        let recent = if trail.authors.is_empty() { "commit" } else { "recent commit" };
        let commits = counted(count, recent);
        left_out
            .push(format!("{commits} that only moved it or changed comments or layout ({latest})"));
    }
    let left_out =
        (!left_out.is_empty()).then(|| format!("Left out: {}.", left_out.join(", and ")));
    main_authors(&trail.authors).into_iter().chain(left_out).collect()
}

fn main_authors(authors: &[String]) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    authors.iter().for_each(|author| *counts.entry(author).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| Reverse(*count));

    let main = counts.iter().take(MAX_AUTHORS).map(|(author, count)| format!("{author} ({count})"));
    let (total, main) = (authors.len(), main.collect::<Vec<_>>().join(", "));
    (total > 1)
        .then(|| format!("Of the {total} commits found for the file, the most are by {main}."))
}

/// "line 3", "lines 3-5, 9" or "12 of its lines".
fn spell_lines(mut lines: Vec<u32>) -> Option<String> {
    lines.sort_unstable();
    let spell = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = lines.chunk_by(|a, b| a + 1 == *b).map(spell).collect();
    match lines.len() {
        0 => None,
        1 => Some(format!("line {}", runs[0])),
        _ if runs.len() <= MAX_RUNS_SPELLED => Some(format!("lines {}", runs.join(", "))),
        count => Some(format!("{count} of its lines")),
    }
}
