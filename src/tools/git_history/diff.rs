//! `diff`: every changed file and definition, as many hunks as fit, and what depends on them.

use std::slice;
use std::time::Duration;

use anyhow::Result;

use super::change::{self, Depth, Row};
use super::{GitHistory, patch};
use crate::git::{Change, ChangeReport, Repo};
use crate::sourced::from_no_file;
use crate::tools::{Context, Page};

const PRINTING_TIME_LIMIT: Duration = Duration::from_secs(3);

pub fn print(call: &GitHistory, context: &Context, repo: &Repo, page: &mut Page) -> Result<()> {
    let report = repo.report(repo.comparison(call.revision.as_deref())?)?;
    let depth = match call.path {
        None => Depth::Dependents,
        Some(_) if call.names_lines() => Depth::Files,
        Some(_) => Depth::Commits,
    };
    print_report(call, &report, depth, context, repo, page)?;
    if report.files.is_empty() && report.hidden == 0 {
        call.check_path(context)?;
    }
    Ok(())
}

pub fn print_report(
    call: &GitHistory,
    report: &ChangeReport,
    depth: Depth,
    context: &Context,
    repo: &Repo,
    page: &mut Page,
) -> Result<()> {
    let context = Context { max_bytes: page.room(), ..context.clone() };
    let mut rows = change::lay_out(report, depth, repo, &context)?;
    match report.files.as_slice() {
        [only] if only.change.path == repo.path && only.change.submodule().is_none() => {
            rows.retain(|row| !matches!(row, Row::File(_) | Row::Edit { .. } | Row::LeftOut(_)));
            change::print(page, &rows);
            print_named(call, repo, &only.change, page)
        }
        _ => change::print(page, &rows),
    }
    Ok(())
}

/// A file that was asked for by name is never folded, and can be paged through.
fn print_named(call: &GitHistory, repo: &Repo, change: &Change, page: &mut Page) {
    repo.set_time_limit(PRINTING_TIME_LIMIT);
    match repo.diff(change) {
        Ok(mut diff) => {
            let end = call.end_line.map_or(u32::MAX, |last| last.saturating_add(1));
            // From a line earlier, to take in what was deleted just above the first.
            diff.keep_within(slice::from_ref(&(call.start_line.map_or(0, |first| first - 1)..end)));
            if !patch::print_file(page, &diff) {
                page.say("[Go on from there with start_line.]");
            }
        }
        Err(why) => page.say(from_no_file(format!("Its lines cannot be shown: {why}."))),
    }
}
