//! The diff of one file, made from masked text so that no hunk can hold part of a secret.

use std::ops::Range;
use std::sync::Arc;

use super::hunks::{self, Hunk, Ties};
use super::pair::{DiffSide, FilePair};
use super::{HistoryError, Repo};
use crate::workspace::Document;

#[derive(Clone)]
pub struct FileDiff {
    /// None if the file was added.
    pub old: Option<Arc<Document>>,
    /// None if the file was deleted.
    pub new: Option<Arc<Document>>,
    pub hunks: Vec<Hunk>,
}

impl FileDiff {
    /// How many lines were added, and how many removed.
    pub fn counts(&self) -> (usize, usize) {
        let count = |side: fn(&Hunk) -> usize| self.hunks.iter().map(side).sum();
        (count(|hunk| hunk.new.len()), count(|hunk| hunk.old.len()))
    }

    /// Keeps the hunks that touch these sorted lines, cut down to them. The lines are those of
    /// the new side, unless the file was deleted.
    pub fn keep_within(&mut self, ranges: &[Range<u32>]) {
        self.hunks.retain_mut(|hunk| {
            let lines = if self.new.is_some() { &mut hunk.new } else { &mut hunk.old };
            let touched: Vec<_> =
                ranges.iter().filter(|range| hunks::touch(lines, range)).collect();
            let (Some(first), Some(last)) = (touched.first(), touched.last()) else { return false };
            *lines = lines.start.max(first.start)..lines.end.min(last.end);
            true
        });
    }

    /// Keeps the hunks that hold `text`, each side from its first line that does to its last.
    pub(super) fn keep_lines_with(&mut self, text: &str) {
        let narrow = |document: &Option<Arc<Document>>, lines: &mut Range<u32>| {
            let holds =
                |line: &u32| document.as_ref().is_some_and(|it| it.line(*line).contains(text));
            let found = lines.clone().find(holds).zip(lines.clone().rfind(holds));
            if let Some((first, last)) = found {
                *lines = first..last + 1;
            }
            found.is_some()
        };
        self.hunks
            .retain_mut(|hunk| narrow(&self.old, &mut hunk.old) | narrow(&self.new, &mut hunk.new));
    }
}

impl Repo<'_> {
    pub(super) fn diff_of(&self, pair: &FilePair, ties: Ties) -> Result<FileDiff, HistoryError> {
        let read = |file| self.read(file);
        let old = pair.old.as_ref().map(read).transpose()?;
        let new = pair.new.as_ref().map(read).transpose()?;
        let [old_text, new_text] =
            [&old, &new].map(|side| side.as_ref().map_or("", |it| it.text()));
        if let (Some(_), Some(today @ DiffSide { commit: None, .. })) = (&pair.old, &pair.new)
            && self.is_stand_in(&today.path, old_text, new_text)
        {
            return Err(HistoryError::Filtered);
        }
        let hunks = hunks::between(old_text, new_text, ties)?;
        Ok(FileDiff { old, new, hunks })
    }
}
