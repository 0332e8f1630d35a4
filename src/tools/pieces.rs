//! Stretches of files, and their layout for reading: each file's together, in order, with small holes filled.

use std::sync::Arc;

use super::page::Page;
use crate::search::outline::{Definition, Outline};
use crate::workspace::Document;

/// So few lines cost no more than the heading that they save.
const MAX_GAP_LINES: u32 = 3;
/// A hole in a definition would cost a request to fill.
const MAX_HOLE_LINES: u32 = 24;
const MAX_TITLES: usize = 4;
/// A line's number and tab.
pub const NUMBER_BYTES: usize = 5;
/// A function that ends within this many lines of a piece is shown to its end, which often decides.
const NEAR_END_LINES: u32 = 20;
/// After this many pieces have not fitted, only scraps would.
const MAX_MISFITS: usize = 4;

/// Some lines of a file, with the name of the definition that they are in.
#[derive(Clone)]
pub struct Piece {
    pub document: Arc<Document>,
    pub first: u32,
    pub last: u32,
    pub title: String,
}

impl Piece {
    pub fn new(document: &Arc<Document>, first: u32, last: u32, title: impl Into<String>) -> Self {
        Self {
            document: document.clone(),
            first: first.max(1),
            last: last.min(document.line_count()),
            title: title.into(),
        }
    }

    pub fn of(document: &Arc<Document>, definition: &Definition) -> Self {
        let title = short_name(document, definition);
        Self::new(document, definition.start_line, definition.end_line, title)
    }

    pub fn line_count(&self) -> u32 {
        (self.last + 1).saturating_sub(self.first)
    }

    pub fn holds(&self, path: &str, line: u32) -> bool {
        self.document.path == path && (self.first..=self.last).contains(&line)
    }

    pub fn text(&self) -> &str {
        &self.document.text()[self.document.byte_range(self.first, self.last)]
    }

    pub fn printed_bytes(&self) -> usize {
        let numbers = self.line_count() as usize * NUMBER_BYTES;
        self.text().len() + numbers + self.document.path.len() + self.title.len() + 16
    }
}

/// A definition's name after its nearest owner's, unless the file's name says the same.
pub fn short_name(document: &Document, definition: &Definition) -> String {
    definition.short_name(&document.path)
}

/// The last line of the function that holds `line`, if that is near. Otherwise `line`.
pub fn finished(outline: &Outline, line: u32) -> u32 {
    let is_near = |it: &&Definition| {
        it.is_function()
            && it.name_line <= line
            && (line..=line + NEAR_END_LINES).contains(&it.end_line)
    };
    outline.definitions.iter().find(is_near).map_or(line, |function| function.end_line)
}

/// The same for the line that names the function.
pub fn begun(outline: &Outline, line: u32) -> u32 {
    let is_near = |it: &&Definition| {
        it.is_function()
            && line < it.end_line
            && (line.saturating_sub(NEAR_END_LINES)..=line).contains(&it.name_line)
    };
    outline.definitions.iter().find(is_near).map_or(line, |function| function.name_line)
}

/// Those of the pieces, which come best first, that fit in so many bytes. The first always does.
pub fn fitting(pieces: impl IntoIterator<Item = Piece>, max_bytes: usize) -> Vec<Piece> {
    let (mut kept, mut misfits) = (Vec::new(), 0);
    for piece in pieces {
        kept.push(piece);
        let bytes: usize = joined(&kept).iter().map(Piece::printed_bytes).sum();
        if kept.len() > 1 && bytes > max_bytes {
            kept.pop();
            misfits += 1;
        }
        if misfits == MAX_MISFITS {
            break;
        }
    }
    kept
}

/// Prints as many of the pieces, which come best first, as fit.
pub fn print(page: &mut Page, pieces: &[Piece]) {
    let kept = fitting(pieces.iter().cloned(), page.room());
    let all_fit = joined(&kept)
        .iter()
        .all(|it| page.passage(&it.document, it.first, it.last, &it.title) == it.last);
    if !all_fit || kept.len() < pieces.len() {
        page.say("[The rest did not fit.]");
    }
}

/// Files stay in the order of their best pieces.
pub fn joined(pieces: &[Piece]) -> Vec<Piece> {
    let mut sorted: Vec<_> = pieces.iter().collect();
    sorted.sort_by_cached_key(|piece| {
        (pieces.iter().position(|it| it.document.path == piece.document.path), piece.first)
    });

    let mut runs: Vec<(Piece, Vec<&str>)> = Vec::new();
    for piece in sorted {
        let continues = |(run, titles): &&mut (Piece, Vec<&str>)| {
            let same_definition = titles.last() == Some(&piece.title.as_str());
            let gap = if same_definition { MAX_HOLE_LINES } else { MAX_GAP_LINES };
            run.document.path == piece.document.path && piece.first <= run.last + 1 + gap
        };
        let title = Some(piece.title.as_str()).filter(|title| !title.is_empty());
        match runs.last_mut().filter(continues) {
            Some((run, titles)) => {
                run.last = run.last.max(piece.last);
                titles.extend(title.filter(|title| !titles.contains(title)));
            }
            None => runs.push((piece.clone(), title.into_iter().collect())),
        }
    }

    let titled = |(run, mut titles): (Piece, Vec<&str>)| {
        if titles.len() > MAX_TITLES {
            titles.splice(MAX_TITLES.., ["…"]);
        }
        Piece { title: titles.join(", "), ..run }
    };
    runs.into_iter().map(titled).collect()
}
