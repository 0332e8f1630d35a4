//! Lays out a change within so many bytes, as rows that a page or a local answer prints.

mod definitions;
mod dependents;
mod file_list;
mod rows;

use anyhow::{Result, anyhow};

pub use self::rows::{Row, page, print};
pub use super::patch::{Patch, PatchLine};
use crate::git::{ChangeReport, Comparison, Gap, Repo};
use crate::sourced::{from_no_file, sourced};
use crate::tools::{Context, TODAY, Version};

/// A squashed branch can have pages of message.
const MAX_MESSAGE_BYTES: usize = 2500;

/// How much is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The files and their hunks.
    Files,
    /// Those, after the two ends and the commits between them.
    Commits,
    /// Also the uses, the tests and the documents that depend on it.
    Dependents,
}

/// All the evidence on a range as `--diff` takes it.
pub fn explain(range: &str, context: &Context) -> Result<Vec<Row>> {
    let (repo, comparison) = find(range, context)?;
    lay_out(&repo.report(comparison)?, Depth::Dependents, &repo, context)
}

/// The version that a range ends at.
pub fn end_of(range: &str, context: &Context) -> Result<Version> {
    at_end(&find(range, context)?.1, context)
}

fn at_end(comparison: &Comparison, context: &Context) -> Result<Version> {
    context.versions.named(comparison.tip.as_ref().map_or(TODAY, |tip| &tip.id), &context.cancel)
}

/// The first root in which a range changes anything.
fn find<'a>(range: &str, context: &'a Context) -> Result<(Repo<'a>, Comparison)> {
    let mut failure = None;
    for root in context.view.roots() {
        let found = Repo::of_root(&context.view, root, &context.cancel)
            .and_then(|repo| repo.change_named(range).map(|it| (repo, it)));
        match found {
            Ok(found) => return Ok(found),
            Err(why) => failure = failure.or(Some(why)),
        }
    }
    Err(failure.unwrap_or_else(|| anyhow!("no folder is open")))
}

/// `context.max_bytes` is the room for the rows.
pub fn lay_out(
    report: &ChangeReport,
    depth: Depth,
    repo: &Repo,
    context: &Context,
) -> Result<Vec<Row>> {
    let room = context.max_bytes;
    let mut rows =
        if depth == Depth::Files { Vec::new() } else { ends_and_commits(report, repo, room) };
    rows.extend(report.warnings.iter().map(|it| Row::Say(from_no_file(it))));

    let dependents = match depth {
        Depth::Dependents => dependents::rows(
            report,
            room / 3,
            &context.with(&at_end(&report.comparison, context)?),
        )?,
        _ => Vec::new(),
    };
    let left =
        |rows: &[Row]| room.saturating_sub(rows.iter().chain(&dependents).map(Row::bytes).sum());
    rows.extend(file_list::rows(
        report,
        left(&rows) / if depth == Depth::Dependents { 4 } else { 2 },
    ));
    rows.extend(definitions::rows(report, left(&rows), depth == Depth::Dependents));
    rows.extend(dependents);
    Ok(rows)
}

fn ends_and_commits(report: &ChangeReport, repo: &Repo, room: usize) -> Vec<Row> {
    let Comparison { base, tip, base_is } = &report.comparison;
    let to = tip.as_ref().map_or("today's files, uncommitted work included", |it| &it.id);
    let from = base.as_ref().map_or("nothing", |it| &it.id);
    let ids = base.iter().chain(tip).map(|it| it.id.clone()).collect();
    let mut rows =
        vec![Row::Naming(from_no_file(format!("From {from} ({base_is}) to {to}.")), ids)];

    let listed = &report.commits[..report.commits.len().min((room / 1000).max(1))];
    let message_bytes = (room / 8 / listed.len().max(1)).min(MAX_MESSAGE_BYTES);
    let mut last_release = None;
    for commit in listed {
        // The commits of one change mostly share their release.
        let release = repo.release_of(commit).map(|it| it.to_string());
        let note = release.clone().filter(|_| release != last_release);
        rows.push(Row::Commit { commit: commit.clone(), note, message_bytes });
        last_release = release;
    }

    if report.has_older_commits || listed.len() < report.commits.len() {
        rows.push(Row::Item(sourced!("[and older commits than these {}]", listed.len())));
    }
    let stop = |gap: &Gap| Row::Naming(from_no_file(gap), vec![gap.commit.id.clone()]);
    rows.extend(report.gaps.first().map(stop));
    rows
}
