//! `show`: a commit, or a file as it was in one.

use anyhow::Result;

use super::change::Depth;
use super::{GitHistory, commits, diff};
use crate::git::Repo;
use crate::sourced::from_no_file;
use crate::tools::{Context, Page};
use crate::workspace::Document;

/// A squashed branch can have pages of message.
const MAX_BODY_BYTES: usize = 4000;

/// With a path and no lines, the call may mean the commit's change or the file. A file up to this
/// long is shown as well, which is cheaper than a second call.
const SHORT_FILE_LINES: u32 = 100;

pub fn print(call: &GitHistory, context: &Context, repo: &Repo, page: &mut Page) -> Result<()> {
    let commit = repo.resolve(call.revision.as_deref().unwrap_or(repo.tip()))?;
    if call.names_lines() {
        return file(call, &*repo.file_at(&commit)?, page);
    }

    let remark = commit.is_merge.then_some("a merge, compared with its first parent");
    commits::headline(page, &commit, repo.with_release(&commit, remark).map(from_no_file));
    repo.remark_on_releases().into_iter().for_each(|remark| page.say(remark));
    commits::body(page, repo, &commit, MAX_BODY_BYTES.min(page.room() / 3));
    let mut letter = None;
    match repo.against_parent(commit.clone()).and_then(|it| repo.report(it)) {
        Ok(report) => {
            diff::print_report(call, &report, Depth::Files, context, repo, page)?;
            let mut changes = report.files.iter().map(|it| &it.change);
            letter = changes.find(|it| it.path == repo.path).map(|it| it.letter());
        }
        Err(why) => page.say(from_no_file(format!("Its changes cannot be shown: {why}."))),
    }

    let document = call.path.as_ref().and_then(|_| repo.file_at(&commit).ok());
    match (document.filter(|it| it.line_count() > 0), letter) {
        // All of an added file is in its diff.
        (None, _) | (_, Some('A')) => {}
        (Some(document), Some(_)) if document.line_count() > SHORT_FILE_LINES => {
            page.say("[To read the file as it was then, give start_line.]");
        }
        (Some(document), _) => file(call, &document, page)?,
    }
    Ok(())
}

fn file(call: &GitHistory, document: &Document, page: &mut Page) -> Result<()> {
    let lines = call.lines(document)?;
    let next = page.passage(document, lines.start, lines.end - 1, "") + 1;
    call.say_what_is_left(document, next, page);
    Ok(())
}
