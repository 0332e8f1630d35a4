//! What checking documents finds. It is plain data, which a server keeps in memory for hover.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::past::DocumentPast;
use crate::answer::{Span, State};
use crate::proposal::Edit;

#[derive(Clone, Debug, Default)]
pub struct CheckReport {
    pub documents: BTreeMap<String, CheckedDocument>,
    /// One line for each document that could not be read.
    pub skipped: Vec<String>,
}

impl CheckReport {
    /// The citations that were written for a file, or that have moved into it.
    pub fn citing<'a>(
        &'a self,
        path: &'a str,
    ) -> impl Iterator<Item = (&'a CheckedDocument, &'a CheckedCitation)> {
        self.citations().filter(move |(_, citation)| {
            citation.span.path == path || citation.written.path == path
        })
    }

    pub fn citations(&self) -> impl Iterator<Item = (&CheckedDocument, &CheckedCitation)> {
        self.documents
            .values()
            .flat_map(|note| note.citations.iter().map(move |citation| (note, citation)))
    }

    pub fn names(&self) -> impl Iterator<Item = (&CheckedDocument, &LostName)> {
        self.documents.values().flat_map(|note| note.names.iter().map(move |name| (note, name)))
    }

    /// What a reader must know if history was needed, and could not all be read.
    pub fn caveat(&self) -> Option<String> {
        let why = self.documents.values().find_map(|document| document.past.gap.as_ref())?;
        Some(format!("some names and lines could not be compared with history: {why}"))
    }

    /// Takes in a later check of some of the documents.
    pub fn update(&mut self, later: Self) {
        self.documents.extend(later.documents);
    }
}

#[derive(Clone, Debug, Default)]
pub struct CheckedDocument {
    pub path: String,
    /// Its first heading, or else its path.
    pub title: String,
    /// The text that was checked, which the citations' ranges index. It is not masked.
    pub text: Arc<str>,
    pub citations: Vec<CheckedCitation>,
    pub names: Vec<LostName>,
    /// What its paths with no lines may stand for. Such a path is a citation only while it is missing.
    pub whole_paths: Vec<String>,
    /// For a later check that must not wait for history.
    pub past: Arc<DocumentPast>,
}

impl CheckedDocument {
    /// The edits that re-point what has moved, and anchor what was typed in a note.
    pub fn mends(&self) -> Vec<Edit> {
        self.citations.iter().filter_map(|citation| citation.mend.clone()).collect()
    }

    /// One line for each citation whose lines have changed or are gone, and for each lost name.
    pub fn faults(&self) -> Vec<&str> {
        let stale = self.citations.iter().filter(|citation| citation.is_stale());
        let names = self.names.iter().map(|name| name.message.as_str());
        stale.filter_map(|citation| citation.message.as_deref()).chain(names).collect()
    }

    /// The line and the message of each citation that is not current, and then of each lost name.
    pub fn findings(&self) -> impl Iterator<Item = (u32, &str)> {
        let citations = self.citations.iter().filter(|it| it.state != State::Current);
        let names = self.names.iter().map(|name| (name.line, name.message.as_str()));
        citations.filter_map(|it| Some((it.line, it.message.as_deref()?))).chain(names)
    }
}

/// A name that the code defined when it was mentioned, and has nowhere now.
#[derive(Clone, Debug)]
pub struct LostName {
    /// Its bytes and its line in the document.
    pub range: Range<usize>,
    pub line: u32,
    pub name: String,
    /// The last file that defined it.
    pub path: String,
    /// The commit that removed it. None for uncommitted work.
    pub commit: Option<String>,
    pub renamed_to: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug)]
pub struct CheckedCitation {
    /// Its bytes and its line in the note.
    pub range: Range<usize>,
    pub line: u32,
    /// The sentence that it backs, with the citation as plain `path:line`.
    pub claim: String,
    /// The place that the note names.
    pub written: Span,
    /// If not, it names a whole file or folder.
    pub has_lines: bool,
    /// The commit, branch or tag, for lines from history.
    pub revision: Option<String>,
    /// Today's place; the written one where that cannot be told.
    pub span: Span,
    pub state: State,
    /// False if nothing but the length of its file was checked.
    pub compared: bool,
    /// What has happened, or why that cannot be told.
    pub message: Option<String>,
    /// Re-points a citation that has moved, or anchors one that was typed.
    pub mend: Option<Edit>,
    /// Anchors changed lines as they are now, for a reader who finds the note still right.
    pub confirm: Option<Edit>,
}

impl CheckedCitation {
    pub fn is_stale(&self) -> bool {
        matches!(self.state, State::Changed | State::Gone)
    }
}
