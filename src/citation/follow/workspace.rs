//! Anchors and follows many citations in today's files, reading each file once.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use super::source::{Lines, Source};
use super::{Anchor, Followed, follow, renames};
use crate::answer::{Citation, Span, State};
use crate::workspace::{FileError, Hidden, View};

/// Anchoring takes some 50 bytes a line, which is too much to spend on a data file unasked.
const MAX_ANCHORED_LINES: u32 = 1_000_000;

/// Lines as they were cited.
pub struct Tracked {
    pub span: Span,
    /// None for lines that nobody has anchored yet: they are taken as they are, if they exist.
    pub anchor: Option<Anchor>,
}

impl Tracked {
    pub(super) fn lines(&self) -> Lines {
        Lines::new(self.span.start_line, self.span.end_line)
    }
}

/// What has become of cited lines.
#[derive(Clone, Debug)]
pub struct Whereabouts {
    pub state: State,
    /// Today's place; the cited one where that cannot be told.
    pub span: Span,
    /// Why the lines could not be placed, where the state alone does not say.
    pub reason: Option<String>,
    /// An anchor for today's place, unless there is none or the old one is as good.
    pub anchor: Option<String>,
}

impl Whereabouts {
    pub(super) fn new(source: &Source, path: &str, followed: Followed, is_anchored: bool) -> Self {
        let Followed { state, start_line, end_line, ambiguous } = followed;
        let needs_anchor =
            state != State::Gone && !ambiguous && (state != State::Current || !is_anchored);
        Self {
            state,
            span: Span::new(path, start_line, end_line),
            reason: ambiguous.then(|| {
                "its text recurs in the file, and nothing shows which copy was cited".to_owned()
            }),
            anchor: needs_anchor
                .then(|| Anchor::new(source, Lines::new(start_line, end_line)).to_string()),
        }
    }

    fn gone(cited: &Tracked, reason: String) -> Self {
        Self { state: State::Gone, span: cited.span.clone(), reason: Some(reason), anchor: None }
    }
}

/// Whether to look for the lines of a missing file, which costs a pass over the files of its kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Renames {
    Seek,
    Skip,
}

/// One result for each citation, in order.
pub fn follow_all(
    view: &View,
    cited: &[Tracked],
    renames: Renames,
    cancel: &CancellationToken,
) -> Result<Vec<Whereabouts>> {
    let mut by_file: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, one) in cited.iter().enumerate() {
        by_file.entry(&one.span.path).or_default().push(index);
    }
    let in_file = |(path, indexes): (&str, Vec<usize>)| -> Vec<_> {
        match view.read_unstaged(path) {
            Ok(document) => {
                let source = Source::new(&document);
                let one = |index| {
                    (index, follow_one(&source, document.line_count(), &cited[index]), false)
                };
                indexes.into_iter().take_while(|_| !cancel.is_cancelled()).map(one).collect()
            }
            Err(error) => {
                // The links of a note that was moved to another folder can point out of the workspace.
                let is_missing = renames == Renames::Seek
                    && matches!(
                        error,
                        FileError::Missing(_)
                            | FileError::Folder(_)
                            | FileError::Hidden(_, Hidden::Outside)
                    );
                let gone = |index| {
                    (index, Whereabouts::gone(&cited[index], error.to_string()), is_missing)
                };
                indexes.into_iter().map(gone).collect()
            }
        }
    };
    let mut results: Vec<_> =
        by_file.into_par_iter().filter(|_| !cancel.is_cancelled()).flat_map_iter(in_file).collect();
    ensure!(!cancel.is_cancelled(), "cancelled");
    results.sort_unstable_by_key(|(index, ..)| *index);

    let lost: Vec<_> =
        results.iter().filter(|(.., is_missing)| *is_missing).map(|(index, ..)| *index).collect();
    let found =
        renames::find(view, &lost.iter().map(|index| &cited[*index]).collect::<Vec<_>>(), cancel)?;
    for (index, found) in found {
        results[lost[index]].1 = found;
    }
    Ok(results.into_iter().map(|(_, found, _)| found).collect())
}

/// Gives an anchor to each checked citation of today's files that has none, preparing each file once.
pub fn anchor_all(view: &View, citations: &mut [Citation]) {
    let needs_one =
        |it: &&mut Citation| it.is_checked() && it.revision.is_none() && it.anchor.is_none();
    let mut by_file: HashMap<String, Vec<&mut Citation>> = HashMap::new();
    for citation in citations.iter_mut().filter(needs_one) {
        by_file.entry(citation.span.path.clone()).or_default().push(citation);
    }
    for (path, citations) in by_file {
        let document = view.read_unstaged(&path).ok();
        let Some(document) = document.filter(|it| it.line_count() <= MAX_ANCHORED_LINES) else {
            continue;
        };
        let source = Source::new(&document);
        for Citation { span, anchor, .. } in citations {
            let lines = Lines::new(span.start_line, span.end_line);
            *anchor = Some(Anchor::new(&source, lines).to_string());
        }
    }
}

fn follow_one(source: &Source, line_count: u32, cited: &Tracked) -> Whereabouts {
    let followed = match &cited.anchor {
        Some(anchor) => follow(source, anchor, cited.lines()),
        None if cited.span.start_line == 0 || cited.lines().end > line_count => {
            return Whereabouts::gone(cited, format!("the file has {line_count} lines"));
        }
        None => Followed::at(State::Current, cited.lines()),
    };
    Whereabouts::new(source, &cited.span.path, followed, cited.anchor.is_some())
}
