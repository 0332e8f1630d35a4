//! `diff`: every changed file, then as many hunks as fit, source first.

use std::cmp::Reverse;
use std::slice;
use std::time::Duration;

use anyhow::Result;

use super::file_list::MeasuredChange;
use super::patch::{self, PatchStyle};
use super::{GitHistory, commits, file_list};
use crate::git::{Change, Changes, Comparison, LogPage, Repo};
use crate::search::role;
use crate::sourced::from_no_file;
use crate::text::fair_share;
use crate::tools::{Context, Page};

const MAX_LISTED_COMMITS: usize = 15;
const COMMITS_TIME_LIMIT: Duration = Duration::from_secs(1);

/// Counting lines reads every changed file. Past this time, the rest are listed with no counts.
const COUNTING_TIME_LIMIT: Duration = Duration::from_secs(4);
const PRINTING_TIME_LIMIT: Duration = Duration::from_secs(3);

/// Less of a file than this says too little to be worth its heading.
const MIN_SHARE_BYTES: usize = 900;

const LOCK_FILE_ENDINGS: [&str; 7] =
    [".lock", "-lock.json", "-lock.yaml", ".lock.json", "shrinkwrap.json", "go.sum", ".resolved"];

pub fn print(call: &GitHistory, context: &Context, repo: &Repo, page: &mut Page) -> Result<()> {
    let comparison = repo.comparison(call.revision.as_deref())?;
    let changes = repo.changes(&comparison)?;

    let Comparison { base, tip, base_is } = &comparison;
    let to = tip.as_ref().map_or("today's files, uncommitted work included", |it| &it.id);
    let from = base.as_ref().map_or("nothing", |it| &it.id);
    page.say(from_no_file(format!("From {from} ({base_is}) to {to}.")));
    base.iter().chain(tip).for_each(|commit| page.commit(&commit.id));

    if !call.names_lines()
        && let Err(why) = print_commits(repo, &comparison, page)
    {
        page.say(from_no_file(format!("The commits between them are not listed: {why}.")));
    }
    print_changes(call, repo, &changes, page);
    if changes.files.is_empty() && changes.hidden == 0 {
        call.check_path(context)?;
    }
    Ok(())
}

fn print_commits(repo: &Repo, comparison: &Comparison, page: &mut Page) -> Result<()> {
    let Some(base) = &comparison.base else { return Ok(()) };
    let tip = comparison.tip.clone().map_or_else(|| repo.resolve("HEAD"), Ok)?;
    repo.set_time_limit(COMMITS_TIME_LIMIT);
    let limit = MAX_LISTED_COMMITS.min(page.room() / 1000);
    let log = repo.log(&repo.between(base, tip)?, LogPage::first(limit))?;
    log.entries.iter().for_each(|entry| commits::headline(page, &entry.commit, None));
    if log.next_step.is_some() {
        page.say("[and older commits]");
    }
    commits::gaps(page, &log.gaps);
    Ok(())
}

pub fn print_changes(call: &GitHistory, repo: &Repo, changes: &Changes, page: &mut Page) {
    changes.warnings.iter().for_each(|warning| page.say(from_no_file(warning)));
    repo.set_time_limit(COUNTING_TIME_LIMIT);
    let files: Vec<MeasuredChange> = changes.files.iter().map(|it| measure(repo, it)).collect();
    file_list::print(&files, changes.hidden, page);
    repo.set_time_limit(PRINTING_TIME_LIMIT);
    match changes.files.as_slice() {
        [only] if only.path == repo.path && only.submodule().is_none() => {
            print_named(call, repo, only, page)
        }
        _ => print_hunks(repo, &files, page),
    }
}

fn measure<'a>(repo: &Repo, change: &'a Change) -> MeasuredChange<'a> {
    let diff = match change.submodule() {
        Some(what) => Err(what),
        None => repo.diff(change).map_err(|why| why.in_brief().to_owned()),
    };
    let size = |style| diff.as_ref().map_or(0, |it| patch::size(it, style));
    let (bytes, full_bytes) = (size(PatchStyle::TIGHT), size(PatchStyle::FULL));
    MeasuredChange { change, counts: diff.map(|it| it.counts()), bytes, full_bytes }
}

/// A file that was asked for by name is never folded, and can be paged through.
fn print_named(call: &GitHistory, repo: &Repo, change: &Change, page: &mut Page) {
    match repo.diff(change) {
        Ok(mut diff) => {
            let end = call.end_line.map_or(u32::MAX, |last| last.saturating_add(1));
            // From a line earlier, to take in what was deleted just above the first.
            diff.keep_within(slice::from_ref(&(call.start_line.map_or(0, |first| first - 1)..end)));
            if !patch::print_within(page, page.room(), &diff, PatchStyle::FULL) {
                page.say("[Go on from there with start_line.]");
            }
        }
        Err(why) => page.say(from_no_file(format!("Its lines cannot be shown: {why}."))),
    }
}

fn print_hunks(repo: &Repo, files: &[MeasuredChange], page: &mut Page) {
    let has_hunks = |file: &&MeasuredChange| file.counts.as_ref().is_ok_and(|it| *it != (0, 0));
    let (folded, mut shown): (Vec<_>, Vec<_>) = files.iter().filter(has_hunks).partition(|file| {
        let path = &file.change.path;
        file.change.letter() == 'D' || LOCK_FILE_ENDINGS.iter().any(|it| path.ends_with(it))
    });
    shown.sort_by_key(|file| role(&file.change.path));

    let (mut left_out, mut is_cut) = (0, false);
    for tier in shown.chunk_by(|a, b| role(&a.change.path) == role(&b.change.path)) {
        let all_fit = tier.iter().map(|file| file.full_bytes).sum::<usize>() <= page.room();
        let style = if all_fit { PatchStyle::FULL } else { PatchStyle::TIGHT };
        let share = fair_share(tier.iter().map(|file| file.bytes).collect(), page.room());
        // If not all fit, the largest changes say most about the whole.
        let mut tier = tier.to_vec();
        if share < MIN_SHARE_BYTES {
            tier.sort_by_key(|file| Reverse(file.bytes));
        }

        let share = share.max(MIN_SHARE_BYTES);
        for file in tier {
            let fits = page.room() >= file.bytes.min(MIN_SHARE_BYTES);
            match fits.then(|| repo.diff(file.change)) {
                // The start of such a diff is mostly imports.
                Some(Ok(diff))
                    if file.bytes / 2 > share && patch::print_digest(page, share, &diff) =>
                {
                    is_cut = true
                }
                Some(Ok(diff)) => is_cut |= !patch::print_within(page, share, &diff, style),
                _ => left_out += 1,
            }
        }
    }

    let remarks = [
        (left_out > 0).then(|| format!("{left_out} more did not fit. ")),
        (!folded.is_empty()).then(|| "Deleted files and lock files are folded. ".to_owned()),
    ];
    let remarks: String = remarks.into_iter().flatten().collect();
    if is_cut || !remarks.is_empty() {
        page.say(from_no_file(format!(
            "[{remarks}Give a file or folder as path to see all of its changes.]"
        )));
    }
}
