//! What history has shown of a document. Reading it is slow, so an editor keeps this while its user types.

use std::collections::HashMap;

use super::written::{Subjects, Written};
use crate::answer::Span;
use crate::citation::follow::Anchor;
use crate::git::{Commit, CommitId, HistoryError, Lineage, Loss, Past};
use crate::text::one_line;
use crate::workspace::View;

/// Bounds the search for something that moved again and again, or in a circle.
pub const MAX_MOVES: usize = 10;
const MAX_SUBJECT_CHARS: usize = 60;

/// What history has shown of one text of a document. Each mention is known by its first byte.
#[derive(Clone, Debug, Default)]
pub struct DocumentPast {
    pub(super) written: Vec<(usize, Written)>,
    pub dates: HashMap<usize, Vec<Date>>,
    pub lessons: HashMap<usize, Lesson>,
    /// Why some of its repository's history could not be read.
    pub gap: Option<HistoryError>,
}

/// When a subject was first mentioned at a place in a document.
#[derive(Clone, Debug)]
pub struct Date {
    pub subject: String,
    pub commit: CommitId,
    /// If not, history ends at the commit, and the mention may be older.
    pub is_exact: bool,
    /// Its sentence has been edited since.
    pub is_reworded: bool,
}

#[derive(Clone, Debug)]
pub enum Lesson {
    /// The cited lines, at the last place that history shows them in.
    Lines { span: Span, anchor: Anchor, is_certain: bool },
    /// A path or a name that was there when it was mentioned.
    Removed(Removal),
    /// A path that had gone by then, so the mention tells history.
    AlreadyGone,
}

#[derive(Clone, Debug)]
pub struct Removal {
    pub subject: String,
    /// The last file that had it.
    pub path: String,
    /// None for a folder.
    pub loss: Option<Loss>,
    /// None for uncommitted work too.
    pub commit: Option<Commit>,
    pub renamed_to: Option<String>,
}

impl Removal {
    /// Such as `in 3f2a9c81d0 (Drop the cache)`.
    pub fn when(&self) -> Option<String> {
        let in_commit =
            |it: &Commit| format!("in {} ({})", it.id, one_line(it.subject(), MAX_SUBJECT_CHARS));
        self.loss.map(|_| {
            self.commit.as_ref().map_or_else(|| "by uncommitted work".to_owned(), in_commit)
        })
    }
}

impl DocumentPast {
    pub fn has_lessons(&self) -> bool {
        !self.lessons.is_empty()
    }

    pub fn date_of(&self, start: usize, subject: &str) -> Option<&Date> {
        self.dates.get(&start)?.iter().find(|date| date.subject == subject)
    }

    /// The same lessons for a later text of the document, with no look at history.
    pub fn carried_to(&self, view: &View, path: &str, text: &str) -> Self {
        if !self.has_lessons() {
            return Self::default();
        }
        let wanted = self.written.iter().map(|(_, it)| it.subject.as_str()).collect();
        let subjects = Subjects { view, wanted, with_lines: true };
        let written = subjects.in_text(path, text);

        let earlier = subjects.trace(&without_starts(&written), &without_starts(&self.written));
        let lesson = |((start, _), earlier): (&(usize, Written), Option<usize>)| {
            Some((*start, self.lessons.get(&self.written[earlier?].0)?.clone()))
        };
        let lessons = written.iter().zip(earlier).filter_map(lesson).collect();
        Self { written, lessons, ..Self::default() }
    }
}

/// The removal of a file that a commit had. If it was renamed, it is followed to the view's files.
pub fn removal_of_file(past: &Past, from: CommitId, subject: &str, path: &str) -> Option<Removal> {
    let first = past.loss_of_file(from, path)?;
    let (mut loss, mut name, mut renamed_to) = (first, path.to_owned(), None);
    for _ in 0..MAX_MOVES {
        let Some(next) = past.renamed(loss, &name) else { break };
        if past.is_file_now(&next) {
            (loss, renamed_to) = (first, Some(next));
            break;
        }
        let Some(later) = loss.commit.and_then(|it| past.loss_of_file(it, &next)) else { break };
        (loss, name) = (later, next);
    }

    let commit = loss.commit.and_then(|it| past.commit(it));
    Some(Removal {
        subject: subject.to_owned(),
        path: path.to_owned(),
        loss: Some(loss),
        commit,
        renamed_to,
    })
}

pub fn without_starts(written: &[(usize, Written)]) -> Vec<Written> {
    written.iter().map(|(_, written)| written.clone()).collect()
}
