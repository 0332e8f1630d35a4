//! Saving answers as notes, and following an answer's citations.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use tokio_util::sync::CancellationToken;

use super::Service;
use crate::answer::{Answer, Citation, ProposalSummary, State};
use crate::citation::claim;
use crate::citation::follow::{RenameCache, Renames, Tracked, follow_all};
use crate::documents::{self, NotesFolder};
use crate::proposal::{Edit, Target, apply};
use crate::workspace::{FileError, Hidden};

/// Which answers of a thread a note holds.
#[derive(Clone, Copy)]
pub enum Saved {
    /// By its position from 0, or else the last.
    Answer(Option<usize>),
    WholeThread,
}

impl Service {
    /// Proposes answers as a new note, with no model call.
    pub fn save_as_note(
        &self,
        thread: &str,
        saved: Saved,
        name: Option<&str>,
    ) -> Result<ProposalSummary> {
        let (all, view) = (self.thread(thread)?, self.workspace.view());
        let answers = match saved {
            Saved::Answer(Some(index)) => all.get(index..=index),
            Saved::Answer(None) => all.last().map(std::slice::from_ref),
            Saved::WholeThread => Some(&all[..]),
        };
        let Some(answers @ [first, ..]) = answers else {
            bail!("thread {thread} has no such answer: it has {}", all.len());
        };

        let path = match name {
            Some(name) => self.notes_folder().place(&view, name)?,
            None => self.notes_folder().free_path(&view, &first.question)?,
        };
        let is_free = Target::open(&view, &path)?.text().is_none_or(str::is_empty);
        ensure!(is_free, "{path} already exists: choose another name");

        let text = documents::from_answers(&view, &path, answers)?;
        let last = first.index + answers.len() - 1;
        Ok(self.proposals_of(thread).add_note(&path, &text, last)?.summary())
    }

    pub fn is_note(&self, path: &str) -> bool {
        self.notes_folder().holds(path)
    }

    /// The workspace paths of all notes on disk.
    pub fn note_paths(&self) -> Result<Vec<String>> {
        self.notes_folder().list(&self.workspace.view())
    }

    /// Shows a stored answer's citations as they stand today: in their states, their places and its text.
    pub(super) fn follow_answer(
        &self,
        answer: &mut Answer,
        renames: &RenameCache,
        cancel: &CancellationToken,
    ) {
        match self.follow_citations(answer, renames, cancel) {
            Ok(()) => relabel_moved(answer),
            Err(error) => answer.warnings.push(format!("the citations may have moved: {error:#}")),
        }
    }

    /// Gives each citation that has an anchor its state and today's place.
    fn follow_citations(
        &self,
        answer: &mut Answer,
        renames: &RenameCache,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let view = self.workspace.view_with(&answer.selections);
        // What has become of a file in a folder that is not open cannot be told.
        let is_outside = |path: &str| {
            matches!(view.locate(path), Err(FileError::Hidden(_, Hidden::Outside)))
                && Path::new(path).is_absolute()
                && Path::new(path).exists()
        };
        let tracked = |citation: &Citation| {
            let tracked = Tracked::new(citation.span.clone(), citation.anchor.as_deref());
            (tracked.anchor.is_some() && !is_outside(&citation.span.path)).then_some(tracked)
        };
        let (cited, citations): (Vec<_>, Vec<_>) =
            answer.citations.iter_mut().filter_map(|it| Some((tracked(it)?, it))).unzip();
        let found = follow_all(&view, &cited, Renames::Seek(renames), cancel)?;
        for (citation, found) in citations.into_iter().zip(found) {
            (citation.state, citation.span) = (Some(found.state), found.span);
        }
        Ok(())
    }

    pub(super) fn notes_folder(&self) -> NotesFolder {
        NotesFolder::new(self.workspace.roots(), &self.settings().notes_dir)
    }
}

/// Writes today's place wherever the text spells a citation that has moved.
fn relabel_moved(answer: &mut Answer) {
    let mut mentions = Vec::new();
    for citation in &mut answer.citations {
        let may_have_moved = matches!(citation.state, Some(State::Moved | State::Changed));
        let label = may_have_moved.then(|| citation.label());
        let spelled =
            citation.mentions.iter_mut().filter(|it| answer.text.get((**it).clone()).is_some());
        mentions.extend(spelled.map(|range| (range, label.clone())));
    }
    mentions.sort_by_key(|(range, _)| range.start);

    let (mut edits, mut shift) = (Vec::new(), 0);
    for (range, label) in mentions {
        let start = range.start.saturating_add_signed(shift);
        let length = label.as_ref().map_or(range.len(), String::len);
        shift += length as isize - range.len() as isize;
        edits.extend(label.map(|text| Edit { range: range.clone(), text }));
        *range = start..start + length;
    }
    if edits.is_empty() {
        return;
    }

    let moved = |at: usize| {
        let earlier = edits.iter().filter(|edit| edit.range.end <= at);
        earlier.fold(at, |at, edit| at + edit.text.len() - edit.range.len())
    };
    for block in &mut answer.code_blocks {
        block.ranges_mut().into_iter().for_each(|it| *it = moved(it.start)..moved(it.end));
        let citation = block.citation.and_then(|position| answer.citations.get(position));
        block.start_line = citation.map_or(block.start_line, |it| it.span.start_line);
    }

    answer.text = apply(&answer.text, &edits);
    for citation in &mut answer.citations {
        let first = citation.mentions.first().filter(|it| answer.text.get((*it).clone()).is_some());
        if let Some(first) = first {
            citation.claim = claim(&answer.text, first.clone());
        }
    }
}
