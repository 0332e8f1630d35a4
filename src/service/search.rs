//! Searching with no model: exact matches, and passages ranked for a question.

use std::ops::{ControlFlow, Range};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::{Service, check_question};
use crate::answer::{Event, Events, Passage};
use crate::search::{Budget, Coverage, Hit, Pattern, Query, Search};
use crate::tools::{TODAY, Version, find_code};

pub struct MatchedLine<'a> {
    pub path: &'a str,
    /// The commit, for a file that is not today's.
    pub revision: Option<&'a str>,
    pub number: u32,
    pub text: &'a str,
    pattern: &'a Pattern,
}

impl MatchedLine<'_> {
    /// The bytes of the line's first match.
    pub fn first_match(&self) -> Range<usize> {
        self.pattern.find(self.text).unwrap_or_default()
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Passages {
    pub passages: Vec<Passage>,
    /// What was searched, if the passages match poorly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub searched: Option<String>,
    /// What went wrong with the index, if anything did.
    #[serde(skip)]
    pub warning: Option<String>,
}

impl Service {
    /// Hands `on_line` every matching line, in order of path. Its first error ends the search.
    pub fn search(
        &self,
        query: &Query,
        revision: Option<&str>,
        cancel: &CancellationToken,
        mut on_line: impl FnMut(MatchedLine<'_>) -> Result<()>,
    ) -> Result<Coverage> {
        let search = Search::new(query)?;
        let Version { view, index } = self.version(revision, cancel)?;

        let mut handed_over = Ok(());
        let coverage = index.search(&view, &search, cancel, |file| {
            handed_over = file.lines.iter().try_for_each(|line| {
                let (path, text) = (&file.document.path, line.text(&file.document));
                let (revision, pattern) = (file.document.revision.as_deref(), &search.pattern);
                on_line(MatchedLine { path, revision, number: line.number, text, pattern })
            });
            if handed_over.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        handed_over.map(|()| coverage)
    }

    /// The best passages for a question, best first.
    pub fn find(
        &self,
        question: &str,
        revision: Option<&str>,
        budget: Budget,
        events: &Events,
        cancel: &CancellationToken,
    ) -> Result<Passages> {
        check_question(question)?;
        let Version { view, index } = self.indexed(revision, events, cancel)?;
        let found = index.find(&view, question, budget, cancel)?;

        Ok(Passages {
            passages: found.hits.iter().map(Hit::passage).collect(),
            searched: found.weak.then(|| find_code::searched(&found, &view)).transpose()?,
            warning: index.warning(),
        })
    }

    /// Brings the index up to date, so that the next question need not wait for it.
    pub fn warm(&self, events: &Events, cancel: &CancellationToken) -> Result<()> {
        self.indexed(None, events, cancel).map(drop)
    }

    fn indexed(
        &self,
        revision: Option<&str>,
        events: &Events,
        cancel: &CancellationToken,
    ) -> Result<Version> {
        let version = self.version(revision, cancel)?;
        let progress = |done, total| events(Event::Indexing { done, total });
        version.index.refresh(&version.view, &progress, cancel)?;
        Ok(version)
    }

    fn version(&self, revision: Option<&str>, cancel: &CancellationToken) -> Result<Version> {
        self.versions(self.workspace.view().into()).named(revision.unwrap_or(TODAY), cancel)
    }
}
