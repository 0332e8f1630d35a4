//! The arguments of a call, and the file and lines that they name.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::git::{Commit, Repo};
use crate::sourced::sourced;
use crate::tools::{Context, Page, explain_failure};
use crate::workspace::{Document, FileError};

/// As for `read_file`.
pub(super) const PAGE_LINES: u32 = 400;

#[derive(Deserialize, JsonSchema)]
pub struct GitHistory {
    pub(super) action: HistoryAction,
    pub(super) path: Option<String>,
    pub(super) start_line: Option<u32>,
    pub(super) end_line: Option<u32>,
    pub(super) revision: Option<String>,
    pub(super) query: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum HistoryAction {
    Log,
    Blame,
    Show,
    Diff,
}

impl GitHistory {
    pub(super) fn names_lines(&self) -> bool {
        self.path.is_some() && (self.start_line.is_some() || self.end_line.is_some())
    }

    /// The file whose lines are meant: as it was in `commit`, or as the user has it now.
    pub(super) fn document(
        &self,
        context: &Context,
        repo: &Repo,
        commit: Option<&Commit>,
    ) -> Result<Arc<Document>> {
        match (&self.path, commit) {
            (None, _) => bail!("give the path of a file"),
            (_, Some(commit)) => repo.file_at(commit),
            (Some(path), None) => context
                .view
                .read_unstaged(path)
                .map_err(|error| explain_failure(&context.view, error)),
        }
    }

    /// When nothing was found, a path that does not exist is the likelier reason.
    pub(super) fn check_path(&self, context: &Context) -> Result<()> {
        match self.path.as_ref().map(|path| context.view.read_unstaged(path)) {
            Some(Err(error @ FileError::Missing(_))) => Err(explain_failure(&context.view, error)),
            _ => Ok(()),
        }
    }

    /// The lines asked for, half-open. With no end they run on for a page.
    pub(super) fn lines(&self, document: &Document) -> Result<Range<u32>> {
        let first = self.start_line.unwrap_or(1);
        existing_lines(
            document,
            first,
            self.end_line.unwrap_or(first.saturating_add(PAGE_LINES - 1)),
        )
    }

    pub(super) fn say_what_is_left(&self, document: &Document, next: u32, page: &mut Page) {
        let count = document.line_count();
        if next <= self.end_line.unwrap_or(count).min(count) {
            page.say(sourced!("[The file has {} lines; go on with start_line {}.]", count, next));
        }
    }
}

pub(super) fn existing_lines(document: &Document, first: u32, last: u32) -> Result<Range<u32>> {
    if first > document.line_count() {
        bail!("{} has {} lines; there is no line {first}", document.label(), document.line_count());
    }
    if last < first {
        bail!("end_line {last} is before start_line {first}");
    }
    Ok(first..last.min(document.line_count()) + 1)
}
