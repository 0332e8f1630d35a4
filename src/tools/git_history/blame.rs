//! `blame`: lines, each run of them under the commit that last changed it.

use anyhow::Result;

use super::arguments::{GitHistory, PAGE_LINES};
use super::commits;
use crate::git::{LineOrigin, Repo};
use crate::sourced::from_no_file;
use crate::tools::{Context, Page};

pub fn print(call: &GitHistory, context: &Context, repo: &Repo, page: &mut Page) -> Result<()> {
    let revision = call.revision.as_deref().map(|it| repo.resolve(it)).transpose()?;
    let document = call.document(context, repo, revision.as_ref())?;
    let asked = call.lines(&document)?;
    let blame = repo.blame(revision, asked.start..asked.end.min(asked.start + PAGE_LINES))?;

    page.about(&document, format!("## {}", document.label()));
    commits::gaps(page, &blame.gaps);
    let mut next = asked.start;
    for run in blame.origins.chunk_by(LineOrigin::eq) {
        let is_new = !blame.origins[..(next - asked.start) as usize].contains(&run[0]);
        match &run[0] {
            LineOrigin::Commit(commit) if is_new => commits::headline(page, commit, None),
            LineOrigin::Commit(commit) => page.say(from_no_file(&commit.id)),
            LineOrigin::NoLaterThan(commit) => {
                page.say(from_no_file(format!("{} or older", commit.id)));
                page.commit(&commit.id);
            }
            LineOrigin::Uncommitted => page.say("Not committed"),
        }
        let last = next + run.len() as u32 - 1;
        next = page.numbered(&document, next, last) + 1;
        if next <= last {
            break;
        }
    }
    call.say_what_is_left(&document, next, page);
    Ok(())
}
