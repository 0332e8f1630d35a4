//! Keeps the lines that answers cite at today's places.

use std::sync::Arc;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::answer::{Answer, Citation, Span, State, Stop};
use crate::citation::follow::{RenameCache, Renames, Tracked, Whereabouts, follow_all};
use crate::service::display::{LiveAnswer, Source, TrackedLines, sources};
use crate::service::homes::Homes;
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

        let view = self.workspace.view();
        let track = |(citation, written): (&Citation, Span)| {
            let is_of_today = citation.is_checked() && citation.revision.is_none();
            // It may lie in an ignored file or an untitled buffer that the user asked about.
            is_of_today.then(|| view.grant(&citation.span.path))?;
            let file = view.locate(&citation.span.path).ok()?.disk;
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
        let (home, renames) = (Homes::new(self).own, RenameCache::default());

        Ok(threads.into_iter().take_while(|_| !cancel.is_cancelled()).map(move |thread| {
            let answers = home.answers(&thread.row.id).unwrap_or_default();
            let ended = answers.into_iter().filter(|answer| answer.stop != Stop::Running);
            ended.map(|answer| self.live_answer_with(answer, &renames, cancel)).collect()
        }))
    }

    /// An answer's citations by file. It outlines the cited files, and never waits for the index.
    pub fn sources(&self, live: &LiveAnswer) -> Vec<Source> {
        let view = self.workspace.view();
        sources(&live.answer, |position| {
            let Span { path, start_line, .. } = &live.answer.citations[position].span;
            live.file(position).filter(|_| position < MAX_NAMED_PLACES)?;
            view.grant(path);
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
            // Only line numbers come of this, so it may look into a file that the user selected in.
            view.grant(&path);
            Tracked::new(Span { path, ..lines.span }, lines.anchor.as_deref())
        };
        let tracked: Vec<_> = lines.iter().map(track).collect();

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
    view.grant(&written.path);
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
