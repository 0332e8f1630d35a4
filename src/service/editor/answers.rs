//! Keeps the lines that answers cite at today's places.

use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::answer::{Answer, Citation, Selections, Span, State, Stop};
use crate::citation::follow::{RenameCache, Renames, Tracked, Whereabouts, follow_all};
use crate::redaction::is_hidden;
use crate::service::display::{LiveAnswer, Source, TrackedLines, sources};
use crate::service::thread_projects::ThreadProjects;
use crate::service::{Service, ThreadQuery};
use crate::text::printable;
use crate::workspace::View;

/// Each may cost the parsing of a file, and nobody reads a longer list.
const MAX_NAMED_PLACES: usize = 100;

impl Service {
    /// Follows an answer's citations into today's files, renamed ones too.
    pub fn live_answer(&self, answer: Answer, cancel: &CancellationToken) -> LiveAnswer {
        self.live_answer_with(answer, &RenameCache::default(), cancel)
    }

    /// The same, for one of many answers that may cite the same missing files.
    pub(in crate::service) fn live_answer_with(
        &self,
        mut answer: Answer,
        renames: &RenameCache,
        cancel: &CancellationToken,
    ) -> LiveAnswer {
        let written: Vec<_> = answer.citations.iter().map(|it| it.span.clone()).collect();
        self.follow_answer(&mut answer, renames, cancel);

        let view = self.workspace.view_with(&answer.selections);
        let track = |(citation, written): (&Citation, Span)| {
            let is_of_today = citation.is_checked() && citation.revision.is_none();
            let file = is_of_today.then(|| view.locate(&citation.span.path).ok())??.disk;
            let (span, anchor) = (citation.span.clone(), citation.anchor.clone());
            Some(TrackedLines { file, span, state: citation.state, written, anchor })
        };
        let cited = answer.citations.iter().zip(written).map(track).collect();
        let asked = asked_lines(&view, &answer, renames, cancel);
        LiveAnswer { answer, cited, asked, note: None }
    }

    /// The ended answers of each of the newest threads, newest first. A thread is read and followed
    /// only when it is reached.
    pub fn live_threads(
        self: &Arc<Self>,
        limit: usize,
        cancel: &CancellationToken,
    ) -> Result<impl Iterator<Item = Vec<LiveAnswer>>> {
        let threads = self.threads(&ThreadQuery { limit, ..ThreadQuery::default() })?.threads;
        let (project, renames) = (ThreadProjects::new(self).own, RenameCache::default());

        Ok(threads.into_iter().take_while(|_| !cancel.is_cancelled()).map(move |thread| {
            let answers = project.answers(&thread.row.id).unwrap_or_default();
            let ended = answers.into_iter().filter(|answer| answer.stop != Stop::Running);
            ended.map(|answer| self.live_answer_with(answer, &renames, cancel)).collect()
        }))
    }

    /// Whether an answer that is kept in memory has to be read from its thread again before it is shown.
    pub fn cites_hidden_file(&self, answer: &Answer) -> bool {
        let view = self.workspace.view_with(&answer.selections);
        answer.citations.iter().any(|it| it.is_checked() && is_hidden(&view, &it.span.path))
    }

    /// An answer's citations by file. It outlines the cited files, and never waits for the index.
    pub fn sources(&self, live: &LiveAnswer) -> Vec<Source> {
        let view = self.workspace.view_with(&live.answer.selections);
        sources(&live.answer, |position| {
            let Span { path, start_line, .. } = &live.answer.citations[position].span;
            live.file(position).filter(|_| position < MAX_NAMED_PLACES)?;
            let document = view.read(path).ok()?;
            let outline = self.index.outline(&document);
            outline.enclosing(*start_line).map(|definition| printable(&definition.qualified))
        })
    }

    /// Finds anchored lines again, each within its own file unless that may have been renamed.
    pub fn follow_lines(
        &self,
        lines: &[TrackedLines],
        may_be_rename: bool,
        cancel: &CancellationToken,
    ) -> Result<Vec<TrackedLines>> {
        let view = self.workspace.view();
        let track = |lines: &TrackedLines| {
            let path = view.path_of(&lines.file).unwrap_or_else(|| lines.span.path.clone());
            Tracked::new(Span { path, ..lines.span }, lines.anchor.as_deref())
        };
        let tracked: Vec<_> = lines.iter().map(track).collect();

        // Only line numbers come of this, so the lines of all threads can share a view.
        let paths = tracked.iter().map(|it| it.span.path.clone());
        let view = self.workspace.view_with(&Selections::of(paths));
        let cache = RenameCache::default();
        let renames = if may_be_rename { Renames::Seek(&cache) } else { Renames::Skip };
        let found = follow_all(&view, &tracked, renames, cancel)?;
        Ok(lines
            .iter()
            .cloned()
            .zip(found)
            .map(|(lines, found)| moved(&view, lines, found))
            .collect())
    }
}

/// Where the lines that were asked about are today.
fn asked_lines(
    view: &View,
    answer: &Answer,
    renames: &RenameCache,
    cancel: &CancellationToken,
) -> Option<TrackedLines> {
    let (written, anchor) = answer.selection.clone().zip(answer.selection_anchor.clone())?;
    let tracked = [Tracked::new(written.clone(), Some(&anchor))];
    let Whereabouts { span, state, .. } =
        follow_all(view, &tracked, Renames::Seek(renames), cancel).ok()?.pop()?;

    let file = view.locate(&span.path).ok()?.disk;
    Some(TrackedLines { file, span, state: Some(state), written, anchor: Some(anchor) })
}

fn moved(view: &View, mut lines: TrackedLines, found: Whereabouts) -> TrackedLines {
    if let Some(place) = view.locate(&found.span.path).ok().filter(|it| it.disk != lines.file) {
        (lines.file, lines.span.path) = (place.disk, place.path);
    }
    (lines.span.start_line, lines.span.end_line) = (found.span.start_line, found.span.end_line);
    // The search began where the lines were last seen, which may not be where they were cited.
    lines.state = Some(match found.state {
        State::Current | State::Moved if lines.span == lines.written => State::Current,
        State::Current | State::Moved => State::Moved,
        stale => stale,
    });
    lines
}
