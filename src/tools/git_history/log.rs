//! `log`: of a path, of some of its lines, or by a query.

use std::time::Duration;

use anyhow::{Result, bail};

use super::arguments::{GitHistory, existing_lines};
use super::commits;
use super::paging::{Bookmark, print_list};
use crate::answer::Span;
use crate::git::{Log, LogEntry, LogPage, Repo, Revisions};
use crate::sourced::{from_no_file, sourced};
use crate::tools::{Context, Page};

/// Commits listed by their first line.
const MAX_HEADLINES: usize = 30;

/// Commits listed with their message and changes.
const MAX_ENTRIES: usize = 8;

/// The last line of a cut log repeats the query, and must fit.
const MAX_QUERY_BYTES: usize = 300;

/// A query makes two walks, and the first must leave time for the second.
const MESSAGES_TIME_LIMIT: Duration = Duration::from_secs(4);
const CHANGED_TEXT_TIME_LIMIT: Duration = Duration::from_secs(8);

/// For naming the releases of what a walk has found, which may have used up its own time.
const RELEASES_TIME_LIMIT: Duration = Duration::from_secs(2);

/// One call of `log`.
struct Logger<'a> {
    call: &'a GitHistory,
    context: &'a Context,
    repo: &'a Repo<'a>,
    revisions: Revisions,
    start: Bookmark,
}

pub fn print(call: &GitHistory, context: &Context, repo: &Repo, page: &mut Page) -> Result<()> {
    let lists = if call.query.is_some() { 2 } else { 1 };
    let mut start = Bookmark::parse(call.revision.as_deref(), lists)?;
    let revisions = repo.revisions(start.revision.as_deref())?;
    start.pin(&revisions.tip.id);

    let logger = Logger { call, context, repo, revisions, start };
    let steps = match &call.query {
        Some(query) => logger.by_query(query, page)?.to_vec(),
        None if call.names_lines() => vec![logger.of_lines(page)?],
        None => vec![logger.of_path(page)?],
    };
    if steps.iter().any(Option::is_some) {
        page.say(from_no_file(Bookmark { steps, ..logger.start }.line(call)));
    }
    Ok(())
}

/// Each kind of log returns the steps at which its lists go on.
impl Logger<'_> {
    fn of_path(&self, page: &mut Page) -> Result<Option<usize>> {
        let log = self.list(0, MAX_HEADLINES, |at| self.repo.log(&self.revisions, at))?;
        if log.entries.is_empty() && log.gaps.is_empty() {
            self.call.check_path(self.context)?;
            let within = self.call.revision.as_deref().unwrap_or(self.repo.tip());
            page.say(from_no_file(format!("No commit in {within} changed {}.", self.place())));
        }
        let print = |page: &mut Page, entry: &LogEntry| commits::listed(page, self.repo, entry);
        Ok(print_list(page, self.room(page), &log, print))
    }

    fn of_lines(&self, page: &mut Page) -> Result<Option<usize>> {
        let Self { call, context, repo, revisions, start } = self;
        if start.is_today && repo.revisions(None)?.tip != revisions.tip {
            bail!("there has been a commit since the last page: start again, with no revision");
        }

        let revisions = Some(revisions).filter(|_| !start.is_today);
        let document = call.document(context, repo, revisions.map(|it| &it.tip))?;
        let first = call.start_line.unwrap_or(1);
        let lines = existing_lines(&document, first, call.end_line.unwrap_or(first))?;
        let span =
            Span::new(&document.path, first, lines.end - 1).label(document.revision.as_deref());
        let log = self.list(0, MAX_ENTRIES, |at| repo.log_of_lines(revisions, lines, at))?;

        page.about(&document, format!("Commits that changed {span}, newest first:{}", none(&log)));
        if log.is_uncommitted {
            page.say("These lines also have uncommitted changes; diff shows them.");
        }
        Ok(self.print_entries(page, self.room(page), &log))
    }

    fn by_query(&self, query: &str, page: &mut Page) -> Result<[Option<usize>; 2]> {
        if query.contains('\n') || query.len() > MAX_QUERY_BYTES {
            bail!("give one line of text as the query, of at most {MAX_QUERY_BYTES} bytes");
        }
        let Self { repo, revisions, start, .. } = self;
        repo.set_time_limit(MESSAGES_TIME_LIMIT);
        let by_message =
            self.list(0, MAX_ENTRIES, |at| repo.log_of_message(revisions, query, at))?;
        repo.set_time_limit(CHANGED_TEXT_TIME_LIMIT);
        let by_text = self.list(1, MAX_ENTRIES, |at| repo.log_of_text(revisions, query, at))?;

        let mut steps = [None; 2];
        page.say("Not searched: hidden and binary files, and text that is not UTF-8.");
        if start.steps[0].is_some() {
            page.say(sourced!("\nCommits whose message holds the query:{}", none(&by_message)));
            let share = if by_text.entries.is_empty() { 1 } else { 2 };
            steps[0] = self.print_entries(page, self.room(page) / share, &by_message);
        }
        if start.steps[1].is_some() {
            page.say(from_no_file(format!(
                "\nOther commits that added or removed it, in exactly that case, in {}:{}",
                self.place(),
                none(&by_text)
            )));
            steps[1] = self.print_entries(page, self.room(page), &by_text);
        }
        Ok(steps)
    }

    /// This call's part of one of the lists.
    fn list(
        &self,
        index: usize,
        limit: usize,
        read: impl FnOnce(LogPage) -> Result<Log>,
    ) -> Result<Log> {
        let log = self.start.steps[index].map(|skip| read(LogPage { skip, limit }));
        self.repo.set_time_limit(RELEASES_TIME_LIMIT);
        log.unwrap_or(Ok(Log::default()))
    }

    fn print_entries(&self, page: &mut Page, max_bytes: usize, log: &Log) -> Option<usize> {
        print_list(page, max_bytes, log, |page, entry| commits::entry(page, self.repo, entry))
    }

    /// What entries may take, with the last line kept free, and a heading that names the path.
    fn room(&self, page: &Page) -> usize {
        page.room().saturating_sub(self.start.line(self.call).len() * 2)
    }

    fn place(&self) -> &str {
        if self.repo.path.is_empty() { "the workspace" } else { &self.repo.path }
    }
}

fn none(log: &Log) -> &'static str {
    match (log.entries.is_empty(), log.next_step) {
        (true, None) => " none found.",
        (true, Some(_)) => " none yet, when time ran out.",
        (false, _) => "",
    }
}
